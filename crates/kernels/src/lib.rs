//! The tuned loops of crosslsa: sparse and dense products, orthogonalisation and top-n search.
//!
//! Each kernel is written once, over rows of up to 16 numbers, and compiled for every instruction set; the
//! best one is chosen at run time. Kernels run on the caller's rayon pool, and cut their work by its size
//! alone, so that the same thread count gives the same bytes.

mod ahead;
pub mod allocator;
mod band;
mod bisect;
mod block;
mod carry;
mod columns;
mod dense;
mod gram;
mod magnitude;
mod narrowed;
mod nearest;
mod operator;
mod orthonormal;
mod pages;
mod simd;
pub mod small;
mod sparse;
mod square;
mod tall;

pub use band::Band;
pub use bisect::bisect;
pub use block::{Block, Layout, Panels};
pub use columns::{leading_signs, scale_columns};
pub use dense::{DenseOperator, faer_view, reorthonormalize};
pub use magnitude::magnitude;
pub use narrowed::{Narrowed, from_compressed, narrowed};
pub use nearest::{Hit, TopN, cosine, dot, nearest, normalize_rows};
pub use operator::SparseOperator;
pub use orthonormal::{orthonormalize, project_out};
pub use pages::zeroed;
pub use simd::{prefetch, simd_level, vectorized, with_simd};
pub use sparse::{multiply, other_order, split_by_entries};
pub use square::Scalar;
pub use tall::{inner, symmetric_inner};

/// The seeded generator behind everything random in crosslsa. Its stream is the same on every platform.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// The generator for `seed`.
pub fn seeded(seed: u64) -> Rng {
    rand::SeedableRng::seed_from_u64(seed)
}

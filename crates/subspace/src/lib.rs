//! What the SVD backends of crosslsa share, apart from the dense one.
//!
//! They find eigenvectors of the Gram matrix G = MᵀM, where M is the tall one of A and Aᵀ, so all their
//! dense work is on the shorter side. Squaring is what makes them fast, and it is also what loses the
//! values far below the first. This crate makes it safe:
//!
//! 1. Solve in `f32`. If every wanted value is well above the rounding error of the first, as it is for
//!    weighted text, that is the answer. The largest values are worked out again in `f64`.
//! 2. Otherwise solve in `f64`, in stages. Each stage locks the vectors that it can resolve, and the next
//!    works on the rest, where the first value is smaller and so is the rounding error.
//! 3. After several stages, take the factors from M itself on the subspace found, without squaring.

mod accuracy;
pub mod cost;
mod factors;
mod gram;
mod problem;
mod stages;
pub mod unseen;

pub use accuracy::{Accuracy, is_single};
pub use problem::{Eigenpairs, Eigensolver, Problem};
pub use stages::decompose;

//! A fast truncated SVD and PCA, of a sparse matrix, a dense one, or one that is known only by its products.
//!
//! ```
//! use crosslsa_svd::{TruncatedSvd, ndarray::array};
//!
//! // Or any `sprs` matrix, or a `faer` one. None is copied.
//! let a = array![[1.0, 5.0], [3.0, 5.0], [8.0, 5.0]];
//! let pca = TruncatedSvd::new(1).center(true).compute(&a)?;
//! assert!((pca.explained_variance()[0] - 13.0).abs() < 1e-4);
//! let (u, s, v) = pca.into_ndarray::<f64>();
//! assert_eq!((u.dim(), s.len(), v.dim()), ((3, 1), 1, (2, 1)));
//! # Ok::<(), crosslsa_svd::Error>(())
//! ```
//!
//! # Without a matrix
//!
//! An [`Operator`] needs a shape and two products, and [`from_fn`] makes one of two closures. This one takes
//! the differences of n neighbours; its largest singular value is 2 cos(π / 2n).
//!
//! ```
//! use crosslsa_svd::{Dense, TruncatedSvd, from_fn};
//!
//! let n = 50;
//! let differences = from_fn(
//!     (n - 1, n),
//!     |x| Ok(Dense::from_fn(n - 1, x.columns(), |i, j| x.row(i + 1)[j] - x.row(i)[j])),
//!     |y| {
//!         let at = |i: usize, j: usize| if (1..n).contains(&i) { y.row(i - 1)[j] } else { 0.0 };
//!         Ok(Dense::from_fn(n, y.columns(), |i, j| at(i, j) - at(i + 1, j)))
//!     },
//! );
//! let found = TruncatedSvd::new(3).tolerance(0.0).compute_operator(&differences)?;
//! assert!((found.svd.values[0] - 2.0 * (std::f64::consts::PI / 100.0).cos()).abs() < 1e-13);
//! # Ok::<(), crosslsa_svd::Error>(())
//! ```
//!
//! Work runs on the current rayon pool. `docs/svd.md` in the repository says what the tolerance guarantees.

mod builder;
mod centered;
mod decomposition;
mod factors;
mod input;
mod matrix_free;
mod moments;
mod solver;
mod standardize;

pub use builder::TruncatedSvd;
pub use centered::Centered;
pub use crosslsa_core::{
    Dense, Error, Monitor, Observer, Operator, Panel, Rank, Real, Result, Shape, Spec, Svd, Team, Vectors,
};
pub use crosslsa_kernels::{DenseOperator, SparseOperator};
pub use decomposition::{Columns, Decomposition, in_precision};
pub use factors::set_signs;
pub use input::{Entry, Matrix};
pub use matrix_free::from_fn;
pub use moments::Moments;
pub use solver::{Solver, register};
pub use {faer, ndarray, sprs};

//! The matrix of the `svd` stage, with the plain products by which factors are scored.

use crosslsa_core::{Dense, Real, Sparse};
use crosslsa_corpus::matrix::Stored;
use crosslsa_kernels::{multiply, other_order, small};
use faer::MatRef;

pub(super) enum Matrix {
    /// CSR.
    Sparse(Sparse<f64>),
    Dense(Dense<f64>),
}

impl From<Stored> for Matrix {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Sparse(sparse) => Self::Sparse(sparse),
            Stored::Dense(rows) => Self::Dense(rows.into_double()),
            Stored::Transposed(columns) => Self::Dense(columns.into_double().transposed()),
        }
    }
}

impl Matrix {
    /// The rows and the columns.
    pub fn size(&self) -> (usize, usize) {
        match self {
            Self::Sparse(sparse) => sparse.shape(),
            Self::Dense(dense) => (dense.rows(), dense.columns()),
        }
    }

    /// The matrix as a solver takes it.
    pub fn input(&self) -> crosslsa_svd::Matrix<'_> {
        match self {
            Self::Sparse(sparse) => sparse.into(),
            Self::Dense(dense) => dense.into(),
        }
    }

    pub fn transposed(&self) -> Self {
        match self {
            Self::Sparse(sparse) => Self::Sparse(other_order(sparse.view()).transpose_into()),
            Self::Dense(dense) => Self::Dense(dense.transposed()),
        }
    }

    /// The matrix times `x`.
    pub fn product(&self, x: &Dense<f64>) -> Dense<f64> {
        match self {
            Self::Sparse(sparse) => multiply(sparse.view(), x),
            Self::Dense(dense) => {
                let product = small::product(view(dense), view(x));
                Dense::from_fn(dense.rows(), x.columns(), |i, j| product[(i, j)])
            }
        }
    }
}

pub(super) fn view<T: Real>(dense: &Dense<T>) -> MatRef<'_, T> {
    MatRef::from_row_major_slice(dense.values(), dense.rows(), dense.columns())
}

/// Takes its mean from each column.
pub(super) fn center(vectors: &mut Dense<f64>) {
    let mut sums = vec![0.0; vectors.columns()];
    for row in 0..vectors.rows() {
        sums.iter_mut().zip(vectors.row(row)).for_each(|(sum, value)| *sum += value);
    }
    let count = vectors.rows() as f64;
    for row in 0..vectors.rows() {
        vectors.row_mut(row).iter_mut().zip(&sums).for_each(|(value, sum)| *value -= sum / count);
    }
}

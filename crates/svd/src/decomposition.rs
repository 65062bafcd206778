//! The result, and its conversions.

use crosslsa_core::{Dense, Real, Spec, Svd, Vectors};
use crosslsa_kernels::reorthonormalize;
use faer::{Col, Mat};
use ndarray::{Array1, Array2};

/// Checked factors, the backend that found them, and what else was asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decomposition {
    /// With the signs of [`set_signs`](crate::set_signs).
    pub svd: Svd,
    /// The backend, with all its parameters.
    pub backend: Spec,
    /// What was done to the columns first.
    pub columns: Columns,
    /// For each triplet, the larger of ‖Av − σu‖ and ‖Aᵀu − σv‖, if those were asked for.
    pub residuals: Option<Vec<f64>>,
    /// The rows of the whole matrix.
    pub rows: usize,
}

/// The matrix that was decomposed has the entries `(entry - mean) / scale`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Columns {
    /// The mean of each column, if they were centred.
    pub means: Option<Vec<f64>>,
    /// The sample standard deviation of each column, or 1 for a constant one, if they were scaled.
    pub scales: Option<Vec<f64>>,
    /// The sum of the squares of those entries, which is that of all the singular values. It is known if the
    /// rank was by variance, if the columns were scaled, or if those of a stored matrix were centred.
    pub total_squares: Option<f64>,
}

impl Columns {
    pub(crate) fn factors(&self) -> Option<Vec<f64>> {
        self.scales.as_ref().map(|scales| scales.iter().map(|scale| scale.recip()).collect())
    }
}

/// Orthonormal `vectors` as `T`. Those that gain digits are made orthonormal to the last of them.
pub fn in_precision<T: Real>(vectors: Vectors) -> Dense<T> {
    match vectors {
        Vectors::Single(single) if !T::IS_SINGLE => {
            let mut double = single.cast();
            drop(single);
            reorthonormalize(&mut double, None);
            Vectors::Double(double).cast()
        }
        vectors => vectors.cast(),
    }
}

impl Decomposition {
    pub(crate) fn new(svd: Svd, backend: Spec, rows: usize) -> Self {
        Self { svd, backend, columns: Columns::default(), residuals: None, rows }
    }

    /// σ² / (rows − 1): the variance along each component, if the columns were centred.
    pub fn explained_variance(&self) -> Vec<f64> {
        self.svd.values.iter().map(|value| value * value / (self.rows.max(2) - 1) as f64).collect()
    }

    /// Each σ² as a share of the [total](Columns::total_squares), if that is known.
    pub fn explained_shares(&self) -> Option<Vec<f64>> {
        let total = self.columns.total_squares?;
        Some(self.svd.values.iter().map(|value| value * value / total).collect())
    }

    /// U, the values and V, [in the precision](in_precision) `T`. V has no rows if it was left out.
    pub fn into_factors<T: Real>(self) -> (Dense<T>, Vec<T>, Dense<T>) {
        let Svd { u, values, v, .. } = self.svd;
        let v = v.map_or_else(|| Dense::zeros(0, values.len()), in_precision);
        (in_precision(u), values.into_iter().map(T::of).collect(), v)
    }

    /// [`into_factors`](Self::into_factors) as `ndarray` arrays, without a copy.
    pub fn into_ndarray<T: Real>(self) -> (Array2<T>, Array1<T>, Array2<T>) {
        let array = |dense: Dense<T>| {
            let shape = (dense.rows(), dense.columns());
            Array2::from_shape_vec(shape, dense.into_values()).expect("a dense matrix is full")
        };
        let (u, values, v) = self.into_factors();
        (array(u), values.into(), array(v))
    }

    /// [`into_factors`](Self::into_factors) as `faer` matrices.
    pub fn into_faer<T: Real>(self) -> (Mat<T>, Col<T>, Mat<T>) {
        let matrix = |dense: Dense<T>| Mat::from_fn(dense.rows(), dense.columns(), |i, j| dense.row(i)[j]);
        let (u, values, v) = self.into_factors();
        (matrix(u), Col::from_fn(values.len(), |i| values[i]), matrix(v))
    }

    /// Keeps the first `rank` triplets.
    pub(crate) fn truncate(&mut self, rank: usize) {
        self.svd.values.truncate(rank);
        for vectors in [&mut self.svd.u].into_iter().chain(&mut self.svd.v) {
            *vectors = match vectors {
                Vectors::Single(dense) => dense.leading_columns(rank).into(),
                Vectors::Double(dense) => dense.leading_columns(rank).into(),
            };
        }
    }
}

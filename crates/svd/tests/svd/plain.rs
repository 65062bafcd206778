//! Plain arithmetic that shares no code with the solvers.

use crosslsa_kernels::seeded;
use crosslsa_svd::Dense;
use crosslsa_svd::ndarray::{Array1, Array2, Axis};
use crosslsa_svd::sprs::{CsMat, TriMat};
use rand::RngExt;

pub const ITERATIVE: [&str; 2] = ["lanczos", "randomized"];
pub const BACKENDS: [&str; 4] = ["dense", "gram", "lanczos", "randomized"];

pub fn array(dense: &Dense<f64>) -> Array2<f64> {
    Array2::from_shape_vec((dense.rows(), dense.columns()), dense.values().to_vec()).unwrap()
}

pub fn dense(array: &Array2<f64>) -> Dense<f64> {
    Dense::from_fn(array.nrows(), array.ncols(), |i, j| array[[i, j]])
}

pub fn sparse(array: &Array2<f64>) -> CsMat<f64> {
    let mut entries = TriMat::new(array.dim());
    array
        .indexed_iter()
        .filter(|(_, value)| **value != 0.0)
        .for_each(|((i, j), &value)| entries.add_triplet(i, j, value));
    entries.to_csr()
}

/// Entries from 0 to a bound that falls with the column, of which the share `density` is not zero.
pub fn random(rows: usize, columns: usize, density: f64) -> Array2<f64> {
    let mut rng = seeded(1);
    Array2::from_shape_fn((rows, columns), |(_, column)| {
        f64::from(rng.random_bool(density)) * rng.random::<f64>() / (1.0 + column as f64).sqrt()
    })
}

pub fn standardized(matrix: &Array2<f64>, center: bool, scale: bool) -> Array2<f64> {
    let deviations = matrix
        .std_axis(Axis(0), 1.0)
        .mapv(|deviation| if scale && deviation > 0.0 { deviation } else { 1.0 });
    (matrix - matrix.mean_axis(Axis(0)).unwrap() * f64::from(center)) / deviations
}

/// The singular values, by faer's dense SVD.
pub fn singular_values(matrix: &Array2<f64>) -> Vec<f64> {
    crosslsa_kernels::small::svd(crosslsa_kernels::faer_view(matrix.view())).unwrap().1
}

pub fn largest(values: &Array2<f64>) -> f64 {
    assert!(values.iter().all(|value| value.is_finite()));
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

pub fn orthonormality(vectors: &Array2<f64>) -> f64 {
    largest(&(vectors.t().dot(vectors) - Array2::<f64>::eye(vectors.ncols())))
}

/// Holds `factors` to the tolerance, as triplets of `matrix`.
#[track_caller]
pub fn assert_solves(
    matrix: &Array2<f64>,
    (u, s, v): &(Array2<f64>, Array1<f64>, Array2<f64>),
    tolerance: f64,
) {
    let truth = singular_values(matrix);
    let (images, unit) = (matrix.t().dot(u), truth[s.len().min(truth.len() - 1)].powi(2));
    for (index, image) in images.columns().into_iter().enumerate() {
        for square in [image.dot(&image), s[index].powi(2), image.dot(&v.column(index)).powi(2)] {
            let error = (square - truth[index].powi(2)).abs();
            assert!(
                error <= tolerance * unit + 1e-13 * truth[0].powi(2),
                "triplet {index} is off by {:e}",
                error / unit
            );
        }
    }
    assert!(orthonormality(u).max(orthonormality(v)) < 1e-13);
}

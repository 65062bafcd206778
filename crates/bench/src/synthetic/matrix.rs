//! Matrices whose singular values are known exactly.

use std::f64::consts::{PI, TAU};

use crosslsa_core::{Dense, Sparse};
use crosslsa_kernels::{Rng, multiply, seeded};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

/// A diagonal matrix with σᵢ = i^-decay, turned by rounds of random plane rotations on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KnownSpectrum {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// Rotating stops at this many entries, so there are up to twice as many.
    pub entries: usize,
    /// About 0.3 for weighted text, 1 for a steep spectrum and 0.02 for a flat one.
    pub decay: f64,
    /// The seed of the rotations.
    pub seed: u64,
}

impl Default for KnownSpectrum {
    fn default() -> Self {
        Self { rows: 10_000, columns: 2000, entries: 200_000, decay: 0.3, seed: 0 }
    }
}

impl KnownSpectrum {
    /// All singular values, descending.
    pub fn values(&self) -> Vec<f64> {
        falling(self.rows.min(self.columns), self.decay)
    }

    /// The matrix, as CSR.
    pub fn matrix(&self) -> Sparse<f64> {
        let values = self.values();
        let rng = &mut seeded(self.seed);
        let offsets = (0..=self.rows).map(|row| row.min(values.len())).collect();
        let mut matrix =
            Sparse::new((self.rows, self.columns), offsets, (0..values.len() as u32).collect(), values);
        // A round at most doubles the entries. The side that has been mixed less, for its length, is next.
        let (mut rows, mut columns) = (self.rows as f64, self.columns as f64);
        while matrix.nnz() < self.entries.min(self.rows * self.columns / 2) {
            if rows >= columns {
                (matrix, rows) = (&rotations(self.rows, rng) * &matrix, rows / 2.0);
            } else {
                (matrix, columns) = (&matrix * &rotations(self.columns, rng), columns / 2.0);
            }
        }
        matrix
    }
}

/// As [`KnownSpectrum`], but turned until every entry is filled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DenseSpectrum {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// See [`KnownSpectrum::decay`].
    pub decay: f64,
    /// The seed of the rotations.
    pub seed: u64,
}

impl Default for DenseSpectrum {
    fn default() -> Self {
        Self { rows: 5000, columns: 500, decay: 0.3, seed: 0 }
    }
}

impl DenseSpectrum {
    /// All singular values, descending.
    pub fn values(&self) -> Vec<f64> {
        falling(self.rows.min(self.columns), self.decay)
    }

    /// The matrix.
    pub fn matrix(&self) -> Dense<f64> {
        let values = self.values();
        let rng = &mut seeded(self.seed);
        let (short, long) = (values.len(), self.rows.max(self.columns));
        let core = mixed(Dense::from_fn(short, short, |i, j| if i == j { values[i] } else { 0.0 }), rng);
        let tall =
            mixed(Dense::from_fn(long, short, |i, j| if i < short { core.row(j)[i] } else { 0.0 }), rng);
        if self.columns > self.rows { tall.transposed() } else { tall }
    }
}

fn falling(count: usize, decay: f64) -> Vec<f64> {
    (1..=count).map(|i| (i as f64).powf(-decay)).collect()
}

/// `matrix` with its rows rotated until each is a mixture of all. A round at most doubles what a row has met.
fn mixed(mut matrix: Dense<f64>, rng: &mut Rng) -> Dense<f64> {
    for _ in 0..2 * matrix.rows().ilog2() + 2 {
        matrix = multiply(rotations(matrix.rows(), rng).view(), &matrix);
    }
    matrix
}

/// An orthogonal matrix that rotates random pairs of coordinates by random angles.
fn rotations(size: usize, rng: &mut Rng) -> Sparse<f64> {
    let mut order: Vec<u32> = (0..size as u32).collect();
    order.shuffle(rng);
    let mut rows: Vec<Vec<(u32, f64)>> = (0..size as u32).map(|row| vec![(row, 1.0)]).collect();
    for &[a, b] in order.as_chunks().0 {
        let (a, b) = (a.min(b), a.max(b));
        let (sin, cos) = (TAU * rng.random::<f64>()).sin_cos();
        rows[a as usize] = vec![(a, cos), (b, -sin)];
        rows[b as usize] = vec![(a, sin), (b, cos)];
    }
    square(rows)
}

/// The square matrix of sorted `rows`.
pub(super) fn square(rows: Vec<Vec<(u32, f64)>>) -> Sparse<f64> {
    let mut offsets = vec![0];
    for row in &rows {
        offsets.push(offsets[offsets.len() - 1] + row.len());
    }
    let size = rows.len();
    let (indices, values) = rows.into_iter().flatten().unzip();
    Sparse::new((size, size), offsets, indices, values)
}

/// The five-point Laplacian of a square mesh: unlike text, it is banded, and its leading values are
/// crowded and mostly come in pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mesh {
    /// Points along one edge. The matrix has a row for each point of the square.
    pub side: usize,
}

impl Mesh {
    /// All singular values, descending: 4 − 2cos(iπ/(n+1)) − 2cos(jπ/(n+1)).
    pub fn values(&self) -> Vec<f64> {
        let line = || (1..=self.side).map(|i| 2.0 - 2.0 * (i as f64 * PI / (self.side + 1) as f64).cos());
        let mut values: Vec<f64> = line().flat_map(|a| line().map(move |b| a + b)).collect();
        values.sort_by(|a, b| b.total_cmp(a));
        values
    }

    /// The matrix, as CSR.
    pub fn matrix(&self) -> Sparse<f64> {
        let side = self.side as i64;
        let row = |point: i64| {
            let stencil = [(-1, 0, -1.0), (0, -1, -1.0), (0, 0, 4.0), (0, 1, -1.0), (1, 0, -1.0)];
            let neighbours = stencil.map(|(y, x, value)| (point / side + y, point % side + x, value));
            let inside =
                neighbours.into_iter().filter(|(y, x, _)| (0..side).contains(y) && (0..side).contains(x));
            inside.map(|(y, x, value)| ((y * side + x) as u32, value)).collect()
        };
        square((0..side * side).map(row).collect())
    }
}

#[cfg(test)]
mod tests {
    use faer::Mat;

    use super::*;

    fn assert_spectrum(matrix: Sparse<f64>, expected: Vec<f64>) {
        let entry = |i, j| matrix.get(i, j).map_or(0.0, |&value| value);
        assert_values(Mat::from_fn(matrix.rows(), matrix.cols(), entry), expected);
    }

    fn assert_values(dense: Mat<f64>, expected: Vec<f64>) {
        let (_, values, _) = crosslsa_kernels::small::svd(dense.as_ref()).unwrap();
        assert_eq!(values.len(), expected.len());
        assert!(values.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-12), "{values:?}");
    }

    #[test]
    fn a_dense_svd_finds_the_stated_values() {
        for (rows, columns) in [(61, 20), (20, 61), (1, 5), (3, 3)] {
            let recipe = KnownSpectrum { rows, columns, entries: 300, decay: 0.7, seed: 1 };
            assert!((300.min(rows * columns / 2)..=600).contains(&recipe.matrix().nnz()));
            assert_spectrum(recipe.matrix(), recipe.values());
            let dense = DenseSpectrum { rows, columns, decay: 0.7, seed: 1 }.matrix();
            assert!(!dense.values().contains(&0.0));
            assert_values(Mat::from_fn(rows, columns, |i, j| dense.row(i)[j]), recipe.values());
        }
        assert_spectrum(Mesh { side: 5 }.matrix(), Mesh { side: 5 }.values());
    }
}

//! A few eigenpairs of a symmetric band matrix, in time linear in its size for each.
//!
//! One LDLᵀ factorisation of T − μI tells how many eigenvalues exceed μ, and makes inverse iteration at μ
//! cheap. The lanes of a vector each take their own μ.

mod shifted;
mod slicing;

use faer::{Mat, MatRef};

use self::shifted::{LANES, Shifted};

/// The lower triangle of a positive semidefinite matrix. Each row runs from its first non-zero entry to
/// the diagonal, so a few long rows cost little.
#[derive(Default)]
pub struct Band {
    values: Vec<f64>,
    /// Where each row's last entry is in `values`.
    diagonals: Vec<usize>,
}

impl Band {
    /// The diagonal matrix of `values`.
    pub fn diagonal(values: &[f64]) -> Self {
        Self { values: values.to_vec(), diagonals: (0..values.len()).collect() }
    }

    /// Adds a block row: its `coupling` to the last columns, then the symmetric part of `diagonal`.
    pub fn push_block(&mut self, coupling: MatRef<f64>, diagonal: MatRef<f64>) {
        for i in 0..diagonal.nrows() {
            self.values.extend(coupling.row(i).iter().skip_while(|&&value| value == 0.0));
            self.values.extend((0..=i).map(|j| (diagonal[(i, j)] + diagonal[(j, i)]) / 2.0));
            self.diagonals.push(self.values.len() - 1);
        }
    }

    /// The number of rows.
    pub fn size(&self) -> usize {
        self.diagonals.len()
    }

    /// The diagonal.
    pub fn diagonal_entries(&self) -> impl Iterator<Item = f64> {
        self.diagonals.iter().map(|&at| self.values[at])
    }

    /// A lower bound on the largest eigenvalue.
    pub fn largest_diagonal(&self) -> f64 {
        self.diagonal_entries().fold(0.0, f64::max)
    }

    /// ln |det(T − μI)| of the first `rows` rows and columns, for each μ of `shifts`.
    pub fn log_determinants(&self, rows: usize, shifts: &[f64]) -> Vec<f64> {
        let (mut shifted, mut all) = (Shifted::new(self), Vec::new());
        for shifts in shifts.chunks(LANES) {
            shifted.factorize(&std::array::from_fn(|lane| shifts[lane.min(shifts.len() - 1)]));
            all.extend_from_slice(&shifted.log_determinants(rows)[..shifts.len()]);
        }
        all
    }

    /// The lower triangle, with zeros above it.
    pub fn to_dense(&self) -> Mat<f64> {
        let mut dense = Mat::zeros(self.size(), self.size());
        for i in 0..self.size() {
            let (first, entries) = self.row(i);
            (first..=i).zip(entries).for_each(|(j, at)| dense[(i, j)] = self.values[at]);
        }
        dense
    }

    /// The first column of row `i`, and where its entries left of the diagonal are, followed by that.
    #[inline(always)]
    fn row(&self, i: usize) -> (usize, std::ops::Range<usize>) {
        let entries = i.checked_sub(1).map_or(0, |above| self.diagonals[above] + 1)..self.diagonals[i] + 1;
        (i + 1 - entries.len(), entries)
    }
}

//! A matrix in the form that suits it: dense if its file is, and is mostly full.

use std::path::Path;

use crosslsa_core::{Dense, Real, Result, Sparse, Vectors};

use super::entries::Collector;
use super::{Entry, Share};

/// Below this share of entries that are not zero, sparse products are the faster.
const LEAST_DENSITY: f64 = 0.1;

/// A matrix from a file.
pub enum Stored {
    /// CSR, with its indices sorted.
    Sparse(Sparse<f64>),
    /// Row by row.
    Dense(Vectors),
    /// Column by column, so that these are the rows of its transpose.
    Transposed(Vectors),
}

impl Stored {
    /// The matrix whose rows are those of `lanes`, or else whose columns are.
    pub(super) fn of<T: Real>(path: &Path, lanes: Dense<T>, by_rows: bool) -> Result<Self> {
        let filled = lanes.values().iter().filter(|value| !value.is_zero()).count();
        if filled as f64 > LEAST_DENSITY * lanes.values().len() as f64 && lanes.is_finite() {
            return Ok(if by_rows { Self::Dense(lanes.into()) } else { Self::Transposed(lanes.into()) });
        }
        let turn = |(lane, index)| if by_rows { (lane, index) } else { (index, lane) };
        let mut collector = Collector::new(path, turn((lanes.rows(), lanes.columns())), filled, Share::ALL);
        for lane in 0..lanes.rows() {
            for (index, &value) in lanes.row(lane).iter().enumerate().filter(|(_, value)| !value.is_zero()) {
                collector.add(turn((lane, index)), value.into())?;
            }
        }
        Ok(Self::Sparse(collector.finish()?.matrix))
    }

    /// The matrix of `batches`, in which no place comes twice, if they fill enough of it.
    pub(super) fn of_entries((rows, columns): (usize, usize), batches: &mut Vec<Vec<Entry>>) -> Option<Self> {
        let filled: usize = batches.iter().map(Vec::len).sum();
        if filled as f64 <= LEAST_DENSITY * rows as f64 * columns as f64 {
            return None;
        }
        let mut lanes = Dense::zeros(columns, rows);
        for (row, column, value) in batches.drain(..).flatten() {
            lanes.row_mut(column as usize)[row as usize] = value;
        }
        Some(Self::Transposed(lanes.into()))
    }
}

//! Scaling the columns of a factor, and choosing their signs.

use crosslsa_core::{Dense, Real};
use rayon::prelude::*;

/// Rows in one task: a multiple of any [`run`].
const TASK_ROWS: usize = 4096;

/// How many numbers are taken at a time, in whole rows of `width`. One narrow row would not fill a vector.
fn run(width: usize) -> usize {
    width * 64usize.div_ceil(width).next_power_of_two()
}

/// Entries this close to the largest count as tied with it, so that rounding does not pick the winner.
const TIE: f64 = 0.999;

/// Multiplies each column by its factor.
pub fn scale_columns<T: Real>(dense: &mut Dense<T>, factors: impl IntoIterator<Item = f64>) {
    let width = dense.columns().max(1);
    let factors = Vec::from_iter(factors.into_iter().map(T::of)).repeat(run(width) / width);
    dense.values_mut().par_chunks_mut(TASK_ROWS * width).for_each(|values| {
        for rows in values.chunks_mut(run(width)) {
            rows.iter_mut().zip(&factors).for_each(|(value, &factor)| *value *= factor);
        }
    });
}

/// The sign of the entry of largest magnitude in each column of the `stacked` matrices. Of tied
/// entries, the first decides.
pub fn leading_signs<T: Real>(stacked: &[&Dense<T>]) -> Vec<f64> {
    let width = stacked[0].columns();
    let chunks: Vec<&[T]> =
        stacked.iter().flat_map(|dense| dense.values().chunks(TASK_ROWS * width.max(1))).collect();
    let peaks: Vec<Vec<T>> = chunks
        .par_iter()
        .map(|chunk| {
            let mut peaks = vec![T::zero(); run(width)];
            for rows in chunk.chunks(run(width)) {
                for (peak, value) in peaks.iter_mut().zip(rows) {
                    *peak = if value.abs() > *peak { value.abs() } else { *peak };
                }
            }
            (0..width)
                .map(|column| peaks[column..].iter().step_by(width).fold(T::zero(), |a, &b| a.max(b)))
                .collect()
        })
        .collect();
    let sign = |column: usize| {
        let least = peaks.iter().fold(T::zero(), |peak, peaks| peak.max(peaks[column])) * T::of(TIE);
        let chunk = chunks[peaks.iter().position(|peaks| peaks[column] >= least)?];
        let leading = chunk[column..].iter().step_by(width).find(|value| value.abs() >= least)?;
        Some(leading.signum().into())
    };
    (0..width).map(|column| sign(column).unwrap_or(1.0)).collect()
}

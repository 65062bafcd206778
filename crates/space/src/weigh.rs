//! Running a weighting over a matrix, in parallel batches, and checking what it returns.

use std::ops::Range;

use crosslsa_core::{Collection, Counts, Fitted, Instance, Result, Sparse, Weighting};
use crosslsa_kernels::{other_order, split_by_entries, zeroed};
use rayon::prelude::*;

/// Entries in one call of a weighting.
const BATCH_ENTRIES: usize = 1 << 16;

/// Calls `work` on batches of the outer vectors of `matrix`, each with its own piece of `output`, whose
/// length is `length(vectors, entries)`.
fn for_each_batch<T: Send>(
    matrix: &Sparse,
    mut output: &mut [T],
    length: impl Fn(usize, usize) -> usize,
    work: impl Fn(Counts, &mut [T]) -> Result<()> + Sync,
) -> Result<()> {
    let all = Counts::from(matrix.view());
    let entries = |rows: &Range<usize>| all.offsets[rows.start]..all.offsets[rows.end];
    let batches: Vec<_> = split_by_entries(all.offsets, 1 + matrix.nnz() / BATCH_ENTRIES)
        .into_iter()
        .map(|rows| {
            (output.split_off_mut(..length(rows.len(), entries(&rows).len())).unwrap_or_default(), rows)
        })
        .collect();
    batches.into_par_iter().try_for_each(|(output, rows)| {
        let span = entries(&rows);
        let offsets: Vec<usize> =
            all.offsets[rows.start..=rows.end].iter().map(|at| at - span.start).collect();
        work(
            Counts { offsets: &offsets, indices: &all.indices[span.clone()], values: &all.values[span] },
            output,
        )
    })
}

/// Fits `weighting` to `counts` (CSR, a row for each document), and returns the parts of a [`Fitted`].
pub fn fit_weights(weighting: &Instance<dyn Weighting>, counts: &Sparse) -> Result<(Collection, Vec<f64>)> {
    fit_terms(weighting, counts, &document_lengths(counts), counts.nnz())
}

/// The sum of each row of `counts`.
pub(crate) fn document_lengths(counts: &Sparse) -> Vec<f64> {
    let rows = Counts::from(counts.view()).rows();
    rows.map(|(_, counts)| counts.iter().copied().map(f64::from).sum()).collect()
}

/// As [`fit_weights`], for the `counts` of only some terms. `lengths` and `entries` are those of all.
pub(crate) fn fit_terms(
    weighting: &Instance<dyn Weighting>,
    counts: &Sparse,
    lengths: &[f64],
    entries: usize,
) -> Result<(Collection, Vec<f64>)> {
    let collection = Collection { documents: lengths.len(), tokens: lengths.iter().sum(), entries };
    let width = weighting.state_width();
    if width == 0 {
        // There is nothing to learn, which saves turning the matrix.
        return Ok((collection, Vec::new()));
    }
    let mut state = vec![0.0; counts.cols() * width];
    let fit = |terms: Counts, state: &mut [f64]| weighting.fit(terms, lengths, &collection, state);
    for_each_batch(&other_order(counts.view()), &mut state, |terms, _| terms * width, fit)?;
    if !state.iter().all(|value| value.is_finite()) {
        return Err(weighting.fault("its fitted state holds NaN or an infinity"));
    }
    Ok((collection, state))
}

/// `counts` (CSR, a row for each document) with weights in place of its counts.
pub fn weigh(weighting: &Instance<dyn Weighting>, counts: Sparse, fitted: Fitted) -> Result<Sparse> {
    let mut weights = zeroed::<f32>(counts.nnz());
    for_each_batch(
        &counts,
        &mut weights,
        |_, entries| entries,
        |documents, weights| {
            weighting.weigh(documents, fitted, weights)?;
            let finite = weights.iter().fold(true, |all, weight| all & weight.is_finite());
            if finite { Ok(()) } else { Err(weighting.fault("a weight is NaN or an infinity")) }
        },
    )?;
    let mut weighted = counts;
    weighted.data_mut().copy_from_slice(&weights);
    Ok(weighted)
}

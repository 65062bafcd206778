//! Entries in any order to a canonical CSR matrix.

use std::path::Path;

use crosslsa_core::{Error, Result, Sparse, memory};

use super::{Part, Share};
use crate::limits::DIMENSION;

/// A row, a column and a value.
pub type Entry = (u32, u32, f64);

/// Refuses a declared size whose `share` passes the limits, before anything is allocated for it.
pub(super) fn ensure_fits(path: &Path, whole: (usize, usize), entries: f64, share: Share) -> Result<()> {
    let job = format!("{}: a matrix of {} by {}", path.display(), whole.0, whole.1);
    if whole.0.max(whole.1) > DIMENSION {
        return Err(Error::Limit(format!("{job} passes the limit of {DIMENSION} rows or columns")));
    }
    // An entry is held once as read and once in place. Every use of the matrix needs a word a column.
    let (rows, columns) = share.shape(whole);
    let bytes = entries / share.of as f64 * (size_of::<Entry>() + 12) as f64 + 8.0 * (rows + columns) as f64;
    memory::ensure_fits(bytes, &format!("{job} with {entries} entries"), "check its declared size")
}

/// The entry of an array file, if it lies in the matrix and is finite.
#[inline(always)]
pub(super) fn checked(
    path: &Path,
    shape: (usize, usize),
    (row, column): (usize, usize),
    value: f64,
) -> Result<Entry> {
    if row < shape.0 && column < shape.1 && value.is_finite() {
        return Ok((row as u32, column as u32, value));
    }
    let fault = if value.is_finite() { "lies outside the matrix" } else { "is NaN or infinite" };
    Err(Error::in_file(path, format!("the entry [{row}, {column}] {fault}")))
}

/// Places `batches`, which are numbered within `share`, by a counting sort on rows.
pub(super) fn assemble(
    path: &Path,
    whole: (usize, usize),
    share: Share,
    batches: Vec<Vec<Entry>>,
) -> Result<Part> {
    let shape = share.shape(whole);
    // `bounds[row + 1]` is the next free place of `row`, and so ends as the start of the row after.
    let mut bounds = vec![0; shape.0 + 2];
    batches.iter().flatten().for_each(|&(row, ..)| bounds[row as usize + 2] += 1);
    (2..bounds.len()).for_each(|row| bounds[row] += bounds[row - 1]);
    let count = bounds.pop().unwrap_or_default();
    let (mut columns, mut values) = (vec![0; count], vec![0.0; count]);
    for batch in batches {
        for (row, column, value) in batch {
            let place = &mut bounds[row as usize + 1];
            (columns[*place], values[*place]) = (column, value);
            *place += 1;
        }
    }
    Ok(Part { whole, matrix: canonical(path, shape, bounds, columns, values)? })
}

/// The matrix of CSR arrays. Only the rows that need it are sorted and summed.
fn canonical(
    path: &Path,
    shape: (usize, usize),
    mut bounds: Vec<usize>,
    mut columns: Vec<u32>,
    mut values: Vec<f64>,
) -> Result<Sparse<f64>> {
    let (mut start, mut kept) = (0, 0);
    let mut unsorted = Vec::new();
    for row in 0..shape.0 {
        let span = start..bounds[row + 1];
        start = span.end;
        if kept == span.start && columns[span.clone()].is_sorted_by(|a, b| a < b) {
            kept = span.end;
            continue;
        }
        unsorted.clear();
        unsorted.extend(span.map(|place| (columns[place], values[place])));
        unsorted.sort_by_key(|&(column, _)| column);
        for repeats in unsorted.chunk_by(|a, b| a.0 == b.0) {
            (columns[kept], values[kept]) = (repeats[0].0, repeats.iter().map(|&(_, value)| value).sum());
            if !values[kept].is_finite() {
                let cause = "the sum of repeated entries overflows";
                return Err(Error::in_file(path, cause));
            }
            kept += 1;
        }
        bounds[row + 1] = kept;
    }
    columns.truncate(kept);
    values.truncate(kept);
    Sparse::try_new(shape, bounds, columns, values).map_err(|(.., cause)| Error::in_file(path, cause))
}

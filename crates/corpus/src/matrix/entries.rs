//! Entries in any order to a canonical CSR matrix.

use std::iter::repeat_n;
use std::path::Path;

use crosslsa_core::{Error, Result, Sparse, memory};

use super::{Entry, Part, Share};
use crate::limits::DIMENSION;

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

/// Collects a share from entries that come one at a time. While their rows ascend, as in CSR or C order, they
/// go straight to their places.
pub(super) struct Collector<'a> {
    path: &'a Path,
    whole: (usize, usize),
    share: Share,
    /// Where each row starts, as far as the last one that was placed.
    bounds: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
    /// All from the first that was out of order.
    unplaced: Vec<Entry>,
}

impl<'a> Collector<'a> {
    /// With room for this share of `entries`.
    pub fn new(path: &'a Path, whole: (usize, usize), entries: usize, share: Share) -> Self {
        let (columns, values) =
            (Vec::with_capacity(entries / share.of), Vec::with_capacity(entries / share.of));
        Self { path, whole, share, bounds: vec![0], columns, values, unplaced: Vec::new() }
    }

    /// How many entries it holds.
    pub fn count(&self) -> usize {
        self.values.len() + self.unplaced.len()
    }

    /// Fails unless the entry lies in the matrix and is finite.
    #[inline(always)]
    pub fn add(&mut self, (row, column): (usize, usize), value: f64) -> Result<()> {
        if row >= self.whole.0 || column >= self.whole.1 || !value.is_finite() {
            let fault = if value.is_finite() { "lies outside the matrix" } else { "is NaN or infinite" };
            return Err(Error::in_file(self.path, format!("the entry [{row}, {column}] {fault}")));
        }
        let Some(entry) = self.share.keep(self.whole, (row as u32, column as u32, value)) else {
            return Ok(());
        };
        let rows = entry.0 as usize + 1;
        if rows < self.bounds.len() || !self.unplaced.is_empty() {
            self.unplaced.push(entry);
            return Ok(());
        }
        if rows > self.bounds.len() {
            self.bounds.resize(rows, self.values.len());
        }
        self.columns.push(entry.1);
        self.values.push(value);
        Ok(())
    }

    pub fn finish(self) -> Result<Part> {
        let Self { path, whole, share, mut bounds, columns, values, unplaced } = self;
        let shape = share.shape(whole);
        bounds.resize(shape.0 + 1, values.len());
        if unplaced.is_empty() {
            return Ok(Part { whole, matrix: canonical(path, shape, bounds, columns, values)? });
        }
        let rows = lanes(&bounds).map(|row| row as u32);
        let placed = rows.zip(columns).zip(values).map(|((row, column), value)| (row, column, value));
        assemble(path, whole, share, vec![placed.collect(), unplaced])
    }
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

/// The row, or in CSC the column, of each entry of a matrix with these `bounds`.
pub(super) fn lanes(bounds: &[usize]) -> impl Iterator<Item = usize> {
    bounds.windows(2).enumerate().flat_map(|(lane, span)| repeat_n(lane, span[1] - span[0]))
}

//! Sparse-by-dense products and changes of storage order.

use std::array::from_fn;
use std::ops::Range;

use crosslsa_core::{Dense, PANEL, Real, Sparse, SparseView};
use pulp::Simd;
use rayon::prelude::*;

use crate::carry::{Carry, LONGEST_SUM, total};
use crate::simd::{dispatch, prefetch, tile, with_width, zero_row};
use crate::{Scalar, bisect, zeroed};

/// Rows in one task of a product.
const TASK_ROWS: usize = 256;

/// A dense factor of this size does not stay in the second-level cache.
const FAR_BYTES: usize = 1 << 20;

/// Fewer entries than this are not worth another thread.
pub(crate) const TASK_ENTRIES: usize = 1 << 14;

/// Cuts the rows that `offsets` bound into at most `parts` runs of about equal work.
pub fn split_by_entries(offsets: &[usize], parts: usize) -> Vec<Range<usize>> {
    let rows = offsets.len().saturating_sub(1);
    let work = |row: usize| offsets[row] - offsets[0] + row;
    let mut runs: Vec<Range<usize>> = Vec::new();
    for part in 1..=parts {
        let start = runs.last().map_or(0, |run| run.end);
        let end = bisect(start..rows, |row| work(row) * parts < work(rows) * part);
        runs.extend((end > start).then_some(start..end));
    }
    runs
}

/// `sparse * dense`. `sparse` is CSR.
pub fn multiply<E: Real, T: Scalar>(sparse: SparseView<E>, dense: &Dense<T>) -> Dense<T> {
    assert!(sparse.is_csr() && sparse.cols() == dense.rows());
    let (rows, width) = (sparse.rows(), dense.columns());
    let offsets = sparse.proper_indptr();
    let mut product = zeroed::<T>(rows * width);
    product.par_chunks_mut(TASK_ROWS * width.max(1)).enumerate().for_each(|(task, product)| {
        let offsets = &offsets[task * TASK_ROWS..];
        dispatch!(multiply_rows(offsets, sparse.indices(), sparse.data(), dense, product));
    });
    Dense::new(rows, width, product)
}

#[inline(always)]
fn multiply_rows<S: Simd, E: Real, T: Scalar>(
    simd: S,
    offsets: &[usize],
    indices: &[u32],
    values: &[E],
    dense: &Dense<T>,
    product: &mut [T],
) {
    // Short rows end unpredictably, which leaves few of their loads in flight.
    let entries = &indices[offsets[0]..offsets[product.len() / dense.columns()]];
    if dense.columns() < PANEL && size_of_val(dense.values()) > FAR_BYTES && entries.len() <= 16 * TASK_ROWS {
        entries.iter().for_each(|&index| {
            prefetch(dense.values().as_ptr().wrapping_add(index as usize * dense.columns()))
        });
    }
    let mut carry = Carry::new(dense.columns());
    for (span, row) in offsets.windows(2).zip(product.chunks_exact_mut(dense.columns())) {
        let mut start = span[0];
        loop {
            let end = span[1].min(start + LONGEST_SUM);
            combine_row(simd, &indices[start..end], &values[start..end], dense, row);
            start = end;
            if start == span[1] {
                break;
            }
            carry.take(row);
        }
        if span[1] - span[0] > LONGEST_SUM {
            carry.give_back(row);
        }
    }
}

/// Overwrites `row` with the rows of `dense` at `indices`, weighted by `values`.
#[inline(always)]
fn combine_row<S: Simd, E: Real, T: Scalar>(
    simd: S,
    indices: &[u32],
    values: &[E],
    dense: &Dense<T>,
    row: &mut [T],
) {
    let width = row.len();
    let entries = indices.iter().zip(values).map(|(&j, &a)| (j as usize, T::of(a.into())));
    if width < PANEL {
        with_width!(width.next_power_of_two(), W => combine_narrow::<S, T, W>(simd, entries, dense.values(), row));
        return;
    }
    let entries = entries.map(|(j, a)| (dense.row(j), a));
    let mut start = 0;
    while start < width {
        let entries = entries.clone();
        start += match (width - start).div_ceil(PANEL).min(tile::<S, T>()) {
            1 => combine::<S, T, 1>(simd, entries, start, row),
            2 => combine::<S, T, 2>(simd, entries, start, row),
            3 => combine::<S, T, 3>(simd, entries, start, row),
            4..7 => combine::<S, T, 4>(simd, entries, start, row),
            _ => combine::<S, T, 7>(simd, entries, start, row),
        };
    }
}

/// Writes a `row` of at most `W` numbers. Each load runs on into the next row of `dense`, whose part of the sum
/// is dropped.
#[inline(always)]
fn combine_narrow<S: Simd, T: Scalar, const W: usize>(
    simd: S,
    entries: impl Iterator<Item = (usize, T)>,
    dense: &[T],
    row: &mut [T],
) {
    // Two sums take turns, which hides half of the latency of the multiply-add.
    let [mut sum, mut other] = [zero_row::<T, W>(); 2];
    for (index, factor) in entries {
        let rest = &dense[index * row.len()..];
        match rest.first_chunk() {
            Some(x) => T::add_scaled(simd, &mut sum, factor, x),
            None => {
                T::add_scaled(simd, &mut sum, factor, &from_fn(|i| rest.get(i).copied().unwrap_or_default()))
            }
        }
        (sum, other) = (other, sum);
    }
    T::add_scaled(simd, &mut sum, T::one(), &other);
    row.iter_mut().zip(sum).for_each(|(to, sum)| *to = sum);
}

/// Writes `N` panels' width of `row` from `start`, and returns that width. A panel that would pass the
/// end moves back to overlap the one before.
#[inline(always)]
fn combine<'a, S: Simd, T: Scalar, const N: usize>(
    simd: S,
    entries: impl Iterator<Item = (&'a [T], T)>,
    start: usize,
    row: &mut [T],
) -> usize {
    let last = (start + (N - 1) * PANEL).min(row.len() - PANEL);
    let mut sums = [zero_row::<T, PANEL>(); N];
    for (x, factor) in entries {
        let (body, tail) = (x[start..][..(N - 1) * PANEL].as_chunks().0, x[last..][..PANEL].as_chunks().0);
        for panel in 0..N - 1 {
            T::add_scaled(simd, &mut sums[panel], factor, &body[panel]);
        }
        T::add_scaled(simd, &mut sums[N - 1], factor, &tail[0]);
    }
    row[start..][..(N - 1) * PANEL].copy_from_slice(sums[..N - 1].as_flattened());
    row[last..][..PANEL].copy_from_slice(&sums[N - 1]);
    N * PANEL
}

/// The most columns for which [`multiply_by_columns`] is faster than a change of order.
pub(crate) const SCATTERED_WIDTH: usize = 4;

/// [`multiply`] for a CSC `sparse`. Each thread adds its columns' terms to its own copy of the product, in `f64`.
pub(crate) fn multiply_by_columns<E: Real, T: Real>(sparse: SparseView<E>, dense: &Dense<T>) -> Dense<T> {
    fn in_rows_of<const W: usize, E: Real, T: Real>(sparse: SparseView<E>, dense: &Dense<T>) -> Dense<T> {
        let offsets = sparse.proper_indptr();
        let threads =
            (sparse.nnz() / (4 * sparse.rows()).max(TASK_ENTRIES)).clamp(1, rayon::current_num_threads());
        let term = |columns: Range<usize>| {
            let mut sums = zeroed::<[f64; W]>(sparse.rows());
            for column in columns {
                let x: [f64; W] = from_fn(|lane| dense.row(column).get(lane).map_or(0.0, |&x| x.into()));
                let span = offsets[column]..offsets[column + 1];
                for (&row, &value) in sparse.indices()[span.clone()].iter().zip(&sparse.data()[span]) {
                    let sum = &mut sums[row as usize];
                    *sum = from_fn(|lane| sum[lane] + value.into() * x[lane]);
                }
            }
            sums.into_flattened()
        };
        let sums =
            total(split_by_entries(&offsets, threads).into_par_iter().map(term).collect(), sparse.rows() * W);
        Dense::from_fn(sparse.rows(), dense.columns(), |row, column| T::of(sums[row * W + column]))
    }
    assert!(sparse.is_csc() && sparse.cols() == dense.rows());
    with_width!(dense.columns().next_power_of_two(), W => in_rows_of::<W, E, T>(sparse, dense), 1 2 4)
}

/// The same matrix as CSC if it is CSR, and as CSR if it is CSC.
pub fn other_order<E: Real>(matrix: SparseView<E>) -> Sparse<E> {
    let (old_offsets, old_indices, old_values) = (matrix.proper_indptr(), matrix.indices(), matrix.data());
    let mut offsets = vec![0; matrix.inner_dims() + 1];
    old_indices.iter().for_each(|&index| offsets[index as usize + 1] += 1);
    (1..offsets.len()).for_each(|index| offsets[index] += offsets[index - 1]);

    // Each thread fills a run of the new vectors, and finds its part of each old one by bisection.
    let (mut indices, mut values) = (zeroed::<u32>(matrix.nnz()), zeroed::<E>(matrix.nnz()));
    let (mut free_indices, mut free_values) = (&mut indices[..], &mut values[..]);
    let parts = (matrix.nnz() / TASK_ENTRIES).clamp(1, rayon::current_num_threads());
    rayon::scope(|scope| {
        for run in split_by_entries(&offsets, parts) {
            let mut next: Vec<usize> =
                offsets[run.clone()].iter().map(|at| at - offsets[run.start]).collect();
            let length = offsets[run.end] - offsets[run.start];
            let indices = free_indices.split_off_mut(..length).unwrap_or_default();
            let values = free_values.split_off_mut(..length).unwrap_or_default();
            let old_offsets = &old_offsets;
            scope.spawn(move |_| {
                for (outer, span) in old_offsets.windows(2).enumerate() {
                    let inner = &old_indices[span[0]..span[1]];
                    let first = inner.partition_point(|&index| (index as usize) < run.start);
                    let entries = inner[first..].iter().zip(&old_values[span[0] + first..]);
                    for (&index, &value) in entries.take_while(|&(&index, _)| (index as usize) < run.end) {
                        let at = &mut next[index as usize - run.start];
                        (indices[*at], values[*at]) = (outer as u32, value);
                        *at += 1;
                    }
                }
            });
        }
    });
    // SAFETY: the offsets count the entries, and the old vectors were visited in ascending order.
    unsafe {
        Sparse::new_unchecked(matrix.storage().other_storage(), matrix.shape(), offsets, indices, values)
    }
}

//! Runs of sparse entries, sorted by length so that every loop bound is predictable.

use std::ops::Range;

use crosslsa_core::{Real, Row, SparseView};
use pulp::Simd;

use crate::simd::{prefetch, zero_row};
use crate::{Scalar, zeroed};

/// How many entries ahead their rows are fetched, where those may be far away.
const LOOKAHEAD: usize = 24;

/// Rows, or pieces of rows, of a matrix.
pub(super) struct Runs<T> {
    /// A length, and how many runs have it.
    groups: Vec<(usize, usize)>,
    /// The number that each run was given.
    labels: Vec<u32>,
    /// All below `columns`, and followed by [`LOOKAHEAD`] zeros.
    indices: Vec<u32>,
    values: Vec<T>,
    columns: usize,
}

/// One run: its label, its entries, and the columns of as many entries further on.
#[derive(Clone, Copy)]
struct Run<'a, T> {
    label: usize,
    indices: &'a [u32],
    values: &'a [T],
    ahead: &'a [u32],
}

/// Evaluates `body` for each `run`. Half of all runs are tiny, and a constant length unrolls their loops.
macro_rules! for_each_run {
    ($runs:expr, |$run:ident| $body:expr) => {{
        let (mut labels, mut at) = (&$runs.labels[..], 0);
        for &(length, count) in &$runs.groups {
            match length {
                1 => for_each_run!(@group $runs, labels, at, 1, count, $run, $body),
                2 => for_each_run!(@group $runs, labels, at, 2, count, $run, $body),
                3 => for_each_run!(@group $runs, labels, at, 3, count, $run, $body),
                4 => for_each_run!(@group $runs, labels, at, 4, count, $run, $body),
                _ => for_each_run!(@group $runs, labels, at, length, count, $run, $body),
            }
            (labels, at) = (&labels[count..], at + length * count);
        }
    }};
    (@group $runs:expr, $labels:ident, $at:ident, $length:expr, $count:ident, $run:ident, $body:expr) => {{
        let entries = $runs.indices[$at..].chunks_exact($length).zip($runs.values[$at..].chunks_exact($length));
        let ahead = $runs.indices[$at + LOOKAHEAD..].chunks_exact($length);
        for ((&label, (indices, values)), ahead) in $labels[..$count].iter().zip(entries).zip(ahead) {
            let $run = Run { label: label as usize, indices, values, ahead };
            $body;
        }
    }};
}

impl<T: Scalar> Runs<T> {
    /// Copies `scale` times the `spans` of the entries of `matrix`, each labelled by its place. Empty ones are
    /// left out.
    pub fn new<E: Real>(matrix: SparseView<E>, scale: f64, spans: &[Range<usize>]) -> Self {
        let mut counts = vec![0; 1 + spans.iter().map(Range::len).max().unwrap_or(0)];
        spans.iter().for_each(|span| counts[span.len()] += 1);
        counts[0] = 0;
        let groups: Vec<_> = counts.iter().copied().enumerate().filter(|&(_, count)| count > 0).collect();

        // A counting sort: `next[length]` is where the next run of that length goes, and its entries.
        let (mut next, mut end) = (vec![(0, 0); counts.len()], (0, 0));
        for &(length, count) in &groups {
            (next[length], end) = (end, (end.0 + count, end.1 + length * count));
        }
        let (mut labels, mut indices, mut values) =
            (vec![0; end.0], zeroed::<u32>(end.1 + LOOKAHEAD), zeroed::<T>(end.1));
        for (label, span) in spans.iter().cloned().enumerate().filter(|(_, span)| !span.is_empty()) {
            let (run, at) = next[span.len()];
            next[span.len()] = (run + 1, at + span.len());
            labels[run] = label as u32;
            indices[at..at + span.len()].copy_from_slice(&matrix.indices()[span.clone()]);
            values[at..]
                .iter_mut()
                .zip(&matrix.data()[span])
                .for_each(|(to, &a)| *to = T::of(a.into() * scale));
        }
        assert!((indices.iter().copied().max().unwrap_or(0) as usize) < matrix.cols());
        Self { groups, labels, indices, values, columns: matrix.cols() }
    }

    /// `dots[label] += run · x`, for each run.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, x: &[Row<T>], dots: &mut [Row<T>]) {
        assert_eq!(x.len(), self.columns);
        // SAFETY: `x` has a row for each column.
        for_each_run!(self, |run| dots[run.label] = unsafe { run.dot(simd, dots[run.label], x, |_| {}) });
    }

    /// `sum += runᵀ dots[label]`, for each run.
    #[inline(always)]
    pub fn scatter<S: Simd>(&self, simd: S, dots: &[Row<T>], sum: &mut [Row<T>]) {
        assert_eq!(sum.len(), self.columns);
        // SAFETY: `sum` has a row for each column.
        for_each_run!(self, |run| unsafe { run.spread(simd, dots[run.label], sum) });
    }

    /// `sum += runᵀ (run · x)`, for each run. Unless `x` and `sum` fit in cache, their rows are `FAR`.
    #[inline(always)]
    pub fn gather_and_scatter<S: Simd, const FAR: bool>(&self, simd: S, x: &[Row<T>], sum: &mut [Row<T>]) {
        assert!(x.len() == self.columns && sum.len() == self.columns);
        let starts = [x.as_ptr(), sum.as_ptr()];
        let fetch = |index: u32| {
            starts.iter().filter(|_| FAR).for_each(|start| prefetch(start.wrapping_add(index as usize)))
        };
        // SAFETY: `x` and `sum` have a row for each column.
        for_each_run!(self, |run| unsafe { run.spread(simd, run.dot(simd, zero_row(), x, fetch), sum) });
    }
}

impl<T: Scalar> Run<'_, T> {
    /// `start + self · x`.
    ///
    /// # Safety
    /// `x` has a row for each column.
    #[inline(always)]
    unsafe fn dot<S: Simd>(self, simd: S, start: Row<T>, x: &[Row<T>], fetch: impl Fn(u32)) -> Row<T> {
        // SAFETY: `Runs::new` checked the indices against the columns.
        let row = |index: u32| unsafe { x.get_unchecked(index as usize) };
        let ((indices, last_indices), (values, last_values)) =
            (self.indices.as_chunks::<4>(), self.values.as_chunks::<4>());
        let (ahead, last_ahead) = self.ahead.as_chunks::<4>();
        let mut dot = start;
        if !indices.is_empty() {
            // Four sums hide the latency of the multiply-add.
            let mut dots = [start, zero_row(), zero_row(), zero_row()];
            for ((indices, values), ahead) in indices.iter().zip(values).zip(ahead) {
                for lane in 0..4 {
                    fetch(ahead[lane]);
                    T::add_scaled(simd, &mut dots[lane], values[lane], row(indices[lane]));
                }
            }
            dot = dots[0];
            for other in &dots[1..] {
                T::add_scaled(simd, &mut dot, T::one(), other);
            }
        }
        for ((&index, &value), &ahead) in last_indices.iter().zip(last_values).zip(last_ahead) {
            fetch(ahead);
            T::add_scaled(simd, &mut dot, value, row(index));
        }
        dot
    }

    /// `sum += selfᵀ dot`.
    ///
    /// # Safety
    /// `sum` has a row for each column.
    #[inline(always)]
    unsafe fn spread<S: Simd>(self, simd: S, dot: Row<T>, sum: &mut [Row<T>]) {
        for (&index, &value) in self.indices.iter().zip(self.values) {
            // SAFETY: `Runs::new` checked the indices against the columns.
            T::add_scaled(simd, unsafe { sum.get_unchecked_mut(index as usize) }, value, &dot);
        }
    }
}

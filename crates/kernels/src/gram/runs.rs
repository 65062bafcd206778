//! Runs of sparse entries, sorted by length so that every loop bound is predictable.

use std::ops::Range;

use crosslsa_core::{Real, SparseView};
use pulp::Simd;
use rand::RngExt;

use crate::carry::{Carry, LONGEST_SUM};
use crate::simd::{prefetch, prefetch_once, zero_row};
use crate::{Scalar, seeded, zeroed};

/// How many entries ahead their rows are fetched, where those may be far away.
const LOOKAHEAD: usize = 24;

/// How many entries ahead the matrix itself is fetched then, so that it does not push those rows out of the cache.
const STREAM_AHEAD: usize = 128;

/// One run in this many is looked at to find the crowded columns.
const SAMPLING: usize = 32;

/// Rows, or pieces of rows, of a matrix.
pub(super) struct Runs<T> {
    groups: Vec<Group>,
    /// The number that each run was given.
    labels: Vec<u32>,
    /// All below `columns`, and followed by [`LOOKAHEAD`] zeros.
    indices: Vec<u32>,
    values: Vec<T>,
    /// Whether all values are the same, as in a graph. Those of the longest run then serve for all.
    uniform: bool,
    columns: usize,
    /// The columns with so many entries that their sums must be [carried](Carry).
    crowded: Vec<u32>,
}

/// Runs of one length.
#[derive(Clone, Copy)]
struct Group {
    length: usize,
    count: usize,
    /// Whether the sums of the crowded columns are carried before it.
    carried: bool,
}

/// One run: its label, its entries, and the columns of as many entries further on.
#[derive(Clone, Copy)]
struct Run<'a, T> {
    label: usize,
    indices: &'a [u32],
    values: &'a [T],
    ahead: &'a [u32],
}

/// Evaluates `body` for each `run`, and `carry` where that is due. Half of all runs are tiny, and a
/// constant length unrolls their loops.
macro_rules! for_each_run {
    ($runs:expr, $carry:expr, |$run:ident| $body:expr) => {{
        let (mut labels, mut at) = (&$runs.labels[..], 0);
        for &Group { length, count, carried } in &$runs.groups {
            if carried {
                $carry;
            }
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
        let (mut from, step) = if $runs.uniform { (0, 0) } else { ($at, $length) };
        let indices = $runs.indices[$at..].chunks_exact($length);
        let ahead = $runs.indices[$at + LOOKAHEAD..].chunks_exact($length);
        for ((&label, indices), ahead) in $labels[..$count].iter().zip(indices).zip(ahead) {
            let $run = Run { label: label as usize, indices, values: &$runs.values[from..][..$length], ahead };
            from += step;
            $body;
        }
    }};
}

impl<T: Scalar> Runs<T> {
    /// Copies the `spans` of the entries of `matrix`, each labelled by its place. Empty ones are
    /// left out.
    pub fn new<E: Real>(matrix: SparseView<E>, spans: &[Range<usize>]) -> Self {
        let mut counts = vec![0; 1 + spans.iter().map(Range::len).max().unwrap_or(0)];
        spans.iter().for_each(|span| counts[span.len()] += 1);
        counts[0] = 0;
        let groups: Vec<_> = counts.iter().copied().enumerate().filter(|&(_, count)| count > 0).collect();

        // A counting sort: `next[length]` is where the next run of that length goes, and its entries.
        let (mut next, mut end) = (vec![(0, 0); counts.len()], (0, 0));
        for &(length, count) in &groups {
            (next[length], end) = (end, (end.0 + count, end.1 + length * count));
        }
        let mut all = spans.iter().flat_map(|span| &matrix.data()[span.clone()]);
        let only = all.next().filter(|&first| all.all(|value| value == first));
        let uniform = only.is_some();
        let (mut labels, mut indices) = (vec![0; end.0], zeroed::<u32>(end.1 + LOOKAHEAD));
        let mut values = only.map_or_else(|| zeroed(end.1), |&value| vec![T::of(value.into()); counts.len()]);
        for (label, span) in spans.iter().cloned().enumerate().filter(|(_, span)| !span.is_empty()) {
            let (run, at) = next[span.len()];
            next[span.len()] = (run + 1, at + span.len());
            labels[run] = label as u32;
            indices[at..at + span.len()].copy_from_slice(&matrix.indices()[span.clone()]);
            if !uniform {
                values[at..].iter_mut().zip(&matrix.data()[span]).for_each(|(to, &a)| *to = T::of(a.into()));
            }
        }
        assert!((indices.iter().copied().max().unwrap_or(0) as usize) < matrix.cols());
        let crowded = crowded_columns(matrix, spans);
        // Carrying takes at most an eighth of the steps.
        let interval = match crowded.len() {
            0 => usize::MAX,
            crowded => LONGEST_SUM.max(8 * crowded * labels.len() / end.1),
        };
        Self {
            groups: cut(&groups, interval),
            labels,
            indices,
            values,
            uniform,
            columns: matrix.cols(),
            crowded,
        }
    }

    pub fn entries(&self) -> usize {
        self.indices.len() - LOOKAHEAD
    }

    /// Gives each run the one of `labels` at its place.
    pub fn relabelled(mut self, labels: &[u32]) -> Self {
        self.labels.iter_mut().for_each(|label| *label = labels[*label as usize]);
        self
    }

    /// `dots[label] += run · x`, for each run.
    #[inline(always)]
    pub fn gather<S: Simd, const W: usize>(&self, simd: S, x: &[[T; W]], dots: &mut [[T; W]]) {
        assert_eq!(x.len(), self.columns);
        for_each_run!(self, {}, |run| {
            // SAFETY: `x` has a row for each column.
            let dot = unsafe { run.dot(simd, x, |_| {}) };
            T::add_scaled(simd, &mut dots[run.label], T::one(), &dot)
        });
    }

    /// `sum += runᵀ dots[label]`, for each run.
    #[inline(always)]
    pub fn scatter<S: Simd, const W: usize>(&self, simd: S, dots: &[[T; W]], sum: &mut [[T; W]]) {
        assert_eq!(sum.len(), self.columns);
        let mut carry = Carry::new(W * self.crowded.len());
        // SAFETY: `sum` has a row for each column.
        for_each_run!(self, carry.take_rows(sum, &self.crowded), |run| unsafe {
            run.spread(simd, dots[run.label], sum)
        });
        carry.give_back_rows(sum, &self.crowded);
    }

    /// `sum += runᵀ (run · x)`, for each run. Unless `x` and `sum` fit in cache, their rows are `FAR`.
    #[inline(always)]
    pub fn gather_and_scatter<S: Simd, const W: usize, const FAR: bool>(
        &self,
        simd: S,
        x: &[[T; W]],
        sum: &mut [[T; W]],
    ) {
        assert!(x.len() == self.columns && sum.len() == self.columns);
        let starts = [x.as_ptr(), sum.as_ptr()];
        let fetch = |index: u32| {
            if FAR {
                starts.iter().for_each(|start| prefetch(start.wrapping_add(index as usize)));
            }
        };
        let mut carry = Carry::new(W * self.crowded.len());
        // SAFETY: `x` and `sum` have a row for each column.
        for_each_run!(self, carry.take_rows(sum, &self.crowded), |run| unsafe {
            if FAR {
                prefetch_once(run.indices.as_ptr().wrapping_add(STREAM_AHEAD));
                prefetch_once(run.values.as_ptr().wrapping_add(STREAM_AHEAD));
            }
            run.spread(simd, run.dot(simd, x, fetch), sum)
        });
        carry.give_back_rows(sum, &self.crowded);
    }
}

/// The columns that, by a sample, have half of [`LONGEST_SUM`] entries or more in `spans`.
fn crowded_columns<E: Real>(matrix: SparseView<E>, spans: &[Range<usize>]) -> Vec<u32> {
    if spans.len() <= LONGEST_SUM {
        return Vec::new();
    }
    let (mut counts, mut crowded) = (vec![0u8; matrix.cols()], Vec::new());
    // A fixed stride could fall in step with a pattern in the rows.
    let mut rng = seeded(0);
    for spans in spans.chunks(SAMPLING) {
        for &column in &matrix.indices()[spans[rng.random_range(0..spans.len())].clone()] {
            let count = &mut counts[column as usize];
            *count = count.saturating_add(1);
            if usize::from(*count) == LONGEST_SUM / 2 / SAMPLING {
                crowded.push(column);
            }
        }
    }
    crowded.sort_unstable();
    crowded
}

/// Cuts pairs of a length and a count into groups, with a carry before every `interval` runs.
fn cut(lengths: &[(usize, usize)], interval: usize) -> Vec<Group> {
    let (mut groups, mut done) = (Vec::new(), 0);
    for &(length, mut left) in lengths {
        while left > 0 {
            let count = left.min(interval - done % interval);
            groups.push(Group { length, count, carried: done % interval == 0 });
            done += count;
            left -= count;
        }
    }
    groups
}

impl<T: Scalar> Run<'_, T> {
    /// `self · x`.
    ///
    /// # Safety
    /// `x` has a row for each column.
    #[inline(always)]
    unsafe fn dot<S: Simd, const W: usize>(self, simd: S, x: &[[T; W]], fetch: impl Fn(u32)) -> [T; W] {
        // SAFETY: `Runs::new` checked the indices against the columns.
        let row = |index: u32| unsafe { x.get_unchecked(index as usize) };
        let ((indices, last_indices), (values, last_values)) =
            (self.indices.as_chunks::<4>(), self.values.as_chunks::<4>());
        let (ahead, last_ahead) = self.ahead.as_chunks::<4>();
        let mut dot = zero_row();
        if !indices.is_empty() {
            // Four sums hide the latency of the multiply-add.
            let mut dots = [zero_row(); 4];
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
    unsafe fn spread<S: Simd, const W: usize>(self, simd: S, dot: [T; W], sum: &mut [[T; W]]) {
        for (&index, &value) in self.indices.iter().zip(self.values) {
            // SAFETY: `Runs::new` checked the indices against the columns.
            T::add_scaled(simd, unsafe { sum.get_unchecked_mut(index as usize) }, value, &dot);
        }
    }
}

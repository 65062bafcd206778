//! Tall dense matrices, laid out for the kernels.

use std::ops::Range;
use std::sync::Arc;

use crosslsa_core::{Dense, PANEL, Team};
use rand::Rng as _;
use rayon::prelude::*;

use crate::pages::Aligned;
use crate::simd::with_width;
use crate::{Rng, Scalar, zeroed};

/// Numbers in a parallel task that only moves memory.
const COPY_VALUES: usize = 1 << 16;

/// How the vectors of a [`Block`] are stored. Blocks that meet in a product have one layout.
#[derive(Clone)]
pub struct Layout {
    /// The length of each vector, as far as this process holds it.
    pub rows: usize,
    /// Where those rows start in the whole vector. Random entries depend on that, and not on the team.
    pub first_row: u64,
    /// The vectors in a panel: a power of two, up to [`PANEL`].
    pub width: usize,
    /// The processes that hold the other rows. Inner products are summed over them.
    pub team: Option<Arc<dyn Team>>,
}

impl Layout {
    /// Whole vectors of `rows` numbers, in panels that suit `vectors` at a time.
    pub fn new(rows: usize, vectors: usize) -> Self {
        Self { rows, first_row: 0, width: vectors.next_power_of_two().min(PANEL), team: None }
    }

    /// The numbers in a panel. Rows of zeros fill it up, so that narrow rows can be taken several at a time.
    pub(crate) fn panel_size(&self) -> usize {
        (self.rows * self.width).next_multiple_of(PANEL).max(PANEL)
    }
}

/// A set of long vectors, kept in panels of a few columns, each stored row by row.
///
/// A sparse product then touches one cache line for each matrix entry, and a basis grows without
/// moving. The unused columns of the last panel are zero.
pub struct Block<T> {
    layout: Layout,
    columns: usize,
    data: Aligned<T>,
}

/// A borrowed run of a [`Block`]'s panels.
#[derive(Clone, Copy)]
pub struct Panels<'a, T> {
    /// That of the block.
    pub layout: &'a Layout,
    /// The number of vectors.
    pub columns: usize,
    data: &'a [T],
}

impl<'a, T> Panels<'a, T> {
    /// The number of panels.
    pub fn count(&self) -> usize {
        self.columns.div_ceil(self.layout.width)
    }

    /// The rows of one panel.
    pub fn panel(&self, index: usize) -> &'a [T] {
        &self.padded(index)[..self.layout.rows * self.layout.width]
    }

    pub(crate) fn padded(&self, index: usize) -> &'a [T] {
        &self.data[index * self.layout.panel_size()..][..self.layout.panel_size()]
    }
}

impl<T: Scalar> Block<T> {
    /// No vectors yet, and room for `capacity`. Room that is never used takes no memory.
    pub fn with_capacity(layout: &Layout, capacity: usize) -> Self {
        let data = Aligned::spare(layout.panel_size() * capacity.div_ceil(layout.width));
        Self { layout: layout.clone(), columns: 0, data }
    }

    /// `columns` vectors of zeros.
    pub fn zeros(layout: &Layout, columns: usize) -> Self {
        let data = Aligned::zeros(layout.panel_size() * columns.div_ceil(layout.width));
        Self { layout: layout.clone(), columns, data }
    }

    /// `columns` vectors with entries uniform in (-1, 1).
    pub fn random(layout: &Layout, columns: usize, rng: &mut Rng) -> Self {
        let mut block = Self::zeros(layout, columns);
        let (width, seeds) = (layout.width, Vec::from_iter((0..columns).map(|_| rng.next_u64())));
        for (panel, seeds) in block.panels_mut().zip(seeds.chunks(width)) {
            panel.par_chunks_mut(COPY_VALUES).enumerate().for_each(|(task, values)| {
                let first = layout.first_row + (task * COPY_VALUES / width) as u64;
                for (row, values) in (first..).zip(values.chunks_exact_mut(width)) {
                    values.iter_mut().zip(seeds).for_each(|(value, &seed)| *value = uniform(seed, row));
                }
            });
        }
        block
    }

    /// The columns of `dense`, which has the rows of `layout`.
    pub fn from_dense(layout: &Layout, dense: &Dense<T>) -> Self {
        assert_eq!(layout.rows, dense.rows());
        let (mut block, width) = (Self::zeros(layout, dense.columns()), layout.width);
        let panels: Vec<&mut [T]> = block.panels_mut().collect();
        let least = COPY_VALUES.div_ceil(layout.panel_size());
        panels.into_par_iter().with_min_len(least).enumerate().for_each(|(panel, values)| {
            let rows = values.par_chunks_mut(width).with_min_len(COPY_VALUES / width);
            rows.enumerate().for_each(|(index, row)| {
                row.iter_mut().zip(&dense.row(index)[panel * width..]).for_each(|(to, &from)| *to = from);
            });
        });
        block
    }

    /// The vectors as the columns of a row-major matrix.
    pub fn to_dense(&self) -> Dense<T> {
        let mut values = zeroed(self.layout.rows * self.columns);
        with_width!(self.layout.width, W => self.interleave::<W>(&mut values));
        Dense::new(self.layout.rows, self.columns, values)
    }

    fn interleave<const W: usize>(&self, values: &mut [T]) {
        let view = self.view();
        let panels: Vec<&[[T; W]]> = (0..view.count()).map(|panel| view.panel(panel).as_chunks().0).collect();
        let rows = values.par_chunks_mut(self.columns.max(1)).with_min_len(COPY_VALUES / self.columns.max(1));
        rows.enumerate().for_each(|(index, row)| {
            let (whole, rest) = row.as_chunks_mut();
            whole.iter_mut().zip(&panels).for_each(|(to, panel)| *to = panel[index]);
            if let Some(last) = panels.get(whole.len()) {
                rest.iter_mut().zip(last[index]).for_each(|(to, from)| *to = from);
            }
        });
    }

    /// How the vectors are stored.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The number of vectors.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// All vectors.
    pub fn view(&self) -> Panels<'_, T> {
        self.covering(0..self.columns)
    }

    /// The fewest whole panels that hold `columns`.
    pub fn covering(&self, columns: Range<usize>) -> Panels<'_, T> {
        let width = self.layout.width;
        let (first, end) = (columns.start / width, columns.end.next_multiple_of(width).min(self.columns));
        Panels {
            layout: &self.layout,
            columns: end.saturating_sub(first * width),
            data: &self.data[first * self.layout.panel_size()..],
        }
    }

    /// The rows of each panel, to change. Unused columns must stay zero.
    pub fn panels_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let used = self.layout.rows * self.layout.width;
        self.padded_mut().map(move |panel| &mut panel[..used])
    }

    pub(crate) fn padded_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        self.data.chunks_exact_mut(self.layout.panel_size()).take(self.columns.div_ceil(self.layout.width))
    }

    /// Adds the vectors of `other` after these. Panics if there is no room.
    pub fn append(&mut self, other: Panels<T>) {
        let (start, width, size) = (self.columns, self.layout.width, self.layout.panel_size());
        self.columns += other.columns;
        let mut column = start;
        while column < self.columns {
            let (from, to) = ((column - start) % width, column % width);
            let count = (width - from.max(to)).min(self.columns - column);
            let source = other.padded((column - start) / width).par_chunks(COPY_VALUES);
            let target = self.data[column / width * size..][..size].par_chunks_mut(COPY_VALUES);
            target.zip(source).for_each(|(target, source)| {
                if count == width {
                    return target.copy_from_slice(source);
                }
                for (target, source) in target.chunks_exact_mut(width).zip(source.chunks_exact(width)) {
                    target[to..to + count].copy_from_slice(&source[from..from + count]);
                    target[to + count..].fill(T::zero());
                }
            });
            column += count;
        }
    }

    /// Keeps the first `columns` vectors.
    pub fn truncate(&mut self, columns: usize) {
        self.columns = self.columns.min(columns);
        self.clear_unused_columns();
    }

    /// Replaces one vector by a random one.
    pub(crate) fn randomize_column(&mut self, column: usize, rng: &mut Rng) {
        let (seed, Layout { first_row, width, .. }) = (rng.next_u64(), self.layout.clone());
        let panel = self.panels_mut().nth(column / width).unwrap_or_default();
        for (row, values) in (first_row..).zip(panel.chunks_exact_mut(width)) {
            values[column % width] = uniform(seed, row);
        }
    }

    fn clear_unused_columns(&mut self) {
        let width = self.layout.width;
        let used = self.columns % width;
        if used > 0 {
            let last = self.panels_mut().last().unwrap_or_default();
            last.chunks_exact_mut(width).for_each(|row| row[used..].fill(T::zero()));
        }
    }
}

/// The number at `index` in the stream of `seed`, by Steele, Lea and Flood's SplitMix64, which can start anywhere.
fn uniform<T: Scalar>(seed: u64, index: u64) -> T {
    let mut bits = seed.wrapping_add(index.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    T::of(f64::from((bits >> 32) as i32) * (1.0 / f64::from(i32::MAX)))
}

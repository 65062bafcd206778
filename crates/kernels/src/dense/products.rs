//! The products of a dense M. Each passes over it once, a strip of rows at a time.

use std::cell::Cell;
use std::ops::Range;

use crosslsa_core::{Dense, PANEL, Row};
use rayon::prelude::*;

use super::strips::Strips;
use crate::ahead::Ahead;
use crate::carry::{sum_over, total};
use crate::pages::Rows;
use crate::simd::zero_row;
use crate::tall::pieces;
use crate::{Block, Layout, Scalar, zeroed};

const SQUARE: usize = PANEL * PANEL;

/// A strip of this size stays in the second-level cache.
const STRIP_BYTES: usize = 192 << 10;

/// The least and the most rows in a strip. They are whole tiles for every instruction set.
const HEIGHTS: [usize; 2] = [48, 192];

/// Fewer multiply-adds than this are not worth another thread.
const TASK_WORK: usize = 1 << 20;

/// M, as numbers of the type `T`.
pub(super) struct Products<'a, T> {
    pub matrix: &'a dyn Strips<T>,
    pub rows: usize,
    pub columns: usize,
}

/// Some rows of M, in panels.
struct Strip<'a, T> {
    matrix: &'a dyn Strips<T>,
    rows: Range<usize>,
    /// Where the thread's rows end.
    end: usize,
    height: usize,
    panels: Rows<T>,
    /// How many products of a panel are made with each strip, and have been with this one.
    products: usize,
    done: Cell<usize>,
}

impl<T: Scalar> Strip<'_, T> {
    fn read(&mut self, rows: Range<usize>) {
        self.matrix.read(rows.clone(), self.height, &mut self.panels);
        self.rows = rows;
        self.done.set(0);
    }

    fn panel(&self, index: usize) -> &[T] {
        self.panels[index * self.height..][..self.rows.len()].as_flattened()
    }

    /// The next part of the next strip, which each of the strip's `products` takes one of.
    fn ahead(&self) -> Ahead {
        let next = self.rows.end..self.end.min(self.rows.end + self.height);
        let rows = if next.is_empty() { self.rows.clone() } else { next };
        self.matrix.ahead(rows, self.done.replace(self.done.get() + 1), self.products)
    }

    /// `image = strip x`, for a panel `x`.
    fn expand(&self, x: &[T], image: &mut [Row<T>]) {
        image.fill(zero_row());
        for (index, square) in x.chunks_exact(SQUARE).enumerate() {
            T::add_product(PANEL, self.panel(index), square, image.as_flattened_mut(), self.ahead());
        }
    }

    /// `sums += stripᵀ image`, for panels `image` and `sums`.
    fn contract(&self, image: &[T], sums: &mut [T]) {
        for (index, square) in sums.chunks_exact_mut(SQUARE).enumerate() {
            T::add_inner(PANEL, self.panel(index), image, square, self.ahead());
        }
    }
}

impl<'a, T: Scalar> Products<'a, T> {
    /// The panels across.
    fn count(&self) -> usize {
        self.columns.div_ceil(PANEL)
    }

    /// The columns, with those that fill the last panel.
    fn padded(&self) -> usize {
        self.columns.next_multiple_of(PANEL)
    }

    fn height(&self) -> usize {
        (STRIP_BYTES / (self.padded() * size_of::<T>()) / HEIGHTS[0] * HEIGHTS[0])
            .clamp(HEIGHTS[0], HEIGHTS[1])
    }

    fn strip(&self, task: &Range<usize>, height: usize, products: usize) -> Strip<'a, T> {
        let height = height.min(task.len());
        let panels = Rows::zeros(self.count() * height);
        Strip { matrix: self.matrix, rows: 0..0, end: task.end, height, panels, products, done: Cell::new(0) }
    }

    /// The rows that a thread takes of a product with `width` vectors. There are no fewer than those, so the
    /// threads' own sums are together no larger than M.
    fn share(&self, width: usize) -> usize {
        let work = self.rows.saturating_mul(self.padded() * width);
        self.rows.div_ceil((work / TASK_WORK).clamp(1, rayon::current_num_threads())).max(width)
    }

    /// The sum of what `add` makes of each strip, by so many `products`: `width` vectors, in panels. It has room for one panel's image.
    fn sum(
        &self,
        width: usize,
        height: usize,
        products: usize,
        add: impl Fn(&Strip<T>, &mut [Row<T>], &mut [T]) + Sync,
    ) -> Vec<f64> {
        let tasks: Vec<Range<usize>> = pieces(0..self.rows, self.share(width)).collect();
        let sums = tasks.into_par_iter().map(|task| {
            let (mut strip, mut image) = (self.strip(&task, height, products), Rows::zeros(height));
            sum_over(pieces(task, height), self.padded() * width, |rows, sums| {
                strip.read(rows);
                add(&strip, &mut image[..strip.rows.len()], sums);
            })
        });
        total(sums.collect(), self.padded() * width)
    }

    /// The columns of `x` in panels, with a row for each of the padded columns of M.
    fn panels(&self, x: &[T], width: usize) -> Block<T> {
        let mut values = x.to_vec();
        values.resize(self.padded() * width, T::zero());
        Block::from_dense(&Layout::new(self.padded(), PANEL), &Dense::new(self.padded(), width, values))
    }

    /// M `x`.
    pub fn expand(&self, x: &Dense<T>) -> Dense<T> {
        let (width, height) = (x.columns(), self.height());
        let (x, share) = (self.panels(x.values(), width), self.share(width.max(PANEL)));
        let mut product = zeroed(self.rows * width);
        product.par_chunks_mut(share * width.max(1)).enumerate().for_each(|(task, product)| {
            let task = task * share..self.rows.min((task + 1) * share);
            let products = self.count() * x.view().count();
            let (mut strip, mut image) = (self.strip(&task, height, products), Rows::zeros(height));
            for (rows, product) in pieces(task, height).zip(product.chunks_mut(height * width)) {
                strip.read(rows);
                for panel in 0..x.view().count() {
                    strip.expand(x.view().panel(panel), &mut image);
                    for (row, image) in product.chunks_exact_mut(width).zip(&*image) {
                        row[panel * PANEL..].iter_mut().zip(image).for_each(|(to, &from)| *to = from);
                    }
                }
            }
        });
        Dense::new(self.rows, width, product)
    }

    /// Mᵀ `y`.
    pub fn contract(&self, y: &Dense<T>) -> Dense<T> {
        let (padded, width) = (self.padded(), y.columns());
        let y = Block::from_dense(&Layout::new(self.rows, PANEL), y);
        let products = self.count() * y.view().count();
        let sums =
            self.sum(width.next_multiple_of(PANEL).max(PANEL), self.height(), products, |strip, _, sums| {
                for (panel, sums) in sums.chunks_exact_mut(padded * PANEL).take(y.view().count()).enumerate()
                {
                    strip.contract(&y.view().panel(panel)[strip.rows.start * PANEL..], sums);
                }
            });
        Dense::from_fn(self.columns, width, |i, j| T::of(sums[(j / PANEL * padded + i) * PANEL + j % PANEL]))
    }

    /// Overwrites `product` with MᵀM `x`, for at most a panel of vectors.
    pub fn gram_product(&self, x: &[T], product: &mut [T]) {
        let width = x.len() / self.columns;
        let x = self.panels(x, width);
        let sums = self.sum(PANEL, self.height(), 2 * self.count(), |strip, image, sums| {
            strip.expand(x.view().panel(0), image);
            strip.contract(image.as_flattened(), sums);
        });
        for (row, sums) in product.chunks_exact_mut(width).zip(sums.chunks_exact(PANEL)) {
            row.iter_mut().zip(sums).for_each(|(to, &sum)| *to = T::of(sum));
        }
    }

    /// MᵀM, from its upper triangle.
    pub fn gram_matrix(&self) -> Dense<f64> {
        let (padded, count) = (self.padded(), self.count());
        let sums =
            self.sum(padded, HEIGHTS[1] * 4 / size_of::<T>(), count * (count + 1) / 2, |strip, _, sums| {
                for i in 0..count {
                    for j in i..count {
                        let square = &mut sums[(i * count + j) * SQUARE..][..SQUARE];
                        T::add_inner(PANEL, strip.panel(j), strip.panel(i), square, strip.ahead());
                    }
                }
            });
        // The square of the panels i and j has a row for each column of j.
        let mut gram = zeroed(self.columns * self.columns);
        gram.par_chunks_mut(PANEL * self.columns).with_min_len(8).enumerate().for_each(|(down, rows)| {
            for across in 0..count {
                let square = &sums[(down.min(across) * count + down.max(across)) * SQUARE..][..SQUARE];
                for (i, row) in rows.chunks_exact_mut(self.columns).enumerate() {
                    for (j, entry) in row[across * PANEL..].iter_mut().take(PANEL).enumerate() {
                        *entry = square[if across > down { j * PANEL + i } else { i * PANEL + j }];
                    }
                }
            }
        });
        Dense::new(self.columns, self.columns, gram)
    }
}

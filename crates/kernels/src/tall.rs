//! Products of tall blocks with each other and with small matrices.
//!
//! A general GEMM would pack its operands first, which costs as much as a product this thin. Here they
//! are already in the order that the registers want.

use std::ops::Range;

use crosslsa_core::{PANEL, Row};
use faer::{Mat, MatRef};
use pulp::Simd;
use rayon::prelude::*;

use crate::pages::Rows;
use crate::simd::{dispatch, zero_row};
use crate::square::{self, STRIP, Square};
use crate::{Block, Panels, Scalar};

/// Fewer multiply-adds than this are not worth another thread.
const TASK_WORK: usize = 1 << 20;

/// How many rows each thread takes of a product that costs `width` multiply-adds a row.
fn share(rows: usize, width: usize) -> usize {
    let tasks = (rows.saturating_mul(width) / TASK_WORK).clamp(1, rayon::current_num_threads());
    rows.div_ceil(tasks).next_multiple_of(STRIP).max(STRIP)
}

fn strips(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(STRIP).map(move |start| start..(start + STRIP).min(rows.end))
}

/// `a`ᵀ `b`.
pub fn inner<T: Scalar>(a: Panels<T>, b: Panels<T>) -> Mat<f64> {
    inner_from(a, b, false)
}

/// `a`ᵀ `b` at half the cost, where it is known to be symmetric.
pub fn symmetric_inner<T: Scalar>(a: Panels<T>, b: Panels<T>) -> Mat<f64> {
    inner_from(a, b, true)
}

fn inner_from<T: Scalar>(a: Panels<T>, b: Panels<T>, symmetric: bool) -> Mat<f64> {
    // Each thread has its own sums; together they stay no larger than `a`.
    let share = share(a.rows, a.columns * b.columns).max(b.columns);
    let sums: Vec<Rows<T>> = (0..a.rows.div_ceil(share))
        .into_par_iter()
        .map(|task| {
            let mut sums = Rows::zeros(a.count() * b.count() * PANEL);
            let rows = task * share..((task + 1) * share).min(a.rows);
            dispatch!(add_inner(a, b, rows, symmetric, sums.as_chunks_mut().0));
            sums
        })
        .collect();
    let mut product = Mat::zeros(a.columns, b.columns);
    for sums in &sums {
        for (place, square) in sums.as_chunks::<PANEL>().0.iter().enumerate() {
            let (top, left) = (place / b.count() * PANEL, place % b.count() * PANEL);
            for column in left..b.columns.min(left + PANEL) {
                let entries = product.col_as_slice_mut(column)[top..].iter_mut().zip(square);
                entries.for_each(|(sum, row)| *sum += row[column % PANEL].into());
            }
        }
    }
    for column in (0..b.columns).filter(|_| symmetric) {
        (column + 1..a.columns).for_each(|row| product[(row, column)] = product[(column, row)]);
    }
    product
}

#[inline(always)]
fn add_inner<S: Simd, T: Scalar>(
    simd: S,
    a: Panels<T>,
    b: Panels<T>,
    rows: Range<usize>,
    symmetric: bool,
    squares: &mut [Square<T>],
) {
    for strip in strips(rows) {
        for i in 0..a.count() {
            for j in if symmetric { i } else { 0 }..b.count() {
                let (left, right) = (&a.panel(i)[strip.clone()], &b.panel(j)[strip.clone()]);
                square::add_inner(simd, left, right, &mut squares[i * b.count() + j]);
            }
        }
    }
}

/// A small matrix cut into squares, without those that are zero.
struct Squares<T> {
    /// The panel of the tall factor and the panel of the product that each square joins.
    places: Vec<(usize, usize)>,
    values: Rows<T>,
}

impl<T: Scalar> Squares<T> {
    fn new(matrix: MatRef<f64>, factor: f64) -> Self {
        let (down, across) = (matrix.nrows().div_ceil(PANEL), matrix.ncols().div_ceil(PANEL));
        let least = T::min_positive_value().into() / T::EPSILON;
        let (mut places, mut values) = (Vec::new(), Rows::zeros(down * across * PANEL));
        for (i, j) in (0..down).flat_map(|i| (0..across).map(move |j| (i, j))) {
            let square = &mut values[places.len() * PANEL..][..PANEL];
            for column in j * PANEL..((j + 1) * PANEL).min(matrix.ncols()) {
                for row in i * PANEL..((i + 1) * PANEL).min(matrix.nrows()) {
                    // Subnormal products would change nothing, and slow some processors a hundredfold.
                    let value = matrix[(row, column)];
                    square[row % PANEL][column % PANEL] =
                        T::of(if value.abs() < least { 0.0 } else { value * factor });
                }
            }
            if square.as_flattened().iter().any(|value| !value.is_zero()) {
                places.push((i, j));
            }
        }
        Self { places, values }
    }
}

/// `product[j][target..] += tall[i] * square`, for each square's place (i, j), over one strip.
#[inline(always)]
fn add_product<S: Simd, T: Scalar>(
    simd: S,
    tall: &[&[Row<T>]],
    small: &Squares<T>,
    product: &mut [&mut [Row<T>]],
    target: usize,
) {
    for (&(i, j), square) in small.places.iter().zip(small.values.as_chunks::<PANEL>().0) {
        square::add_product(simd, tall[i], square, &mut product[j][target..]);
    }
}

impl<T: Scalar> Block<T> {
    /// `self -= tall * small`.
    pub fn subtract_product(&mut self, tall: Panels<T>, small: MatRef<f64>) {
        assert_eq!((self.rows(), tall.columns, self.columns()), (tall.rows, small.nrows(), small.ncols()));
        let squares = Squares::new(small, -1.0);
        self.for_each_share(squares.places.len(), |rows, panels| {
            let mut pieces = Vec::new();
            for strip in strips(rows.clone()) {
                pieces.clear();
                pieces.extend((0..tall.count()).map(|panel| &tall.panel(panel)[strip.clone()]));
                dispatch!(add_product(&pieces, &squares, panels, strip.start - rows.start));
            }
        });
    }

    /// `self = self * small`, in place. `small` has no more columns than rows.
    pub fn transform(&mut self, small: MatRef<f64>) {
        assert!(small.nrows() == self.columns() && small.ncols() <= small.nrows());
        let squares = Squares::new(small, 1.0);
        self.for_each_share(squares.places.len(), |rows, panels| {
            let mut buffer = Rows::zeros(STRIP * small.ncols().div_ceil(PANEL));
            let mut product: Vec<&mut [Row<T>]> = buffer.chunks_exact_mut(STRIP).collect();
            for strip in strips(0..rows.len()) {
                let pieces: Vec<&[Row<T>]> = panels.iter().map(|panel| &panel[strip.clone()]).collect();
                dispatch!(add_product(&pieces, &squares, &mut product, 0));
                for (panel, product) in panels.iter_mut().zip(&mut product) {
                    panel[strip.clone()].copy_from_slice(&product[..strip.len()]);
                    product.fill(zero_row());
                }
            }
        });
        self.truncate(small.ncols());
    }

    /// Gives each thread its rows of every panel, for a product with this many `squares`.
    fn for_each_share(&mut self, squares: usize, work: impl Fn(Range<usize>, &mut [&mut [Row<T>]]) + Sync) {
        let (rows, share) = (self.rows(), share(self.rows(), squares * PANEL * PANEL));
        let mut tasks: Vec<Vec<&mut [Row<T>]>> = (0..rows.div_ceil(share)).map(|_| Vec::new()).collect();
        for panel in self.panels_mut() {
            tasks.iter_mut().zip(panel.chunks_mut(share)).for_each(|(task, piece)| task.push(piece));
        }
        tasks
            .par_iter_mut()
            .enumerate()
            .for_each(|(task, panels)| work(task * share..((task + 1) * share).min(rows), panels));
    }
}

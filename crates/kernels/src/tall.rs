//! Products of tall blocks with each other and with small matrices.
//!
//! A general GEMM would pack its operands first, which costs as much as a product this thin. Here they
//! are already in the order that the registers want. Rows that are narrower than a register are taken several
//! at a time, as one; a piece of the small matrix then stands once for each, down the diagonal of its square.

use std::ops::Range;

use faer::{Mat, MatRef};
use rayon::prelude::*;

use crate::ahead::Ahead;
use crate::carry::{sum_over, total};
use crate::pages::Aligned;
use crate::square::STRIP;
use crate::{Block, Layout, Panels, Scalar};

/// Fewer products of a strip with a square than this are not worth another thread.
const TASK_PRODUCTS: usize = 32;

impl Layout {
    /// The side of a square.
    fn side<T: Scalar>(&self) -> usize {
        self.width.max(T::SHORTEST_ROW)
    }

    /// How many numbers of each panel a thread takes, in a product with this many `squares`.
    fn share(&self, squares: usize) -> usize {
        let strips = self.panel_size().div_ceil(STRIP);
        let tasks = (strips * squares / TASK_PRODUCTS).clamp(1, rayon::current_num_threads());
        strips.div_ceil(tasks) * STRIP
    }
}

/// `whole` in pieces of `size`.
pub(crate) fn pieces(whole: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(size).map(move |start| start..(start + size).min(whole.end))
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
    let (layout, squares) = (a.layout, a.count() * b.count());
    let (width, side) = (layout.width, layout.side::<T>());
    let add_strip = |strip: Range<usize>, sums: &mut [T]| {
        for i in 0..a.count() {
            for j in if symmetric { i } else { 0 }..b.count() {
                let square = &mut sums[(i * b.count() + j) * side * side..][..side * side];
                let (left, right) = (&a.padded(i)[strip.clone()], &b.padded(j)[strip.clone()]);
                T::add_inner(side, left, right, square, Ahead::after(left).part(j, b.count()));
            }
        }
    };
    // Each thread has its own sums; together they stay no larger than `a`.
    let share = layout.share(squares).max(b.count() * side * side);
    let tasks: Vec<Range<usize>> = pieces(0..layout.panel_size(), share).collect();
    let length = squares * side * side;
    let sums = tasks.into_par_iter().map(|task| sum_over(pieces(task, STRIP), length, add_strip));
    let mut sums = total(sums.collect(), length);
    if let Some(team) = &layout.team {
        team.sum(&mut sums);
    }

    let mut product = Mat::zeros(a.columns, b.columns);
    for (place, square) in sums.chunks_exact(side * side).enumerate() {
        let (top, left) = (place / b.count() * width, place % b.count() * width);
        for corner in (0..side).step_by(width) {
            for column in 0..width.min(b.columns - left) {
                let terms = square[corner * side + corner + column..].iter().step_by(side).take(width);
                let entries = &mut product.col_as_slice_mut(left + column)[top..];
                entries.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
        }
    }
    if symmetric {
        for column in 0..b.columns {
            (column + 1..a.columns).for_each(|row| product[(row, column)] = product[(column, row)]);
        }
    }
    product
}

/// A small matrix cut into squares, without those that are zero.
struct Squares<T> {
    side: usize,
    /// The panel of the tall factor and the panel of the product that each square joins.
    places: Vec<(usize, usize)>,
    values: Aligned<T>,
}

impl<T: Scalar> Squares<T> {
    fn new(layout: &Layout, matrix: MatRef<f64>, factor: f64) -> Self {
        let (width, side) = (layout.width, layout.side::<T>());
        let (down, across) = (matrix.nrows().div_ceil(width), matrix.ncols().div_ceil(width));
        let least = T::min_positive_value().into() / T::EPSILON;
        let (mut places, mut values) = (Vec::new(), Aligned::zeros(down * across * side * side));
        for (i, j) in (0..down).flat_map(|i| (0..across).map(move |j| (i, j))) {
            let square: &mut [T] = &mut values[places.len() * side * side..][..side * side];
            for corner in (0..side).step_by(width) {
                for column in 0..width.min(matrix.ncols() - j * width) {
                    for row in 0..width.min(matrix.nrows() - i * width) {
                        // Subnormal products would change nothing, and slow some processors a hundredfold.
                        let value = matrix[(i * width + row, j * width + column)];
                        square[(corner + row) * side + corner + column] =
                            T::of(if value.abs() < least { 0.0 } else { value * factor });
                    }
                }
            }
            if square.iter().any(|value| !value.is_zero()) {
                places.push((i, j));
            }
        }
        Self { side, places, values }
    }

    /// `product[j][target..] += tall(i) * square`, for each square's place (i, j), over one strip.
    fn add_product<'a>(&self, tall: impl Fn(usize) -> &'a [T], product: &mut [&mut [T]], target: usize) {
        let mut squares = self.values.chunks_exact(self.side * self.side);
        for row in self.places.chunk_by(|a, b| a.0 == b.0) {
            for (part, (&(i, j), square)) in row.iter().zip(&mut squares).enumerate() {
                let ahead = Ahead::after(tall(i)).part(part, row.len());
                T::add_product(self.side, tall(i), square, &mut product[j][target..], ahead);
            }
        }
    }
}

impl<T: Scalar> Block<T> {
    /// `self -= tall * small`.
    pub fn subtract_product(&mut self, tall: Panels<T>, small: MatRef<f64>) {
        assert_eq!((self.layout().rows, self.layout().width), (tall.layout.rows, tall.layout.width));
        assert_eq!((tall.columns, self.columns()), small.shape());
        let squares = Squares::new(tall.layout, small, -1.0);
        self.for_each_share(squares.places.len(), |share, panels| {
            for strip in pieces(share.clone(), STRIP) {
                squares.add_product(|i| &tall.padded(i)[strip.clone()], panels, strip.start - share.start);
            }
        });
    }

    /// `self = self * small`, in place. `small` has no more columns than rows.
    pub fn transform(&mut self, small: MatRef<f64>) {
        assert!(small.nrows() == self.columns() && small.ncols() <= small.nrows());
        let squares = Squares::new(self.layout(), small, 1.0);
        let (count, longest) =
            (small.ncols().div_ceil(self.layout().width), self.layout().panel_size().min(STRIP));
        self.for_each_share(squares.places.len(), |share, panels| {
            let mut buffer = Aligned::zeros(longest * count);
            let mut product: Vec<&mut [T]> = buffer.chunks_exact_mut(longest).collect();
            for strip in pieces(0..share.len(), STRIP) {
                squares.add_product(|i| &panels[i][strip.clone()], &mut product, 0);
                for (panel, product) in panels.iter_mut().zip(&mut product) {
                    panel[strip.clone()].copy_from_slice(&product[..strip.len()]);
                    product.fill(T::zero());
                }
            }
        });
        self.truncate(small.ncols());
    }

    /// Gives each thread its part of every panel, for a product with this many `squares`.
    fn for_each_share(&mut self, squares: usize, work: impl Fn(Range<usize>, &mut [&mut [T]]) + Sync) {
        let share = self.layout().share(squares);
        let mut tasks: Vec<_> =
            pieces(0..self.layout().panel_size(), share).map(|task| (task, Vec::new())).collect();
        for panel in self.padded_mut() {
            tasks.iter_mut().zip(panel.chunks_mut(share)).for_each(|((_, task), piece)| task.push(piece));
        }
        tasks.into_par_iter().for_each(|(share, mut panels)| work(share, &mut panels));
    }
}

//! Estimates of all the dot products between the rows of two matrices.
//!
//! A row is packed into words of 32 bits. Where the processor multiplies bytes, a word holds four rounded numbers.
//! That is twice as fast with AVX2, and four times with AVX-512 VNNI. Elsewhere it holds one `f32`.

#[cfg(target_arch = "x86_64")]
mod bytes;

use std::ops::Range;

use crosslsa_core::{Dense, PANEL, Row};
use pulp::Simd;
use rayon::prelude::*;

use super::dot;
use crate::pages::Rows;
use crate::simd::{Lane, dispatch, tile, zero_row};

/// The sums in registers are those of this many rows, and of up to this many panels of columns.
const TILE: usize = 4;

/// The rows of a matrix, laid out for [`products`](Self::products).
pub(super) struct Packed {
    /// For each panel of rows, the first word of each, then the second, and so on.
    words: Rows<f32>,
    columns: usize,
    /// The words in a row.
    depth: usize,
    roundings: Vec<Rounding>,
}

/// How a panel of rows was rounded.
#[derive(Clone, Copy, Default)]
struct Rounding {
    /// The value of one level.
    unit: Row<f32>,
    /// The sum of the levels.
    total: Row<i32>,
    length: Row<f32>,
    error: Row<f32>,
}

/// The length of a row, and at least its distance from its rounded form.
#[derive(Clone, Copy)]
pub(super) struct Size {
    length: f32,
    error: f32,
}

impl Size {
    /// How far the estimated product of two rows may be from their [`dot`], by the Cauchy-Schwarz inequality.
    #[inline(always)]
    pub fn margin(self, other: Self) -> f32 {
        self.error * other.length + (self.length + self.error) * other.error
    }
}

impl Packed {
    /// A range of rows must start at a multiple of this.
    pub const ROWS: usize = TILE;
    /// A range of columns must start at a multiple of this.
    pub const COLUMNS: usize = TILE * PANEL;

    /// Packs the rows of `dense`.
    pub fn new(dense: &Dense) -> Self {
        let depth = dense.columns().div_ceil(if bytes::levels().is_some() { 4 } else { 1 }).max(1);
        let panels = dense.rows().next_multiple_of(Self::COLUMNS) / PANEL;
        let mut words = Rows::zeros(panels * depth);
        let pack = |(panel, words): (usize, &mut [Row<f32>])| {
            let mut rounding = Rounding::default();
            for (lane, row) in (panel * PANEL..dense.rows()).take(PANEL).enumerate() {
                rounding.pack(dense.row(row), lane, words);
            }
            rounding
        };
        let roundings: Vec<_> = words.par_chunks_mut(depth).enumerate().with_min_len(16).map(pack).collect();
        Self { words, columns: dense.columns(), depth, roundings }
    }

    /// The size of `row`.
    #[inline(always)]
    pub(super) fn size(&self, row: usize) -> Size {
        let Rounding { length, error, .. } = &self.roundings[row / PANEL];
        Size { length: length[row % PANEL], error: error[row % PANEL] }
    }

    /// A size that no row exceeds.
    pub(super) fn largest(&self) -> Size {
        let most =
            |figures: fn(&Rounding) -> Row<f32>| self.roundings.iter().flat_map(figures).fold(0.0, f32::max);
        Size { length: most(|panel| panel.length), error: most(|panel| panel.error) }
    }

    /// For each of `rows`, its estimated products with the rows of `other` in `columns`. They lie in `room`.
    pub fn products<'a>(
        &self,
        rows: Range<usize>,
        other: &Self,
        columns: Range<usize>,
        room: &'a mut Vec<Row<f32>>,
    ) -> impl Iterator<Item = &'a mut [f32]> + use<'a> {
        assert!(rows.start.is_multiple_of(Self::ROWS) && columns.start.is_multiple_of(Self::COLUMNS));
        assert!(self.columns == other.columns && !columns.is_empty());
        let panels = columns.start / PANEL..columns.end.next_multiple_of(Self::COLUMNS) / PANEL;
        let (height, width) = (rows.len(), panels.len());
        room.resize(room.len().max(height.next_multiple_of(TILE) * width), zero_row());
        let job = Job { left: self, rows, right: other, panels, products: room };
        match bytes::levels() {
            Some(_) => bytes::multiply(job),
            None => dispatch!(multiply_floats(job)),
        }
        room.chunks_exact_mut(width).take(height).map(move |row| &mut row.as_flattened_mut()[..columns.len()])
    }

    #[inline(always)]
    fn panel(&self, panel: usize) -> &[Row<f32>] {
        &self.words[panel * self.depth..][..self.depth]
    }
}

impl Rounding {
    /// Writes `row` to one `lane` of a panel's `words`.
    fn pack(&mut self, row: &[f32], lane: usize, words: &mut [Row<f32>]) {
        self.length[lane] = dot(row, row).sqrt();
        // This covers the rounding of sums in `f32`, whatever their order.
        self.error[lane] = self.length[lane] * (row.len() + 4) as f32 * f32::EPSILON;
        let Some(levels) = bytes::levels() else {
            return words.iter_mut().zip(row).for_each(|(word, &value)| word[lane] = value);
        };
        let unit = (row.iter().fold(0.0, |most, value| value.abs().max(most)) / levels as f32)
            .max(f32::MIN_POSITIVE);
        let (words, mut squares) = (bytemuck::cast_slice_mut::<_, Row<[i8; 4]>>(words), 0.0);
        for (place, &value) in row.iter().enumerate() {
            let level = (value / unit + 0.5f32.copysign(value)) as i8;
            words[place / 4][lane][place % 4] = level;
            self.total[lane] += i32::from(level);
            squares += (value - f32::from(level) * unit).powi(2);
        }
        self.unit[lane] = unit;
        self.error[lane] += f32::sqrt(squares);
    }
}

/// One call of [`Packed::products`].
struct Job<'a> {
    left: &'a Packed,
    rows: Range<usize>,
    right: &'a Packed,
    panels: Range<usize>,
    products: &'a mut [Row<f32>],
}

/// What the words mean.
trait Arithmetic: Copy {
    /// The sums of one row with a panel.
    type Sums: Copy;

    fn start(self, panel: &Rounding) -> Self::Sums;

    fn add(self, sums: &mut Self::Sums, word: f32, panel: &Row<f32>);

    /// The products, for a row whose levels are of this `unit`.
    fn finish(self, sums: Self::Sums, unit: f32, panel: &Rounding) -> Row<f32>;
}

impl Job<'_> {
    /// `PANELS` of the right side stay in the first-level cache while the left side passes them.
    #[inline(always)]
    fn run<A: Arithmetic, const PANELS: usize>(self, arithmetic: A) {
        let Self { left, rows, right, panels, products } = self;
        for first in panels.clone().step_by(PANELS) {
            let columns: [_; PANELS] = std::array::from_fn(|panel| &right.panel(first + panel)[..left.depth]);
            let roundings = &right.roundings[first..][..PANELS];
            for top in rows.clone().step_by(TILE) {
                let (own, lane) = (left.panel(top / PANEL), top % PANEL / TILE * TILE);
                let mut sums = [[arithmetic.start(&roundings[0]); PANELS]; TILE];
                for sums in &mut sums {
                    for panel in 1..PANELS {
                        sums[panel] = arithmetic.start(&roundings[panel]);
                    }
                }
                for word in 0..left.depth {
                    for row in 0..TILE {
                        for panel in 0..PANELS {
                            arithmetic.add(
                                &mut sums[row][panel],
                                own[word][lane + row],
                                &columns[panel][word],
                            );
                        }
                    }
                }
                let units = &left.roundings[top / PANEL].unit[lane..][..TILE];
                for (row, (sums, &unit)) in (top - rows.start..).zip(sums.iter().zip(units)) {
                    let products = &mut products[row * panels.len() + first - panels.start..][..PANELS];
                    for panel in 0..PANELS {
                        products[panel] = arithmetic.finish(sums[panel], unit, &roundings[panel]);
                    }
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Floats<S>(S);

impl<S: Simd> Arithmetic for Floats<S> {
    type Sums = Row<f32>;

    #[inline(always)]
    fn start(self, _: &Rounding) -> Row<f32> {
        zero_row()
    }

    #[inline(always)]
    fn add(self, sums: &mut Row<f32>, word: f32, panel: &Row<f32>) {
        f32::add_scaled(self.0, sums, word, panel);
    }

    #[inline(always)]
    fn finish(self, sums: Row<f32>, _: f32, _: &Rounding) -> Row<f32> {
        sums
    }
}

#[inline(always)]
fn multiply_floats<S: Simd>(simd: S, job: Job) {
    if tile::<S, f32>() >= TILE * TILE {
        job.run::<_, TILE>(Floats(simd))
    } else {
        job.run::<_, 1>(Floats(simd))
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod bytes {
    pub fn levels() -> Option<i32> {
        None
    }

    pub fn multiply(_: super::Job) {
        unreachable!("no row is packed as bytes");
    }
}

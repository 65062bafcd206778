//! T − μI for [`LANES`] shifts at once. Nothing is pivoted, so callers check what they get.

use std::array::from_fn;

use crosslsa_core::{PANEL, Row};
use pulp::Simd;

use super::Band;
use crate::pages::Rows;
use crate::simd::dispatch;

pub(super) const LANES: usize = PANEL;

/// One number for each shift.
pub(super) type Lanes = Row<f64>;

/// The entries in a row of the band that blocks of [`PANEL`] vectors give.
const USUAL: usize = PANEL + 1;

/// Stands in for a pivot of zero.
const TINY: f64 = 1e-100;

/// The factors L and D⁻¹ of T − μI = LDLᵀ, in the places of T's entries.
pub(super) struct Shifted<'a> {
    band: &'a Band,
    factor: Rows<f64>,
    /// The current row of L D.
    scaled: Rows<f64>,
}

#[inline(always)]
fn subtract_product<S: Simd>(simd: S, from: &mut Lanes, a: &Lanes, b: &Lanes) {
    let factors = S::as_simd_f64s(a).0.iter().zip(S::as_simd_f64s(b).0);
    for (from, (&a, &b)) in S::as_mut_simd_f64s(from).0.iter_mut().zip(factors) {
        *from = simd.negate_mul_add_e_f64s(a, b, *from);
    }
}

#[inline(always)]
fn product(a: &Lanes, b: &Lanes) -> Lanes {
    from_fn(|lane| a[lane] * b[lane])
}

impl<'a> Shifted<'a> {
    pub fn new(band: &'a Band) -> Self {
        Self { band, factor: Rows::zeros(band.values.len()), scaled: Rows::zeros(band.size()) }
    }

    /// Factorises at `shifts`, and returns how many eigenvalues exceed each: by Sylvester's law of
    /// inertia, the number of positive pivots.
    pub fn factorize(&mut self, shifts: &Lanes) -> [usize; LANES] {
        dispatch!(factorize(self, shifts)).map(|count| count as usize)
    }

    /// ln |det(T − μI)| of the first `rows` rows and columns, at the shifts of the last factorisation.
    pub fn log_determinants(&self, rows: usize) -> Lanes {
        let mut sums = [0.0; LANES];
        // Three reciprocals, each at most 1 / TINY, cannot overflow.
        for places in self.band.diagonals[..rows].chunks(3) {
            let reciprocals = places.iter().fold([1.0; LANES], |all, &at| product(&all, &self.factor[at]));
            sums = from_fn(|lane| sums[lane] - reciprocals[lane].abs().ln());
        }
        sums
    }

    /// One step of inverse iteration: `x` becomes (T − μI)⁻¹ `x`, scaled to length 1.
    pub fn iterate(&self, x: &mut [Lanes]) {
        dispatch!(iterate(self, x));
    }
}

#[inline(always)]
fn factorize<S: Simd>(simd: S, Shifted { band, factor, scaled }: &mut Shifted, shifts: &Lanes) -> Lanes {
    let (factor, scaled) = (&mut factor[..], &mut scaled[..]);
    let (mut counts, mut usual_rows) = ([0.0; LANES], 0);
    for i in 0..band.size() {
        let ((first, entries), diagonal) = (band.row(i), band.diagonals[i]);
        let mut pivot: Lanes = from_fn(|lane| band.values[diagonal] - shifts[lane]);
        let (above, row) = factor.split_at_mut(entries.start);
        let values = &band.values[entries.start..diagonal];
        usual_rows = if entries.len() == USUAL { usual_rows + 1 } else { 0 };
        if usual_rows > PANEL {
            let window = &above[above.len() - PANEL * USUAL..];
            eliminate_usual(simd, values, window, &mut row[..PANEL], &mut pivot);
        } else {
            for (done, (&value, multiplier)) in values.iter().zip(&mut *row).enumerate() {
                let [before @ .., reciprocal] = &above[band.row(first + done).1] else { continue };
                let mut entry = [value; LANES];
                let overlap = done.min(before.len());
                for (a, b) in scaled[done - overlap..done].iter().zip(&before[before.len() - overlap..]) {
                    subtract_product(simd, &mut entry, a, b);
                }
                (scaled[done], *multiplier) = (entry, product(&entry, reciprocal));
                subtract_product(simd, &mut pivot, &entry, multiplier);
            }
        }
        counts = from_fn(|lane| counts[lane] + if pivot[lane] > 0.0 { 1.0 } else { 0.0 });
        row[values.len()] = from_fn(|lane| 1.0 / if pivot[lane] == 0.0 { -TINY } else { pivot[lane] });
    }
    counts
}

/// The same elimination where a row and all in the `window` above it have the [`USUAL`] length. Every bound
/// is then a constant, and the row of L D stays in registers. Each entry is taken from all later ones at once, so
/// that few multiply-adds wait for another.
#[inline(always)]
fn eliminate_usual<S: Simd>(simd: S, values: &[f64], window: &[Lanes], row: &mut [Lanes], pivot: &mut Lanes) {
    let (values, window) = (&values[..PANEL], &window[..PANEL * USUAL]);
    for (part, pivot) in S::as_mut_simd_f64s(pivot).0.iter_mut().enumerate() {
        let above = |row: usize, back: usize| S::as_simd_f64s(&window[row * USUAL + PANEL - back]).0[part];
        let mut scaled = [*pivot; PANEL];
        scaled.iter_mut().zip(values).for_each(|(entry, &value)| *entry = simd.splat_f64s(value));
        macro_rules! unrolled {
            ($($done:literal)*) => {$(
                let entry = scaled[$done];
                for (back, later) in (1..).zip(&mut scaled[$done + 1..]) {
                    *later = simd.negate_mul_add_e_f64s(entry, above($done + back, back), *later);
                }
                let multiplier = simd.mul_f64s(entry, above($done, 0));
                S::as_mut_simd_f64s(&mut row[$done]).0[part] = multiplier;
                *pivot = simd.negate_mul_add_e_f64s(entry, multiplier, *pivot);
            )*};
        }
        unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }
}

#[inline(always)]
fn iterate<S: Simd>(simd: S, Shifted { band, factor, .. }: &Shifted, x: &mut [Lanes]) {
    let factor = &factor[..];
    for i in 0..band.size() {
        let ((first, entries), mut sum) = (band.row(i), x[i]);
        for (l, x) in factor[entries].iter().zip(&x[first..i]) {
            subtract_product(simd, &mut sum, l, x);
        }
        x[i] = sum;
    }
    for (x, &at) in x.iter_mut().zip(&band.diagonals) {
        *x = product(x, &factor[at]);
    }
    let mut negated_squares = [0.0; LANES];
    for i in (0..band.size()).rev() {
        let ((first, entries), solved) = (band.row(i), x[i]);
        for (l, x) in factor[entries].iter().zip(&mut x[first..i]) {
            subtract_product(simd, x, l, &solved);
        }
        subtract_product(simd, &mut negated_squares, &solved, &solved);
    }
    let scale = negated_squares.map(|sum| (-sum).sqrt().recip());
    for x in x {
        *x = product(x, &scale);
    }
}

/// The Rayleigh quotient θ of each unit vector `x`, and the length of its residual T x − θ x.
pub(super) fn rayleigh(band: &Band, x: &[Lanes]) -> (Lanes, Lanes) {
    #[inline(always)]
    fn kernel<S: Simd>(simd: S, band: &Band, x: &[Lanes]) -> (Lanes, Lanes) {
        let negated = &mut Rows::zeros(band.size())[..];
        for i in 0..band.size() {
            let (first, entries) = band.row(i);
            let mut sum = product(&[-band.values[band.diagonals[i]]; LANES], &x[i]);
            for (j, &value) in (first..i).zip(&band.values[entries]) {
                subtract_product(simd, &mut sum, &[value; LANES], &x[j]);
                subtract_product(simd, &mut negated[j], &[value; LANES], &x[i]);
            }
            negated[i] = sum;
        }
        let (mut quotient, mut negated_squares) = ([0.0; LANES], [0.0; LANES]);
        for (x, negated) in x.iter().zip(&*negated) {
            subtract_product(simd, &mut quotient, x, negated);
        }
        for (x, negated) in x.iter().zip(&*negated) {
            let residual: Lanes = from_fn(|lane| negated[lane] + quotient[lane] * x[lane]);
            subtract_product(simd, &mut negated_squares, &residual, &residual);
        }
        (quotient, negated_squares.map(|sum| (-sum).sqrt()))
    }
    dispatch!(kernel(band, x))
}

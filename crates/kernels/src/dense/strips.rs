//! Reading a dense matrix of any layout and precision into panels, a few rows at a time.

use std::ops::Range;

use crosslsa_core::{PANEL, Real, Row};
use faer::MatRef;

use crate::ahead::Ahead;
use crate::pages::CACHE_LINE;
use crate::simd::{prefetch, vectorized, zero_row};

/// What is done to each column of A as it is read: `(entry - shift) * factor`.
pub(super) struct Standard {
    pub shifts: Vec<f64>,
    pub factors: Vec<f64>,
}

/// M, the tall one of A and Aᵀ.
pub(super) struct Tall<'a, E> {
    pub entries: MatRef<'a, E>,
    /// Whether M is Aᵀ.
    pub transposed: bool,
    pub standard: Option<Standard>,
}

/// [`Tall`] without its precision.
pub(super) trait Strips<T>: Sync {
    /// Overwrites `panels`, each of `height` rows, with `rows` of M. The columns past the last are zero.
    fn read(&self, rows: Range<usize>, height: usize, panels: &mut [Row<T>]);

    /// The one at `index` of so many `parts` of `rows`, for a product to fetch. What is not in one run is asked for now.
    fn ahead(&self, rows: Range<usize>, index: usize, parts: usize) -> Ahead;
}

impl<E: Real, T: Real> Strips<T> for Tall<'_, E> {
    fn read(&self, rows: Range<usize>, height: usize, panels: &mut [Row<T>]) {
        vectorized(
            #[inline(always)]
            || match self.entries.try_as_row_major() {
                Some(entries) => {
                    for (place, row) in rows.enumerate() {
                        self.read_row(entries.row(row).as_slice(), row, height, &mut panels[place..]);
                    }
                }
                None => self.read_by_columns(rows, height, panels),
            },
        );
    }

    fn ahead(&self, rows: Range<usize>, index: usize, parts: usize) -> Ahead {
        let (entries, count) = (self.entries, self.entries.ncols());
        if entries.col_stride() == 1 {
            return Ahead::new(entries.ptr_at(rows.start, 0), rows.len() * count).part(index, parts);
        }
        let first = index * count / parts;
        for column in first + 1..(index + 1) * count / parts {
            rows.clone()
                .step_by(CACHE_LINE / size_of::<E>())
                .for_each(|row| prefetch(entries.ptr_at(row, column)));
        }
        Ahead::new(entries.ptr_at(rows.start, first), rows.len())
    }
}

impl<E: Real> Tall<'_, E> {
    #[inline(always)]
    fn read_row<T: Real>(&self, values: &[E], row: usize, height: usize, panels: &mut [Row<T>]) {
        let (whole, rest) = values.as_chunks::<PANEL>();
        for (panel, values) in whole.iter().enumerate() {
            panels[panel * height] = self.convert(values, row, panel * PANEL);
        }
        if !rest.is_empty() {
            panels[whole.len() * height] = self.convert(rest, row, whole.len() * PANEL);
        }
    }

    #[inline(always)]
    fn read_by_columns<T: Real>(&self, rows: Range<usize>, height: usize, panels: &mut [Row<T>]) {
        for (index, panel) in panels.chunks_exact_mut(height).enumerate() {
            let count = PANEL.min(self.entries.ncols() - index * PANEL);
            let part = self.entries.submatrix(rows.start, index * PANEL, rows.len(), count);
            for ((row, entries), to) in rows.clone().zip(part.row_iter()).zip(panel) {
                let mut values = [E::zero(); PANEL];
                values.iter_mut().zip(entries.iter()).for_each(|(to, &from)| *to = from);
                *to = self.convert(&values[..count], row, index * PANEL);
            }
        }
    }

    /// The `values` that start at `row` and `column` of M, and then zeros. Writing them in place instead would not be
    /// vectorised, for the compiler cannot tell that the two do not overlap.
    #[inline(always)]
    fn convert<T: Real>(&self, values: &[E], row: usize, column: usize) -> Row<T> {
        let mut converted = zero_row();
        let pairs = converted.iter_mut().zip(values);
        match &self.standard {
            None => pairs.for_each(|(to, &value)| *to = T::of(value.into())),
            Some(Standard { shifts, factors }) if self.transposed => {
                let (shift, factor) = (shifts[row], factors[row]);
                pairs.for_each(|(to, &value)| *to = T::of((value.into() - shift) * factor));
            }
            Some(Standard { shifts, factors }) => {
                let changes = shifts[column..][..values.len()].iter().zip(&factors[column..][..values.len()]);
                for ((to, &value), (shift, factor)) in pairs.zip(changes) {
                    *to = T::of((value.into() - shift) * factor);
                }
            }
        }
        converted
    }
}

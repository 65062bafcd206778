//! MᵀM x for a sparse M, which is packed once for panels of one width.

mod columns;
mod full;
mod rows;
mod runs;

use crosslsa_core::{Real, SparseView};

use self::columns::ByColumns;
use self::rows::ByRows;
use crate::Scalar;
use crate::pages::Aligned;

/// Numbers in one task of a sum of the threads' terms.
const SUM_VALUES: usize = 1 << 15;

/// A packed matrix.
pub(crate) struct Gram<T> {
    /// A power of two, up to a whole panel.
    pub width: usize,
    packed: Packed<T>,
}

enum Packed<T> {
    Rows(ByRows<T>),
    Columns(ByColumns<T>),
}

impl<T: Scalar> Gram<T> {
    /// Packs `matrix`, or else the CSR form of it that `by_rows` makes.
    pub fn new<'a, E: Real>(
        matrix: SparseView<E>,
        by_rows: impl FnOnce() -> SparseView<'a, E>,
        width: usize,
    ) -> Self {
        let packed = match matrix.is_csc() && ByColumns::<T>::pays(matrix, width) {
            true => Packed::Columns(ByColumns::new(matrix, width)),
            false => Packed::Rows(ByRows::new(by_rows(), width)),
        };
        Self { width, packed }
    }

    /// Overwrites `product` with MᵀM `x`.
    pub fn apply(&mut self, x: &[T], product: &mut [T]) {
        match &mut self.packed {
            Packed::Rows(rows) => rows.apply(self.width, x, product),
            Packed::Columns(columns) => columns.apply(self.width, x, product),
        }
    }
}

/// Adds the other threads' `copies` to `sums`, which begin at `start`.
#[inline(always)]
fn add_copies<T: Real>(copies: &[Aligned<T>], start: usize, sums: &mut [T]) {
    for copy in copies {
        sums.iter_mut().zip(&copy[start..]).for_each(|(sum, &value)| *sum += value);
    }
}

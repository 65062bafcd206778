//! Rows that are mostly full, stored without indices and multiplied sixteen at a time.

use std::ops::Range;

use crosslsa_core::{PANEL, Real, SparseView};

use crate::Scalar;
use crate::ahead::Ahead;
use crate::carry::{Carry, LONGEST_SUM};
use crate::pages::Rows;
use crate::square::STRIP;

/// Panels of [`PANEL`] rows, each stored column by column.
pub(super) struct Full<T>(Rows<T>);

impl<T: Scalar> Full<T> {
    /// Copies the rows of `matrix` whose entries are `spans`.
    pub fn new<E: Real>(matrix: SparseView<E>, spans: &[Range<usize>]) -> Self {
        let mut panels = Rows::zeros(spans.len().div_ceil(PANEL) * matrix.cols());
        for (panel, spans) in panels.chunks_exact_mut(matrix.cols()).zip(spans.chunks(PANEL)) {
            for (row, span) in spans.iter().enumerate() {
                for (&column, &value) in
                    matrix.indices()[span.clone()].iter().zip(&matrix.data()[span.clone()])
                {
                    panel[column as usize][row] = T::of(value.into());
                }
            }
        }
        Self(panels)
    }

    /// `sum += rowsᵀ (rows x)`, for panels `x` and `sum` of full width.
    pub fn gather_and_scatter(&self, x: &[T], sum: &mut [T]) {
        let panels = self.0.as_flattened().chunks_exact(x.len());
        let mut carry = (panels.len() > LONGEST_SUM).then(|| Carry::new(sum.len()));
        for (index, panel) in panels.enumerate() {
            let mut dots = [T::zero(); PANEL * PANEL];
            for (panel, x) in panel.chunks(STRIP).zip(x.chunks(STRIP)) {
                T::add_inner(PANEL, panel, x, &mut dots, Ahead::after(panel));
            }
            T::add_product(PANEL, panel, &dots, sum, Ahead::after(panel));
            if let Some(carry) = carry.as_mut().filter(|_| index % (LONGEST_SUM / 4) == 0) {
                carry.take(sum);
            }
        }
        if let Some(mut carry) = carry {
            carry.give_back(sum);
        }
    }
}

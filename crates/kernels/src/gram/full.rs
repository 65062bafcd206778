//! Rows that are mostly full, stored without indices and multiplied sixteen at a time.

use std::ops::Range;

use crosslsa_core::{PANEL, Real, Row, SparseView};
use pulp::Simd;

use crate::Scalar;
use crate::pages::Rows;
use crate::simd::zero_row;
use crate::square::{STRIP, add_inner, add_product};

/// Panels of [`PANEL`] rows, each stored column by column.
pub(super) struct Full<T>(Rows<T>);

impl<T: Scalar> Full<T> {
    /// Copies `scale` times the rows of `matrix` whose entries are `spans`.
    pub fn new<E: Real>(matrix: SparseView<E>, scale: f64, spans: &[Range<usize>]) -> Self {
        let mut panels = Rows::zeros(spans.len().div_ceil(PANEL) * matrix.cols());
        for (panel, spans) in panels.chunks_exact_mut(matrix.cols()).zip(spans.chunks(PANEL)) {
            for (row, span) in spans.iter().enumerate() {
                for (&column, &value) in
                    matrix.indices()[span.clone()].iter().zip(&matrix.data()[span.clone()])
                {
                    panel[column as usize][row] = T::of(value.into() * scale);
                }
            }
        }
        Self(panels)
    }

    /// `sum += rowsᵀ (rows x)`.
    #[inline(always)]
    pub fn gather_and_scatter<S: Simd>(&self, simd: S, x: &[Row<T>], sum: &mut [Row<T>]) {
        for panel in self.0.chunks_exact(x.len()) {
            let mut dots = [zero_row(); PANEL];
            for (panel, x) in panel.chunks(STRIP).zip(x.chunks(STRIP)) {
                add_inner(simd, panel, x, &mut dots);
            }
            add_product(simd, panel, &dots, sum);
        }
    }
}

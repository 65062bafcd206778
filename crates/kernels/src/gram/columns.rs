//! MᵀM x from the columns of M: one pass to M x, and one back.
//!
//! A pass is slower than half of the fused one, but M need not be transposed first. That pays for narrow panels,
//! of which a solver takes few.

use std::ops::Range;

use crosslsa_core::{Real, SparseView};
use pulp::Simd;
use rayon::prelude::*;

use super::runs::Runs;
use super::{SUM_VALUES, add_copies};
use crate::carry::LONGEST_SUM;
use crate::pages::Aligned;
use crate::simd::{dispatch, with_width, zero_row};
use crate::sparse::TASK_ENTRIES;
use crate::tall::pieces;
use crate::{Scalar, split_by_entries};

/// The widest rows of a panel, in bytes, for which it pays.
const WIDEST: usize = 16;

pub(super) struct ByColumns<T> {
    /// Each thread's columns.
    parts: Vec<(Range<usize>, Runs<T>)>,
    /// Each thread's term of M x.
    images: Vec<Aligned<T>>,
}

impl<T: Scalar> ByColumns<T> {
    /// Whether this is the way for a CSC `matrix`. Each thread passes over M x, so that must be small beside M.
    pub fn pays<E>(matrix: SparseView<E>, width: usize) -> bool {
        width * size_of::<T>() <= WIDEST && matrix.nnz() >= 8 * matrix.rows()
    }

    pub fn new<E: Real>(matrix: SparseView<E>, width: usize) -> Self {
        let offsets = matrix.proper_indptr();
        let worthwhile = matrix.nnz() / (4 * matrix.rows()).max(TASK_ENTRIES);
        let pack = |columns: Range<usize>| {
            // A run is added up in four sums, so a long column is several, with one label.
            let runs = |column: usize| pieces(offsets[column]..offsets[column + 1], 4 * LONGEST_SUM);
            let (labels, spans): (Vec<u32>, Vec<Range<usize>>) = (0..)
                .zip(columns.clone())
                .flat_map(|(label, column)| runs(column).map(move |span| (label, span)))
                .unzip();
            (columns, Runs::new(matrix.transpose_view(), &spans).relabelled(&labels))
        };
        let parts = split_by_entries(&offsets, worthwhile.clamp(1, rayon::current_num_threads()));
        let parts: Vec<_> = parts.into_par_iter().map(pack).collect();
        Self { images: parts.iter().map(|_| Aligned::zeros(matrix.rows() * width)).collect(), parts }
    }

    pub fn apply(&mut self, width: usize, x: &[T], product: &mut [T]) {
        with_width!(width, W => self.apply_to_rows::<W>(x.as_chunks().0, product.as_chunks_mut().0), 1 2 4);
    }

    fn apply_to_rows<const W: usize>(&mut self, x: &[[T; W]], mut product: &mut [[T; W]]) {
        self.parts.par_iter().zip(&mut self.images).for_each(|((columns, runs), image)| {
            image.fill(T::zero());
            dispatch!(scatter(runs, &x[columns.clone()], image.as_chunks_mut().0));
        });
        let Some((image, copies)) = self.images.split_first_mut() else { return };
        image
            .par_chunks_mut(SUM_VALUES)
            .enumerate()
            .for_each(|(task, sums)| add_copies(copies, task * SUM_VALUES, sums));

        let own =
            |(columns, _): &(Range<usize>, _)| product.split_off_mut(..columns.len()).unwrap_or_default();
        let products: Vec<&mut [[T; W]]> = self.parts.iter().map(own).collect();
        self.parts.par_iter().zip(products).for_each(|((_, runs), product)| {
            product.fill(zero_row());
            dispatch!(gather(runs, image.as_chunks().0, product));
        });
    }
}

#[inline(always)]
fn scatter<S: Simd, T: Scalar, const W: usize>(simd: S, runs: &Runs<T>, x: &[[T; W]], image: &mut [[T; W]]) {
    runs.scatter(simd, x, image);
}

#[inline(always)]
fn gather<S: Simd, T: Scalar, const W: usize>(
    simd: S,
    runs: &Runs<T>,
    image: &[[T; W]],
    product: &mut [[T; W]],
) {
    runs.gather(simd, image, product);
}

//! MᵀM x in one pass over a sparse M.
//!
//! Each row m adds m (m·x) to the product: a gather, then a scatter while its entries are still in cache.
//! Rows with one entry add only to the diagonal of MᵀM. The long rows, such as those of frequent words, hold
//! most of the entries; they are cut into tiles of columns, so that the part of x in use stays in cache.
//! Rows that are mostly full are multiplied as a dense matrix.

mod full;
mod runs;

use std::ops::Range;

use crosslsa_core::{PANEL, Real, Row, SparseView};
use pulp::Simd;
use rayon::prelude::*;

use self::full::Full;
use self::runs::Runs;
use crate::pages::Rows;
use crate::simd::{dispatch, zero_row};
use crate::sparse::TASK_ENTRIES;
use crate::{Scalar, split_by_entries};

/// A thread's own copy of the product is cleared and added on every pass, which pays only if it takes
/// at least this many entries for each of its rows. That also bounds the copies' memory.
const ENTRIES_PER_COPIED_ROW: usize = 4;

/// An x of this size stays in the second-level cache, beside the product.
const NEAR_BYTES: usize = 512 << 10;

/// The bytes of x in a tile, and the entries that a long row has in each: for a near x, and for a far one.
const FIRST_LEVEL_TILES: (usize, usize) = (32 << 10, 16);
const SECOND_LEVEL_TILES: (usize, usize) = (128 << 10, 4);

/// Rows in one task of the final sum.
const SUM_ROWS: usize = 2048;

/// A matrix, packed for Gram products.
pub(crate) struct Gram<T> {
    parts: Vec<Part<T>>,
    /// The products of the parts after the first.
    copies: Vec<Rows<T>>,
    /// What the rows with a single entry add up to.
    diagonal: Vec<T>,
}

/// One thread's rows.
struct Part<T> {
    full: Full<T>,
    short: Runs<T>,
    /// The pieces of the long rows in each tile.
    tiles: Vec<Runs<T>>,
    /// m·x for each long row.
    dots: Rows<T>,
}

impl<T: Scalar> Gram<T> {
    /// Packs `scale` times the CSR `matrix`.
    pub fn new<E: Real>(matrix: SparseView<E>, scale: f64) -> Self {
        let (offsets, columns) = (matrix.proper_indptr(), matrix.cols());
        let worthwhile = matrix.nnz() / (ENTRIES_PER_COPIED_ROW * columns).max(TASK_ENTRIES);
        let runs = split_by_entries(&offsets, worthwhile.clamp(1, rayon::current_num_threads()));
        let (parts, singles): (Vec<_>, Vec<_>) = runs
            .into_par_iter()
            .map(|rows| Part::new(matrix, &offsets[rows.start..=rows.end], scale))
            .unzip();
        let mut diagonal = vec![T::zero(); columns];
        for at in singles.into_iter().flatten() {
            diagonal[matrix.indices()[at] as usize] += T::of((matrix.data()[at].into() * scale).powi(2));
        }
        Self { copies: (1..parts.len()).map(|_| Rows::zeros(columns)).collect(), parts, diagonal }
    }

    /// Overwrites `product` with MᵀM `x`.
    pub fn apply(&mut self, x: &[Row<T>], product: &mut [Row<T>]) {
        assert!(x.len() == self.diagonal.len() && product.len() == x.len());
        // A process of a cluster may have no rows.
        if self.parts.is_empty() {
            product.fill(zero_row());
        }
        let mut sums: Vec<&mut [Row<T>]> = vec![&mut *product];
        sums.extend(self.copies.iter_mut().map(|copy| &mut copy[..]));
        self.parts.par_iter_mut().zip(sums).for_each(|(part, sum)| {
            sum.fill(zero_row());
            dispatch!(add_part(part, x, sum));
        });
        product.par_chunks_mut(SUM_ROWS).enumerate().for_each(|(task, product)| {
            dispatch!(add_rest(self, task * SUM_ROWS, x, product));
        });
    }
}

impl<T: Scalar> Part<T> {
    /// Packs the rows that `offsets` bound, but for those with a single entry, whose places it returns.
    fn new<E: Real>(matrix: SparseView<E>, offsets: &[usize], scale: f64) -> (Self, Vec<usize>) {
        let bytes = matrix.cols() * size_of::<Row<T>>();
        let (tile_bytes, piece) = if bytes > NEAR_BYTES { SECOND_LEVEL_TILES } else { FIRST_LEVEL_TILES };
        let tiles = bytes.div_ceil(tile_bytes);
        let least_long = if tiles > 1 { piece * tiles } else { usize::MAX };
        // From half full, a row is faster and smaller without its indices.
        let least_full = matrix.cols().div_ceil(2).max(2);

        let mut kinds: [Vec<Range<usize>>; 4] = Default::default();
        for span in offsets.windows(2).map(|bounds| bounds[0]..bounds[1]).filter(|span| !span.is_empty()) {
            let bounds = [2, least_long.min(least_full), least_full];
            kinds[bounds.iter().filter(|&&least| span.len() >= least).count()].push(span);
        }
        let [singles, mut short, mut long, mut full] = kinds;
        if full.len() < PANEL {
            if tiles > 1 { &mut long } else { &mut short }.append(&mut full);
        }

        let dots = Rows::zeros(long.len());
        let tiles = (1..=tiles).map(|tile| {
            let end = tile * matrix.cols().div_ceil(tiles);
            let cut = |rest: &mut Range<usize>| {
                let start = rest.start;
                rest.start +=
                    matrix.indices()[rest.clone()].partition_point(|&column| (column as usize) < end);
                start..rest.start
            };
            Runs::new(matrix, scale, &Vec::from_iter(long.iter_mut().map(cut)))
        });
        let (full, short) = (Full::new(matrix, scale, &full), Runs::new(matrix, scale, &short));
        (
            Self { full, short, tiles: tiles.collect(), dots },
            singles.into_iter().map(|span| span.start).collect(),
        )
    }
}

#[inline(always)]
fn add_part<S: Simd, T: Scalar>(simd: S, part: &mut Part<T>, x: &[Row<T>], sum: &mut [Row<T>]) {
    part.full.gather_and_scatter(simd, x, sum);
    part.dots.fill(zero_row());
    for tile in &part.tiles {
        tile.gather(simd, x, &mut part.dots);
    }
    for tile in &part.tiles {
        tile.scatter(simd, &part.dots, sum);
    }
    if size_of_val(x) > NEAR_BYTES {
        part.short.gather_and_scatter::<S, true>(simd, x, sum);
    } else {
        part.short.gather_and_scatter::<S, false>(simd, x, sum);
    }
}

/// Adds the diagonal and the other threads' copies to the rows of `product`, which begin at `start`.
#[inline(always)]
fn add_rest<S: Simd, T: Scalar>(simd: S, gram: &Gram<T>, start: usize, x: &[Row<T>], product: &mut [Row<T>]) {
    for ((sum, &factor), x) in product.iter_mut().zip(&gram.diagonal[start..]).zip(&x[start..]) {
        T::add_scaled(simd, sum, factor, x);
    }
    for copy in &gram.copies {
        for (sum, row) in product.iter_mut().zip(&copy[start..]) {
            T::add_scaled(simd, sum, T::one(), row);
        }
    }
}

//! MᵀM x in one pass over the rows of M.
//!
//! Each row m adds m (m·x) to the product: a gather, then a scatter while its entries are still in cache.
//! Rows with one entry add only to the diagonal of MᵀM. The long rows, such as those of frequent words, hold
//! most of the entries; they are cut into tiles of columns, so that the part of x in use stays in cache.
//! Rows that are mostly full are multiplied as a dense matrix.

use std::ops::Range;

use crosslsa_core::{PANEL, Real, SparseView};
use pulp::Simd;
use rayon::prelude::*;

use super::full::Full;
use super::runs::Runs;
use super::{SUM_VALUES, add_copies};
use crate::carry::LONGEST_SUM;
use crate::pages::{Aligned, CACHE_LINE};
use crate::simd::{dispatch, prefetch, with_width, zero_row};
use crate::sparse::TASK_ENTRIES;
use crate::tall::pieces;
use crate::{Scalar, split_by_entries, zeroed};

/// A thread's own copy of the product is cleared and added on every pass, which pays only if it takes
/// an entry for every so many of its bytes. That also bounds the copies' memory.
const COPIED_BYTES_PER_ENTRY: usize = 16;

/// An x of this size stays in the second-level cache, beside the product.
const NEAR_BYTES: usize = 512 << 10;

/// The bytes of x in a tile, and the entries that a long row has in each: for a near x, and for a far one.
const FIRST_LEVEL_TILES: (usize, usize) = (32 << 10, 16);
const SECOND_LEVEL_TILES: (usize, usize) = (128 << 10, 4);

pub(super) struct ByRows<T> {
    parts: Vec<Part<T>>,
    /// The products of the parts after the first.
    copies: Vec<Aligned<T>>,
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
    dots: Aligned<T>,
}

impl<T: Scalar> ByRows<T> {
    /// Packs the CSR `matrix`.
    pub fn new<E: Real>(matrix: SparseView<E>, width: usize) -> Self {
        let (offsets, columns) = (matrix.proper_indptr(), matrix.cols());
        let entries_per_row = (width * size_of::<T>() / COPIED_BYTES_PER_ENTRY).clamp(1, 4);
        let worthwhile = matrix.nnz() / (entries_per_row * columns).max(TASK_ENTRIES);
        let runs = split_by_entries(&offsets, worthwhile.clamp(1, rayon::current_num_threads()));
        let (parts, singles): (Vec<_>, Vec<_>) = runs
            .into_par_iter()
            .map(|rows| Part::new(matrix, &offsets[rows.start..=rows.end], width))
            .unzip();
        let mut diagonal = zeroed::<f64>(columns);
        for at in singles.into_iter().flatten() {
            diagonal[matrix.indices()[at] as usize] += matrix.data()[at].into().powi(2);
        }
        let copies = (1..parts.len()).map(|_| Aligned::zeros(columns * width)).collect();
        Self { parts, copies, diagonal: diagonal.into_iter().map(T::of).collect() }
    }

    pub fn apply(&mut self, width: usize, x: &[T], product: &mut [T]) {
        assert!(x.len() == self.diagonal.len() * width && product.len() == x.len());
        with_width!(width, W => self.apply_to_rows::<W>(x.as_chunks().0, product.as_chunks_mut().0));
    }

    fn apply_to_rows<const W: usize>(&mut self, x: &[[T; W]], product: &mut [[T; W]]) {
        // A process of a cluster may have no rows.
        if self.parts.is_empty() {
            product.fill(zero_row());
        }
        let mut sums = vec![&mut *product];
        sums.extend(self.copies.iter_mut().map(|copy| copy.as_chunks_mut().0));
        self.parts.par_iter_mut().zip(sums).for_each(|(part, sum)| {
            dispatch!(apply_sparse(part, x, sum));
            part.full.gather_and_scatter(x.as_flattened(), sum.as_flattened_mut());
        });
        product.par_chunks_mut(SUM_VALUES / W).enumerate().for_each(|(task, product)| {
            dispatch!(add_rest(self, task * SUM_VALUES / W, x, product));
        });
    }
}

impl<T: Scalar> Part<T> {
    /// Packs the rows that `offsets` bound, but for those with a single entry, whose places it returns.
    fn new<E: Real>(matrix: SparseView<E>, offsets: &[usize], width: usize) -> (Self, Vec<usize>) {
        let bytes = matrix.cols() * width * size_of::<T>();
        let (tile_bytes, piece) = if bytes > NEAR_BYTES { SECOND_LEVEL_TILES } else { FIRST_LEVEL_TILES };
        // A run is added up in four sums.
        let tiles = bytes.div_ceil(tile_bytes).max(matrix.cols().div_ceil(4 * LONGEST_SUM));
        let least_long = if tiles > 1 { piece * tiles } else { usize::MAX };
        // From half full, a row is faster and smaller without its indices.
        let least_full = if width == PANEL { matrix.cols().div_ceil(2).max(2) } else { usize::MAX };

        let (mut singles, mut short) = (Vec::new(), Vec::with_capacity(offsets.len()));
        let (mut long, mut full) = (Vec::new(), Vec::new());
        for span in offsets.windows(2).map(|bounds| bounds[0]..bounds[1]) {
            match span.len() {
                0 => {}
                1 => singles.push(span.start),
                length if length >= least_full => full.push(span),
                length if length >= least_long => long.push(span),
                _ => short.push(span),
            }
        }
        if full.len() < PANEL {
            if tiles > 1 { &mut long } else { &mut short }.append(&mut full);
        }

        let (dots, tiles) = (Aligned::zeros(long.len() * width), in_tiles(matrix, &mut long, tiles));
        let (full, short) = (Full::new(matrix, &full), Runs::new(matrix, &short));
        (Self { full, short, tiles, dots }, singles)
    }
}

/// The pieces of `rows` in each of so many `tiles` of columns. The spans are used up.
fn in_tiles<E: Real, T: Scalar>(
    matrix: SparseView<E>,
    rows: &mut [Range<usize>],
    tiles: usize,
) -> Vec<Runs<T>> {
    let tile = |tile: usize| {
        let end = tile * matrix.cols().div_ceil(tiles);
        let cut = |rest: &mut Range<usize>| {
            let start = rest.start;
            rest.start += matrix.indices()[rest.clone()].partition_point(|&column| (column as usize) < end);
            start..rest.start
        };
        Runs::new(matrix, &Vec::from_iter(rows.iter_mut().map(cut)))
    };
    (1..=tiles).map(tile).collect()
}

/// Overwrites `sum` with the term of the part's short and long rows.
#[inline(always)]
fn apply_sparse<S: Simd, T: Scalar, const W: usize>(
    simd: S,
    part: &mut Part<T>,
    x: &[[T; W]],
    sum: &mut [[T; W]],
) {
    let dots = part.dots.as_chunks_mut().0;
    dots.fill(zero_row());
    // A tile comes into the cache much faster in order than an entry at a time.
    let (far, tiles) =
        (size_of_val(x) > NEAR_BYTES, || pieces(0..x.len(), x.len().div_ceil(part.tiles.len())));
    for (tile, columns) in part.tiles.iter().zip(tiles()) {
        let lines = x[columns].as_flattened().iter().step_by(CACHE_LINE / size_of::<T>());
        if far && tile.entries() > lines.len() {
            lines.for_each(|line| prefetch(line));
        }
        tile.gather(simd, x, dots);
    }
    for (tile, columns) in part.tiles.iter().zip(tiles()) {
        sum[columns].fill(zero_row());
        tile.scatter(simd, dots, sum);
    }
    if far {
        part.short.gather_and_scatter::<S, W, true>(simd, x, sum);
    } else {
        part.short.gather_and_scatter::<S, W, false>(simd, x, sum);
    }
}

/// Adds the diagonal and the other threads' copies to the rows of `product`, which begin at `start`.
#[inline(always)]
fn add_rest<S: Simd, T: Scalar, const W: usize>(
    simd: S,
    gram: &ByRows<T>,
    start: usize,
    x: &[[T; W]],
    product: &mut [[T; W]],
) {
    for ((sum, &factor), x) in product.iter_mut().zip(&gram.diagonal[start..]).zip(&x[start..]) {
        T::add_scaled(simd, sum, factor, x);
    }
    add_copies(&gram.copies, start * W, product.as_flattened_mut());
}

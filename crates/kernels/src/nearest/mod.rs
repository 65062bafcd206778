//! The best few of many dot products, found a block at a time.

mod packed;

use std::cmp::Ordering;

use crosslsa_core::{Dense, PANEL};
use pulp::Simd;
use rayon::prelude::*;

use self::packed::{Packed, Size};
use crate::simd::{dispatch, prefetch, vectorized};

/// The scores of this many queries and items fit in the second-level cache.
const QUERY_BLOCK: usize = 256;
const ITEM_BLOCK: usize = 256;

/// An item, by its index, with its score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The item's row.
    pub index: u32,
    /// Higher is better.
    pub score: f32,
}

/// Keeps the `n` best of the hits that it is offered. Of equal scores, the lower index wins.
#[derive(Clone, Debug)]
pub struct TopN {
    n: usize,
    hits: Vec<Hit>,
    floor: f32,
}

impl TopN {
    /// An empty list that keeps `n` hits.
    pub fn new(n: usize) -> Self {
        Self { n, hits: Vec::new(), floor: f32::NEG_INFINITY }
    }

    /// Considers one hit. A score of NaN is ignored.
    #[inline]
    pub fn offer(&mut self, index: u32, score: f32) {
        if score >= self.floor {
            self.hits.push(Hit { index, score });
            if self.hits.len() > self.n.saturating_mul(2) {
                self.prune();
            }
        }
    }

    /// No lower score can still be among the best.
    #[inline]
    pub fn floor(&self) -> f32 {
        self.floor
    }

    /// The hits, the best first.
    pub fn into_sorted(mut self) -> Vec<Hit> {
        self.prune();
        self.hits.sort_unstable_by(best_first);
        self.hits
    }

    fn prune(&mut self) {
        if self.hits.len() >= self.n {
            let last =
                self.n.checked_sub(1).map(|last| *self.hits.select_nth_unstable_by(last, best_first).1);
            self.floor = last.map_or(f32::INFINITY, |hit| hit.score);
            self.hits.truncate(self.n);
        }
    }
}

fn best_first(a: &Hit, b: &Hit) -> Ordering {
    b.score.total_cmp(&a.score).then(a.index.cmp(&b.index))
}

/// The items that are searched.
struct Items<'a> {
    exact: &'a Dense,
    packed: Packed,
    largest: Size,
}

/// One query's search. Estimates only choose the items that are worth their exact score.
struct Search<'a> {
    query: &'a [f32],
    size: Size,
    best: TopN,
    /// The items that may yet be among the best, each with the most that it can score.
    hopeful: Vec<Hit>,
}

impl Search<'_> {
    /// Considers the `items` from `first` on. They lose any tie with those before.
    #[inline(always)]
    fn consider(&mut self, items: &Items, first: usize, estimates: &[f32]) {
        let bar = self.best.floor - self.size.margin(items.largest);
        for (first, estimates) in (first..).step_by(32).zip(estimates.chunks(32)) {
            // Most chunks hold nothing, and this test has no branches.
            if estimates.iter().fold(false, |any, &estimate| any | (estimate > bar)) {
                let mut above =
                    (0..).zip(estimates).fold(0, |bits, (at, &one)| bits | u32::from(one > bar) << at);
                while above != 0 {
                    let at = above.trailing_zeros() as usize;
                    let score = estimates[at] + self.size.margin(items.packed.size(first + at));
                    if score > self.best.floor {
                        self.hopeful.push(Hit { index: (first + at) as u32, score });
                    }
                    above &= above - 1;
                }
            }
        }
        if self.hopeful.len() / 4 > self.best.n.max(8) {
            self.settle(items);
        }
    }

    /// Scores the most hopeful items first, so that the floor soon rules out the others.
    fn settle(&mut self, items: &Items) {
        self.hopeful.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        for hits in self.hopeful.chunks(self.best.n.max(4)) {
            let hits = &hits[..hits.partition_point(|hit| hit.score >= self.best.floor)];
            if hits.is_empty() {
                break;
            }
            let row = |hit: &Hit| items.exact.row(hit.index as usize);
            hits.iter().flat_map(|hit| row(hit).chunks(PANEL)).for_each(|line| prefetch(line.as_ptr()));
            for hit in hits {
                self.best.offer(hit.index, dot(self.query, row(hit)));
            }
            self.best.prune();
        }
        self.hopeful.clear();
    }
}

/// For each row of `queries`, the `n` rows of `items` with the highest [`dot`] product, the best first.
pub fn nearest(queries: &Dense, items: &Dense, n: usize) -> Vec<Vec<Hit>> {
    assert_eq!(queries.columns(), items.columns());
    let (packed_queries, packed) = (Packed::new(queries), Packed::new(items));
    let items = &Items { exact: items, largest: packed.largest(), packed };
    let start = |query: usize| Search {
        query: queries.row(query),
        size: packed_queries.size(query),
        best: TopN::new(n),
        hopeful: Vec::new(),
    };
    let share = queries.rows().div_ceil(rayon::current_num_threads());
    let block = share.clamp(1, QUERY_BLOCK).next_multiple_of(Packed::ROWS);
    let search = |first: usize| {
        let asked = first..queries.rows().min(first + block);
        let (mut searches, mut room) = (Vec::from_iter(asked.clone().map(start)), Vec::new());
        for first in (0..items.exact.rows()).step_by(ITEM_BLOCK) {
            let offered = first..items.exact.rows().min(first + ITEM_BLOCK);
            let rows = packed_queries.products(asked.clone(), &items.packed, offered, &mut room);
            vectorized(
                #[inline(always)]
                || {
                    for (search, estimates) in searches.iter_mut().zip(rows) {
                        search.consider(items, first, estimates);
                    }
                },
            );
        }
        searches.into_iter().map(|mut search| {
            search.settle(items);
            search.best.into_sorted()
        })
    };
    (0..queries.rows()).into_par_iter().step_by(block).flat_map_iter(search).collect()
}

/// The dot product of two vectors of one length.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    #[inline(always)]
    fn kernel<S: Simd>(_: S, a: &[f32], b: &[f32]) -> f32 {
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
        let mut sums = [0.0; 32];
        for (a, b) in a.iter().zip(b) {
            for lane in 0..32 {
                sums[lane] += a[lane] * b[lane];
            }
        }
        for half in [16, 8, 4, 2, 1] {
            for lane in 0..half {
                sums[lane] += sums[lane + half];
            }
        }
        sums[0] + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
    }
    assert_eq!(a.len(), b.len());
    dispatch!(kernel(a, b))
}

/// The cosine of two vectors, or 0 if either is zero.
pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let lengths = dot(a, a).sqrt() * dot(b, b).sqrt();
    if lengths > 0.0 { dot(a, b) / lengths } else { 0.0 }
}

/// Scales each row to length 1. A row of zeros stays as it is.
pub fn normalize_rows(dense: &mut Dense) {
    let width = dense.columns().max(1);
    dense.values_mut().par_chunks_mut(width).with_min_len(256).for_each(|row| {
        let length = dot(row, row).sqrt();
        if length > 0.0 {
            row.iter_mut().for_each(|value| *value /= length);
        }
    });
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn rows_closer_than_their_rounding_are_ranked_exactly() {
        let mut rng = crate::seeded(0);
        for (width, spread) in [(1, 1.0), (37, 1.0), (37, 1e-3), (130, 0.05)] {
            let mut cluster = |rows: usize| {
                let value = |at| 1.0 / (1 + at % width) as f32 + spread * rng.random_range(-1.0..1.0);
                Dense::new(rows, width, (0..rows * width).map(value).collect())
            };
            let (queries, items) = (cluster(21), cluster(700));
            for (query, found) in nearest(&queries, &items, 7).into_iter().enumerate() {
                let mut best = TopN::new(7);
                (0..700).for_each(|item| best.offer(item as u32, dot(queries.row(query), items.row(item))));
                assert_eq!(found, best.into_sorted());
            }
        }
    }
}

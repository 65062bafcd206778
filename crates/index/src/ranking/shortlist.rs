//! A first, cheap pass over all pairs, which leaves a few documents for each query.
//!
//! The documents stream past the queries a block at a time: one matrix product estimates the latent cosines,
//! and an inverted index of each translated query's heaviest grams adds the rare words.

use crosslsa_core::Result;
use crosslsa_kernels::{Hit, Packed, TopN, prefetch, vectorized};
use rayon::prelude::*;

use super::profile::{BUCKETS, Profiles, Reading, Sheet};
use super::{Comparison, DOCUMENT_BLOCK, QUERY_BLOCK};
use crate::Postings;

/// How much of a query the first pass looks at.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The leading dimensions of the space, as far as it has them.
    pub dimensions: usize,
    /// Its heaviest grams. The others are light and common, so they cost much and tell little.
    pub grams: usize,
}

/// The weight of the indexed grams against the latent cosine, which makes up for those left out.
const SPELLING: f32 = 2.0;

/// The scores of this many queries and documents fit in the second-level cache. A wide tile breaks a gram's
/// postings into few pieces.
const TILE_QUERIES: usize = 64 * Packed::COLUMNS;
const TILE_DOCUMENTS: usize = 8 * Packed::ROWS;

/// The queries in one test of [`Leaders::offer`].
const RUN: usize = 64;

/// For each gram, those of the `asked` queries that have it among their heaviest, as hits in ascending order.
fn index_grams(profiles: &Profiles, asked: &[u32], grams: usize) -> Postings<Hit> {
    let heaviest = |sheet: &mut Sheet, (place, &query): (usize, &u32)| {
        let mut entries: Vec<_> = sheet.spread(profiles, query, Reading::Translated).entries().collect();
        if entries.len() > grams {
            entries.select_nth_unstable_by(grams, |a, b| b.1.total_cmp(&a.1));
        }
        let posting = move |(gram, weight)| (gram, Hit { index: place as u32, score: SPELLING * weight });
        entries.into_iter().take(grams).map(posting)
    };
    let queries = asked.par_iter().enumerate().with_min_len(DOCUMENT_BLOCK);
    let entries: Vec<(u32, Hit)> = queries.map_init(Sheet::default, heaviest).flatten_iter().collect();
    Postings::new(BUCKETS, entries.iter().map(|&(gram, hit)| (gram as usize, hit)))
}

/// One gram of one document, with the queries that hold it and are still to be scored.
struct Cursor<'a> {
    weight: f32,
    rest: &'a [Hit],
}

impl Cursor<'_> {
    /// Adds this gram's part to the document's `scores`, which are for the queries from `first` on.
    #[inline(always)]
    fn advance(&mut self, first: usize, scores: &mut [f32]) {
        while let [query, rest @ ..] = self.rest
            && let Some(score) = scores.get_mut(query.index as usize - first)
        {
            *score += self.weight * query.score;
            self.rest = rest;
        }
    }
}

/// The best documents so far of many queries. Their floors lie side by side, so that one document is
/// tested against a whole run of queries without a branch.
struct Leaders {
    lists: Vec<TopN>,
    /// What a document must exceed to join each list.
    floors: Vec<f32>,
}

impl Leaders {
    /// Considers `document`, which has a score for each query from `first` on. Documents come in ascending order.
    #[inline(always)]
    fn offer(&mut self, document: u32, first: usize, scores: &[f32]) {
        let runs = scores
            .chunks(RUN)
            .zip(self.floors[first..].chunks_mut(RUN))
            .zip(self.lists[first..].chunks_mut(RUN));
        for ((scores, floors), lists) in runs {
            let pairs = (0..).zip(scores.iter().zip(&*floors));
            let mut above = pairs.fold(0, |bits, (at, (score, floor))| bits | u64::from(score > floor) << at);
            while above != 0 {
                let at = above.trailing_zeros() as usize;
                lists[at].offer(document, scores[at]);
                floors[at] = lists[at].floor().max(0.0);
                above &= above - 1;
            }
        }
    }
}

impl Comparison<'_> {
    /// The `depth` likeliest documents for each of the `asked` queries. The scores are rough, and above 0.
    pub fn shortlist(&self, asked: &[u32], depth: usize, effort: Effort) -> Result<Vec<Vec<Hit>>> {
        let documents = Vec::from_iter(0..self.documents.count() as u32);
        let share = documents.len().div_ceil(rayon::current_num_threads()).max(1);
        let mut lists = Vec::new();
        for block in asked.chunks(QUERY_BLOCK) {
            let queries = self.queries.vectors(block, effort.dimensions)?;
            let queries = Packed::new(&queries);
            let index = self.profiles.as_ref().map(|[queries, _]| index_grams(queries, block, effort.grams));
            let runs = documents.par_chunks(share).map(|run| {
                self.scan(&queries, index.as_ref(), run, depth, |done| {
                    self.monitor.step(
                        "searching",
                        lists.len() + block.len() * done / share,
                        Some(asked.len()),
                    )
                })
            });
            let runs = runs.collect::<Result<Vec<_>>>()?;
            lists.par_extend((0..block.len()).into_par_iter().map(|place| {
                super::best(&runs.iter().flat_map(|run| &run[place]).copied().collect::<Vec<_>>(), depth)
            }));
        }
        Ok(lists)
    }

    fn scan(
        &self,
        queries: &Packed,
        index: Option<&Postings<Hit>>,
        documents: &[u32],
        depth: usize,
        step: impl Fn(usize) -> Result<()>,
    ) -> Result<Vec<Vec<Hit>>> {
        let mut leaders =
            Leaders { lists: vec![TopN::new(depth); queries.rows()], floors: vec![0.0; queries.rows()] };
        let mut sheet = Sheet::default();
        let mut room = Vec::new();
        let mut cursors = [const { Vec::new() }; TILE_DOCUMENTS];
        for (number, block) in documents.chunks(DOCUMENT_BLOCK).enumerate() {
            step(number * DOCUMENT_BLOCK)?;
            let vectors = Packed::new(&self.documents.vectors(block, queries.columns())?);
            for (top, documents) in (0..).step_by(TILE_DOCUMENTS).zip(block.chunks(TILE_DOCUMENTS)) {
                if let Some((index, [_, profiles])) = index.zip(self.profiles.as_ref()) {
                    for (cursors, &document) in cursors.iter_mut().zip(documents) {
                        let entries = sheet.spread(profiles, document, Reading::Written).entries();
                        cursors.clear();
                        cursors.extend(
                            entries.map(|(gram, weight)| Cursor { weight, rest: index.of(gram as usize) }),
                        );
                        cursors.retain(|cursor| !cursor.rest.is_empty());
                    }
                }
                for first in (0..queries.rows()).step_by(TILE_QUERIES) {
                    let asked = first..queries.rows().min(first + TILE_QUERIES);
                    let rows = vectors.products(top..top + documents.len(), queries, asked, &mut room);
                    for ((&document, cursors), scores) in documents.iter().zip(&mut cursors).zip(rows) {
                        cursors.iter().for_each(|cursor| prefetch(cursor.rest.as_ptr()));
                        cursors.iter_mut().for_each(|cursor| cursor.advance(first, scores));
                        vectorized(
                            #[inline(always)]
                            || leaders.offer(document, first, scores),
                        );
                    }
                }
            }
        }
        Ok(leaders.lists.into_iter().map(TopN::into_sorted).collect())
    }
}

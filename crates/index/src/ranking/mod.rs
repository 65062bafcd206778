//! The score of a query and a document, for concept mapping.
//!
//! A pair is scored twice over: by the cosine of its two texts in the latent space, and by the character
//! n-grams that they share once each word has been put through the model's dictionary. The first knows
//! related words; the second knows rare ones, and names and numbers that the model has never seen.

mod evidence;
mod likeness;
mod profile;
mod shortlist;

use crosslsa_align::lexicon::Glossary;
use crosslsa_core::{Dense, Monitor, Result, Sparse};
use crosslsa_kernels::{Hit, TopN, dot};
use crosslsa_text::{Vocabulary, on_both};
use rayon::prelude::*;

pub use self::evidence::{Entries, Evidence, GLOSS, PARTS, Predictor, WORDS};
pub use self::likeness::likeness;
use self::profile::{Profiles, Reading, Sheet};
pub use self::shortlist::Effort;

/// The share of the latent cosine in a score. The two directions of translation divide the rest.
const LATENT: f32 = 0.25;

/// The queries whose vectors are held at once.
const QUERY_BLOCK: usize = 32_768;

/// The documents whose vectors one thread holds at once. No more of them ever exist.
const DOCUMENT_BLOCK: usize = 256;

/// The queries or the documents. Each is a run of texts, one for each of its shares.
pub trait Items: Sync {
    /// How many there are.
    fn count(&self) -> usize;

    /// The weight of each text of an item.
    fn shares(&self) -> &[f32];

    /// The unit vectors of `items` in the latent space, or in no more than its first `dimensions`.
    fn vectors(&self, items: &[u32], dimensions: usize) -> Result<Dense>;
}

/// The words of the texts of some [`Items`].
pub struct Bags {
    /// The words.
    pub vocabulary: Vocabulary,
    /// CSR: a row for each text, a column for each word.
    pub counts: Sparse,
    /// The weight of each word: high for a rare one, and 0 for a stop word.
    pub rarity: Vec<f32>,
}

/// Queries and documents, ready to be scored.
pub struct Comparison<'a> {
    queries: Box<dyn Items + 'a>,
    documents: Box<dyn Items + 'a>,
    /// Those of the queries and of the documents.
    profiles: Option<[Profiles; 2]>,
    monitor: &'a Monitor,
}

/// One hit that waits for its score.
struct Pair<'a> {
    /// The query's place in its block.
    place: usize,
    hit: &'a mut Hit,
}

impl<'a> Comparison<'a> {
    /// A comparison by the latent cosine alone.
    pub fn latent([queries, documents]: [impl Items + 'a; 2], monitor: &'a Monitor) -> Self {
        Self { queries: Box::new(queries), documents: Box::new(documents), profiles: None, monitor }
    }

    /// Compares spellings too.
    pub fn with_spellings(self, bags: [&Bags; 2], glossaries: &[Glossary; 2]) -> Self {
        let shares = [self.queries.shares(), self.documents.shares()];
        let profiles = on_both(|side| Profiles::new(bags[side], shares[side], &glossaries[side]));
        Self { profiles: Some(profiles), ..self }
    }

    /// Sets the score of every hit in `lists`, which has a list for each query.
    pub fn score(&self, lists: &mut [Vec<Hit>]) -> Result<()> {
        let mut waiting: Vec<_> = (0..).zip(lists).filter(|(_, hits)| !hits.is_empty()).collect();
        let total = waiting.len();
        for (number, block) in waiting.chunks_mut(QUERY_BLOCK).enumerate() {
            let asked: Vec<u32> = block.iter().map(|&(query, _)| query).collect();
            let mut pairs = Vec::new();
            for (place, (_, hits)) in block.iter_mut().enumerate() {
                pairs.extend(hits.iter_mut().map(|hit| Pair { place, hit }));
            }
            // By document, so that each is folded once, and a long one costs no more for a second query.
            pairs.par_sort_unstable_by_key(|pair| pair.hit.index);
            let mut groups: Vec<_> = pairs.chunk_by_mut(|a, b| a.hit.index == b.hit.index).collect();
            self.score_latent(&asked, &mut groups, || {
                self.monitor.step("scoring", number * QUERY_BLOCK, Some(total))
            })?;
            if let Some(profiles) = &self.profiles {
                add_spellings(profiles, &asked, &mut groups);
            }
        }
        Ok(())
    }

    fn score_latent(
        &self,
        asked: &[u32],
        groups: &mut [&mut [Pair]],
        step: impl Fn() -> Result<()> + Sync,
    ) -> Result<()> {
        let queries = self.queries.vectors(asked, usize::MAX)?;
        groups.par_chunks_mut(DOCUMENT_BLOCK).try_for_each(|groups| {
            let documents: Vec<u32> = groups.iter().map(|pairs| pairs[0].hit.index).collect();
            let documents = self.documents.vectors(&documents, usize::MAX)?;
            for (row, pairs) in groups.iter_mut().enumerate() {
                pairs
                    .iter_mut()
                    .for_each(|pair| pair.hit.score = dot(queries.row(pair.place), documents.row(row)));
            }
            step()
        })
    }
}

/// Blends each latent score with the cosines of each text's translation and the other text.
fn add_spellings([queries, documents]: &[Profiles; 2], asked: &[u32], groups: &mut [&mut [Pair]]) {
    groups.iter_mut().flat_map(|pairs| pairs.iter_mut()).for_each(|pair| pair.hit.score *= LATENT);
    for (query_reading, document_reading) in
        [(Reading::Translated, Reading::Written), (Reading::Written, Reading::Translated)]
    {
        let scale = |sheet: &mut Sheet, &query| sheet.spread(queries, query, query_reading).scale;
        let scales: Vec<f32> =
            asked.par_iter().with_min_len(DOCUMENT_BLOCK).map_init(Sheet::default, scale).collect();
        groups.par_iter_mut().with_min_len(DOCUMENT_BLOCK).for_each_init(Sheet::default, |sheet, pairs| {
            sheet.spread(documents, pairs[0].hit.index, document_reading);
            for Pair { place, hit } in pairs.iter_mut() {
                let cosine = queries.dot(asked[*place], query_reading, sheet) * scales[*place];
                hit.score += (1.0 - LATENT) / 2.0 * cosine;
            }
        });
    }
}

/// The first `top` of `hits`, in order.
pub fn best(hits: &[Hit], top: usize) -> Vec<Hit> {
    let mut best = TopN::new(top);
    hits.iter().for_each(|hit| best.offer(hit.index, hit.score));
    best.into_sorted()
}

//! One fitted method, from the words of one language to those of another.

use crosslsa_align::parting::Rows;
use crosslsa_core::{Corpus, Dense, Error, Monitor, Result, Sparse};
use crosslsa_kernels::{Hit, TopN, nearest, normalize_rows};
use crosslsa_space::{Entry, Phrases, Pipeline, Space, Weighted};
use crosslsa_text::on_both;
use crosslsa_text::rows::entries;
use rayon::prelude::*;

use super::cooccurrence::Cooccurrence;
use super::linked::Linked;
use super::{Direction, Method, WordList};
use crate::aligned::ensure_aligned;
use crate::stored::StoredCorpus;

/// Source words between two reports of progress.
const BLOCK: usize = 32_768;

/// Ranks translations for any word of the source language and, by the method `align`, for phrases.
pub struct Mapper {
    /// The words that can be asked for.
    pub source: WordList,
    /// The words that can be answered.
    pub target: WordList,
    scorer: Scorer,
}

enum Scorer {
    /// The aligner's dictionary, and the phrases beside it.
    Listed(Sparse, PhraseBook),
    /// Word vectors of length 1.
    Latent {
        source: Dense,
        target: Dense,
    },
    Cooccurrence(Box<Cooccurrence>),
}

/// Where phrases are found.
enum PhraseBook {
    Nowhere,
    Corpus(Box<Linked>),
    Model(Box<Phrases>),
}

/// A word or a phrase that is asked for.
pub struct Query {
    /// As the answer names it.
    pub label: String,
    /// Its words, of the source.
    pub words: Vec<u32>,
}

impl Mapper {
    /// Reads `corpus` and fits `method` to it.
    pub fn fit(pipeline: &Pipeline, corpus: Corpus, method: Method, direction: Direction) -> Result<Self> {
        let origins = corpus.sides();
        let origins = direction.sides().map(|side| &origins[side]);
        let weighted = |corpus| {
            let counted = pipeline.count(corpus)?;
            if counted.documents.len() < 2 {
                return Err(Error::invalid(format!(
                    "`{method}` compares words across documents, and the corpus has only one; use the method `align`"
                )));
            }
            let sides = direction.sides().map(|side| &counted.sides[side]);
            let rows = on_both(|side| Rows::of_counts(&sides[side].counts, &sides[side].vocabulary));
            ensure_aligned(&rows, origins, &counted.documents, &pipeline.monitor)?;
            pipeline.weigh(counted)
        };
        match method {
            Method::Align => {
                let (linked, scores) =
                    Linked::with_dictionary(&StoredCorpus::read(corpus)?, pipeline, direction)?;
                let [source, target] = linked.words.clone();
                Ok(Self {
                    source,
                    target,
                    scorer: Scorer::Listed(scores, PhraseBook::Corpus(Box::new(linked))),
                })
            }
            Method::Lsa => Ok(Self::lsa(&pipeline.fit(weighted(corpus)?)?, direction)),
            Method::Freq => Ok(Self::freq(&weighted(corpus)?, direction)),
            Method::Mi => Ok(Self::shared(&weighted(corpus)?, direction, Cooccurrence::mutual_information)),
        }
    }

    /// What the aligner learnt when `space` was trained, if the space has kept it.
    pub fn stored(space: &Space, direction: Direction) -> Option<Self> {
        let dictionary = space.dictionary.as_ref()?;
        let key = (direction.source, direction.target);
        let scores = dictionary.tables.get(&key)?.clone();
        let phrases = dictionary
            .phrases
            .get(&key)
            .map_or(PhraseBook::Nowhere, |it| PhraseBook::Model(it.clone().into()));
        let [source, target] = direction.sides().map(|side| WordList {
            tokenizer: dictionary.tokenizer.clone(),
            language: space.features.sides[side].language.clone(),
            vocabulary: dictionary.sides[side].vocabulary.clone(),
            counts: dictionary.sides[side].counts.clone(),
        });
        Some(Self { source, target, scorer: Scorer::Listed(scores, phrases) })
    }

    /// The cosine between rows of UΣ.
    pub fn lsa(space: &Space, direction: Direction) -> Self {
        let [source, target] = direction.sides().map(|side| {
            let mut vectors = space.term_vectors(side);
            normalize_rows(&mut vectors);
            vectors
        });
        let scorer = Scorer::Latent { source, target };
        let [source, target] = direction.sides().map(|side| WordList::of(&space.features, side));
        Self { source, target, scorer }
    }

    /// The cosine between rows of the weighted matrix itself.
    pub fn freq(weighted: &Weighted, direction: Direction) -> Self {
        Self::shared(weighted, direction, Cooccurrence::cosine)
    }

    fn shared(
        weighted: &Weighted,
        direction: Direction,
        measure: fn(Sparse, Sparse) -> Cooccurrence,
    ) -> Self {
        let Weighted { features, matrix, .. } = weighted;
        let [source, target] = direction.sides().map(|side| {
            // `to_owned` would keep offsets that do not start at 0.
            let rows = matrix.slice_outer(features.rows(side));
            Sparse::new(rows.shape(), rows.proper_indptr().into(), rows.indices().into(), rows.data().into())
        });
        let scorer = Scorer::Cooccurrence(Box::new(measure(source, target)));
        let [source, target] = direction.sides().map(|side| WordList::of(features, side));
        Self { source, target, scorer }
    }

    /// The same, but every query and every candidate is one term.
    pub fn with_single_words(mut self) -> Self {
        if let Scorer::Listed(_, phrases) = &mut self.scorer {
            *phrases = PhraseBook::Nowhere;
        }
        self
    }

    pub(super) fn knows_phrases(&self) -> bool {
        matches!(self.scorer, Scorer::Listed(_, PhraseBook::Corpus(_) | PhraseBook::Model(_)))
    }

    /// Whether the source `words` are one word, or a phrase that is known.
    pub(super) fn has(&self, words: &[u32]) -> bool {
        match &self.scorer {
            _ if words.len() == 1 => true,
            Scorer::Listed(_, PhraseBook::Corpus(linked)) => !linked.texts[0].find(words).is_empty(),
            Scorer::Listed(_, PhraseBook::Model(phrases)) => phrases.get(&self.source.spell(words)).is_some(),
            _ => false,
        }
    }

    /// The corpus, if the mapper has kept it.
    pub(super) fn linked(&self) -> Option<&Linked> {
        match &self.scorer {
            Scorer::Listed(_, PhraseBook::Corpus(linked)) => Some(linked),
            _ => None,
        }
    }

    /// The entry of each of `queries` that is a known phrase, or a word that a phrase translates.
    pub(super) fn phrase_entries(&self, queries: &[Query], monitor: &Monitor) -> Result<Vec<Option<Entry>>> {
        match &self.scorer {
            Scorer::Listed(scores, PhraseBook::Corpus(linked)) => {
                linked
                    .map(queries, monitor, |translator, query| linked.entry(translator, &query.words, scores))
            }
            Scorer::Listed(_, PhraseBook::Model(phrases)) => {
                Ok(queries.par_iter().map(|query| phrases.get(&self.source.spell(&query.words))).collect())
            }
            _ => Ok(vec![None; queries.len()]),
        }
    }

    /// For each of the source `words`, up to `top` targets whose score is above 0, the best first.
    pub fn best(&self, words: &[u32], top: usize, monitor: &Monitor) -> Result<Vec<Vec<Hit>>> {
        let mut lists = Vec::with_capacity(words.len());
        for block in words.chunks(BLOCK) {
            monitor.step("mapping", lists.len(), Some(words.len()))?;
            lists.extend(self.scorer.best(block, top));
        }
        lists.iter_mut().for_each(|hits| hits.retain(|hit| hit.score > 0.0));
        Ok(lists)
    }
}

impl Scorer {
    fn best(&self, words: &[u32], top: usize) -> Vec<Vec<Hit>> {
        match self {
            Self::Listed(scores, _) => {
                let best = |&word: &u32| {
                    let mut best = TopN::new(top);
                    entries(scores, word as usize).for_each(|(target, score)| best.offer(target, score));
                    best.into_sorted()
                };
                words.par_iter().map(best).collect()
            }
            Self::Latent { source, target } => {
                let rows = words.iter().flat_map(|&word| source.row(word as usize)).copied();
                nearest(&Dense::new(words.len(), source.columns(), rows.collect()), target, top)
            }
            Self::Cooccurrence(cooccurrence) => cooccurrence.best(words, top),
        }
    }
}

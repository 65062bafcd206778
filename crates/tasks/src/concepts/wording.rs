//! Texts as bags of words, whether the model has seen those or not.

use crosslsa_core::{Monitor, Result, Sparse};
use crosslsa_space::{Pipeline, Space};
use crosslsa_text::{Analyzer, Vocabulary};
use rayon::prelude::*;

/// Words in one call of a tokenizer.
const BATCH: usize = 4096;

/// The words of some texts in one language.
pub struct Wording {
    pub vocabulary: Vocabulary,
    /// CSR: a row for each text, a column for each word.
    pub counts: Sparse,
    /// For each word, whether the space has most of its terms.
    pub known: Vec<bool>,
}

impl Wording {
    /// Cuts `texts`, which are in the language of `side` and come from `origin`, with `words`.
    pub fn new(space: &Space, words: &Pipeline, side: usize, texts: &[String], origin: &str) -> Result<Self> {
        let own = &space.features.sides[side];
        let encoded =
            Analyzer::new(&words.tokenizer, &own.language.tag).encode(texts, &Monitor::default())?;
        encoded.ensure_a_term(&words.tokenizer.spec.name, origin)?;

        let spellings: Vec<&str> = encoded.vocabulary.iter().collect();
        let batches = spellings.par_chunks(BATCH).map(|words| {
            let tokens = space.features.tokenize(side, words)?;
            let is_seen = |term: &&str| own.vocabulary.index(term).is_some_and(|at| own.totals[at] > 0);
            let is_known = |word: usize| 2 * tokens.of(word).filter(is_seen).count() > tokens.of(word).len();
            Ok(Vec::from_iter((0..words.len()).map(is_known)))
        });
        let known = batches.collect::<Result<Vec<_>>>()?.concat();
        Ok(Self { counts: encoded.bags(), vocabulary: encoded.vocabulary, known })
    }

    /// The distinct words of the text at `index`.
    pub fn words(&self, index: usize) -> &[u32] {
        &self.counts.indices()[self.counts.indptr().outer_inds_sz(index)]
    }
}

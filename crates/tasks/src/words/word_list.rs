//! The words of one language, and how to find a typed word among them.

use crosslsa_core::{Instance, Language, Result, Tokenizer, Tokens};
use crosslsa_kernels::TopN;
use crosslsa_space::{Features, Vocabulary, Wording, tokenize};
use crosslsa_text::EncodedSide;

/// How many near spellings are offered for an unknown word.
const SUGGESTIONS: usize = 3;

/// One side's words, with their counts.
#[derive(Clone, Debug)]
pub struct WordList {
    /// What cut the text into these words.
    pub tokenizer: Instance<dyn Tokenizer>,
    /// The language.
    pub language: Language,
    /// The words.
    pub vocabulary: Vocabulary,
    /// How often each occurs.
    pub counts: Vec<u64>,
}

impl WordList {
    pub(super) fn of(features: &Features, side: usize) -> Self {
        let side = &features.sides[side];
        Self {
            tokenizer: features.tokenizer.clone(),
            language: side.language.clone(),
            vocabulary: side.vocabulary.clone(),
            counts: side.totals.clone(),
        }
    }

    pub(super) fn counted(tokenizer: &Instance<dyn Tokenizer>, side: &EncodedSide) -> Self {
        Self {
            tokenizer: tokenizer.clone(),
            language: side.language.clone(),
            vocabulary: side.vocabulary.clone(),
            counts: side.counts(),
        }
    }

    /// The index of each of `terms`, if there are some and all are known.
    pub(crate) fn indices(&self, terms: &[String]) -> Option<Vec<u32>> {
        let indices = terms.iter().map(|term| self.vocabulary.index(term).map(|index| index as u32));
        indices.collect::<Option<Vec<_>>>().filter(|indices| !indices.is_empty())
    }

    /// The spelling of each of `words`.
    pub(super) fn spell(&self, words: &[u32]) -> Vec<&str> {
        words.iter().map(|&word| self.vocabulary.term(word as usize)).collect()
    }

    /// The word at `index`, with its count.
    pub(super) fn entry(&self, index: u32) -> (&str, u64) {
        (self.vocabulary.term(index as usize), self.counts[index as usize])
    }

    /// The word at `index`, as a translation with this `score`.
    pub(super) fn wording(&self, index: u32, score: f32) -> Wording {
        let (text, count) = self.entry(index);
        Wording { text: text.to_owned(), count, score }
    }

    /// Every word's index, the most frequent first.
    pub(super) fn by_frequency(&self) -> Vec<u32> {
        let mut words: Vec<u32> = (0..self.counts.len() as u32).collect();
        words.sort_by_key(|&word| !self.counts[word as usize]);
        words
    }

    /// The terms that each of `typed` would be in the corpus: none for a stop word, several for a phrase.
    pub fn normalize(&self, typed: &[&str]) -> Result<Vec<Vec<String>>> {
        let mut tokens = Tokens::default();
        tokenize(&self.tokenizer, &self.language, typed, &mut tokens)?;
        let known = |term: &str| self.vocabulary.index(term).is_some();
        let terms = typed.iter().enumerate().map(|(index, &typed)| {
            let terms: Vec<String> = tokens.of(index).map(str::to_owned).collect();
            // A stem, or a word that only its context keeps whole, may not survive a second tokenizing.
            let survived = matches!(&terms[..], [term] if known(term));
            if !survived && known(typed) { vec![typed.to_owned()] } else { terms }
        });
        Ok(terms.collect())
    }

    /// The known words that are a few edits from `term`: the nearest first, and of those the most frequent.
    pub(super) fn near(&self, term: &str) -> Vec<&str> {
        let length = term.chars().count();
        let most_edits = (length / 3).clamp(1, 3);
        let mut best = TopN::new(SUGGESTIONS);
        for (index, word) in self.vocabulary.iter().enumerate() {
            if word.chars().count().abs_diff(length) <= most_edits {
                let edits = strsim::osa_distance(term, word);
                if edits <= most_edits && edits < length {
                    best.offer(index as u32, -(edits as f32) - 1.0 / (self.counts[index] + 1) as f32);
                }
            }
        }
        best.into_sorted().iter().map(|hit| self.entry(hit.index).0).collect()
    }
}

//! The translations of a word: those that the model learnt, those that the user gave, and the word itself.

use crosslsa_core::Sparse;
use crosslsa_text::Vocabulary;
use crosslsa_text::rows::entries;
use crosslsa_text::spelling::nearest_form;

/// A learnt translation with a lower score is noise.
const LEAST_SCORE: f32 = 0.02;

/// The score that the given translations of a word share.
const GIVEN_SCORE: f32 = 0.5;

/// The least weight of a word as its own translation, which finds names, numbers and loans.
const COPY: f32 = 0.3;

/// A dictionary that [`links`](crate::links) learnt, with the words of its rows and columns.
#[derive(Clone, Copy)]
pub struct Learnt<'a> {
    /// The words of the rows.
    pub source: &'a Vocabulary,
    /// CSR: the score of each translation.
    pub table: &'a Sparse,
    /// The words of the columns.
    pub target: &'a Vocabulary,
}

/// Translations from one language into another.
pub struct Glossary<'a> {
    learnt: Option<Learnt<'a>>,
    /// Sorted. Either side may be a phrase.
    given: Vec<(&'a str, &'a str)>,
}

impl<'a> Glossary<'a> {
    /// What was `learnt`, and the `given` pairs of a phrase and its translation.
    pub fn new(learnt: Option<Learnt<'a>>, mut given: Vec<(&'a str, &'a str)>) -> Self {
        given.sort_unstable();
        given.dedup();
        Self { learnt, given }
    }

    /// Whether exactly `word` has an entry.
    pub fn knows(&self, word: &str) -> bool {
        self.given(word).len() > 0 || self.learnt.is_some_and(|learnt| learnt.source.index(word).is_some())
    }

    /// The given translations of exactly `phrase`.
    pub fn given(&self, phrase: &str) -> impl ExactSizeIterator<Item = &'a str> {
        let start = self.given.partition_point(|pair| pair.0 < phrase);
        let end = self.given.partition_point(|pair| pair.0 <= phrase);
        self.given[start..end].iter().map(|pair| pair.1)
    }

    /// The learnt translations of `word` or of a form of it, with their scores.
    fn learnt(&self, word: &str) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
        let row = self.learnt.and_then(|Learnt { source, table, target }| {
            let index = nearest_form(word, source.len(), |index| source.term(index))?;
            let likely = entries(table, index).filter(|&(_, score)| score >= LEAST_SCORE);
            Some(likely.map(|(index, score)| (target.term(index as usize), score)))
        });
        row.into_iter().flatten()
    }

    /// Visits each word that `word` may become, with a weight. The weight is the root of a probability,
    /// since the other text will hold just one of them, and often not the likeliest.
    pub fn translate(&self, word: &str, mut visit: impl FnMut(&str, f32)) {
        let mut total = 0.0;
        let mut offer = |translation: &str, score: f32| {
            total += score.sqrt();
            visit(translation, score.sqrt());
        };
        self.learnt(word).for_each(|(translation, score)| offer(translation, score));
        let form = nearest_form(word, self.given.len(), |index| self.given[index].0);
        if let Some(phrases) = form.map(|index| self.given(self.given[index].0)) {
            let score = GIVEN_SCORE / phrases.len() as f32;
            for phrase in phrases {
                let words = phrase.split(' ').count() as f32;
                phrase.split(' ').for_each(|translation| offer(translation, score / words));
            }
        }
        visit(word, COPY.max(1.0 - total));
    }
}

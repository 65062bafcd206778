//! The translations of a lexicon's lemmas: those of the given dictionary, and those that the model learnt.

use crosslsa_align::lexicon::Glossary;
use crosslsa_space::{Dictionary, Space};
use crosslsa_text::Vocabulary;
use crosslsa_text::rows::entries;
use rayon::prelude::*;

/// A learnt translation with this score is suggested. A weaker one only supports a given one.
const SUGGESTED: f32 = 0.15;

/// A lower score is noise.
const NOISE: f32 = 0.02;

/// The most given translations of one word. No real dictionary has so many.
pub const MOST_GIVEN: usize = 200;

/// A translation of one lemma.
#[derive(Clone, Copy)]
pub struct Translation {
    /// A lemma of the target.
    pub lemma: u32,
    /// Whether the dictionary has it.
    pub is_given: bool,
    /// Its score in the model, or 0.
    pub learnt: f32,
}

impl Translation {
    /// Whether it is reason enough to consider its lemma.
    pub fn is_suggested(&self) -> bool {
        self.is_given || self.learnt >= SUGGESTED
    }
}

/// What a model learnt of the translations from one of its sides to another.
#[derive(Clone, Copy)]
pub struct Learnt<'a> {
    dictionary: Option<&'a Dictionary>,
    sides: (usize, usize),
}

impl<'a> Learnt<'a> {
    pub fn new(space: &'a Space, [source, target]: [usize; 2]) -> Self {
        Self { dictionary: space.dictionary.as_deref(), sides: (source, target) }
    }

    /// Whether the model's corpus has `word`.
    pub fn has(&self, word: &str) -> bool {
        self.dictionary.is_some_and(|it| it.sides[self.sides.0].vocabulary.index(word).is_some())
    }

    /// The translations of `lemma` that are strong enough to be suggested.
    pub fn suggested(&self, lemma: &str) -> impl Iterator<Item = String> + use<> {
        self.of(lemma).into_iter().flatten().filter(|&(_, score)| score >= SUGGESTED).map(|(text, _)| text)
    }

    /// The translations of exactly `lemma` in lower case, with their scores. Either may be a phrase.
    fn of(&self, lemma: &str) -> Option<Vec<(String, f32)>> {
        let Dictionary { sides, tables, phrases, .. } = self.dictionary?;
        let words = Vec::from_iter(lemma.split(' '));
        if let Some(entry) = phrases.get(&self.sides).and_then(|phrases| phrases.get(&words)) {
            return Some(entry.translations.iter().map(|it| (it.text.to_lowercase(), it.score)).collect());
        }
        let [source, target] = [self.sides.0, self.sides.1].map(|side| &sides[side].vocabulary);
        let row = entries(tables.get(&self.sides)?, source.index(lemma)?);
        Some(row.map(|(word, score)| (target.term(word as usize).to_owned(), score)).collect())
    }
}

/// For each lemma of `source`, its translations among those of `target`.
pub fn translations(
    [source, target]: [&Vocabulary; 2],
    given: &Glossary,
    learnt: Learnt,
) -> Vec<Vec<Translation>> {
    let of_lemma = |lemma: usize| {
        let word = source.term(lemma);
        let known = given.given(word).filter_map(|translation| target.index(translation)).take(MOST_GIVEN);
        let mut found = Vec::from_iter(known.map(|lemma| Translation {
            lemma: lemma as u32,
            is_given: true,
            learnt: 0.0,
        }));
        for (translation, score) in learnt.of(word).into_iter().flatten().filter(|&(_, score)| score >= NOISE)
        {
            let Some(lemma) = target.index(&translation).map(|lemma| lemma as u32) else { continue };
            match found.iter_mut().find(|other| other.lemma == lemma) {
                Some(given) => given.learnt += score,
                None => found.push(Translation { lemma, is_given: false, learnt: score }),
            }
        }
        found
    };
    (0..source.len()).into_par_iter().map(of_lemma).collect()
}

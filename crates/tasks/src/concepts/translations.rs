//! The translations of a lexicon's lemmas: those of the given dictionary, and those that the model learnt.

use crosslsa_align::lexicon::{Glossary, Learnt};
use crosslsa_space::Space;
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

/// The word translations of `space` from one side to another, if it has them.
pub fn learnt(space: &Space, [source, target]: [usize; 2]) -> Option<Learnt<'_>> {
    let dictionary = space.dictionary.as_deref()?;
    let table = dictionary.tables.get(&(source, target))?;
    Some(Learnt {
        source: &dictionary.sides[source].vocabulary,
        table,
        target: &dictionary.sides[target].vocabulary,
    })
}

/// The translations of exactly `word`, with their scores.
fn row<'a>(learnt: Option<Learnt<'a>>, word: &str) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
    let row = learnt.and_then(|Learnt { source, table, target }| {
        let row = entries(table, source.index(word)?).filter(|&(_, score)| score >= NOISE);
        Some(row.map(|(index, score)| (target.term(index as usize), score)))
    });
    row.into_iter().flatten()
}

/// The translations of `word` that the model suggests.
pub fn suggested<'a>(learnt: Option<Learnt<'a>>, word: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    row(learnt, word).filter(|&(_, score)| score >= SUGGESTED).map(|(translation, _)| translation)
}

/// For each lemma of `source`, its translations among those of `target`.
pub fn translations(
    [source, target]: [&Vocabulary; 2],
    given: &Glossary,
    learnt: Option<Learnt>,
) -> Vec<Vec<Translation>> {
    let of_lemma = |lemma: usize| {
        let word = source.term(lemma);
        let known = given.given(word).filter_map(|translation| target.index(translation)).take(MOST_GIVEN);
        let mut found = Vec::from_iter(known.map(|lemma| Translation {
            lemma: lemma as u32,
            is_given: true,
            learnt: 0.0,
        }));
        for (translation, score) in row(learnt, word) {
            let Some(lemma) = target.index(translation).map(|lemma| lemma as u32) else { continue };
            match found.iter_mut().find(|other| other.lemma == lemma) {
                Some(given) => given.learnt = score,
                None => found.push(Translation { lemma, is_given: false, learnt: score }),
            }
        }
        found
    };
    (0..source.len()).into_par_iter().map(of_lemma).collect()
}

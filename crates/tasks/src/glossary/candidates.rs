//! The terms of the source that are fit for a glossary, with their translations.

use std::collections::hash_map::Entry;

use crosslsa_align::phrases::{Term, Translation, Translator};
use crosslsa_core::{Instance, Monitor, Result, Tokenizer};
use crosslsa_text::{Analyzer, on_both};
use foldhash::HashMap;
use rayon::prelude::*;

use super::grammar::Grammar;
use super::rating;
use crate::words::Linked;

/// The share of its merit that a term loses for being no noun.
const VERBAL: f32 = 0.75;
/// Two terms with the same stems are forms of one if their lengths differ by no more letters than this.
const ENDING: f32 = 2.0;

/// A term with its best translation.
pub struct Candidate {
    pub translation: Translation,
    /// How often the term occurs.
    pub count: usize,
    /// The probability that the translation is right.
    pub score: f32,
    /// What they are ranked by.
    merit: f32,
}

/// The candidates that occur `min_count` times, the best first.
pub fn find(
    linked: &Linked,
    grammars: &[Grammar; 2],
    min_count: usize,
    monitor: &Monitor,
) -> Result<Vec<Candidate>> {
    let [source, target] = &linked.texts;
    let [from, to] = grammars;
    let candidate = |translator: &mut Translator, term: &Term| {
        if !from.is_term(term.occurrences.spans().next()?) {
            return None;
        }
        let translation = translator.translate(&term.occurrences).into_iter().next()?;
        let words = source.phrase(&term.occurrences);
        let is_copy = from.letters(words).eq(to.letters(translation.words(target)));
        if is_copy || !to.is_translation(translation.sightings[0][1].clone()) {
            return None;
        }
        let score = rating::score(&translation);
        // A term keeps to one translation, where a common word has many.
        let steady = translation.dice.sqrt();
        let noun = 1.0 - VERBAL * from.verbal(&term.occurrences);
        let merit = score * steady * noun * rating::termhood(term, source);
        Some(Candidate { translation, count: term.occurrences.count, score, merit })
    };
    let terms = source.terms(min_count, 1, &from.is_function);
    let mut candidates = Vec::from_iter(linked.map(&terms, monitor, candidate)?.into_iter().flatten());
    candidates.par_sort_by(|a, b| b.merit.total_cmp(&a.merit));
    Ok(candidates)
}

/// `candidates` without those that only inflect another on both sides. The shortest form stays, in the place of
/// the first.
pub fn without_inflections(
    candidates: Vec<Candidate>,
    linked: &Linked,
    stemmer: &Instance<dyn Tokenizer>,
    monitor: &Monitor,
) -> Result<Vec<Candidate>> {
    let [source, target] = on_both(|side| {
        let words = &linked.words[side];
        Analyzer::new(stemmer, &words.language.tag).encode(&Vec::from_iter(words.vocabulary.iter()), monitor)
    });
    let stems = [source?, target?];
    let words =
        |it: &Candidate, side: usize| linked.texts[side].words(it.translation.sightings[0][side].clone());
    let letters =
        |it: &Candidate| words(it, 0).iter().map(|&word| linked.texts[0].usage(word).letters).sum::<f32>();

    let mut kept: Vec<Candidate> = Vec::new();
    let mut places = HashMap::<[Vec<u32>; 2], usize>::default();
    for candidate in candidates {
        let stemmed = |side: usize| {
            let words = words(&candidate, side).iter();
            words.flat_map(|&word| stems[side].segment(word as usize)).copied().collect()
        };
        let first = match places.entry([0, 1].map(stemmed)) {
            Entry::Occupied(place) => kept.get_mut(*place.get()),
            Entry::Vacant(place) => {
                place.insert(kept.len());
                None
            }
        };
        match first.filter(|first| (letters(first) - letters(&candidate)).abs() <= ENDING) {
            Some(first) if letters(&candidate) < letters(first) => *first = candidate,
            Some(_) => {}
            None => kept.push(candidate),
        }
    }
    Ok(kept)
}

//! The translations that are known before any is learnt: like spellings, and what a model or a dictionary says.

use crosslsa_text::on_both;
use crosslsa_text::spelling::{Key, is_han, keys};
use foldhash::HashMap;

use super::Parameters;
use super::side::{MARKS, Side};
use crate::lexicon::Glossary;

/// A key that more terms of one side share says nothing.
const MOST_ALIKE: usize = 8;
/// Like spellings are different words if one is this many times as common as the other.
const MOST_UNEVEN: f32 = 4.0;

/// A term of each side, and for each the probability that the other stands in its translation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Known {
    pub terms: [u32; 2],
    pub probability: [f32; 2],
}

/// Every known pair once, in the order of its terms.
pub(super) fn pairs(sides: &[Side; 2], glossary: Option<&Glossary>, parameters: &Parameters) -> Vec<Known> {
    let mut found = Vec::from_iter((0..MARKS.len() as u32).map(|mark| ([mark; 2], parameters.kept_mark)));
    let [source, target] = on_both(|side| spellings(&sides[side], parameters));
    for (key, sources) in &source {
        let Some(targets) = target.get(key) else { continue };
        if sources.len().max(targets.len()) > MOST_ALIKE {
            continue;
        }
        let kept = match key {
            Key::Digits(_) => parameters.kept_number,
            Key::Letters(_) => parameters.kept_spelling,
            Key::Sound(_) => parameters.kept_sound,
        };
        for terms in sources.iter().flat_map(|&source| targets.iter().map(move |&target| [source, target])) {
            let [a, b] = [0, 1].map(|side| sides[side].counts[terms[side] as usize] as f32 + 1.0);
            found.push((terms, kept * (MOST_UNEVEN * a.min(b) / a.max(b)).min(1.0).powi(2)));
        }
    }
    if let Some(glossary) = glossary {
        for (word, sources) in sides[0].words.vocabulary.iter().zip(&sides[0].terms_of_word) {
            glossary.translate(word, |translation, root| {
                if translation == word {
                    return;
                }
                let Some(index) = sides[1].words.vocabulary.index(translation) else { return };
                let probability = (root * root).min(parameters.kept_number);
                for &target in &sides[1].terms_of_word[index] {
                    found.extend(sources.iter().map(|&source| ([source, target], probability)));
                }
            });
        }
    }
    found.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    found.dedup_by_key(|pair| pair.0);

    // The partners of a term share the probability of the best of them.
    let mut sums = sides.each_ref().map(|side| vec![0.0f32; side.counts.len()]);
    let mut best = sums.clone();
    for &(terms, probability) in &found {
        for side in 0..2 {
            let term = terms[side] as usize;
            sums[side][term] += probability;
            best[side][term] = best[side][term].max(probability);
        }
    }
    let share = |(terms, probability): ([u32; 2], f32)| {
        let share = |side: usize| best[side][terms[side] as usize] / sums[side][terms[side] as usize];
        Known { terms, probability: [0, 1].map(|side| probability * share(side)) }
    };
    found.into_iter().filter(|pair| pair.1 > 0.0).map(share).collect()
}

/// The terms that have each key.
fn spellings(side: &Side, parameters: &Parameters) -> HashMap<Key, Vec<u32>> {
    let mut terms = HashMap::<Key, Vec<u32>>::default();
    for (word, own) in side.words.vocabulary.iter().zip(&side.terms_of_word) {
        let mut add = |key: Key, term: u32| {
            let terms = terms.entry(key).or_default();
            if terms.len() <= MOST_ALIKE && !terms.contains(&term) {
                terms.push(term);
            }
        };
        // The reading of a Han character is like too many words.
        if word.contains(is_han) {
            word.matches(is_han).zip(own).for_each(|(han, &term)| add(Key::Letters(han.to_owned()), term));
            continue;
        }
        for key in keys(word) {
            match key {
                Key::Letters(letters) => {
                    add(Key::Letters(letters.chars().take(parameters.stem).collect()), own[0])
                }
                key => add(key, own[0]),
            }
        }
    }
    terms
}

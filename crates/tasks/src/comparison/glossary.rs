//! The translations of a word: those that the model learnt, those that the user gave, and the word itself.

use std::ops::Range;

use crosslsa_core::Sparse;
use crosslsa_kernels::bisect;
use crosslsa_space::{Space, Words};

use super::bags::length;
use crate::rows::entries;

/// A learnt translation with a lower score is noise.
const LEAST_SCORE: f32 = 0.02;

/// The score that the given translations of a word share.
const GIVEN_SCORE: f32 = 0.5;

/// The least weight of a word as its own translation, which finds names, numbers and loans.
const COPY: f32 = 0.3;

/// An unknown word is taken for a form of a known one if it starts as that does for this many
/// characters, and has no more than `LONGEST_ENDING` after them.
const SHORTEST_STEM: usize = 4;
const LONGEST_ENDING: usize = 3;

/// Translations from one language into another.
pub struct Glossary<'a> {
    learnt: Option<(&'a Words, &'a Sparse, &'a Words)>,
    /// Sorted. Either side may be a phrase.
    given: Vec<(&'a str, &'a str)>,
}

impl<'a> Glossary<'a> {
    /// From the first of `sides` to the second, and back. The `given` pairs run the first way.
    pub fn both_ways(space: &'a Space, sides: [usize; 2], given: &'a [[String; 2]]) -> [Self; 2] {
        [(0, 1), (1, 0)].map(|(from, to)| {
            let (source, target) = (sides[from], sides[to]);
            let learnt = space.dictionary.as_deref().and_then(|dictionary| {
                let table = dictionary.tables.get(&(source, target))?;
                Some((&dictionary.sides[source], table, &dictionary.sides[target]))
            });
            let mut given: Vec<_> = given.iter().map(|pair| (&*pair[from], &*pair[to])).collect();
            given.sort_unstable();
            given.dedup();
            Self { learnt, given }
        })
    }

    /// How many times longer a text grows in translation.
    pub fn expansion(&self) -> f32 {
        let size = |words: &Words| {
            let sizes = words.vocabulary.iter().zip(&words.counts);
            sizes.map(|(word, &count)| f64::from(length(word)) * count as f64).sum::<f64>()
        };
        self.learnt.map_or(1.0, |(source, _, target)| (size(target) / size(source)) as f32)
    }

    /// Whether exactly `word` has an entry.
    pub fn knows(&self, word: &str) -> bool {
        self.given(word).len() > 0
            || self.learnt.is_some_and(|(source, ..)| source.vocabulary.index(word).is_some())
    }

    /// The given translations of exactly `phrase`.
    pub fn given(&self, phrase: &str) -> impl ExactSizeIterator<Item = &'a str> {
        let span: Range<usize> = self.given.partition_point(|pair| pair.0 < phrase)
            ..self.given.partition_point(|pair| pair.0 <= phrase);
        self.given[span].iter().map(|pair| pair.1)
    }

    /// The learnt translations of `word` or of a form of it, with their scores.
    pub fn learnt(&self, word: &str) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
        let row = self.learnt.and_then(|(source, table, target)| {
            let index = nearest_form(word, source.vocabulary.len(), |index| source.vocabulary.term(index))?;
            let likely = entries(table, index).filter(|&(_, score)| score >= LEAST_SCORE);
            Some(likely.map(|(index, score)| (target.vocabulary.term(index as usize), score)))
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

/// The index of `word` in a sorted list, or else that of a neighbour which seems to be a form of it.
fn nearest_form<'a>(word: &str, count: usize, entry: impl Fn(usize) -> &'a str) -> Option<usize> {
    let place = |word: &str| bisect(0..count, |index| entry(index) < word);
    let low = place(word);
    if low < count && entry(low) == word {
        return Some(low);
    }
    let stem = |index: usize| {
        let other = entry(index);
        let shared = word.chars().zip(other.chars()).take_while(|(a, b)| a == b && a.is_alphabetic()).count();
        let longer = word.chars().count().max(other.chars().count());
        (shared >= SHORTEST_STEM && longer - shared <= LONGEST_ENDING).then_some((shared, index))
    };
    // A compound may stand between the word and its stem, as `household` does before `houses`.
    let stems = word.char_indices().rev().take(LONGEST_ENDING).map(|(end, _)| place(&word[..end]));
    let near = (low.saturating_sub(1)..=low).chain(stems).filter(|&index| index < count);
    near.filter_map(stem).max().map(|(_, index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_word_falls_back_on_another_form_and_a_number_does_not() {
        let list = ["20190", "cat", "house", "household", "walked"];
        let form = |word| nearest_form(word, list.len(), |index| list[index]).map(|index| list[index]);
        assert_eq!([form("cat"), form("houses"), form("walking")], ["cat", "house", "walked"].map(Some));
        assert_eq!([form("cats"), form("20191"), form("walkabout"), form("")], [None; 4]);
    }
}

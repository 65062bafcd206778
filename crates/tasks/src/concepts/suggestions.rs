//! From a concept's words to the senses of their translations.

use crosslsa_core::Result;
use crosslsa_space::Pipeline;
use foldhash::HashMap;

use crate::comparison::normalize;

/// The normalised words of each of `concepts`, which are given as their words.
pub fn lemmas(words: &Pipeline, tag: &str, concepts: &[&[String]]) -> Result<Vec<Vec<String>>> {
    let all: Vec<&str> = concepts.iter().copied().flatten().map(String::as_str).collect();
    let mut all = normalize(words, tag, &all)?.into_iter();
    let own =
        |concept: &&[String]| all.by_ref().take(concept.len()).filter(|word| !word.is_empty()).collect();
    Ok(concepts.iter().map(own).collect())
}

/// The senses that each word has.
pub struct Senses(HashMap<String, Vec<u32>>);

impl Senses {
    pub fn new(lemmas: Vec<Vec<String>>) -> Self {
        let mut senses = HashMap::<_, Vec<u32>>::default();
        for (sense, words) in (0..).zip(lemmas) {
            words.into_iter().for_each(|word| senses.entry(word).or_default().push(sense));
        }
        Self(senses)
    }

    /// The senses of all of `words`, ascending.
    pub fn of<'a>(&self, words: impl Iterator<Item = &'a str>) -> Vec<u32> {
        let mut senses: Vec<u32> = words.filter_map(|word| self.0.get(word)).flatten().copied().collect();
        senses.sort_unstable();
        senses.dedup();
        senses
    }
}

//! One side's documents, reduced to what pairing compares: words, punctuation and length.

use crosslsa_text::Vocabulary;
use crosslsa_text::spelling::{Stems, mark, prefix};
use icu_normalizer::ComposingNormalizer;

use super::profile::Spot;

/// The most documents, and the most distinct words, on one side: a [`Spot`] has 24 bits for an id, and
/// a word brings up to three features.
pub const LIMIT: usize = 5_000_000;
/// Words that agree in this many first characters are learned as one: a stemmer for any language.
const STEM: usize = 5;

/// One text of a [`Collection`].
pub struct Document {
    /// Its words, in order. There is at least one.
    pub words: Vec<u32>,
    /// Punctuation, each mark under its ASCII code.
    pub(super) marks: Vec<Spot>,
    /// Its length, composed and without white space, so that it does not depend on how it was saved.
    pub(super) characters: usize,
}

/// The documents of one side.
pub struct Collection {
    /// No more than [`LIMIT`].
    pub documents: Vec<Document>,
    /// The stem of each word.
    pub stems: Stems,
    pub(super) vocabulary: Vocabulary,
    /// How often each word occurs.
    pub(super) counts: Vec<u64>,
}

impl Collection {
    /// The `documents`, whose words are those of `vocabulary`.
    pub fn new(documents: Vec<Document>, vocabulary: Vocabulary) -> Self {
        let mut counts = vec![0; vocabulary.len()];
        documents.iter().flat_map(|document| &document.words).for_each(|&word| counts[word as usize] += 1);
        Self { documents, stems: Stems::number(vocabulary.iter().map(stem)), vocabulary, counts }
    }
}

impl Document {
    /// The document that has these `words` and the punctuation of `text`.
    pub fn new(text: &str, words: &[u32]) -> Self {
        let text = ComposingNormalizer::new_nfc().normalize(text);
        let visible = || text.chars().filter(|character| !character.is_whitespace());
        let characters = visible().count();
        let marks = visible()
            .enumerate()
            .filter_map(|(at, character)| mark(character).map(|mark| Spot::new(mark.into(), at, characters)));
        Self { words: words.to_vec(), marks: marks.collect(), characters: characters.max(1) }
    }
}

/// A word with a digit stays whole: numbers that start alike are no forms of each other.
fn stem(word: &str) -> &str {
    if word.contains(char::is_numeric) { word } else { prefix(word, STEM) }
}

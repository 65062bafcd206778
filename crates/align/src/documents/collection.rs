//! One side's documents, reduced to what pairing compares: words, punctuation and length.

use crosslsa_text::Vocabulary;
use crosslsa_text::length::{Length, LengthModel};
use crosslsa_text::spelling::{Stems, mark};
use icu_normalizer::ComposingNormalizer;

use super::profile::Spot;

/// The most documents, and the most distinct words, on one side: a [`Spot`] has 24 bits for an id, and
/// a word brings up to three features.
pub const LIMIT: usize = 5_000_000;

/// One text of a [`Collection`].
pub struct Document {
    /// Its words, in order. There is at least one.
    pub words: Vec<u32>,
    /// Punctuation, each mark under its ASCII code.
    pub(super) marks: Vec<Spot>,
    /// Its size.
    pub length: Length,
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
        Self { documents, stems: Stems::new(vocabulary.iter()), vocabulary, counts }
    }
}

impl Document {
    /// The document that has these `words` and the punctuation of `text`. `letters` has the length of every word.
    pub fn new(text: &str, words: Vec<u32>, letters: &[f32]) -> Self {
        // Composed and without white space, so that no position depends on how the text was saved.
        let text = ComposingNormalizer::new_nfc().normalize(text);
        let visible = || text.chars().filter(|character| !character.is_whitespace());
        let characters = visible().count();
        let marks = visible()
            .enumerate()
            .filter_map(|(at, character)| mark(character).map(|mark| Spot::new(mark.into(), at, characters)));
        let letters = words.iter().map(|&word| letters[word as usize]).sum();
        Self { length: Length { letters, words: words.len() as f32 }, words, marks: marks.collect() }
    }
}

/// The length model of `pairs` of documents; with too few, a guess from the typical length on each side.
pub fn fit_lengths(sides: &[Collection; 2], pairs: &[[usize; 2]]) -> LengthModel {
    if pairs.len() < 4 {
        let [source, target] = sides.each_ref().map(|Collection { documents, .. }| {
            documents.iter().map(|document| document.length.letters.ln()).sum::<f32>()
                / documents.len() as f32
        });
        return LengthModel::guess(target - source);
    }
    let lengths = pairs.iter().map(|pair| [0, 1].map(|side| sides[side].documents[pair[side]].length));
    LengthModel::fit(&Vec::from_iter(lengths))
}

//! One lexicon as a model reads it.

use crosslsa_core::{Error, Result};
use crosslsa_corpus::lexicon::{Lexicon, Sense};
use crosslsa_index::Postings;
use crosslsa_index::ranking::{Entries, GLOSS, PARTS};
use crosslsa_space::{Pipeline, Space};
use crosslsa_text::Vocabulary;

use super::lemmas::Lemmas;
use super::neighbours::neighbours;
use super::options::Weights;
use super::parts_of_speech::prefix;
use super::wording::Wording;
use crate::comparison::{doubt_side, normalize};

/// The words of a gloss that are its opening, and the characters in which they are sought.
const OPENING_WORDS: usize = 3;
const OPENING_CHARACTERS: usize = 40;

/// Senses in one language of a space. Each is a run of `texts`, one for each of `weights`.
#[derive(Clone, Copy)]
pub struct Folding<'a> {
    pub space: &'a Space,
    pub side: usize,
    pub texts: &'a [String],
    pub weights: &'a [f32],
}

/// A lexicon, cut into words.
pub struct Texts<'a> {
    pub lexicon: &'a Lexicon,
    /// Its side of the space.
    pub side: usize,
    pub lemmas: Lemmas,
    pub wording: Wording,
    pub neighbours: Vec<Vec<(u32, f32)>>,
    space: &'a Space,
    /// For each sense, its words, gloss and examples.
    texts: Vec<String>,
    openings: Postings<u32>,
    /// Each word's share of the model's corpus.
    frequencies: Vec<f32>,
}

impl<'a> Texts<'a> {
    /// `words` cuts text as the dictionary of `space` was cut.
    pub fn new(space: &'a Space, words: &Pipeline, lexicon: &'a Lexicon) -> Result<Self> {
        let side = space.features.side(&lexicon.language);
        let side =
            side.map_err(|cause| Error::in_file(&lexicon.origin, format!("for this model, {cause}")))?;
        let parts = |sense: &Sense| [sense.words.join("\n"), sense.gloss.clone(), sense.examples.join("\n")];
        let texts = Vec::from_iter(lexicon.senses.iter().flat_map(parts));
        let (wording, lemmas) = rayon::join(
            || Wording::new(space, words, side, &texts, &lexicon.origin),
            || Lemmas::new(words, lexicon),
        );
        let (wording, lemmas) = (wording?, lemmas?);
        // A list of words is no text to tell a language from.
        if !lexicon.is_word_list {
            doubt_side(space, side, &wording.vocabulary, &texts, &lexicon.origin, &words.monitor);
        }

        let mut frequencies = vec![0.0; wording.vocabulary.len()];
        if let Some(dictionary) = &space.dictionary {
            let corpus = &dictionary.sides[side];
            let total = corpus.counts.iter().sum::<u64>().max(1) as f32;
            for (frequency, word) in frequencies.iter_mut().zip(wording.vocabulary.iter()) {
                *frequency = corpus.vocabulary.index(word).map_or(0.0, |at| corpus.counts[at] as f32 / total);
            }
        }
        let openings = openings(words, lexicon, &wording.vocabulary)?;
        Ok(Self {
            lexicon,
            side,
            lemmas,
            wording,
            neighbours: neighbours(lexicon),
            space,
            texts,
            openings,
            frequencies,
        })
    }

    /// The senses as the latent space takes them.
    pub fn folding<'b>(&'b self, weights: &'b Weights) -> Folding<'b> {
        Folding { space: self.space, side: self.side, texts: &self.texts, weights: &weights.0 }
    }

    /// The distinct words in the gloss of `sense`.
    pub fn gloss_length(&self, sense: usize) -> usize {
        self.wording.words(PARTS * sense + GLOSS).len()
    }

    /// The senses as bags of words.
    pub fn entries(&self, weights: Weights) -> Entries<'_> {
        Entries {
            texts: &self.wording.counts,
            shares: weights.0,
            openings: &self.openings,
            neighbours: &self.neighbours,
            frequencies: &self.frequencies,
        }
    }

    /// The words that the space knows among the words, gloss and examples of `sense`.
    pub fn context(&self, sense: usize) -> [Vec<&str>; PARTS] {
        let Wording { vocabulary, known, .. } = &self.wording;
        [0, 1, 2].map(|part| {
            let words = self.wording.words(PARTS * sense + part).iter().map(|&word| word as usize);
            words.filter(|&word| known[word]).map(|word| vocabulary.term(word)).collect()
        })
    }

    /// For each sense, whether a part that has weight holds a word that the space or `also` knows.
    pub fn known(&self, weights: &Weights, also: impl Fn(&str) -> bool) -> Vec<bool> {
        let Wording { vocabulary, known, .. } = &self.wording;
        let words = Vec::from_iter(vocabulary.iter().zip(known).map(|(word, &known)| known || also(word)));
        let is_known = |sense: usize| {
            let parts = (0..PARTS).filter(|&part| weights.0[part] > 0.0);
            parts.flat_map(|part| self.wording.words(PARTS * sense + part)).any(|&word| words[word as usize])
        };
        (0..self.lexicon.senses.len()).map(is_known).collect()
    }
}

/// The first words of each gloss of `lexicon`, by their places in `vocabulary`.
fn openings(words: &Pipeline, lexicon: &Lexicon, vocabulary: &Vocabulary) -> Result<Postings<u32>> {
    let starts = Vec::from_iter(lexicon.senses.iter().map(|sense| prefix(&sense.gloss, OPENING_CHARACTERS)));
    let mut found = Vec::new();
    for (sense, start) in normalize(words, &lexicon.language, &starts)?.iter().enumerate() {
        let known = start.split(' ').take(OPENING_WORDS).filter_map(|word| vocabulary.index(word));
        found.extend(known.map(|word| (sense, word as u32)));
    }
    Ok(Postings::new(starts.len(), found.iter().copied()))
}

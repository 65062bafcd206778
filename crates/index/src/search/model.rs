//! What search asks of a model.

use std::borrow::Cow;
use std::sync::OnceLock;

use crosslsa_core::{Dense, Instance, Result, Tokenizer};
use crosslsa_kernels::normalize_rows;
use crosslsa_space::{Space, Words};
use crosslsa_text::rows::entries;
use crosslsa_text::{Analyzer, length};

use super::Parameters;
use super::forms::{Forms, Homophones};
use super::spelling::Endings;

/// A word is rare if a stretch of this many is unlikely to hold it.
const STRETCH: f32 = 20.0;

/// A translation with a lower score is noise.
const LEAST_SCORE: f32 = 0.002;

/// A smaller vocabulary does not show which endings its language has.
const FEW_WORDS: usize = 1000;

/// What is worked out once for a language, when it is first needed.
#[derive(Default)]
struct Summary {
    tokens: OnceLock<f32>,
    letters: OnceLock<f32>,
    homophones: OnceLock<Homophones>,
    endings: OnceLock<Endings>,
}

pub struct Model<'a> {
    pub space: Cow<'a, Space>,
    /// Cuts text as the dictionary was cut.
    pub tokenizer: Instance<dyn Tokenizer>,
    pub parameters: Parameters,
    summaries: Vec<Summary>,
}

impl<'a> Model<'a> {
    pub fn new(space: Cow<'a, Space>, tokenizer: Instance<dyn Tokenizer>, parameters: Parameters) -> Self {
        let summaries = space.features.sides.iter().map(|_| Summary::default()).collect();
        Self { space, tokenizer, parameters, summaries }
    }

    pub fn tag(&self, side: usize) -> &str {
        &self.space.features.sides[side].language.tag
    }

    pub fn analyzer(&self, side: usize) -> Analyzer {
        Analyzer {
            tokenizer: self.tokenizer.clone(),
            language: self.space.features.sides[side].language.clone(),
        }
    }

    /// The unit vector of each of `texts`, or zero.
    pub fn vectors(&self, side: usize, texts: &[impl AsRef<str> + Sync]) -> Result<Dense> {
        let mut vectors = self.space.fold(side, texts)?;
        normalize_rows(&mut vectors);
        Ok(vectors)
    }

    fn words(&self, side: usize) -> Option<&Words> {
        Some(&self.space.dictionary.as_ref()?.sides[side])
    }

    /// The number of words that the dictionary has.
    pub fn known(&self, side: usize) -> usize {
        self.words(side).map_or(0, |words| words.counts.len())
    }

    /// How often `word` occurred in training.
    pub fn count(&self, side: usize, word: &str) -> f32 {
        let count = self.words(side).and_then(|words| Some(words.counts[words.vocabulary.index(word)?]));
        count.unwrap_or(0) as f32
    }

    /// The inverse frequency of a word with this `count`.
    pub fn rarity(&self, side: usize, count: f32) -> f32 {
        let Some(words) = self.words(side) else { return 1.0 };
        let tokens = self.summaries[side].tokens.get_or_init(|| words.counts.iter().sum::<u64>() as f32);
        (tokens.max(1.0) / STRETCH / (count + 1.0)).ln_1p()
    }

    /// How many times longer a text grows in translation.
    pub fn growth(&self, from: usize, to: usize) -> f32 {
        let letters = |side: usize| {
            let Some(words) = self.words(side) else { return 1.0 };
            *self.summaries[side].letters.get_or_init(|| {
                let sizes = words.vocabulary.iter().zip(&words.counts);
                let total: f64 =
                    sizes.map(|(word, &count)| f64::from(length::letters(word)) * count as f64).sum();
                total.max(1.0) as f32
            })
        };
        if from == to { 1.0 } else { letters(to) / letters(from) }
    }

    pub fn endings(&self, side: usize) -> &Endings {
        self.summaries[side].endings.get_or_init(|| match self.words(side) {
            Some(words) if words.counts.len() >= FEW_WORDS => {
                Endings::new(&words.vocabulary, self.parameters.usual_ending)
            }
            _ => Endings::ANY,
        })
    }

    /// See [`Forms::of`].
    pub fn forms(&self, side: usize, word: &str) -> Vec<(u32, f32)> {
        let Some(known) = self.words(side) else { return Vec::new() };
        Forms {
            known,
            endings: self.endings(side),
            homophones: &self.summaries[side].homophones,
            parameters: &self.parameters,
        }
        .of(word)
    }

    /// The known words of `to` that some weighted `words` of `from` may become, each once. A score is the mean of
    /// the dictionary's two directions. Languages with no dictionary between them go through the first.
    pub fn translate(&self, words: Vec<(u32, f32)>, from: usize, to: usize) -> Vec<(u32, f32)> {
        if from == to {
            return words;
        }
        let Some(dictionary) = &self.space.dictionary else { return words };
        let Some((forward, backward)) =
            dictionary.tables.get(&(from, to)).zip(dictionary.tables.get(&(to, from)))
        else {
            let has_pivot = from != 0 && to != 0;
            return if has_pivot {
                self.translate(self.translate(words, from, 0), 0, to)
            } else {
                Vec::new()
            };
        };
        let mut translations = Vec::new();
        for (word, share) in words {
            for (translation, score) in entries(forward, word as usize).filter(|entry| entry.1 >= LEAST_SCORE)
            {
                let back = backward.get(translation as usize, word as usize).unwrap_or(&0.0);
                translations.push((translation, share * score.midpoint(*back)));
            }
        }
        merge(translations, |a, b| a + b)
    }
}

/// Each index of `entries` once and in order, with its values combined.
pub fn merge(mut entries: Vec<(u32, f32)>, combine: impl Fn(f32, f32) -> f32) -> Vec<(u32, f32)> {
    entries.sort_by_key(|entry| entry.0);
    entries.dedup_by(|next, kept| {
        if next.0 == kept.0 {
            kept.1 = combine(kept.1, next.1);
        }
        next.0 == kept.0
    });
    entries
}

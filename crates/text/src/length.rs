//! How long a text is in any script, and how long its translation should be.

use crate::Vocabulary;
use crate::spelling::romanise;
use crate::statistics::median;

/// The length of `word` in romanised letters, of which a text and its translation have about as many.
pub fn letters(word: &str) -> f32 {
    let count = if word.is_ascii() { word.len() } else { word.chars().flat_map(romanise).count() };
    count.max(1) as f32
}

/// The [`letters`] of each word of `vocabulary`.
pub fn of_words(vocabulary: &Vocabulary) -> Vec<f32> {
    vocabulary.iter().map(letters).collect()
}

/// The length of a few sentences with so many `letters`, on a scale where a translation is about as far from its
/// source whatever their size. The offset allows for short sentences, which vary more in proportion.
#[inline]
pub fn log_length(letters: f32) -> f32 {
    (letters + 25.0).ln()
}

/// The size of a text.
#[derive(Clone, Copy, Debug)]
pub struct Length {
    /// See [`letters`].
    pub letters: f32,
    /// Its tokens.
    pub words: f32,
}

/// The centre and spread of the log ratio of a translation's length to its source's.
#[derive(Clone, Copy, Debug)]
pub struct LengthModel {
    centre: f32,
    spread: f32,
}

impl LengthModel {
    /// A loose guess, from the log ratio of typical lengths.
    pub fn guess(centre: f32) -> Self {
        Self { centre, spread: 1.0 }
    }

    /// Fitted to `pairs`, most of which are right.
    pub fn fit(pairs: &[[Length; 2]]) -> Self {
        let unit = Self::guess(median(pairs.iter().copied().map(log_ratio)).unwrap_or(0.0));
        // 1.48 turns a median absolute deviation into a standard deviation.
        let spread = 1.48 * median(pairs.iter().map(|&pair| unit.deviation(pair).abs())).unwrap_or(0.0);
        Self { spread: spread.max(0.25), ..unit }
    }

    /// 1 at the expected length, falling slowly: a translation may lack a paragraph. The steeper law that
    /// sentences follow lowers the F1 of `pair` in its worst language from 0.97 to 0.95.
    #[inline]
    pub fn agreement(&self, pair: [Length; 2]) -> f32 {
        1.0 / (1.0 + self.deviation(pair).powi(2) / 4.0).sqrt().sqrt()
    }

    /// The ratio's variance falls with the number of words, down to what the translator's habits add.
    #[inline]
    fn deviation(&self, pair: [Length; 2]) -> f32 {
        let words = (pair[0].words + pair[1].words) / 2.0;
        (log_ratio(pair) - self.centre) / (self.spread * (1.0 / words + 0.003).sqrt())
    }
}

#[inline]
fn log_ratio([source, target]: [Length; 2]) -> f32 {
    (target.letters / source.letters).ln()
}

//! How long a document's translation should be.

use crosslsa_text::statistics::median;

use super::collection::{Collection, Document};

/// The centre and spread of the log ratio of lengths, in characters.
#[derive(Clone, Copy)]
pub struct Lengths {
    centre: f32,
    spread: f32,
}

impl Lengths {
    /// Fitted to `pairs`; with too few of them, a loose guess from the typical length on each side.
    pub fn fit(sides: &[Collection; 2], pairs: &[[usize; 2]]) -> Self {
        if pairs.len() < 4 {
            let [source, target] = sides.each_ref().map(|side| {
                side.documents.iter().map(|document| (document.characters as f32).ln()).sum::<f32>()
                    / side.documents.len() as f32
            });
            return Self { centre: target - source, spread: 1.0 };
        }
        let pairs = || pairs.iter().map(|pair| [0, 1].map(|side| &sides[side].documents[pair[side]]));
        let unit = Self { centre: median(pairs().map(log_ratio)).unwrap_or(0.0), spread: 1.0 };
        // 1.48 turns a median absolute deviation into a standard deviation.
        let spread = 1.48 * median(pairs().map(|pair| unit.deviation(pair).abs())).unwrap_or(0.0);
        Self { spread: spread.max(0.25), ..unit }
    }

    /// 1 at the expected length, falling slowly: a translation may lack a paragraph.
    pub fn agreement(&self, pair: [&Document; 2]) -> f32 {
        1.0 / (1.0 + self.deviation(pair).powi(2) / 4.0).sqrt().sqrt()
    }

    /// The ratio's variance falls with the number of words, down to what the translator's habits add.
    fn deviation(&self, pair: [&Document; 2]) -> f32 {
        let words = (pair[0].words.len() + pair[1].words.len()) as f32 / 2.0;
        (log_ratio(pair) - self.centre) / (self.spread * (1.0 / words + 0.003).sqrt())
    }
}

fn log_ratio([source, target]: [&Document; 2]) -> f32 {
    (target.characters as f32 / source.characters as f32).ln()
}

//! The sentence aligner: chains of beads, each a few sentences of one text with their translation.
//!
//! ```text
//! units -> anchors -> score -> search, extension -> chains
//!             ^-------------- lexicon <---------------'
//! ```

mod anchors;
mod chains;
mod extension;
mod score;
mod search;
mod units;

use std::ops::Range;

use crosslsa_text::repeats::Role;
use crosslsa_text::{RunningText, on_both};

use self::anchors::Anchors;
pub use self::chains::extent;
use self::chains::{Aligner, midpoints};
pub use self::score::Bead;
use self::score::Features;
pub use self::units::Sentence;

/// Two texts cut into sentences. Probes come from the one with fewer, which is put first, so that the
/// order in which they are given changes nothing.
pub struct Bitext<'a> {
    /// The texts.
    pub texts: [&'a RunningText; 2],
    /// The role of each of their tokens.
    pub roles: [Vec<Role>; 2],
    /// The sentences of each.
    pub sentences: [Vec<Sentence>; 2],
    /// Whether the texts were given the other way round.
    pub swapped: bool,
    seed: u64,
}

impl<'a> Bitext<'a> {
    /// `seed` draws the decoys.
    pub fn new(mut texts: [&'a RunningText; 2], seed: u64) -> Self {
        let mut roles = RunningText::roles(texts);
        let mut sentences = units::sentences(texts, &roles);
        let swapped = (sentences[0].len(), &texts[0].text) > (sentences[1].len(), &texts[1].text);
        if swapped {
            texts.reverse();
            roles.reverse();
            sentences.reverse();
        }
        Self { texts, roles, sentences, swapped, seed }
    }

    /// Aligns by lengths, closing marks and spellings alone. Returns how often chance gives as good a match
    /// as the best, and the chains that are significant at `alpha`.
    pub fn align(&self, alpha: f64) -> (f64, Vec<Vec<Bead>>) {
        let spellings = anchors::by_spelling(self);
        let guesses =
            Vec::from_iter(self.length_ratios().into_iter().map(|ratio| self.features(&spellings, ratio)));
        let aligners = guesses.iter().map(|features| Aligner::new(features, &[], self.seed));
        let aligner =
            aligners.min_by(|a, b| a.p_value().total_cmp(&b.p_value())).expect("there is always one ratio");
        ((aligner.p_value() * guesses.len() as f64).min(1.0), aligner.chains(alpha))
    }

    /// Aligns again with the length ratio and the lexicon that corresponding `stretches` of tokens teach. The
    /// long ones of the `rough` chains need not be searched for again.
    pub fn realign(
        &self,
        stretches: &[[Range<usize>; 2]],
        rough: &[Vec<Bead>],
        alpha: f64,
    ) -> Vec<Vec<Bead>> {
        let letters = |side: usize| {
            let letters = stretches.iter().map(|stretch| self.texts[side].letters(stretch[side].clone()));
            letters.sum::<f32>().max(1.0)
        };
        let anchors = anchors::by_lexicon(self, stretches);
        let features = self.features(&anchors, letters(1) / letters(0));
        Aligner::new(&features, &midpoints(rough), self.seed).chains(alpha)
    }

    /// The tokens of a run of sentences of each text.
    pub fn tokens(&self, sentences: [Range<usize>; 2]) -> [Range<usize>; 2] {
        [0, 1].map(|side| {
            let run = &self.sentences[side][sentences[side].clone()];
            run[0].tokens.start..run[run.len() - 1].tokens.end
        })
    }

    /// Guesses at how much longer the second language runs. The ratio of total lengths is off when the
    /// texts only overlap, and that of mean sentence lengths when a text is short or freely punctuated.
    /// Unless the two agree, each is tried, and so is 1: romanised texts are about equally long.
    fn length_ratios(&self) -> Vec<f32> {
        let [first, second] = self.texts.map(|text| text.letters(0..text.tokens.len()));
        let total = second / first;
        let mean = total * self.sentences[0].len() as f32 / self.sentences[1].len() as f32;
        let alike = |a: f32, b: f32| (a / b).ln().abs() < 0.1;
        if alike(total, mean) {
            return vec![total.midpoint(mean)];
        }
        let mut ratios = Vec::new();
        for ratio in [total, mean, 1.0] {
            if (0.5..2.0).contains(&ratio) && !ratios.iter().any(|&other| alike(ratio, other)) {
                ratios.push(ratio);
            }
        }
        ratios
    }

    fn features<'b>(&'b self, anchors: &'b [Anchors; 2], ratio: f32) -> [Features<'b>; 2] {
        let scales = [ratio.sqrt(), ratio.sqrt().recip()];
        on_both(|side| Features::new(&self.sentences[side], &anchors[side], scales[side]))
    }
}

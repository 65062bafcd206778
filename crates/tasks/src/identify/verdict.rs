//! Decides whether two texts are parallel, and if so where and how closely.

use std::fmt;
use std::ops::Range;

use super::alignment::{Aligner, extent, midpoints};
use super::anchors::{self, Anchors};
use super::beads::{Bead, Features};
use super::closeness::Closeness;
use super::spans::Span;
use super::text::RunningText;
use super::units::{Sentence, sentences};
use super::{on_both, structure};

/// Below this many words on a side, nothing is tested.
const FEWEST_WORDS: usize = 100;
/// Below this many words on a side, translations are missed too often for a "no" to mean anything.
pub const WORDS_TO_RULE_OUT: usize = 1000;
/// So it is below this many different words, as in one sentence repeated.
pub const TERMS_TO_RULE_OUT: usize = 100;
/// The share of the error rate spent on the sentence test; the structure test has the rest.
const SENTENCE_SHARE: f64 = 0.7;

/// The answer to "is it a translation?".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// At least a stretch of one text translates a stretch of the other.
    Parallel,
    /// There was enough text to find a translation, and none was found.
    NotParallel,
    /// None was found, but a side is too short or too repetitive for that to count.
    TooShort,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Parallel => "parallel",
            Self::NotParallel => "not parallel",
            Self::TooShort => "too short",
        })
    }
}

/// What comparing two texts found.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The p-value held against the significance level.
    pub verdict: Verdict,
    /// A bound on the probability that unrelated texts agree this well, over both tests.
    pub p_value: f64,
    /// The p-value of the sentence test alone.
    pub sentence_p_value: f64,
    /// The p-value of the structure test alone.
    pub structure_p_value: f64,
    /// Present when sentences of parallel texts could be aligned.
    pub closeness: Option<Closeness>,
    /// The stretches that correspond, in the source's order.
    pub spans: Vec<Span>,
}

/// Judges two texts at the significance level `alpha`; `seed` draws the decoys.
pub fn judge(source: &RunningText, target: &RunningText, alpha: f64, seed: u64) -> Judgement {
    let words = source.words().min(target.words());
    let enough = words >= WORDS_TO_RULE_OUT && source.terms.min(target.terms) >= TERMS_TO_RULE_OUT;
    let mut judgement = Judgement {
        verdict: if enough { Verdict::NotParallel } else { Verdict::TooShort },
        p_value: 1.0,
        sentence_p_value: 1.0,
        structure_p_value: 1.0,
        closeness: None,
        spans: Vec::new(),
    };
    if words < FEWEST_WORDS {
        return judgement;
    }
    let mut texts = [source, target];
    let mut cut = sentences(texts);
    // Probes come from the shorter text, so the order of the arguments changes nothing.
    let swapped = (cut[0].len(), &source.text) > (cut[1].len(), &target.text);
    if swapped {
        texts.reverse();
        cut.reverse();
    }
    let pair = Pair { texts, sentences: [&cut[0], &cut[1]], seed };

    let spellings = anchors::by_spelling(texts, pair.sentences);
    let guesses =
        Vec::from_iter(pair.length_ratios().into_iter().map(|ratio| pair.features(&spellings, ratio)));
    let aligners = guesses.iter().map(|features| Aligner::new(features, &[], seed));
    let aligner =
        aligners.min_by(|a, b| a.p_value().total_cmp(&b.p_value())).expect("there is always one ratio");
    let (structure_p_value, line) = structure::compare(texts, seed);
    judgement.sentence_p_value = (aligner.p_value() * guesses.len() as f64).min(1.0);
    judgement.structure_p_value = structure_p_value;
    // Weighted Bonferroni, which holds however the two tests depend on each other.
    judgement.p_value = (judgement.sentence_p_value / SENTENCE_SHARE)
        .min(structure_p_value / (1.0 - SENTENCE_SHARE))
        .min(1.0);
    if judgement.p_value > alpha {
        return judgement;
    }

    judgement.verdict = Verdict::Parallel;
    let rough = aligner.chains(alpha);
    let stretches = if rough.is_empty() {
        line
    } else {
        rough.iter().flatten().map(|bead| pair.tokens(bead.sentences.clone())).collect()
    };
    let refined = pair.realign(&stretches, &midpoints(&rough), alpha);
    let chains = if refined.is_empty() { rough } else { refined };
    let mut extents: Vec<_> =
        chains.iter().map(|chain| pair.tokens([0, 1].map(|side| extent(chain, side)))).collect();
    if chains.is_empty() {
        extents = stretches;
    } else {
        judgement.closeness = Some(Closeness::new(pair.sentences, &chains));
    }
    if swapped {
        extents.iter_mut().for_each(|extent| extent.reverse());
    }
    judgement.spans = Span::merge([source, target], extents);
    judgement
}

/// Two texts cut into sentences, the one with fewer first.
struct Pair<'a> {
    texts: [&'a RunningText; 2],
    sentences: [&'a [Sentence]; 2],
    seed: u64,
}

impl<'a> Pair<'a> {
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

    fn features(&self, anchors: &'a [Anchors; 2], ratio: f32) -> [Features<'a>; 2] {
        let scales = [ratio.sqrt(), ratio.sqrt().recip()];
        on_both(|side| Features::new(self.sentences[side], &anchors[side], scales[side]))
    }

    /// Aligns again with the length ratio and the word links that a rough alignment teaches.
    fn realign(&self, stretches: &[[Range<usize>; 2]], known: &[[usize; 2]], alpha: f64) -> Vec<Vec<Bead>> {
        let letters = |side: usize| {
            stretches
                .iter()
                .map(|stretch| self.texts[side].letters(stretch[side].clone()))
                .sum::<f32>()
                .max(1.0)
        };
        let anchors = anchors::by_position(self.texts, self.sentences, stretches);
        Aligner::new(&self.features(&anchors, letters(1) / letters(0)), known, self.seed).chains(alpha)
    }

    fn tokens(&self, sentences: [Range<usize>; 2]) -> [Range<usize>; 2] {
        [0, 1].map(|side| {
            let run = &self.sentences[side][sentences[side].clone()];
            run[0].tokens.start..run[run.len() - 1].tokens.end
        })
    }
}

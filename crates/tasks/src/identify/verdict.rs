//! Decides whether two texts are parallel, and if so where and how closely.

use std::fmt;
use std::ops::Range;

use crosslsa_align::beads::{Bead, Bitext};
use crosslsa_core::{Monitor, Result};
use crosslsa_text::RunningText;
use crosslsa_text::repeats::Role;

use super::closeness::Closeness;
use super::spans::Span;
use super::structure;
use crate::align::CONFIDENT;

/// Below this many words on a side, nothing is tested.
const FEWEST_WORDS: usize = 100;
/// Below this many words on a side, translations are missed too often for a "no" to mean anything.
pub const WORDS_TO_RULE_OUT: usize = 1000;
/// So it is below this many different words, as in one sentence repeated.
pub const TERMS_TO_RULE_OUT: usize = 100;
/// The share of the error rate spent on the sentence test; the structure test has the rest.
const SENTENCE_SHARE: f64 = 0.7;
/// More sentences without a counterpart end a span,
const LONGEST_OMISSION: usize = 40;
/// and fewer beads make none.
const FEWEST_BEADS: usize = 4;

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
    /// The share of the tokens of both texts that the other has word for word, and that are no evidence.
    pub untranslated: f64,
    /// Present when sentences of parallel texts could be aligned.
    pub closeness: Option<Closeness>,
    /// The stretches that correspond, in the source's order.
    pub spans: Vec<Span>,
    /// The sentences that correspond, where there is a closeness.
    pub matches: Vec<Match>,
}

/// A few sentences of the source, and their translation.
#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    /// Their tokens, in the source and in the target.
    pub tokens: [Range<usize>; 2],
    /// That exactly these sentences translate each other.
    pub probability: f32,
}

/// Judges two texts at the significance level `alpha`; `seed` draws the decoys.
pub fn judge(
    source: &RunningText,
    target: &RunningText,
    alpha: f64,
    seed: u64,
    monitor: &Monitor,
) -> Result<Judgement> {
    let words = source.words().min(target.words());
    let enough =
        words >= WORDS_TO_RULE_OUT && source.stems.count.min(target.stems.count) >= TERMS_TO_RULE_OUT;
    let mut judgement = Judgement {
        verdict: if enough { Verdict::NotParallel } else { Verdict::TooShort },
        p_value: 1.0,
        sentence_p_value: 1.0,
        structure_p_value: 1.0,
        untranslated: 0.0,
        closeness: None,
        spans: Vec::new(),
        matches: Vec::new(),
    };
    if words < FEWEST_WORDS {
        return Ok(judgement);
    }
    let pair = Bitext::new([source, target], seed);
    let copies = pair.roles.iter().flatten().filter(|&&role| role == Role::Copy).count();
    judgement.untranslated = copies as f64 / (source.tokens.len() + target.tokens.len()) as f64;
    let (sentence_p_value, rough) = pair.search(alpha);
    let (structure_p_value, line) = structure::compare(&pair, seed);
    judgement.sentence_p_value = sentence_p_value;
    judgement.structure_p_value = structure_p_value;
    // Weighted Bonferroni, which holds however the two tests depend on each other.
    judgement.p_value = (judgement.sentence_p_value / SENTENCE_SHARE)
        .min(structure_p_value / (1.0 - SENTENCE_SHARE))
        .min(1.0);
    if judgement.p_value > alpha {
        return Ok(judgement);
    }

    judgement.verdict = Verdict::Parallel;
    let beads = pair.align(rough, monitor)?;
    let mut extents = Vec::from_iter(extents_of(&beads).into_iter().map(|sentences| pair.tokens(sentences)));
    if extents.is_empty() {
        extents = line;
    } else {
        judgement.closeness = Some(Closeness::new([&pair.sentences[0], &pair.sentences[1]], &beads));
        let as_match =
            |bead: Bead| Match { tokens: pair.tokens(bead.sentences), probability: bead.probability };
        judgement.matches = beads.into_iter().map(as_match).collect();
    }
    if pair.swapped {
        judgement.matches.iter_mut().for_each(|found| found.tokens.reverse());
        judgement.matches.sort_by_key(|found| found.tokens[0].start);
        extents.iter_mut().for_each(|extent| extent.reverse());
    }
    judgement.spans = Span::merge([source, target], extents);
    Ok(judgement)
}

/// The sentences of each text from the first to the last of each run of `beads` that follow each other.
fn extents_of(beads: &[Bead]) -> Vec<[Range<usize>; 2]> {
    let follows = |a: &&Bead, b: &&Bead| {
        (0..2).all(|side| {
            (a.sentences[side].end..=a.sentences[side].end + LONGEST_OMISSION)
                .contains(&b.sentences[side].start)
        })
    };
    let likely = Vec::from_iter(beads.iter().filter(|bead| bead.probability >= CONFIDENT));
    let extent = |run: &[&Bead]| {
        [0, 1].map(|side| run[0].sentences[side].start..run[run.len() - 1].sentences[side].end)
    };
    likely.chunk_by(follows).filter(|run| run.len() >= FEWEST_BEADS).map(extent).collect()
}

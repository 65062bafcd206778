//! Rating beads that are given: sentence n of one side against sentence n of the other.
//!
//! The lexicon and the lengths are learnt from a sample of the rows, and again from those of them that pass. Each
//! source is also set against the target of the next row. These decoys show what a misaligned row scores.

mod rater;
mod threshold;

use crosslsa_core::{Monitor, Result};
use rayon::prelude::*;

use self::rater::{Rater, Scratch};
use super::known::Known;
use super::side::Side;
use super::{Bead, Parameters};

/// The pairs of tokens that are learnt from: some 25,000 sentences.
const SAMPLE_MEETINGS: usize = 16_000_000;
/// Those of the first learning, which only has to find the wrong rows of the sample.
const FIRST_MEETINGS: usize = 6_000_000;
/// The most decoys.
const DECOYS: usize = 10_000;
/// The rows between two reports of progress.
const BATCH: usize = 512;

/// How well two sentences translate each other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rating {
    /// The log-likelihood ratio of a translation, against two sentences that met by chance.
    pub evidence: f32,
    /// From 0 to 1: that evidence, for the length of the row. At 0.5 there is none either way.
    pub score: f32,
    /// Whether one side seems to translate only the start of the other.
    pub is_truncated: bool,
}

/// The ratings of some rows.
#[derive(Clone, Debug, Default)]
pub struct Ratings {
    /// One for each row.
    pub rows: Vec<Rating>,
    /// A row with a lower score should be taken as misaligned.
    pub threshold: f32,
}

pub(super) fn rate(
    sides: &[Side; 2],
    known: &[Known],
    parameters: &Parameters,
    monitor: &Monitor,
) -> Result<Ratings> {
    let count = sides[0].len();
    let meetings = |row: usize| sides.iter().map(|side| side.tokens_of(row).len()).product::<usize>();
    let step = (0..count).map(meetings).sum::<usize>().div_ceil(SAMPLE_MEETINGS).max(1);
    let sample = Vec::from_iter((0..count).step_by(step).map(|row| [row, row]));

    monitor.step("learning", 0, None)?;
    let examples = Vec::from_iter(sample.iter().map(|&pair| bead(pair)));
    let ratings =
        rate_pairs(&Rater::learn(sides, known, &examples, FIRST_MEETINGS, parameters), &sample, monitor)?;
    let passed = examples.into_iter().zip(ratings).filter(|(_, it)| it.evidence > 0.0 && !it.is_truncated);
    let examples = Vec::from_iter(passed.map(|(example, _)| example));
    let rater = Rater::learn(sides, known, &examples, usize::MAX, parameters);

    let rows = rate_pairs(&rater, &Vec::from_iter((0..count).map(|row| [row, row])), monitor)?;
    let decoys = rate_pairs(&rater, &decoys(sides), monitor)?;
    let whole = rows.iter().filter(|rating| !rating.is_truncated).map(|rating| rating.score);
    let threshold = threshold::choose(whole.collect(), decoys.iter().map(|rating| rating.score).collect());
    Ok(Ratings { rows, threshold })
}

fn bead(pair: [usize; 2]) -> Bead {
    Bead { sentences: pair.map(|at| at..at + 1), probability: 1.0 }
}

/// Sources with the target of the next row, as where a line was lost. Rows that share a side make no decoy.
fn decoys(sides: &[Side; 2]) -> Vec<[usize; 2]> {
    let count = sides[0].len();
    let pairs = (0..count).step_by(count.div_ceil(DECOYS).max(1)).map(|row| [row, (row + 1) % count]);
    let differ = |&[row, next]: &[usize; 2]| {
        sides.iter().all(|side| side.words.segment(row) != side.words.segment(next))
    };
    pairs.filter(differ).collect()
}

fn rate_pairs(rater: &Rater, pairs: &[[usize; 2]], monitor: &Monitor) -> Result<Vec<Rating>> {
    let batch = |scratch: &mut Scratch, pairs: &[[usize; 2]]| {
        monitor.step("scoring", 0, None)?;
        Ok(Vec::from_iter(pairs.iter().map(|&pair| rater.rate(pair, scratch))))
    };
    let batches = pairs.par_chunks(BATCH).map_init(|| Scratch::new(rater.sides), batch);
    Ok(batches.collect::<Result<Vec<_>>>()?.concat())
}

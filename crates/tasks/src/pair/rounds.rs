//! The bootstrap: pairs teach a dictionary, and the dictionary finds more pairs.

use crosslsa_align::documents::{Collection, SharedFeatures, fit_lengths};
use crosslsa_align::lexicon::{Example, FOLDS, drift, learn_in_folds};
use crosslsa_core::{Monitor, Result};
use crosslsa_index::Guide;
use crosslsa_index::positional::{Index, Scorer};
use foldhash::HashSet;
use rayon::prelude::*;

use super::accept::Verdict;

/// The most rounds of learning, and the most while nothing stands out from the decoys.
const ROUNDS: usize = 8;
const FRUITLESS_ROUNDS: usize = 3;
/// Learning ends when no more than this share of the pairs would be new.
const SETTLED: f32 = 0.01;
/// The most work spent on the dictionaries of one round, in words times [`drift`]: about a million words.
const TEACHING: f32 = 25e6;
/// The sources scored between two reports of progress.
const BATCH: usize = 4096;

pub(super) struct Rounds<'a> {
    pub sides: &'a [Collection; 2],
    pub guide: Option<Guide>,
    pub monitor: &'a Monitor,
}

impl Rounds<'_> {
    pub fn run(&self) -> Result<Verdict> {
        let spelling = SharedFeatures::from_spelling(self.sides);
        let index = Index::new(&self.sides[1], &spelling);
        let mut verdict = self.judge(&spelling, &index, &[], 0)?;
        for round in 1..=ROUNDS {
            // Wrong pairs cost little, since their words do not meet twice.
            let count = verdict.likely.max(verdict.winners.len() / 2);
            let pairs: Vec<_> = verdict.pairs().take(count).collect();
            verdict = self.judge(&spelling, &index, &pairs, round)?;

            let known: HashSet<_> = pairs.into_iter().collect();
            let new = verdict.pairs().take(verdict.likely).filter(|pair| !known.contains(pair)).count();
            if new as f32 <= SETTLED * count as f32 || (round >= FRUITLESS_ROUNDS && !verdict.parallel) {
                break;
            }
        }
        Ok(verdict)
    }

    /// Scores every source with a dictionary learned without it, so that no pair vouches for itself:
    /// the sources are dealt into folds, and each fold is taught by the pairs of the others.
    fn judge(
        &self,
        spelling: &SharedFeatures,
        index: &Index,
        pairs: &[[usize; 2]],
        round: usize,
    ) -> Result<Verdict> {
        let sides = self.sides;
        let sizes = sides.each_ref().map(|side| side.documents.len());
        let lengths = fit_lengths(sides, pairs);
        let teachers = self.affordable(pairs);
        let examples = teachers.iter().map(|pair| Example {
            words: [0, 1].map(|side| &sides[side].documents[pair[side]].words[..]),
            fold: pair[0] % FOLDS,
        });
        let lexicons = learn_in_folds([&sides[0].stems, &sides[1].stems], &Vec::from_iter(examples));
        let taught = lexicons.into_par_iter().enumerate().map(|(fold, lexicon)| {
            let others = Vec::from_iter(teachers.iter().copied().filter(|pair| pair[0] % FOLDS != fold));
            spelling.taught(sides, &index.profiles, &lexicon, &others)
        });

        let stage = format!("pairing, round {}", round + 1);
        let mut candidates = Vec::new();
        let mut done = 0;
        for (fold, features) in taught.collect::<Vec<_>>().iter().enumerate() {
            let scorer = Scorer::new(sides, index, features, lengths, self.guide.as_ref());
            for batch in Vec::from_iter((fold..sizes[0]).step_by(FOLDS)).chunks(BATCH) {
                self.monitor.step(&stage, done, Some(sizes[0]))?;
                candidates.extend(scorer.candidates(batch));
                done += batch.len();
            }
        }
        Ok(Verdict::new(candidates, sizes))
    }

    /// The first of `pairs` that fit in [`TEACHING`].
    fn affordable(&self, pairs: &[[usize; 2]]) -> Vec<[usize; 2]> {
        let mut left = TEACHING;
        let mut chosen = Vec::new();
        for &pair in pairs {
            let [source, target] = [0, 1].map(|side| self.sides[side].documents[pair[side]].words.len());
            let cost = source.max(target) as f32 * drift(target);
            if cost <= left {
                left -= cost;
                chosen.push(pair);
            }
        }
        chosen
    }
}

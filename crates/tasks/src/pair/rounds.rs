//! The bootstrap: pairs teach a dictionary, and the dictionary finds more pairs.

use crosslsa_core::{Monitor, Result};
use foldhash::HashSet;
use rayon::prelude::*;

use super::accept::Verdict;
use super::collection::Collection;
use super::dictionary::{self, FOLDS, fold_of};
use super::guide::Guide;
use super::index::{Index, Scorer};
use super::length::Lengths;
use super::links::Links;
use super::profile::drift;

/// The most rounds of learning, and the most while nothing stands out from the decoys.
const ROUNDS: usize = 8;
const FRUITLESS_ROUNDS: usize = 3;
/// Learning ends when no more than this share of the anchors would be new.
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
        let spelling = Links::from_spelling(self.sides);
        let index = Index::new(&self.sides[1], &spelling);
        let mut verdict = self.judge(&spelling, &index, &[], 0)?;
        for round in 1..=ROUNDS {
            // Wrong anchors cost little, since their words do not meet twice.
            let count = verdict.likely.max(verdict.winners.len() / 2);
            let anchors: Vec<_> = verdict.pairs().take(count).collect();
            verdict = self.judge(&spelling, &index, &anchors, round)?;

            let known: HashSet<_> = anchors.into_iter().collect();
            let new = verdict.pairs().take(verdict.likely).filter(|pair| !known.contains(pair)).count();
            if new as f32 <= SETTLED * count as f32 || (round >= FRUITLESS_ROUNDS && !verdict.parallel) {
                break;
            }
        }
        Ok(verdict)
    }

    /// Scores every source with a dictionary learned without it, so that no anchor vouches for itself:
    /// the sources are dealt into folds, and each fold is taught by the anchors of the others.
    fn judge(
        &self,
        spelling: &Links,
        index: &Index,
        anchors: &[[usize; 2]],
        round: usize,
    ) -> Result<Verdict> {
        let (sides, guide) = (self.sides, self.guide.as_ref());
        let sizes = sides.each_ref().map(|side| side.documents.len());
        let (lengths, teachers) = (Lengths::fit(sides, anchors), self.affordable(anchors));
        let taught =
            dictionary::learn(sides, &teachers).into_par_iter().enumerate().map(|(fold, dictionary)| {
                let others =
                    Vec::from_iter(teachers.iter().copied().filter(|anchor| fold_of(anchor[0]) != fold));
                spelling.taught(sides, &index.profiles, &dictionary, &others)
            });

        let stage = format!("pairing, round {}", round + 1);
        let (mut candidates, mut done) = (Vec::new(), 0);
        for (fold, links) in taught.collect::<Vec<_>>().iter().enumerate() {
            let masses = index.profiles.par_iter().map(|profile| links.mass(profile)).collect();
            let scorer = Scorer { sides, index, guide, lengths, links, masses };
            for batch in Vec::from_iter((fold..sizes[0]).step_by(FOLDS)).chunks(BATCH) {
                self.monitor.step(&stage, done, Some(sizes[0]))?;
                candidates.par_extend(scorer.candidates(batch));
                done += batch.len();
            }
        }
        Ok(Verdict::new(candidates, sizes))
    }

    /// The first of `anchors` that fit in [`TEACHING`].
    fn affordable(&self, anchors: &[[usize; 2]]) -> Vec<[usize; 2]> {
        let mut left = TEACHING;
        let fits = |anchor: &[usize; 2]| {
            let cost = self.teaching_cost(anchor);
            (cost <= left).then(|| left -= cost).is_some()
        };
        anchors.iter().copied().filter(fits).collect()
    }

    fn teaching_cost(&self, anchor: &[usize; 2]) -> f32 {
        let [source, target] = [0, 1].map(|side| self.sides[side].documents[anchor[side]].words.len());
        source.max(target) as f32 * drift(target)
    }
}

//! Which candidates are pairs, judged against decoys drawn from the same data.
//!
//! A *winner* is a candidate that is the best of both of its documents. With all winners struck out,
//! the candidates that win next are *decoys*: each is the best that two documents can do when their
//! translations are absent. Their margins, taken as log-normal, say how many winners are chance.

use std::cmp::Reverse;

use crosslsa_index::positional::Candidate;
use crosslsa_text::statistics::{median, normal_tail, surprise};
use rayon::prelude::*;

use crate::chance::chance_winners;

/// The runners-up of each document that a winner is compared with.
const RIVALS: usize = 4;
/// A margin grows with this power of the mass: the same lead is surer in a longer document.
const MASS_POWER: f32 = 0.15;
/// The standard deviation of the logarithm of chance margins. Unlike their median, it differs little
/// between news, software help and single sentences, and a few dozen decoys would misjudge it.
const SPREAD: f32 = 0.7;
/// The median to assume for want of decoys, and the number of decoys that this guess is worth.
const USUAL_MARGIN: f32 = 0.1;
const USUAL_WORTH: f32 = 5.0;
/// A lower median comes from a few documents that resemble all others, and understates chance winners.
const LEAST_MARGIN: f32 = 0.07;
/// Where a winner is itself chance, its decoys are only second best, and fall short by this log ratio.
const SECOND_BEST: f32 = 0.45;
/// Anything is accepted only if the winners above some margin outnumber this multiple of the chance
/// ones, with this [`surprise`]. The multiple allows for a tail heavier than the log-normal's.
const ALLOWANCE: f32 = 3.0;
const LEAST_SURPRISE: f32 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Winner {
    pub candidate: Candidate,
    /// Its lead over its rivals, scaled up with the evidence behind it.
    pub margin: f32,
}

pub(super) struct Verdict {
    /// By falling margin. No document is in two.
    pub winners: Vec<Winner>,
    /// How many of the first winners are more likely right than wrong.
    pub likely: usize,
    /// How many of those are expected to be chance.
    pub expected_false: f32,
    /// Whether the winners stand out from the decoys at all.
    pub parallel: bool,
}

impl Verdict {
    /// Judges the candidates between collections of the given sizes.
    pub fn new(mut candidates: Vec<Candidate>, sizes: [usize; 2]) -> Self {
        candidates.retain(|candidate| candidate.score > 0.0);
        candidates
            .par_sort_unstable_by_key(|candidate| (Reverse(candidate.score.to_bits()), candidate.documents));
        let winners = take_winners(&mut candidates, sizes);
        let decoys = take_winners(&mut candidates, sizes);
        let chance = expected_by_chance(&winners, &decoys, sizes);
        let counted = || chance.iter().zip(1..).map(|(&chance, count)| (count, chance));
        // Right pairs less wrong ones peak where the next winner is as likely wrong as right.
        let gain = |&(count, chance): &(usize, f32)| count as f32 - 2.0 * chance;
        let (likely, expected_false) =
            counted().max_by(|a, b| gain(a).total_cmp(&gain(b))).unwrap_or_default();
        let parallel =
            counted().any(|(count, chance)| surprise(count as f32, ALLOWANCE * chance) > LEAST_SURPRISE);
        Self { winners, likely, expected_false, parallel }
    }

    /// The documents of each winner.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.winners.iter().map(|winner| winner.candidate.documents)
    }
}

/// The best candidates of one document.
#[derive(Clone, Copy, Default)]
struct Standing {
    /// The other document of the best.
    favourite: Option<usize>,
    /// The number of runners-up, and the sum of their scores.
    rivals: usize,
    rivalry: f32,
}

/// Removes the winners from `candidates`, which are sorted by falling score.
fn take_winners(candidates: &mut Vec<Candidate>, sizes: [usize; 2]) -> Vec<Winner> {
    let mut standings = sizes.map(|size| vec![Standing::default(); size]);
    for &Candidate { documents, score, .. } in candidates.iter() {
        for side in [0, 1] {
            let standing = &mut standings[side][documents[side]];
            if standing.favourite.is_none() {
                standing.favourite = Some(documents[1 - side]);
            } else if standing.rivals < RIVALS {
                standing.rivals += 1;
                standing.rivalry += score;
            }
        }
    }
    let mut winners = Vec::new();
    candidates.retain(|&candidate| {
        let [source, target] = [0, 1].map(|side| standings[side][candidate.documents[side]]);
        let wins = [target.favourite, source.favourite] == candidate.documents.map(Some);
        if wins {
            let level = (source.rivalry + target.rivalry) / (source.rivals + target.rivals).max(1) as f32;
            let margin = (candidate.score - level) * candidate.mass.powf(MASS_POWER);
            winners.push(Winner { candidate, margin: margin.max(1e-3) });
        }
        !wins
    });
    winners.sort_by(|a, b| b.margin.total_cmp(&a.margin));
    winners
}

/// For each winner, how many winners chance alone would bring to its margin or beyond.
fn expected_by_chance(winners: &[Winner], decoys: &[Winner], sizes: [usize; 2]) -> Vec<f32> {
    let logs = || decoys.iter().map(|decoy| decoy.margin.ln());
    let trust = decoys.len() as f32 / (decoys.len() as f32 + USUAL_WORTH);
    let centre = trust * median(logs()).unwrap_or(0.0) + (1.0 - trust) * USUAL_MARGIN.ln();
    let centre = centre.max(LEAST_MARGIN.ln());

    // Two more bounds on the number of chance winners: they all look like decoys, and half of them lie below
    // their median (Storey's estimate). The added counts keep a small set from certainty.
    let below = |limit: f32| winners.iter().filter(|winner| winner.margin.ln() < limit).count();
    let ordinary = (below(centre + 1.5 * SPREAD) + 1).min(winners.len());
    let centre = centre + SECOND_BEST * ordinary as f32 / winners.len() as f32;
    let chance =
        (ordinary.min(2 * (below(centre) + 3)) as f32).min(chance_winners(winners.len(), sizes) + 1.0);
    winners.iter().map(|winner| chance * normal_tail((winner.margin.ln() - centre) / SPREAD)).collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    /// All pairs of 200 documents a side, with exponential chance scores and `planted` high diagonal ones.
    fn verdict(planted: usize, seed: u64) -> Verdict {
        let mut rng = crosslsa_kernels::seeded(seed);
        let candidate = |cell: usize| {
            let documents @ [source, target] = [cell / 200, cell % 200];
            let chance = -0.03 * (1.0 - rng.random::<f32>()).ln();
            let score = if source == target && source < planted { 0.7 + chance } else { chance };
            Candidate { documents, score, mass: 100.0 }
        };
        Verdict::new((0..200 * 200).map(candidate).collect(), [200; 2])
    }

    #[test]
    fn chance_scores_are_not_parallel() {
        assert!((0..10).all(|seed| !verdict(0, seed).parallel));
    }

    #[test]
    fn the_threshold_follows_the_share_of_true_pairs() {
        for planted in [10, 100, 200] {
            let verdict = verdict(planted, 1);
            assert!(verdict.parallel && (planted..planted + 3).contains(&verdict.likely), "{planted}");
            assert!(verdict.pairs().take(planted).all(|[source, target]| source == target));
        }
    }

    #[test]
    fn the_number_of_winners_tells_how_many_are_chance() {
        for planted in [100, 150, 190] {
            let winners = verdict(planted, 2).winners.len();
            let (estimate, truth) = (chance_winners(winners, [200; 2]), (winners - planted) as f32);
            assert!((0.7 * truth..2.0 * truth + 3.0).contains(&estimate), "{estimate} for {truth}");
        }
    }

    #[test]
    fn no_candidate_is_no_pair() {
        let verdict = Verdict::new(Vec::new(), [3, 3]);
        assert_eq!((verdict.parallel, verdict.likely, verdict.expected_false), (false, 0, 0.0));
    }
}

//! How many of the mutual best matches are translations, and so how much evidence each one needs.

use crosslsa_text::statistics::median;

use crate::chance::chance_winners;

/// Rounds of expectation-maximisation. Each costs one pass, and a rare share settles slowly.
const ROUNDS: usize = 100;

/// The median ratio of decoys is about −5.5 on news. Where it is above this, as with very short sentences or a very
/// small model, evidence comes too easily, and every ratio is lowered by the excess.
const HIGHEST_DECOY: f32 = -3.0;

/// The probability that each winner is a translation, given its log-likelihood ratio.
///
/// The prior is the share of translations under which all the `ratios` are likeliest (Saerens, Latinne and
/// Decaestecker). So where they are rare a pair needs much evidence, and where they are the rule, little. A
/// weak model understates that share, so it is at least what the number of winners in collections of these `sizes` shows.
pub fn probabilities(ratios: &[f32], decoys: &[f32], sizes: [usize; 2]) -> Vec<f32> {
    let excess = median(decoys.iter().copied()).map_or(0.0, |median| (median - HIGHEST_DECOY).max(0.0));
    let odds = Vec::from_iter(ratios.iter().map(|&ratio| f64::from((ratio - excess).min(50.0)).exp()));
    let posterior = |share: f64, odds: f64| share * odds / (share * odds + 1.0 - share);
    let mut share = 0.5;
    for _ in 0..ROUNDS {
        // Half a winner of each kind keeps a small set from certainty.
        let expected: f64 = odds.iter().map(|&odds| posterior(share, odds)).sum();
        share = (expected + 0.5) / (odds.len() as f64 + 1.0);
    }
    let by_chance = f64::from(chance_winners(odds.len(), sizes)) + 0.5;
    let share = share.max(1.0 - by_chance / (odds.len() as f64 + 1.0));
    odds.into_iter().map(|odds| posterior(share, odds) as f32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a winner with a ratio of 1 is accepted among `sure` translations and `chance` matches.
    fn accepts(sure: usize, chance: usize, size: usize) -> bool {
        probabilities(&[vec![1.0], vec![9.0; sure], vec![-9.0; chance]].concat(), &[], [size; 2])[0] > 0.5
    }

    #[test]
    fn the_rarer_translations_are_the_more_evidence_they_need() {
        assert_eq!(
            [accepts(0, 300, 1000), accepts(30, 270, 1000), accepts(200, 100, 1000)],
            [false, false, true]
        );
    }

    #[test]
    fn a_doubtful_pair_is_accepted_where_nearly_every_sentence_wins() {
        let doubtful = |size| probabilities(&[-1.0; 950], &[], [size; 2])[0];
        assert!(doubtful(1000) > 0.5 && doubtful(3000) < 0.01);
        assert!(probabilities(&[], &[], [2, 2]).is_empty());
    }

    #[test]
    fn winners_that_are_no_better_than_decoys_are_refused() {
        let first = |decoys: &[f32]| probabilities(&[2.0; 30], decoys, [100; 2])[0];
        assert!(first(&[-5.0]) > 0.5 && first(&[2.0]) < 0.01);
    }
}

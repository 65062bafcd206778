//! From a score and the scores of decoys to a p-value.

use std::f64::consts::PI;
use std::ops::Range;

use crosslsa_kernels::Rng;
use crosslsa_text::statistics::mean_and_variance;
use rand::RngExt;
use rand::seq::SliceRandom;

/// How many decoys calibrate a test.
pub const DECOYS: usize = 32;

/// An order of `items` that keeps neighbours together but cannot follow a translation:
/// backwards, in shuffled blocks.
pub fn decoy_order(items: Range<usize>, block: usize, rng: &mut Rng) -> Vec<usize> {
    let mut backwards: Vec<usize> = items.rev().collect();
    let turn = rng.random_range(0..backwards.len().max(1));
    backwards.rotate_left(turn);
    let mut blocks: Vec<&[usize]> = backwards.chunks(block).collect();
    blocks.shuffle(rng);
    blocks.concat()
}

/// The distribution of a best score by chance: a Gumbel law fitted to decoys by its moments.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    location: f64,
    scale: f64,
}

impl Chance {
    /// The fitted scale is uncertain. Averaging the exponential tail over a gamma distribution of
    /// its rate, with this shape, gives a Lomax tail, which is heavier the further out it is read.
    const SHAPE: f64 = DECOYS as f64 / 2.0;

    /// The law of the scores of `decoys`, with a scale of at least `least_scale`.
    pub fn fit(decoys: &[f32], least_scale: f64) -> Self {
        let (mean, variance) = mean_and_variance(decoys.iter().copied().map(f64::from));
        let scale = ((6.0 * variance).sqrt() / PI).max(least_scale);
        Self { location: mean - 0.5772 * scale, scale }
    }

    /// A bound on the probability that any of `tries` best scores reaches `score` by chance.
    pub fn p_value(&self, score: f32, tries: usize) -> f64 {
        let excess = ((f64::from(score) - self.location) / self.scale).max(0.0);
        (tries as f64 * (1.0 + excess / Self::SHAPE).powf(-Self::SHAPE)).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gumbel_scores_are_rejected_no_more_often_than_alpha() {
        let mut rng = crosslsa_kernels::seeded(1);
        let mut draw = || 7.0 - 2.0 * (-rng.random::<f32>().max(1e-9).ln()).ln();
        let mut p_value = || Chance::fit(&[(); DECOYS].map(|()| draw()), 0.0).p_value(draw(), 1);
        let p_values: Vec<f64> = (0..50_000).map(|_| p_value()).collect();
        for alpha in [0.001, 0.01, 0.1] {
            let share = p_values.iter().filter(|&&p| p <= alpha).count() as f64 / p_values.len() as f64;
            assert!((0.4 * alpha..1.2 * alpha).contains(&share), "{share} at {alpha}");
        }
    }
}

//! The chance that a solver has not yet seen an eigenvalue at all, which no residual can show.
//!
//! Let z be a unit eigenvector of G with the eigenvalue x, and Ω the b random start vectors. Every block Q that a
//! solver makes from Ω has zᵀQ = zᵀΩ P(x), for a b x b polynomial P that the solver knows. Since ‖zᵀQ‖ ≤ 1, the
//! numbers zᵀΩ must lie in an ellipsoid of volume V / |det P(x)|, where V is that of the unit ball. They are
//! independent, and for entries uniform in (-1, 1) the density of each is at most 1/√2, by Ball's bound on the
//! slices of a cube. So the chance is at most V 2^(-b/2) / |det P(x)|.
//!
//! For one vector, and x above all Ritz values, this is the bound of van Dorsselaer, Hochstenbach and van der Vorst
//! on the spectrum. For a block it is an estimate: it takes P to be independent of zᵀΩ, as it nearly is while z
//! is unseen.

use std::f64::consts::{LN_2, TAU};

use crate::Accuracy;

/// A solver goes on until that chance is below this.
pub const RISK: f64 = 1e-3;

/// How many times more each of `block` start vectors must grow to meet the [`RISK`], given ln |det P(x)|.
pub fn shortfall(block: usize, log_growth: f64) -> f64 {
    let base = if block.is_multiple_of(2) { 0.0 } else { LN_2 };
    let log_ball = base + (2..=block).rev().step_by(2).map(|size| (TAU / size as f64).ln()).sum::<f64>();
    let log_chance = log_ball - block as f64 * LN_2 / 2.0 - log_growth;
    ((log_chance - RISK.ln()) / block as f64).exp()
}

/// The least distance from a Ritz value at which rounding lets `block` vectors rule out another eigenvalue.
pub fn resolution(accuracy: &Accuracy, largest: f64, block: usize) -> f64 {
    let margin = if accuracy.single { 0.0 } else { RISK.powf(-1.0 / block as f64).max(64.0) };
    margin * accuracy.noise(largest)
}

/// The per-vector error, from the `estimate` for the values that are seen, which is within the `tolerance`.
///
/// `shortfall_at` tells whether an unseen value may be a given error above them. The answer is about the least
/// error at which none may, or else the shortfall at the tolerance.
pub fn error(estimate: f64, tolerance: f64, shortfall_at: impl Fn(f64) -> f64) -> Result<f64, f64> {
    let shortfall = shortfall_at(tolerance);
    if shortfall > 1.0 {
        return Err(shortfall);
    }
    let mut error = tolerance;
    while error > estimate.max(tolerance / 16.0) && shortfall_at(error / 4.0) <= 1.0 {
        error /= 4.0;
    }
    Ok(error.max(estimate))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chance_is_the_volume_times_the_density() {
        let balls = [2.0, std::f64::consts::PI, 4.0 / 3.0 * std::f64::consts::PI];
        for (block, ball) in (1..).zip(balls) {
            let chance = ball * 0.5f64.sqrt().powi(block) / 1e6;
            assert!((shortfall(block as usize, 1e6f64.ln()).powi(block) * RISK / chance - 1.0).abs() < 1e-12);
        }
    }
}

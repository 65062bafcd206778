//! When to stop: the Ritz values have settled, and none is likely to be unseen.

use crosslsa_subspace::{Accuracy, unseen};
use faer::MatRef;

/// The largest residual is taken this many times over, since an unseen vector is itself a part of it.
const RESIDUAL_MARGIN: f64 = 4.0;

/// How many unseen values are allowed for.
const FEW: usize = 4;

/// So many rounds are taken only by a spectrum that is nearly flat at the last value.
const LONG_RUN: usize = 16;

/// What the rounds so far have shown.
pub(crate) struct History {
    accuracy: Accuracy,
    /// The Ritz values of each round.
    values: Vec<Vec<f64>>,
    /// The shift of each product.
    shifts: Vec<f64>,
    /// ln of the volume that the extra vectors would have by now, had they never been normalised.
    log_volume: f64,
    /// The round in which the values stopped moving, if they are wanted to the last digit.
    settled: Option<usize>,
}

impl History {
    pub fn new(accuracy: Accuracy) -> Self {
        Self { accuracy, values: Vec::new(), shifts: Vec::new(), log_volume: 0.0, settled: None }
    }

    pub fn rounds(&self) -> usize {
        self.values.len()
    }

    /// Takes note of a product with G − `shift`, whose QR factorisation has this `triangle`.
    pub fn record_step(&mut self, shift: f64, triangle: MatRef<f64>) {
        let least = self.accuracy.epsilon * triangle[(0, 0)];
        self.log_volume +=
            (self.accuracy.wanted..triangle.ncols()).map(|j| triangle[(j, j)].max(least).ln()).sum::<f64>();
        self.shifts.push(shift);
    }

    /// The per-vector error at this round's Ritz `values`: `Ok` if it is time to stop.
    pub fn judge(&mut self, values: Vec<f64>, largest_residual: impl FnOnce() -> f64) -> Result<f64, f64> {
        self.values.push(values);
        let (accuracy, values) = (self.accuracy, &self.values[self.values.len() - 1]);
        let (resolved, unit) = (accuracy.resolved(values), accuracy.unit(values));
        let estimate = (0..resolved).map(|index| self.remaining(index)).fold(0.0, f64::max) / unit;
        if estimate > accuracy.tolerance {
            return Err(estimate);
        }
        // In a long run the values that are seen lag as well, by less than their gains can show.
        let long_run = self.rounds() >= LONG_RUN;
        // Otherwise, a few more values among close ones move each by little, and many would show in the gains.
        let exposed = |index: usize| {
            long_run || index < FEW || values[index - FEW] - values[index] > accuracy.tolerance * unit
        };
        let Some(last) = (0..resolved).rfind(|&index| exposed(index)).map(|index| values[index]) else {
            return Ok(0.0);
        };

        // The extra vectors are the random start of what is left beside the wanted ones.
        let extra = values.len() - accuracy.wanted;
        let resolution = unseen::resolution(&accuracy, values[0], extra);
        let room = if long_run { 0.25 } else { 1.0 };
        let shortfall = |error: f64, residual: f64| {
            let offset = (room * error * unit).max(resolution);
            let log_filter: f64 = self.shifts.iter().map(|shift| (last + offset - shift).ln()).sum();
            // An eigenvector makes up at most residual / offset of a Ritz vector, which settles a flat spectrum.
            let share = (RESIDUAL_MARGIN * residual / offset).min(1.0);
            share * unseen::shortfall(extra, extra as f64 * log_filter - self.log_volume)
        };
        let residual = if shortfall(accuracy.tolerance, f64::INFINITY) > 1.0 {
            largest_residual()
        } else {
            f64::INFINITY
        };
        let error = unseen::error(estimate, accuracy.tolerance, |error| shortfall(error, residual))
            .map_err(|shortfall| shortfall * accuracy.tolerance)?;

        // A value converges as the square of its vector, which so needs as many rounds again.
        if !accuracy.single && accuracy.tolerance * unit < accuracy.noise(values[0]) {
            let rounds = self.rounds();
            if rounds < 2 * *self.settled.get_or_insert(rounds) {
                return Err(accuracy.epsilon.sqrt());
            }
        }
        Ok(error)
    }

    /// How far the Ritz value at `index` has yet to rise.
    ///
    /// Its gains shrink geometrically, no faster than the square of the ratio of the last shifted value to its own,
    /// so that is the sum of their series. Early on they shrink like a power of the round instead, which leaves up
    /// to three times as much. They are taken over a quarter of the rounds, so that rounding does not hide a slow rise.
    fn remaining(&self, index: usize) -> f64 {
        let (accuracy, last, span) = (&self.accuracy, self.rounds() - 1, (self.rounds() / 4).max(1));
        if last < 2 * span {
            return f64::INFINITY;
        }
        let values = &self.values[last];
        let [now, before, earlier] = [0, span, 2 * span].map(|back| self.values[last - back][index]);
        // The block is close to the eigenvectors, so in f32 a small value has less noise than the largest.
        let noise = match accuracy.single {
            true => accuracy.noise(now) + accuracy.epsilon * (values[0] * now).sqrt(),
            false => accuracy.noise(values[0]),
        };
        if now - before <= noise {
            return 0.0;
        }
        let shift = values[values.len() - 1] / 2.0;
        let expected = (shift / (now - shift)).powi(2 * span as i32);
        let ratio = ((now - before) / (before - earlier)).max(expected).clamp(0.0, 0.999);
        let margin = if span > 1 { 3.0 } else { 2.0 };
        margin * (now - before) * ratio / (1.0 - ratio)
    }
}

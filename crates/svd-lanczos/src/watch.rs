//! Choosing when to test for convergence.

use crosslsa_kernels::Scalar;
use crosslsa_subspace::{Accuracy, unseen};

use crate::krylov::Krylov;
use crate::ritz::{Distance, SMALL, Scales};

/// A step is expected to cut the error by this factor, unless the last ones did better.
const USUAL_GAIN: f64 = 5.0;

/// How many of the last wanted pairs stand in for all of them.
const SAMPLE: usize = 14;

/// Follows the last wanted Ritz value, which is the slowest to converge, at a small share of the cost of
/// all the Ritz pairs.
#[derive(Default)]
pub(crate) struct Watch {
    value: f64,
    steps: usize,
    last_look: usize,
    next_look: usize,
    /// The step of the last [`wait`](Self::wait), and the logarithm of its excess.
    last_wait: (usize, f64),
}

impl Watch {
    /// Takes note of one more step, and tells whether the error may now be within the tolerance.
    pub fn looks_converged<T: Scalar>(&mut self, krylov: &Krylov<T>, accuracy: &Accuracy) -> bool {
        self.steps += 1;
        if self.steps < self.next_look || krylov.size() < accuracy.wanted + krylov.block {
            return false;
        }
        if krylov.size() <= SMALL {
            return true;
        }
        let largest = krylov.projection.largest_diagonal();
        // Ritz values only rise as the basis grows, so the old one is a lower bound.
        let precision = |value: f64| 0.05 * (value - self.value).max(0.02 * accuracy.tolerance * value);
        let value = krylov.projection.eigenvalue(accuracy.wanted - 1, self.value, precision);
        let gain = (value - self.value) / (self.steps - self.last_look) as f64;
        self.value = value;
        self.last_look = self.steps;

        let allowed = accuracy.tolerance * value + accuracy.noise(largest) / 100.0;
        let mut excess = gain / allowed;
        if excess <= 1.0 {
            excess = self.shortfall(krylov, accuracy);
        }
        if excess <= 1.0 {
            excess = self.sampled_excess(krylov, accuracy);
        }
        if excess > 1.0 {
            self.wait(excess);
        }
        excess <= 1.0
    }

    /// Skips the steps that cannot end an error of `excess` times the tolerance.
    pub fn wait(&mut self, excess: f64) {
        let (then, before) = std::mem::replace(&mut self.last_wait, (self.steps, excess.ln()));
        let recent = (before - excess.ln()) / (self.steps - then).max(1) as f64;
        // Convergence speeds up as it goes. Early on, steps are worth more than looks.
        let steps = (excess.ln() / USUAL_GAIN.ln().max(1.5 * recent)).round() as usize;
        self.next_look = self.steps + steps.clamp(1, (self.steps / 6).clamp(1, 8));
    }

    /// The [`unseen::shortfall`] just above the last wanted value, if this stage resolves that.
    fn shortfall<T: Scalar>(&self, krylov: &Krylov<T>, accuracy: &Accuracy) -> f64 {
        let largest = krylov.projection.largest_diagonal();
        if self.value < accuracy.floor(largest) {
            return 0.0;
        }
        let offset =
            (accuracy.tolerance * self.value).max(unseen::resolution(accuracy, largest, krylov.block));
        krylov.growth.shortfalls(&krylov.projection, &[self.value + offset])[0]
    }

    /// The excess of the last wanted pairs, or 0 if only all pairs can tell.
    fn sampled_excess<T: Scalar>(&self, krylov: &Krylov<T>, accuracy: &Accuracy) -> f64 {
        let (band, beyond) = (&krylov.projection, accuracy.wanted + krylov.block);
        if band.size() <= beyond {
            return 0.0;
        }
        let sample = accuracy.wanted.saturating_sub(SAMPLE)..accuracy.wanted;
        let Some((values, vectors)) = band.eigenpairs(sample, !T::IS_SINGLE) else { return 0.0 };
        let beyond = band.eigenvalue(beyond, 0.0, |value| 0.01 * (self.value - value));
        let scales = Scales { largest: band.largest_diagonal(), unit: self.value, beyond };
        Distance::of(krylov, &values, vectors.as_ref(), accuracy, scales).excess
    }
}

//! The one definition of having solved a stage, and of what rounding leaves to be had.

use crosslsa_core::{Real, SvdRequest};

/// Rounding errors of a product and a projection, in units of ε.
const ROUNDING: f64 = 8.0;

/// The residual that counts as none in `f64`, in units of that noise: 1e-13 of the largest eigenvalue.
const FULL_PRECISION: f64 = 56.0;

/// Singular values below this share of the first are zero.
pub(crate) const NULL: f64 = 1e-13;

/// Whether `request` is first tried in `f32`.
pub fn is_single(request: &SvdRequest) -> bool {
    request.tolerance >= 1e-4
}

/// What one stage is asked for, in its precision. `values` are always descending Ritz values of G.
#[derive(Clone, Copy)]
pub struct Accuracy {
    /// How many eigenpairs to find.
    pub wanted: usize,
    /// The bound on the per-vector error.
    pub tolerance: f64,
    /// The spacing of the numbers at 1.
    pub epsilon: f64,
    /// Whether those are `f32`.
    pub single: bool,
    /// The largest eigenvalue of all of G, once a stage has found it.
    pub(crate) first_value: Option<f64>,
}

impl Accuracy {
    pub(crate) fn new<T: Real>(request: &SvdRequest) -> Self {
        let (wanted, tolerance) = (request.rank, request.tolerance);
        Self { wanted, tolerance, epsilon: T::EPSILON, single: T::IS_SINGLE, first_value: None }
    }

    /// The rounding error of a product, when this stage's largest eigenvalue is `largest`.
    pub fn noise(&self, largest: f64) -> f64 {
        ROUNDING * self.epsilon * (largest.max(0.0) * self.first_value.unwrap_or(largest)).sqrt()
    }

    /// The residual below which a pair needs no more work. In `f32` the noise of the largest value can exceed
    /// the tolerance, though the last one never sees it.
    pub fn negligible(&self, largest: f64, unit: f64) -> f64 {
        let noise = self.noise(largest);
        if self.single { noise.min(0.1 * self.tolerance * unit) } else { FULL_PRECISION * noise }
    }

    /// The smallest eigenvalue that this stage can resolve, when its largest is `largest`.
    pub fn floor(&self, largest: f64) -> f64 {
        let share = if self.single {
            // The left vectors lose orthogonality at about ε over this share, whatever the tolerance.
            self.epsilon / (4.0 * self.tolerance.min(1e-3))
        } else {
            (ROUNDING * ROUNDING * self.epsilon / self.tolerance).clamp(1e-8, 1e-3)
        };
        (share * largest).max(NULL * NULL * self.first_value.unwrap_or(0.0))
    }

    /// How many of the wanted `values` this stage can resolve. A later one finds the others.
    pub fn resolved(&self, values: &[f64]) -> usize {
        let floor = self.floor(values[0]);
        values[..self.wanted].partition_point(|&value| value >= floor)
    }

    /// σₖ₊₁², the unit of the per-vector error.
    pub fn unit(&self, values: &[f64]) -> f64 {
        let next = values[self.wanted.min(values.len() - 1)];
        // In f32 a value under the floor ends the stage, and need not be refined first.
        let least = if self.single { self.floor(values[0]) } else { 0.0 };
        (next - self.noise(values[0])).max(least).max(f64::MIN_POSITIVE)
    }

    /// The per-vector error that rounding in `f64` leaves in this stage.
    pub(crate) fn rounding(&self, values: &[f64]) -> f64 {
        self.noise(values[0]) / self.unit(values).max(self.floor(values[0]))
    }

    /// Whether `f32` resolved all of `values`: none is under the floor, and no two large ones are so close that
    /// a product that is off by `share` could have mixed their vectors by more than the tolerance.
    pub(crate) fn single_suffices(&self, values: &[f64], share: f64) -> bool {
        let allowed = self.tolerance * self.unit(values);
        let unmixed = |pair: &[f64]| {
            let rounding = share * pair[0];
            rounding.min(rounding * rounding / (pair[0] - pair[1])) <= allowed
        };
        values.iter().all(|&value| value >= self.floor(values[0])) && values.windows(2).all(unmixed)
    }
}

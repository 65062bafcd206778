//! How much the recurrence has amplified an eigenvector that it has not yet seen.
//!
//! The polynomial P of [`unseen`] has det P(x) = det(xI − T) / ∏ det C, over all couplings C so far and the R
//! that made the first block orthonormal. The Ritz values that a restart drops stay among its roots.

use crosslsa_kernels::Band;
use crosslsa_subspace::unseen;
use faer::MatRef;

/// In a wide block the risk asks little of each vector, and the estimate is at its least exact. Without this, one
/// spectrum in 1,500 of `crosslsa-svd`'s tests broke its tolerance.
const WIDE_MARGIN: f64 = 2.0;

pub(crate) struct Growth {
    block: usize,
    /// ln ∏ det C, without the newest coupling.
    log_volume: f64,
    /// ln det C of the newest.
    newest: f64,
    dropped: Vec<f64>,
}

fn log_determinant(triangle: MatRef<f64>, least: f64) -> f64 {
    triangle.diagonal().column_vector().iter().map(|value| value.abs().max(least).ln()).sum()
}

impl Growth {
    pub fn new(first: MatRef<f64>) -> Self {
        Self {
            block: first.ncols(),
            log_volume: 0.0,
            newest: log_determinant(first, 0.0),
            dropped: Vec::new(),
        }
    }

    /// Takes note of a new `coupling`, in which anything below `rounding` is lost.
    pub fn record_step(&mut self, coupling: MatRef<f64>, rounding: f64) {
        self.log_volume += self.newest;
        // A narrower block is the rest of the space, and the next step finds all that there is.
        let whole = coupling.nrows() == self.block;
        self.newest = if whole { log_determinant(coupling, rounding) } else { f64::INFINITY };
    }

    pub fn record_restart(&mut self, dropped: &[f64]) {
        self.dropped.extend_from_slice(dropped);
    }

    /// The [`unseen::shortfall`] at each of `points`, where `projection` is T.
    ///
    /// An eigenvector that has only just come into the next block shows neither in T nor in a determinant, if
    /// the rest of that block is small. So blocks are judged by the step before.
    pub fn shortfalls(&self, projection: &Band, points: &[f64]) -> Vec<f64> {
        let (rows, log_volume) = match self.block {
            1 => (projection.size(), self.log_volume + self.newest),
            block => (projection.size() - block, self.log_volume),
        };
        let margin = if self.block >= 8 { WIDE_MARGIN } else { 1.0 };
        let at = |(point, log_determinant): (&f64, f64)| {
            let log_dropped: f64 = self.dropped.iter().map(|root| (point - root).abs().ln()).sum();
            margin * unseen::shortfall(self.block, log_determinant + log_dropped - log_volume)
        };
        points.iter().zip(projection.log_determinants(rows, points)).map(at).collect()
    }
}

//! Projecting against the whole basis on every other step only, which halves the largest cost.
//!
//! The overlap Ω of a block with the older ones follows the Lanczos recurrence itself:
//!
//! ```text
//! Ωⱼ₊₁ Cⱼ₊₁ = T Ωⱼ − Ωⱼ Tⱼⱼ − Ωⱼ₋₁ Cⱼᵀ + rounding
//! ```
//!
//! It is the terms in Ωⱼ that make it explode. With every second Ω set to zero, the others only drift.
//! The recurrence is that of Simon's partial reorthogonalisation, for blocks.

use crosslsa_kernels::{Scalar, small};
use crosslsa_subspace::Problem;
use faer::{Mat, MatRef};

/// Follows that drift.
pub(crate) struct Loss {
    /// ΩᵀΩ for the last block that was left alone, in units of ε².
    square: Mat<f64>,
    /// The largest harmless Ω, in units of ε.
    limit: f64,
    /// The square of the largest Ω in the basis.
    worst: f64,
    epsilon: f64,
}

impl Loss {
    pub fn new<T: Scalar>(problem: &Problem<T>, block: usize) -> Self {
        // Ω is about ε λ₁ / λₖ, and the per-vector error feels the square of Ω λ₁ / λₖ.
        // In `f64` it leaves a trace of the large vectors in the small ones, which orthonormalising them removes.
        let limit =
            if T::IS_SINGLE { (problem.accuracy.tolerance.sqrt() / T::EPSILON).sqrt().min(1e3) } else { 1e4 };
        // With vectors locked, rounding follows their values, and the recurrence tells nothing of it.
        let limit = if problem.dimension() < problem.shape().short() { 0.0 } else { limit };
        Self { square: Mat::zeros(block, block), limit, worst: 0.0, epsilon: T::EPSILON }
    }

    /// Whether one projection was enough for the block with this `coupling`. Against a basis that is off
    /// by Ω, it leaves Ω times what it removed, which matters when little else is left: near a breakdown.
    pub fn is_cleared(&self, coupling: MatRef<f64>, largest: f64) -> bool {
        let left = self.worst * self.epsilon * largest;
        left == 0.0
            || small::invert_triangle(coupling).col_iter().all(|column| left * column.norm_l2() <= 4.0)
    }

    /// Whether the block with this `coupling` may be left alone, after one with the `previous` coupling
    /// that was not. If it may not, the caller must project it.
    pub fn allows(&mut self, previous: MatRef<f64>, coupling: MatRef<f64>, largest: f64) -> bool {
        let sandwich = |outer: MatRef<f64>, inner: &Mat<f64>| {
            small::product(small::product(outer, inner.as_ref()).as_ref(), outer.transpose())
        };
        // After a restart the coupling is to the whole basis, so the block was projected against that.
        let carried = previous.shape() == self.square.shape();
        let mut sum = if carried {
            sandwich(previous, &self.square)
        } else {
            Mat::zeros(coupling.nrows(), coupling.nrows())
        };
        sum.diagonal_mut().column_vector_mut().iter_mut().for_each(|value| *value += largest * largest);
        self.square = sandwich(small::invert_triangle(coupling).transpose(), &sum);

        let squares = self.square.diagonal().column_vector();
        let harmless = squares.iter().all(|&square| square < self.limit * self.limit);
        if harmless {
            self.worst = squares.iter().copied().fold(self.worst, f64::max);
        } else {
            self.square.fill(0.0);
        }
        harmless
    }
}

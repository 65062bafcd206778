//! The scores of a solver's factors, and which of them pass.

use serde::{Deserialize, Serialize};

use crate::status::Status;

/// The residual that meets a tolerance of 0. A value's error goes with its square, and so is lost in rounding.
const FULL_PRECISION: f64 = 1e-8;

/// How good a solver's factors are. Each figure is the worst over the k triplets.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// |σᵢ² − ‖Aᵀuᵢ‖²| / σₖ₊₁², with the true σ: the error that `--tol` bounds.
    pub error: f64,
    /// The length of (Avᵢ − sᵢuᵢ, Aᵀuᵢ − sᵢvᵢ), over σᵢ.
    pub residual: f64,
    /// The largest entry of UᵀU − I and VᵀV − I.
    pub orthogonality: f64,
    /// How far sᵢ and uᵢᵀAvᵢ are from σᵢ, over σᵢ.
    pub value_error: f64,
}

impl Accuracy {
    /// The status of factors of this accuracy, and the reason unless they pass.
    pub(crate) fn verdict(&self, tolerance: f64) -> (Status, Option<String>) {
        let Self { error, residual, orthogonality, value_error } = *self;
        // A sound solver's values are about as good as its vectors.
        let slack = (10.0 * error.max(tolerance)).clamp(1e-3, 0.5);
        let missed = if error > 1.0 { Status::Wrong } else { Status::Inaccurate };
        let off = residual.max(orthogonality).max(value_error);
        let (status, reason) = if orthogonality > tolerance.clamp(1e-3, 1e-2) {
            (Status::Wrong, format!("its vectors are not orthonormal: they are off by {orthogonality:.1e}"))
        } else if value_error > slack {
            (Status::Wrong, format!("its factors give singular values that are off by {value_error:.1e}"))
        } else if tolerance == 0.0 && off > FULL_PRECISION {
            (missed, format!("its triplets are off by {off:.1e}, and full precision is {FULL_PRECISION:e}"))
        } else if tolerance > 0.0 && error > tolerance {
            (missed, format!("its error is {error:.1e}, above the tolerance {tolerance:e}"))
        } else {
            return (Status::Ok, None);
        };
        (status, Some(reason))
    }
}

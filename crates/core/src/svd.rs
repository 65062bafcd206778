//! The fourth stage: a matrix to its leading singular triplets.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Dense, Error, Monitor, Operator, Result, Shape, Vectors};

/// Computes a truncated singular value decomposition, A ≈ U Σ Vᵀ.
pub trait SvdBackend: Send + Sync {
    /// Returns exactly `request.rank` triplets, or [`Error::NotConverged`].
    ///
    /// The host has checked that the matrix is finite and not zero, and that the rank is between 1
    /// and the shorter side; it also sets the signs afterwards. Past the matrix's own rank the values
    /// are zero and the vectors are still orthonormal. If the matrix has a [team](Operator::team), the long
    /// factor has this process's rows, and the short one is whole.
    fn decompose(&self, matrix: &dyn Operator, request: &SvdRequest, monitor: &Monitor) -> Result<Svd>;

    /// Roughly how many nanoseconds [`decompose`](Self::decompose) would take. When the user names no
    /// backend, the cheapest that answers is chosen.
    fn cost(&self, _shape: Shape, _request: &SvdRequest) -> Option<f64> {
        None
    }
}

/// What a backend is asked for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SvdRequest {
    /// The number of triplets, k.
    pub rank: usize,
    /// The bound on the per-vector error: the largest |σᵢ² − ‖Aᵀuᵢ‖²| / σₖ₊₁² over i ≤ k, and the same
    /// for the values that are returned. 0 asks for all that `f64` can give.
    pub tolerance: f64,
    /// The source of all randomness.
    pub seed: u64,
    /// If false, V may be left out of the result for a wide matrix, where it is the long factor.
    pub right_vectors: bool,
    /// Vectors on the short side that are thought to be near the wanted ones. A backend may ignore them,
    /// and must be right however poor they are.
    pub start: Option<Arc<Dense<f64>>>,
}

impl SvdRequest {
    /// The tolerance wherever the factors are the result.
    pub const TOLERANCE: f64 = 1e-3;

    /// All three factors at `rank` and the default tolerance.
    pub fn new(rank: usize) -> Self {
        Self { rank, tolerance: Self::TOLERANCE, seed: 0, right_vectors: true, start: None }
    }
}

/// The factors, with what they cost and how good they are.
#[derive(Clone, Debug, PartialEq)]
pub struct Svd {
    /// U: a row for each row of A.
    pub u: Vectors,
    /// The singular values, descending.
    pub values: Vec<f64>,
    /// V: a row for each column of A. See [`SvdRequest::right_vectors`].
    pub v: Option<Vectors>,
    /// The backend's own estimate of the per-vector error.
    pub error: f64,
    /// How many times a vector was multiplied by A or Aᵀ.
    pub products: usize,
}

/// How many dimensions to keep: `300`, `25%` or `full`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Rank {
    /// This many.
    Count(usize),
    /// This percentage of the matrix's shorter side.
    Percent(f64),
}

impl Rank {
    /// Every dimension.
    pub const FULL: Self = Self::Percent(100.0);

    /// The number of dimensions asked of a matrix whose shorter side is `short`.
    pub fn of(self, short: usize) -> usize {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => ((short as f64 * percent / 100.0).round() as usize).max(1),
        }
    }
}

impl FromStr for Rank {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let rank = match text.trim().strip_suffix('%') {
            Some(share) => share.trim().parse().ok().filter(|&p| p > 0.0 && p <= 100.0).map(Self::Percent),
            None if text.trim().eq_ignore_ascii_case("full") => Some(Self::FULL),
            None => text.trim().parse().ok().filter(|&count| count > 0).map(Self::Count),
        };
        rank.ok_or_else(|| {
            Error::invalid(format!("`{text}` is no rank: give a count (300), a share (25%) or `full`"))
        })
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(f),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

impl TryFrom<String> for Rank {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Rank> for String {
    fn from(rank: Rank) -> Self {
        rank.to_string()
    }
}

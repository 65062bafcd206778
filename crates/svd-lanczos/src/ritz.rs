//! The eigenpairs of T, and how far they are from those of G.

use crosslsa_core::Result;
use crosslsa_kernels::{Scalar, small};
use crosslsa_subspace::Problem;
use faer::{Mat, MatRef};

use crate::krylov::Krylov;

/// Below this size the dense solver is as fast as the band solver.
pub(crate) const SMALL: usize = 48;

/// How much of one basis vector the recurrence may leave in another, in `f32`.
const LEAK: f64 = 5e-5;

/// The leading Ritz pairs: the wanted ones and a block more, at least.
pub(crate) struct Ritz {
    pub values: Vec<f64>,
    pub vectors: Mat<f64>,
}

impl Ritz {
    /// All pairs.
    pub fn all<T: Scalar>(krylov: &Krylov<T>) -> Result<Self> {
        let (values, vectors) = small::eigen(krylov.projection.to_dense().as_ref(), true)?;
        Ok(Self { values, vectors })
    }

    /// Only the pairs that are needed, where that is faster. The band solver's vectors are as accurate as
    /// `f32`, and it gives up on repeated values.
    pub fn leading<T: Scalar>(krylov: &Krylov<T>, wanted: usize) -> Result<Self> {
        let count = (wanted + krylov.block + 1).min(krylov.size());
        let banded = T::IS_SINGLE && krylov.size() > SMALL;
        match banded.then(|| krylov.projection.eigenpairs(0..count)).flatten() {
            Some((values, vectors)) => Ok(Self { values, vectors }),
            None => Self::all(krylov),
        }
    }

    /// The per-vector error, given what the last wanted value may still gain (see [`distances`]).
    pub fn error<T: Scalar>(&self, krylov: &Krylov<T>, problem: &Problem<T>, drift: f64) -> f64 {
        let negligible = problem.negligible(self.values[0], problem.unit(&self.values));
        let beyond = self.values[(problem.wanted + krylov.block).min(self.values.len() - 1)];
        let distances = distances(
            krylov,
            &self.values,
            self.vectors.subcols(0, problem.wanted),
            beyond,
            drift,
            negligible,
        );
        problem.error(&self.values, |index| distances[index])
    }

    /// Whether a [`LEAK`] could matter. The per-vector error feels the square of it times λ₁ / λₖ, and a
    /// value feels it times the entries of T that cancel in that value.
    pub fn is_rough<T: Scalar>(&self, krylov: &Krylov<T>, problem: &Problem<T>) -> bool {
        let allowed = problem.tolerance.min(1e-3);
        let cancels = |(value, vector): (&f64, faer::ColRef<f64>)| {
            let size: f64 =
                vector.iter().zip(krylov.projection.diagonal_entries()).map(|(x, t)| x * x * t).sum();
            LEAK * size > allowed * value
        };
        (LEAK * self.values[0] / problem.unit(&self.values)).powi(2) > allowed
            || self.values[..problem.wanted].iter().zip(self.vectors.col_iter()).any(cancels)
    }

    /// Whether a value that matters is repeated as often as the block is wide.
    ///
    /// A block Krylov space holds no more copies of an eigenvalue than that, and no residual shows the
    /// missing ones. Values count as copies if they are far closer to each other than to those below.
    pub fn may_lack_copies<T: Scalar>(&self, problem: &Problem<T>, block: usize) -> bool {
        let (values, wanted, noise) = (&self.values, problem.wanted, problem.noise(self.values[0]));
        let unit = problem.unit(values);
        let allowed = problem.tolerance * unit + problem.negligible(values[0], unit);
        (block - 1..wanted).any(|last| {
            let width = values[last + 1 - block] - values[last];
            let gap = values[last] - values[(last + 2 * block).min(values.len() - 1)];
            values[last] - values[wanted - 1] > allowed && width <= noise + allowed.min(0.01 * gap)
        })
    }
}

/// How far the Ritz values of `vectors` are from their eigenvalues.
///
/// Once a residual r is small beside the gap to the value `beyond` the next block, the distance is about
/// r² / gap. Before that, eigenvalues are still missing from T, which no residual measures; values then
/// converge like a power of the step, so `drift`, their last gain times the number of steps, covers what is
/// left. The weights of the two terms were set on power-law, exponential, linear and spiked spectra, so
/// that the true error stayed under every tolerance from 0.2 to 1e-4.
pub(crate) fn distances<T: Scalar>(
    krylov: &Krylov<T>,
    values: &[f64],
    vectors: MatRef<f64>,
    beyond: f64,
    drift: f64,
    negligible: f64,
) -> Vec<f64> {
    let residuals = krylov.residuals(vectors);
    let distance = |(residual, value): (f64, &f64)| {
        let unsettled = (residual / (value - beyond).max(0.0)).min(1.0);
        if residual <= negligible { 0.0 } else { unsettled * (0.6 * residual + drift) }
    };
    residuals.col_iter().map(|residual| residual.norm_l2()).zip(values).map(distance).collect()
}

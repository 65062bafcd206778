//! The eigenpairs of T, and how far they are from those of G.

use crosslsa_core::Result;
use crosslsa_kernels::{Scalar, small};
use crosslsa_subspace::{Accuracy, unseen};
use faer::{Mat, MatRef};

use crate::krylov::Krylov;

/// Below this size the dense solver is as fast as the band solver.
pub(crate) const SMALL: usize = 48;

/// How much of one basis vector the recurrence may leave in another, in `f32`.
const LEAK: f64 = 5e-5;

/// How many values are tested for an unseen one just above them: the last, and those that have settled least.
const TESTED: usize = 16;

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
        match banded.then(|| krylov.projection.eigenpairs(0..count, false)).flatten() {
            Some((values, vectors)) => Ok(Self { values, vectors }),
            None => Self::all(krylov),
        }
    }

    /// How far the resolved values are from the eigenvalues that they stand for.
    pub fn distance<T: Scalar>(&self, krylov: &Krylov<T>, accuracy: &Accuracy) -> Distance {
        let beyond = self.beyond(accuracy, krylov.block);
        let vectors = self.vectors.subcols(0, accuracy.resolved(&self.values));
        let scales = Scales { largest: self.values[0], unit: accuracy.unit(&self.values), beyond };
        Distance::of(krylov, &self.values, vectors, accuracy, scales)
    }

    /// The per-vector error, given the `distance` of the values that are seen, if no other is likely to be above
    /// them by more than the tolerance. Otherwise, the [`unseen::shortfall`].
    pub fn error<T: Scalar>(
        &self,
        krylov: &Krylov<T>,
        accuracy: &Accuracy,
        distance: &Distance,
    ) -> Result<f64, f64> {
        let (values, block, unit) = (&self.values, krylov.block, accuracy.unit(&self.values));
        let Some(last) = distance.residuals.len().checked_sub(1) else { return Ok(0.0) };
        let resolution = unseen::resolution(accuracy, values[0], block);
        let widths: Vec<f64> = (0..=last).map(|index| self.crowding(index, block)).collect();
        let beyond = self.beyond(accuracy, block);
        unseen::error(distance.error, accuracy.tolerance, |error| {
            // Among a whole block of values that are closer together than that, one more would push out the last.
            let offset = |index: usize| {
                let pushes = values[index] - values[last] > accuracy.tolerance * unit;
                let width = if pushes { widths[index].max(accuracy.noise(values[0])) } else { f64::INFINITY };
                (error * unit).min(width).max(resolution)
            };
            let mut doubtful: Vec<usize> = (0..last).collect();
            let doubt = |index: usize| distance.residuals[index] / offset(index);
            doubtful.sort_by(|&a, &b| doubt(b).total_cmp(&doubt(a)));
            let places: Vec<usize> = [last].into_iter().chain(doubtful).take(TESTED).collect();
            let points: Vec<f64> = places.iter().map(|&index| values[index] + offset(index)).collect();
            // Such a vector comes in after the others, mixed with those far below, and must shed them to show.
            let margin =
                |index: usize| ((values[index] - beyond) / widths[index].max(offset(index))).max(1.0).sqrt();
            let shortfalls = krylov.growth.shortfalls(&krylov.projection, &points);
            places
                .into_iter()
                .zip(shortfalls)
                .map(|(index, shortfall)| margin(index) * shortfall)
                .fold(0.0, f64::max)
        })
    }

    /// The Ritz value a block past the wanted ones.
    fn beyond(&self, accuracy: &Accuracy, block: usize) -> f64 {
        self.values[(accuracy.wanted + block).min(self.values.len() - 1)]
    }

    /// The width of the narrowest run of `block` values that has the one at `index`.
    fn crowding(&self, index: usize, block: usize) -> f64 {
        if block == 1 {
            return f64::INFINITY;
        }
        let near = &self.values[index.saturating_sub(block - 1)..self.values.len().min(index + block)];
        near.windows(block).map(|run| run[0] - run[block - 1]).fold(f64::INFINITY, f64::min)
    }

    /// The most that a [`LEAK`] could add to the error. A vector feels the square of it times λ₁ / λₖ, and a
    /// value feels it times the entries of T that cancel in that value.
    pub fn leakage<T: Scalar>(&self, krylov: &Krylov<T>, accuracy: &Accuracy) -> f64 {
        let of_value = |(value, vector): (&f64, faer::ColRef<f64>)| {
            let size: f64 =
                vector.iter().zip(krylov.projection.diagonal_entries()).map(|(x, t)| x * x * t).sum();
            LEAK * size / value
        };
        let of_vectors = (LEAK * self.values[0] / accuracy.unit(&self.values)).powi(2);
        self.values[..accuracy.wanted]
            .iter()
            .zip(self.vectors.col_iter())
            .map(of_value)
            .fold(of_vectors, f64::max)
    }

    /// Whether a value that matters is repeated as often as the block is wide.
    ///
    /// A block Krylov space holds no more copies of an eigenvalue than that, and no residual shows the
    /// missing ones. Values count as copies if they are far closer to each other than to those below.
    pub fn may_lack_copies(&self, accuracy: &Accuracy, block: usize) -> bool {
        let (values, wanted, noise) = (&self.values, accuracy.wanted, accuracy.noise(self.values[0]));
        let unit = accuracy.unit(values);
        let allowed = accuracy.tolerance * unit + accuracy.negligible(values[0], unit);
        (block - 1..wanted).any(|last| {
            let width = values[last + 1 - block] - values[last];
            let gap = values[last] - values[(last + 2 * block).min(values.len() - 1)];
            values[last] - values[wanted - 1] > allowed && width <= noise + allowed.min(0.01 * gap)
        })
    }
}

/// The eigenvalues by which a [`Distance`] is measured.
pub(crate) struct Scales {
    pub largest: f64,
    /// The unit of the per-vector error.
    pub unit: f64,
    /// The Ritz value a block past the wanted ones.
    pub beyond: f64,
}

/// How far some Ritz values are from their eigenvalues.
pub(crate) struct Distance {
    residuals: Vec<f64>,
    /// The largest distance, as a per-vector error. One that rounding hides counts as 0.
    pub error: f64,
    /// How many times too large the worst pair is.
    pub excess: f64,
}

impl Distance {
    /// A Ritz value with the residual r is within r of an eigenvalue, and by the Kato-Temple inequality within
    /// r² / gap. The gap is to the values whose vectors the Ritz vector still holds; a block separates as many
    /// neighbours as it is wide, so those are the ones `beyond`.
    pub fn of<T: Scalar>(
        krylov: &Krylov<T>,
        values: &[f64],
        vectors: MatRef<f64>,
        accuracy: &Accuracy,
        Scales { largest, unit, beyond }: Scales,
    ) -> Self {
        let residuals: Vec<f64> =
            krylov.residuals(vectors).col_iter().map(|column| column.norm_l2()).collect();
        let negligible = accuracy.negligible(largest, unit);
        let (mut error, mut excess) = (0.0f64, 0.0f64);
        for (&residual, value) in residuals.iter().zip(values).filter(|&(&residual, _)| residual > negligible)
        {
            let distance = residual * (residual / (value - beyond).max(0.0)).min(1.0) / unit;
            error = error.max(distance);
            excess = excess.max((distance / accuracy.tolerance).min(residual / negligible));
        }
        Self { residuals, error, excess }
    }
}

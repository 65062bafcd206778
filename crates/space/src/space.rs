//! The latent space: a vector for each term, and through them for any text.

use std::sync::Arc;

use crosslsa_core::{Corpus, Dense, Result, Sparse, Spec};
use crosslsa_kernels::{SparseOperator, multiply, scale_columns};
use serde::{Deserialize, Serialize};

use crate::model::Dictionary;
use crate::{Decomposition, Features, Pipeline, Weighted};

/// The matrix is in `f32`, so singular values below this share of the first are its rounding error.
const NEGLIGIBLE: f64 = 1e-6;

/// A fitted space, in which texts of all its languages can be compared.
#[derive(Clone, Debug)]
pub struct Space {
    /// The way from text to weighted terms.
    pub features: Features,
    /// How it was made.
    pub provenance: Provenance,
    /// Word translations between its languages, if any were learnt.
    pub dictionary: Option<Arc<Dictionary>>,
    pub(crate) u: Dense,
    pub(crate) values: Vec<f64>,
}

/// The settings behind a space that its use does not depend on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The SVD backend.
    pub svd: Spec,
    /// The per-vector error asked for.
    pub tolerance: f64,
    /// The backend's estimate of it.
    pub error: f64,
    /// The seed.
    pub seed: u64,
    /// The minimum document frequency.
    pub min_df: usize,
}

impl Pipeline {
    /// All steps at once.
    pub fn train(&self, corpus: Corpus) -> Result<Space> {
        self.fit(self.weigh(self.count(corpus)?)?)
    }

    /// Decomposes the weighted matrix.
    pub fn fit(&self, weighted: Weighted) -> Result<Space> {
        let operator = SparseOperator::new((&weighted.matrix).into())?;
        let decomposition = self.solver.decompose_left(&operator, self.rank, &self.monitor)?;
        Ok(self.assemble(weighted.features, decomposition))
    }

    /// The space of `features`, from a decomposition of their matrix. Dimensions that are zero are dropped.
    ///
    /// If U is only one process's rows, the space is good for nothing but [`Space::save_with_u`].
    pub fn assemble(&self, features: Features, Decomposition { svd, backend, .. }: Decomposition) -> Space {
        let (tolerance, seed) = (self.solver.tolerance, self.solver.seed);
        let provenance = Provenance { svd: backend, tolerance, error: svd.error, seed, min_df: self.min_df };
        let space =
            Space { features, provenance, dictionary: None, u: svd.u.into_single(), values: svd.values };
        let rank = space.values.partition_point(|&value| value > NEGLIGIBLE * space.values[0]);
        if rank == space.rank() {
            return space;
        }
        self.monitor
            .notice(format!("the rank is lowered from {} to {rank}, that of the matrix", space.rank()));
        space.truncated(rank)
    }
}

impl Space {
    /// The number of dimensions.
    pub fn rank(&self) -> usize {
        self.values.len()
    }

    /// The singular values, descending.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// U: a row for each term, language after language.
    pub fn u(&self) -> &Dense {
        &self.u
    }

    /// The same space with at most its first `rank` dimensions.
    pub fn truncated(&self, rank: usize) -> Self {
        let rank = rank.min(self.rank());
        Self {
            features: self.features.clone(),
            provenance: self.provenance.clone(),
            dictionary: self.dictionary.clone(),
            u: self.u.leading_columns(rank),
            values: self.values[..rank].to_vec(),
        }
    }

    /// The vector of each term of `side`: its row of UΣ.
    pub fn term_vectors(&self, side: usize) -> Dense {
        let (rows, rank) = (self.features.rows(side), self.rank());
        let mut vectors =
            Dense::new(rows.len(), rank, self.u.values()[rows.start * rank..rows.end * rank].to_vec());
        scale_columns(&mut vectors, self.values.iter().copied());
        vectors
    }

    /// The vector Uᵀx of each of `texts`, x being its weighted terms. It is zero if no term is known.
    ///
    /// The vectors of a training document's sides add up to its column of ΣVᵀ.
    pub fn fold(&self, side: usize, texts: &[impl AsRef<str> + Sync]) -> Result<Dense> {
        Ok(self.project(side, self.features.weigh(side, texts)?))
    }

    /// `weights` (CSR, a column for each term of `side`) times that side's rows of U.
    pub fn project(&self, side: usize, weights: Sparse) -> Dense {
        let (shape, first) = ((weights.rows(), self.u.rows()), self.features.rows(side).start as u32);
        let (offsets, mut indices, values) = weights.into_raw_storage();
        indices.iter_mut().for_each(|index| *index += first);
        multiply(Sparse::new(shape, offsets, indices, values).view(), &self.u)
    }
}

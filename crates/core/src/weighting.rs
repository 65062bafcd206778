//! The third stage: counts to weights.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Result, SparseView};

/// Consecutive rows of a sparse matrix of counts. Every stored count is positive.
#[derive(Clone, Copy, Debug)]
pub struct Counts<'a> {
    /// Row `i` is entries `offsets[i]..offsets[i + 1]`. The first offset is 0.
    pub offsets: &'a [usize],
    /// Each entry's column, ascending within a row.
    pub indices: &'a [u32],
    /// Each entry's count.
    pub values: &'a [f32],
}

impl<'a> Counts<'a> {
    /// Each row's columns and counts.
    pub fn rows(self) -> impl ExactSizeIterator<Item = (&'a [u32], &'a [f32])> {
        self.spans().map(move |span| (&self.indices[span.clone()], &self.values[span]))
    }

    /// Each row's range of entries.
    pub fn spans(self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.offsets.windows(2).map(|ends| ends[0]..ends[1])
    }
}

impl<'a> From<SparseView<'a>> for Counts<'a> {
    /// The outer vectors of a whole matrix: the rows of CSR, the columns of CSC.
    fn from(matrix: SparseView<'a>) -> Self {
        let (offsets, indices, values) = matrix.into_raw_storage();
        Self { offsets, indices, values }
    }
}

/// The size of one language's side of the training corpus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Collection {
    /// The number of documents.
    pub documents: usize,
    /// The sum of all counts.
    pub tokens: f64,
    /// The number of stored counts: distinct terms, summed over the documents.
    pub entries: usize,
}

impl Collection {
    /// Tokens in the average document.
    pub fn mean_length(&self) -> f64 {
        self.tokens / self.documents as f64
    }
}

/// What a weighting learnt of one language. A model stores it.
#[derive(Clone, Copy, Debug)]
pub struct Fitted<'a> {
    /// The training corpus.
    pub collection: Collection,
    /// [`Weighting::state_width`] numbers for each term, as [`Weighting::fit`] wrote them.
    pub state: &'a [f64],
}

/// Turns counts into weights. Each language is fitted and weighed by itself.
///
/// The host cuts the work into batches and runs them on many threads or machines, so the result for a
/// row must not depend on the other rows of its batch.
pub trait Weighting: Send + Sync {
    /// How many numbers [`fit`](Self::fit) keeps for each term. At 0, the host need not call it.
    fn state_width(&self) -> usize {
        1
    }

    /// Learns from a batch of `terms`, each a whole row over the documents, whose token counts are
    /// `lengths`. Writes [`state_width`](Self::state_width) finite numbers a term to `state`.
    fn fit(&self, terms: Counts, lengths: &[f64], collection: &Collection, state: &mut [f64]) -> Result<()>;

    /// Weighs a batch of `documents`, each a whole row over the terms, which may be empty. Writes one
    /// finite weight for each entry.
    fn weigh(&self, documents: Counts, fitted: Fitted, weights: &mut [f32]) -> Result<()>;
}

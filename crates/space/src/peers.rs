//! Counting and weighing a corpus whose documents are spread over several processes.

use crosslsa_core::{Collection, Instance, Result, Sparse, Weighting};

use crate::{Pipeline, Vocabulary};

/// The processes that hold the other documents. All make the same calls in the same order.
///
/// With these, [`Pipeline::count`] and [`Pipeline::weigh`] give every process the features of the whole
/// corpus, and the counts or weights of its own documents, of which there may be none.
pub trait Peers: Send + Sync {
    /// Replaces each of `counts` by its sum over all processes.
    fn sum(&self, counts: &mut [u64]);

    /// The terms that any process has met.
    fn unite(&self, own: &Vocabulary) -> Vocabulary;

    /// What [`fit_weights`](crate::fit_weights) would return for the `counts` of all processes together.
    fn fit_weights(
        &self,
        weighting: &Instance<dyn Weighting>,
        counts: &Sparse,
    ) -> Result<(Collection, Vec<f64>)>;
}

impl Pipeline {
    /// `counts` of this process's documents, as counts of the whole corpus.
    pub(crate) fn in_all<C: AsMut<[u64]>>(&self, mut counts: C) -> C {
        if let Some(peers) = &self.peers {
            peers.sum(counts.as_mut());
        }
        counts
    }

    /// The vocabulary of the whole corpus. `renumbering` holds indices of `own`, and then of that.
    pub(crate) fn widen(&self, own: Vocabulary, renumbering: &mut [Vec<u32>]) -> Vocabulary {
        let Some(peers) = &self.peers else { return own };
        let all = peers.unite(&own);
        let places = own.places_in(&all);
        renumbering.iter_mut().flatten().for_each(|index| *index = places[*index as usize]);
        all
    }
}

//! What a trained space adds: its own candidates, and its cosine in every score.

use crosslsa_core::Dense;
use crosslsa_kernels::{Hit, dot, nearest};

/// The cosine's share of a score.
const SHARE: f32 = 0.3;
/// The targets that the space proposes for each source.
const PROPOSALS: usize = 8;

/// The vectors of two collections in one space.
pub struct Guide {
    /// A unit vector for each document.
    vectors: [Dense; 2],
    nearest: Vec<Vec<Hit>>,
}

impl Guide {
    /// From a unit vector for each document of each side.
    pub fn new(vectors: [Dense; 2]) -> Self {
        Self { nearest: nearest(&vectors[0], &vectors[1], PROPOSALS), vectors }
    }

    pub(crate) fn proposals(&self, source: usize) -> impl Iterator<Item = usize> {
        self.nearest[source].iter().map(|hit| hit.index as usize)
    }

    /// `score`, blended with the cosine of the two documents.
    pub(crate) fn blend(&self, [source, target]: [usize; 2], score: f32) -> f32 {
        let cosine = dot(self.vectors[0].row(source), self.vectors[1].row(target)).clamp(0.0, 1.0);
        (1.0 - SHARE) * score + SHARE * cosine
    }
}

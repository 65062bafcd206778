//! What a trained space adds: its own candidates, and its cosine in every score.

use crosslsa_core::{Dense, Monitor, Result};
use crosslsa_kernels::{Hit, dot, nearest, normalize_rows};
use crosslsa_space::Space;

use super::collection::Collection;
use crate::Texts;

/// The cosine's share of a score.
const SHARE: f32 = 0.3;
/// The targets that the space proposes for each source.
const PROPOSALS: usize = 8;
/// The documents folded in at a time, which bounds the memory for their term weights.
const BATCH: usize = 2048;

pub(super) struct Guide {
    /// A unit vector for each document.
    vectors: [Dense; 2],
    nearest: Vec<Vec<Hit>>,
}

impl Guide {
    pub fn new(
        space: &Space,
        input: &[Texts; 2],
        sides: &[Collection; 2],
        monitor: &Monitor,
    ) -> Result<Self> {
        let fold = |input: &Texts, side: &Collection| {
            let (language, mut values) = (space.features.side(&input.language)?, Vec::new());
            for (number, batch) in side.documents.chunks(BATCH).enumerate() {
                monitor.step("folding in", number * BATCH, Some(side.documents.len()))?;
                let texts: Vec<_> = batch.iter().map(|document| &input.texts[document.copies[0]]).collect();
                values.extend_from_slice(space.fold(language, &texts)?.values());
            }
            let mut vectors = Dense::new(side.documents.len(), space.rank(), values);
            normalize_rows(&mut vectors);
            Result::Ok(vectors)
        };
        let vectors: [Dense; 2] = [fold(&input[0], &sides[0])?, fold(&input[1], &sides[1])?];
        Ok(Self { nearest: nearest(&vectors[0], &vectors[1], PROPOSALS), vectors })
    }

    pub fn proposals(&self, source: usize) -> impl Iterator<Item = usize> {
        self.nearest[source].iter().map(|hit| hit.index as usize)
    }

    /// `score`, blended with the cosine of the two documents.
    pub fn blend(&self, [source, target]: [usize; 2], score: f32) -> f32 {
        let cosine = dot(self.vectors[0].row(source), self.vectors[1].row(target)).clamp(0.0, 1.0);
        (1.0 - SHARE) * score + SHARE * cosine
    }
}

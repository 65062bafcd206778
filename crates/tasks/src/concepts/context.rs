//! The paper's method: a concept is the weighted sum of the mean vectors of three sets of terms.
//!
//! Each term's vector is taken at length 1. Otherwise the most frequent terms, whose vectors are the
//! longest, would drown the others.

use crosslsa_core::{Counts, Dense, Monitor, Result, Sparse, SparseView};
use crosslsa_kernels::{Hit, cosine, scale_columns};
use crosslsa_space::{Features, Space, Weighted};
use crosslsa_text::rows;
use rayon::prelude::*;

use super::texts::Folding;

/// Concepts between two reports of progress.
const BLOCK: usize = 1024;

/// Suggestions whose vectors are held at once.
const SUGGESTIONS: usize = 64;

/// Where the terms have their vectors.
#[derive(Clone, Copy)]
pub enum Vectors<'a> {
    /// The rows of UΣ.
    Latent(&'a Space),
    /// The rows of the matrix.
    Full(&'a Weighted),
}

impl Vectors<'_> {
    fn features(&self) -> &Features {
        match self {
            Self::Latent(space) => &space.features,
            Self::Full(weighted) => &weighted.features,
        }
    }

    /// The length of the vector of each term of `side`.
    fn lengths(&self, side: usize) -> Vec<f32> {
        let square = |row: usize| match self {
            Self::Latent(space) => space
                .u()
                .row(row)
                .iter()
                .zip(space.values())
                .map(|(u, &value)| (u * value as f32).powi(2))
                .sum(),
            Self::Full(weighted) => weighted.matrix.outer_view(row).map_or(0.0, |row| row.squared_l2_norm()),
        };
        self.features().rows(side).into_par_iter().map(|row| f32::sqrt(square(row))).collect()
    }

    /// `shares`, which has a column for each term of `side`, times those terms' vectors.
    fn sum(&self, side: usize, shares: Sparse) -> Dense {
        match self {
            Self::Latent(space) => {
                let mut sums = space.project(side, shares);
                scale_columns(&mut sums, space.values().iter().copied());
                sums
            }
            Self::Full(Weighted { features, matrix, .. }) => {
                let terms: SparseView = matrix.slice_outer(features.rows(side));
                let mut sums = Dense::zeros(shares.rows(), matrix.cols());
                for (&share, (item, term)) in &shares {
                    let sum = sums.row_mut(item as usize);
                    let row = terms.outer_view(term as usize);
                    row.iter().flat_map(|row| row.iter()).for_each(|(at, value)| sum[at] += share * value);
                }
                sums
            }
        }
    }
}

/// For each item, the share of each known term in its vector.
fn shares(vectors: Vectors, items: Folding) -> Result<Vec<Vec<(u32, f32)>>> {
    let counts = vectors.features().count(items.side, items.texts)?;
    let lengths = vectors.lengths(items.side);
    let sets: Vec<&[u32]> = Counts::from(counts.view()).rows().map(|(terms, _)| terms).collect();
    let item = |sets: &[&[u32]]| {
        let mut shares = Vec::new();
        for (set, weight) in sets.iter().zip(items.weights) {
            let terms =
                set.iter().map(|&term| (term, lengths[term as usize])).filter(|&(_, length)| length > 0.0);
            shares.extend(terms.map(|(term, length)| (term, weight / set.len() as f32 / length)));
        }
        shares.sort_by_key(|&(term, _)| term);
        let terms = shares.chunk_by(|a, b| a.0 == b.0);
        terms.map(|copies| (copies[0].0, copies.iter().map(|copy| copy.1).sum())).collect()
    };
    Ok(sets.par_chunks(items.weights.len()).map(item).collect())
}

/// Sets the score of every hit in `lists`, which has a list for each of the first `items`.
pub fn score(vectors: Vectors, items: [Folding; 2], lists: &mut [Vec<Hit>], monitor: &Monitor) -> Result<()> {
    let features = vectors.features();
    let shares = [shares(vectors, items[0])?, shares(vectors, items[1])?];
    let embed = |end: usize, chosen: &mut dyn Iterator<Item = usize>| {
        let side = items[end].side;
        let chosen = chosen.map(|item| shares[end][item].iter().copied());
        vectors.sum(side, rows::stack(chosen, features.sides[side].vocabulary.len()))
    };
    let total = lists.len();
    for (first, block) in (0..).step_by(BLOCK).zip(lists.chunks_mut(BLOCK)) {
        monitor.step("scoring", first, Some(total))?;
        block.par_iter_mut().enumerate().filter(|(_, hits)| !hits.is_empty()).for_each(|(place, hits)| {
            let concept = embed(0, &mut std::iter::once(first + place));
            for hits in hits.chunks_mut(SUGGESTIONS) {
                let senses = embed(1, &mut hits.iter().map(|hit| hit.index as usize));
                (0..).zip(hits).for_each(|(row, hit)| hit.score = cosine(concept.row(0), senses.row(row)));
            }
        });
    }
    Ok(())
}

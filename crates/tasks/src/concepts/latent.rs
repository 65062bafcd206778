//! The cosines of very many pairs of texts in the latent space, in little memory.

use crosslsa_core::{Dense, Monitor, Result};
use crosslsa_index::ranking::PARTS;
use crosslsa_kernels::{Hit, dot, normalize_rows};
use rayon::prelude::*;

use super::texts::Folding;

/// The concepts whose vectors are held at once.
const CONCEPTS: usize = 32_768;

/// The senses whose vectors one thread holds at once.
const SENSES: usize = 256;

/// The unit vector of one `part` of each of `items`.
fn vectors(side: Folding, part: usize, items: impl Iterator<Item = usize>) -> Result<Dense> {
    let texts = Vec::from_iter(items.map(|item| &side.texts[PARTS * item + part]));
    let mut vectors = side.space.fold(side.side, &texts)?;
    normalize_rows(&mut vectors);
    Ok(vectors)
}

/// Sets each hit in `lists`, which has a list for each concept, to the cosine of one `part` of concept and sense.
pub fn score(
    [source, target]: [Folding; 2],
    part: usize,
    lists: &mut [Vec<Hit>],
    monitor: &Monitor,
) -> Result<()> {
    let mut waiting = Vec::from_iter(lists.iter_mut().enumerate().filter(|(_, hits)| !hits.is_empty()));
    let total = waiting.len();
    for (number, block) in waiting.chunks_mut(CONCEPTS).enumerate() {
        let concepts = vectors(source, part, block.iter().map(|(concept, _)| *concept))?;
        let mut pairs = Vec::new();
        for (place, (_, hits)) in block.iter_mut().enumerate() {
            pairs.extend(hits.iter_mut().map(|hit| (place, hit)));
        }
        // By sense, so that each is folded once.
        pairs.par_sort_unstable_by_key(|(_, hit)| hit.index);
        let mut groups = Vec::from_iter(pairs.chunk_by_mut(|a, b| a.1.index == b.1.index));
        groups.par_chunks_mut(SENSES).try_for_each(|groups| {
            let senses = vectors(target, part, groups.iter().map(|pairs| pairs[0].1.index as usize))?;
            for (row, pairs) in groups.iter_mut().enumerate() {
                for (place, hit) in pairs.iter_mut() {
                    hit.score = dot(concepts.row(*place), senses.row(row));
                }
            }
            monitor.step("scoring", number * CONCEPTS, Some(total))
        })?;
    }
    Ok(())
}

//! Thinning out the senses of a head word that has very many, before each is scored in full.

use crosslsa_align::lexicon::Glossary;
use crosslsa_core::Sparse;
use crosslsa_index::ranking::{Bags, best};
use crosslsa_kernels::Hit;
use crosslsa_text::Tally;
use rayon::prelude::*;

/// The most senses of a concept that are scored in full, beyond those that are asked for.
const SPARE: usize = 48;

/// The texts of a concept or a sense: its words, gloss and examples.
const PARTS: usize = 3;

/// Cuts each long list of senses down to those that share the most words with the concept, once it is put
/// through `glossary`. That costs far less than a full score.
pub fn thin(lists: &mut [Vec<Hit>], top: usize, [source, target]: [&Bags; 2], glossary: &Glossary) {
    let most = top.saturating_add(SPARE);
    let crowded = lists.par_iter_mut().enumerate().filter(|(_, hits)| hits.len() > most);
    crowded.for_each_init(
        || None,
        |weights, (concept, hits)| {
            let weights = weights.get_or_insert_with(|| Tally::new(target.vocabulary.len()));
            for &word in words(&source.counts, concept) {
                glossary.translate(source.vocabulary.term(word as usize), |translation, weight| {
                    let known = target.vocabulary.index(translation);
                    weights
                        .add(known.map(|at| {
                            (at as u32, weight * source.rarity[word as usize] * target.rarity[at])
                        }));
                });
            }
            for hit in hits.iter_mut() {
                let words = words(&target.counts, hit.index as usize);
                hit.score = words.iter().map(|&word| weights.get(word)).sum::<f32>()
                    / (words.len() as f32).sqrt().max(1.0);
            }
            weights.clear();
            *hits = best(hits, most);
        },
    );
}

/// The words of all the texts of `item`.
fn words(counts: &Sparse, item: usize) -> &[u32] {
    let start = |item: usize| counts.indptr().index(PARTS * item);
    &counts.indices()[start(item)..start(item + 1)]
}

//! From the links between tokens to the evidence that two words are translations.
//!
//! The most linked word is not always the one that a dictionary gives, so two things are corrected:
//!
//! - A set phrase is one piece of evidence, however often it is repeated.
//! - A name that is copied whole, such as `Wall Street`, does not make `street` a translation.

use crosslsa_kernels::prefetch;
use crosslsa_text::Tally;
use rayon::prelude::*;

use super::lattice::Lattice;

/// Less probable links are dropped, but for each token's best.
const NEGLIGIBLE: f32 = 0.01;
/// Even the best link is dropped below this.
const NO_LINK: f32 = 1e-6;
/// n links beside the same neighbour count as n to this power.
const REPETITION: f32 = 0.3;
/// The share of a link that counts even if it is repeated or copied.
const ALWAYS_COUNTS: f32 = 0.08;
/// The source words in one task.
const BATCH: usize = 256;

/// All the links between a word and one of its translations.
#[derive(Clone, Copy)]
pub struct Evidence {
    pub word: u32,
    pub translation: u32,
    /// Their expected number.
    pub links: f32,
    /// Their strength, corrected.
    pub support: f32,
}

/// One link from the source word in hand.
struct WordLink<const WAYS: usize> {
    target: u32,
    /// The words before and after the translation: in the target, then in the source.
    neighbours: [[u32; 2]; WAYS],
    probability: f32,
    copied: bool,
}

impl<const WAYS: usize> WordLink<WAYS> {
    /// The square, so that many doubtful links do not add up to a sure one.
    fn strength(&self) -> f32 {
        self.probability * self.probability
    }
}

/// The evidence from source words to target words and, if there are two `WAYS`, back. Each is sorted by word.
pub fn gather<const WAYS: usize>(lattice: &Lattice) -> [Vec<Evidence>; WAYS] {
    let Lattice { source, target, .. } = lattice;
    let twin = |word| target.vocabulary.index(source.vocabulary.term(word)).map(|index| index as u32);
    let twins: Vec<_> = (0..source.counts.len()).into_par_iter().map(twin).collect();
    let room = || (Vec::new(), Tally::new(source.counts.len().max(target.counts.len()) + 1));
    let batch = |(word_links, phrases): &mut (Vec<WordLink<WAYS>>, Tally), first: usize| {
        let mut found = [(); WAYS].map(|()| Vec::new());
        for word in first as u32..twins.len().min(first + BATCH) as u32 {
            read_links(lattice, &twins, word, word_links);
            word_links.sort_unstable_by_key(|link| link.target);
            for word_links in word_links.chunk_by(|a, b| a.target == b.target) {
                let ends = [word, word_links[0].target];
                let links = word_links.iter().map(|link| link.probability).sum();
                for (way, found) in found.iter_mut().enumerate() {
                    let support = support(word_links, way, phrases);
                    found.push(Evidence { word: ends[way], translation: ends[1 - way], links, support });
                }
            }
        }
        (first, found)
    };
    let mut batches: Vec<_> = (0..twins.len()).step_by(BATCH).par_bridge().map_init(room, batch).collect();
    batches.sort_unstable_by_key(|&(first, _)| first);
    std::array::from_fn(|way| {
        let mut all =
            Vec::from_iter(batches.iter_mut().flat_map(|(_, found)| std::mem::take(&mut found[way])));
        all.par_sort_by_key(|evidence| evidence.word);
        all
    })
}

/// Replaces `word_links` with the links of `word`. A source word's twin is the target word that is spelled the same.
fn read_links<const WAYS: usize>(
    lattice: &Lattice,
    twins: &[Option<u32>],
    word: u32,
    word_links: &mut Vec<WordLink<WAYS>>,
) {
    let sides = [lattice.target, lattice.source];
    // One more than any word stands for the ends of the text.
    let around = |way: usize, at: usize| {
        let (tokens, blank) = (sides[way].tokens, sides[way].counts.len() as u32);
        [at.wrapping_sub(1), at + 1].map(|at| tokens.get(at).copied().unwrap_or(blank))
    };
    let twin = |word: u32| twins.get(word as usize).copied().flatten();
    word_links.clear();
    for (slot, ahead) in lattice.of(word) {
        let (node, ahead) = (slot.get(), ahead.get());
        for (side, at) in sides.iter().zip([ahead.position(ahead.best()), ahead.token as usize]).take(WAYS) {
            prefetch(side.tokens.as_ptr().wrapping_add(at));
        }
        let least = node.best().weight().clamp(NO_LINK, NEGLIGIBLE);
        for &link in node.links.iter().filter(|link| link.weight() >= least) {
            let ends = [node.position(link), node.token as usize];
            let target = lattice.target.tokens[ends[0]];
            let neighbours: [_; WAYS] = std::array::from_fn(|way| around(way, ends[way]));
            let copied = twin(word) == Some(target)
                && around(1, ends[1])
                    .into_iter()
                    .zip(neighbours[0])
                    .any(|(own, other)| twin(own) == Some(other));
            word_links.push(WordLink { target, neighbours, probability: link.weight(), copied });
        }
    }
}

/// The strength of the `word_links` of one pair of words, corrected.
fn support<const WAYS: usize>(word_links: &[WordLink<WAYS>], way: usize, phrases: &mut Tally) -> f32 {
    let all: f32 = word_links.iter().map(WordLink::strength).sum();
    let genuine = || word_links.iter().filter(|link| !link.copied);
    let mut damped = |end: usize| {
        phrases.add(genuine().map(|link| (link.neighbours[way][end], link.strength())));
        phrases
            .drain()
            .map(|(_, count)| if count > 1.0 { count.powf(REPETITION) } else { count })
            .sum::<f32>()
    };
    // Below 1 nothing is damped, so the phrases need not be found.
    let distinct = if all > 1.0 { damped(0).min(damped(1)) } else { genuine().map(WordLink::strength).sum() };
    ALWAYS_COUNTS * all + (1.0 - ALWAYS_COUNTS) * distinct
}

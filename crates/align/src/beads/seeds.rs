//! Searching the sentences that have no bead yet for runs that translate each other, wherever they stand.

use std::ops::Range;

use crosslsa_text::repeats::Role;
use crosslsa_text::rows::stack;

use super::lexicon::Lexicon;
use super::side::Side;
use super::{Bead, Parameters, Sentence, rough};

/// Fewer sentences in a row are left to the bands.
const SHORTEST_GAP: usize = 6;

pub(super) struct Seeder<'a> {
    sides: &'a [Side; 2],
    parameters: &'a Parameters,
    seed: u64,
    /// For each side and term, the number that it shares with its partner.
    keys: [Vec<Option<u32>>; 2],
}

impl<'a> Seeder<'a> {
    pub fn new(sides: &'a [Side; 2], lexicon: &Lexicon, parameters: &'a Parameters, seed: u64) -> Self {
        let mut keys = sides.each_ref().map(|side| vec![None; side.counts.len()]);
        for ([source, target], key) in lexicon.partners().into_iter().zip(0..) {
            keys[0][source as usize] = Some(key);
            keys[1][target as usize] = Some(key);
        }
        Self { sides, parameters, seed, keys }
    }

    /// Rough beads among those `sentences` that lie in gaps between the `firm` beads. The `ratio` of lengths is
    /// given once it has been learnt.
    pub fn seeds(&self, sentences: &[Range<usize>; 2], firm: &[&Bead], ratio: Option<f32>) -> Vec<Bead> {
        let free =
            [0, 1].map(|side| in_gaps(&sentences[side], firm.iter().map(|bead| &bead.sentences[side])));
        if free.iter().any(Vec::is_empty) {
            return Vec::new();
        }
        // Probes are cut from the side with fewer sentences.
        let order = if free[0].len() <= free[1].len() { [0, 1] } else { [1, 0] };
        let ratio = ratio.map(|ratio| if order[0] == 0 { ratio } else { ratio.recip() });
        let units = order.map(|side| Vec::from_iter(free[side].iter().map(|&at| self.unit(side, at))));
        let mut keys = order.map(|side| Vec::from_iter(free[side].iter().map(|&at| self.keys_of(side, at))));
        // Numbered anew, so that a short document costs little however large the lexicon is.
        let mut used = keys.concat().concat();
        used.sort_unstable();
        used.dedup();
        keys.iter_mut()
            .flatten()
            .flatten()
            .for_each(|key| *key = used.partition_point(|other| other < key) as u32);
        let holdings =
            keys.map(|keys| stack(keys.iter().map(|keys| keys.iter().map(|&key| (key, 1.0))), used.len()));

        let Self { parameters, seed, .. } = *self;
        let kept = if ratio.is_some() { rough::KEPT_PARTNER } else { rough::KEPT_SPELLING };
        let (_, chains) = rough::find([&units[0], &units[1]], &holdings, kept, ratio, parameters.alpha, seed);
        let bead = |found: &rough::Bead| {
            let runs = [0, 1].map(|side| &free[side][found.sentences[order[side]].clone()]);
            let sentences = runs.map(|run| run[0]..run[run.len() - 1] + 1);
            let is_unbroken = (0..2).all(|side| sentences[side].len() == runs[side].len());
            (is_unbroken && found.score > 0.0).then_some(Bead { sentences, probability: parameters.firm })
        };
        let mut beads = Vec::from_iter(chains.iter().flatten().filter_map(bead));
        beads.sort_by_key(Bead::start);
        beads
    }

    fn unit(&self, side: usize, sentence: usize) -> Sentence {
        let side = &self.sides[side];
        Sentence {
            tokens: side.tokens_of(sentence),
            letters: side.letters[sentence],
            ending: side.boundaries[sentence].ending(),
            role: Role::Text,
        }
    }

    fn keys_of(&self, side: usize, sentence: usize) -> Vec<u32> {
        let terms = self.sides[side].terms_of(sentence);
        let mut keys = Vec::from_iter(terms.iter().filter_map(|&term| self.keys[side][term as usize]));
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

/// Those of `sentences` that lie in a long enough gap between the `taken` runs.
fn in_gaps<'a>(sentences: &Range<usize>, taken: impl Iterator<Item = &'a Range<usize>>) -> Vec<usize> {
    let mut taken = Vec::from_iter(taken.cloned());
    taken.push(sentences.end..sentences.end);
    taken.sort_by_key(|run| run.start);
    let mut free = Vec::new();
    let mut start = sentences.start;
    for run in taken {
        if run.start >= start + SHORTEST_GAP {
            free.extend(start..run.start);
        }
        start = run.end;
    }
    free
}

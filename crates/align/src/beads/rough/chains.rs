//! Finds the runs of sentences that translate each other, by seeding and extending as BLAST does.
//!
//! Probes cut from the shorter text are searched for in the whole of the longer. Their number is
//! bounded, so the cost is linear in the length of the texts.

use std::cmp::Reverse;
use std::ops::Range;

use crosslsa_kernels::{Rng, other_order, seeded};
use crosslsa_text::on_both;

use super::extension::Lattice;
use super::score::{Bead, Features, Sequence};
use super::search::{Cell, search};
use crate::significance::{Chance, DECOYS, decoy_order};

/// Sentences in a probe.
const PROBE: usize = 128;
/// The most probes in one round.
const PROBES: usize = 32;
/// The most rounds of probing what is still unmatched.
const ROUNDS: usize = 24;
/// Fewer unmatched sentences than this are not probed.
const SHORTEST_GAP: usize = 4;
/// Sentences that stay together in a decoy, which so keeps runs of dialogue or of headings.
const DECOY_BLOCK: usize = 16;

/// The end of a probe's best match.
struct Seed {
    cell: [usize; 2],
    /// Corrected for the number of probes.
    p_value: f64,
}

pub(super) struct Chainer<'a> {
    features: &'a [Features<'a>; 2],
    columns: Sequence<'a>,
    /// For each text, the runs of sentences that lie outside every chain, in order.
    gaps: [Vec<Range<usize>>; 2],
    /// Where the next chains will grow from, best first.
    seeds: Vec<Seed>,
    /// Fitted by the first search. Later ones cover less, so it still holds for them.
    chance: Option<Chance>,
    /// Draws the decoys.
    rng: Rng,
}

impl<'a> Chainer<'a> {
    /// The first text is the one with fewer sentences. It is probed at once.
    pub fn new(features: &'a [Features<'a>; 2], seed: u64) -> Self {
        let mut chainer = Self {
            features,
            columns: features[1].arrange(0..features[1].len()),
            gaps: features.each_ref().map(|features| Vec::from([0..features.len(); 1])),
            seeds: Vec::new(),
            chance: None,
            rng: seeded(seed),
        };
        chainer.probe();
        chainer
    }

    /// Replaces the seeds with the best matches between the gaps of the two texts.
    fn probe(&mut self) {
        let probes = probes(&self.gaps[0]);
        let text = &self.features[0];
        let length = text.len().div_ceil(text.len().div_ceil(PROBE));
        let decoy = |decoy: usize| {
            let start = (text.len() - length) * decoy / (DECOYS - 1);
            text.arrange(decoy_order(
                start..start + length,
                DECOY_BLOCK.min(length.div_ceil(4)),
                &mut self.rng,
            ))
        };
        let decoys = if self.chance.is_none() { DECOYS } else { 0 };
        let sequences = (0..decoys).map(decoy).chain(probes.iter().map(|probe| text.arrange(probe.clone())));
        let found = search(&Vec::from_iter(sequences), &self.columns, &self.gaps[1]);
        let (decoys, found) = found.split_at(decoys);
        // A chain's likelihood ratio has mean 1 by chance, so the tail of its logarithm has scale 1.
        let fit = || Chance::fit(&Vec::from_iter(decoys.iter().map(|cell| cell.score)), 1.0);
        let chance = self.chance.get_or_insert_with(fit);
        let seed = |(probe, best): (&Range<usize>, &Cell)| Seed {
            cell: [probe.start + best.row, best.column],
            p_value: chance.p_value(best.score, probes.len()),
        };
        self.seeds = probes.iter().zip(found).map(seed).collect();
        self.seeds.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
    }

    /// How often chance gives a probe as good a match as the best.
    pub fn p_value(&self) -> f64 {
        self.seeds.first().map_or(1.0, |seed| seed.p_value)
    }

    /// Chains of beads grown from every seed significant at `alpha`, in the first text's order.
    /// No sentence is in two chains.
    pub fn chains(mut self, alpha: f64) -> Vec<Vec<Bead>> {
        if self.p_value() > alpha {
            return Vec::new();
        }
        let counts = self.features.each_ref().map(Features::len);
        let postings = &other_order(self.columns.anchors().view());
        let rows = &self.features[0].arrange(0..counts[0]);
        let reversed = on_both(|side| self.features[side].arrange((0..counts[side]).rev()));
        let backwards = Lattice { rows: &reversed[0], columns: &reversed[1], postings };
        let mirror = |cell: [usize; 2]| [counts[0] - cell[0], counts[1] - cell[1]];

        let mut chains: Vec<Vec<Bead>> = Vec::new();
        for round in 1..=ROUNDS {
            let known = chains.len();
            let forwards = Lattice { rows, columns: &self.columns, postings };
            for &Seed { cell, .. } in self.seeds.iter().filter(|seed| seed.p_value <= alpha) {
                let places = [0, 1].map(|side| self.gaps[side].partition_point(|gap| gap.end < cell[side]));
                let free = |side: usize| {
                    self.gaps[side].get(places[side]).filter(|gap| gap.start < cell[side]).cloned()
                };
                let [Some(rows), Some(columns)] = [0, 1].map(free) else { continue };
                let (mut chain, after) = rayon::join(
                    || backwards.extend(mirror(cell), mirror([rows.start, columns.start])),
                    || forwards.extend(cell, [rows.end, columns.end]),
                );
                chain.extend(after.into_iter().rev());
                if !chain.is_empty() {
                    for (side, gap) in [rows, columns].into_iter().enumerate() {
                        let taken = extent(&chain, side);
                        let at = places[side];
                        self.gaps[side].splice(at..=at, [gap.start..taken.start, taken.end..gap.end]);
                    }
                    chains.push(chain);
                }
            }
            if chains.len() == known || round == ROUNDS {
                break;
            }
            self.probe();
        }
        chains.sort_by_key(|chain| extent(chain, 0).start);
        chains
    }
}

/// Cuts `gaps` into probes, or an even sample of them if there are too many. Probes of like length are
/// searched for together, so the longest come first.
fn probes(gaps: &[Range<usize>]) -> Vec<Range<usize>> {
    let tiles = gaps.iter().filter(|gap| gap.len() >= SHORTEST_GAP).flat_map(|gap| {
        let count = gap.len().div_ceil(PROBE);
        let start = move |tile: usize| gap.start + gap.len() * tile / count;
        (0..count).map(move |tile| start(tile)..start(tile + 1))
    });
    let tiles: Vec<_> = tiles.collect();
    let rows: usize = tiles.iter().map(Range::len).sum();
    let count = tiles.len().min((PROBES * PROBE * tiles.len()).div_ceil(rows.max(1)));
    let mut probes =
        Vec::from_iter((0..count).map(|at| tiles[(2 * at + 1) * tiles.len() / (2 * count)].clone()));
    probes.sort_by_key(|probe| Reverse(probe.len()));
    probes
}

/// The sentences of one side from a chain's first bead to its last.
fn extent(chain: &[Bead], side: usize) -> Range<usize> {
    chain[0].sentences[side].start..chain[chain.len() - 1].sentences[side].end
}

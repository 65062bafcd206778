//! Finds the runs of sentences that translate each other, by seeding and extending as BLAST does.
//!
//! Probes cut from the shorter text are searched for in the whole of the longer. Their number is
//! bounded, so the cost is linear in the length of the texts.

use std::cmp::Reverse;
use std::ops::Range;

use crosslsa_kernels::{other_order, seeded};

use super::beads::{Bead, Features, Sequence};
use super::extension::Lattice;
use super::search::{Cell, search};
use super::significance::{Chance, DECOYS, decoy_order};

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

pub(super) struct Aligner<'a> {
    features: &'a [Features<'a>; 2],
    columns: Sequence<'a>,
    chance: Chance,
    /// The best match of each probe of the first round, best first.
    seeds: Vec<Seed>,
}

impl<'a> Aligner<'a> {
    /// Searches for the decoys and the first probes. The first text is the one with fewer sentences.
    pub fn new(features: &'a [Features<'a>; 2], seed: u64) -> Self {
        let columns = features[1].arrange(0..features[1].len());
        let count = features[0].len();
        let length = count.div_ceil(count.div_ceil(PROBE));
        let mut rng = seeded(seed);
        let decoy = |decoy: usize| {
            let start = (count - length) * decoy / (DECOYS - 1);
            features[0].arrange(decoy_order(
                start..start + length,
                DECOY_BLOCK.min(length.div_ceil(4)),
                &mut rng,
            ))
        };
        let probes = probes(std::slice::from_ref(&(0..count)));
        let sequences =
            (0..DECOYS).map(decoy).chain(probes.iter().map(|probe| features[0].arrange(probe.clone())));
        let found = search(&Vec::from_iter(sequences), &columns);
        // A chain's likelihood ratio has mean 1 by chance, so the tail of its logarithm has scale 1.
        let chance = Chance::fit(&Vec::from_iter(found[..DECOYS].iter().map(|cell| cell.score)), 1.0);
        Self { features, columns, chance, seeds: seeds(&probes, &found[DECOYS..], chance) }
    }

    /// How often chance gives a probe as good a match as the best.
    pub fn p_value(&self) -> f64 {
        self.seeds.first().map_or(1.0, |seed| seed.p_value)
    }

    /// Chains of beads grown from every seed significant at `alpha`, in the first text's order.
    /// No sentence is in two chains.
    pub fn chains(self, alpha: f64) -> Vec<Vec<Bead>> {
        let Self { features, columns, chance, seeds: mut latest } = self;
        let counts = features.each_ref().map(Features::len);
        let (postings, rows) = (&other_order(columns.anchors().view()), features[0].arrange(0..counts[0]));
        let reversed = features.each_ref().map(|features| features.arrange((0..features.len()).rev()));
        let forwards = Lattice { rows: &rows, columns: &columns, postings };
        let backwards = Lattice { rows: &reversed[0], columns: &reversed[1], postings };
        let mirror = |cell: [usize; 2]| [counts[0] - cell[0], counts[1] - cell[1]];

        // For each side, the runs of sentences that lie outside every chain, in order.
        let mut gaps = counts.map(|count| Vec::from([0..count; 1]));
        let mut chains: Vec<Vec<Bead>> = Vec::new();
        for round in 1..=ROUNDS {
            let known = chains.len();
            for seed in latest.iter().filter(|seed| seed.p_value <= alpha) {
                let free = |side: usize| {
                    let at = gaps[side].partition_point(|gap| gap.end < seed.cell[side]);
                    gaps[side].get(at).filter(|gap| gap.start < seed.cell[side]).map(|gap| (at, gap.clone()))
                };
                let [Some(rows), Some(columns)] = [0, 1].map(free) else { continue };
                let (mut chain, after) = rayon::join(
                    || backwards.extend(mirror(seed.cell), mirror([rows.1.start, columns.1.start])),
                    || forwards.extend(seed.cell, [rows.1.end, columns.1.end]),
                );
                chain.extend(after.into_iter().rev());
                if !chain.is_empty() {
                    for (side, (at, gap)) in [rows, columns].into_iter().enumerate() {
                        let taken = extent(&chain, side);
                        gaps[side].splice(at..=at, [gap.start..taken.start, taken.end..gap.end]);
                    }
                    chains.push(chain);
                }
            }
            if chains.len() == known || round == ROUNDS {
                break;
            }
            let probes = probes(&gaps[0]);
            let sequences = Vec::from_iter(probes.iter().map(|probe| features[0].arrange(probe.clone())));
            latest = seeds(&probes, &search(&sequences, &columns), chance);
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

/// The cells `found` for `probes`, best first.
fn seeds(probes: &[Range<usize>], found: &[Cell], chance: Chance) -> Vec<Seed> {
    let seed = |(probe, best): (&Range<usize>, &Cell)| Seed {
        cell: [probe.start + best.row, best.column],
        p_value: chance.p_value(best.score, probes.len()),
    };
    let mut seeds: Vec<_> = probes.iter().zip(found).map(seed).collect();
    seeds.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
    seeds
}

/// The sentences of one side from a chain's first bead to its last.
pub(super) fn extent(chain: &[Bead], side: usize) -> Range<usize> {
    chain[0].sentences[side].start..chain[chain.len() - 1].sentences[side].end
}

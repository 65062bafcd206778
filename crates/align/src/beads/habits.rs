//! How a translator treats sentences, apart from their words: the shapes of beads, their lengths (after Gale and
//! Church) and their boundaries. All documents teach it, and each then adds its own.

use std::ops::Range;

use crosslsa_text::length;

use super::boundary::{Boundary, TRAITS, VALUES};
use super::side::Side;
use super::{Bead, Parameters};

/// The most sentences that one side of a bead holds.
pub(super) const WIDEST: usize = 6;
/// The sentences on each side of a bead, in every form that a translation can take.
#[rustfmt::skip]
pub(super) const SHAPES: [[usize; 2]; 21] = [
    [1, 1], [1, 2], [2, 1], [1, 3], [2, 2], [3, 1], [1, 4], [2, 3], [3, 2], [4, 1], [1, 5], [2, 4], [3, 3], [4, 2],
    [5, 1], [1, 6], [2, 5], [3, 4], [4, 3], [5, 2], [6, 1],
];
/// A longer run of sentences with no counterpart is a gap, and says nothing of how often one is dropped.
const LONGEST_OMISSION: usize = 3;

type Table = [[f32; VALUES]; VALUES];

/// The shapes and lengths of beads.
#[derive(Clone)]
pub(super) struct Proportions {
    /// The probability of each shape, by its sentences on each side.
    shapes: [[f32; WIDEST + 1]; WIDEST + 1],
    /// How much longer the target runs.
    pub ratio: f32,
    /// The mean distance between the log lengths of a bead's sides.
    pub spread: f32,
}

impl Proportions {
    /// What is assumed before any bead is seen.
    pub fn guess(ratio: f32, parameters: &Parameters) -> Self {
        let mut shapes = [[0.0; WIDEST + 1]; WIDEST + 1];
        for [a, b] in SHAPES {
            shapes[a][b] = 0.7 * parameters.split.powi((a + b - 2) as i32);
        }
        shapes[0][1] = parameters.omitted;
        shapes[1][0] = parameters.omitted;
        Self { shapes, ratio, spread: parameters.spread }
    }

    /// These, taken as the evidence of so many beads (`weight`), with that of `documents`.
    pub fn updated(
        &self,
        weight: f32,
        documents: &[impl AsRef<[Bead]>],
        sides: &[Side; 2],
        parameters: &Parameters,
    ) -> Self {
        let mut shapes = self.shapes.map(|row| row.map(|probability| probability * weight));
        let runs =
            documents.iter().flat_map(|beads| beads.as_ref().chunk_by(|a, b| !a.is_pair() && !b.is_pair()));
        for bead in runs.filter(|run| run.len() <= LONGEST_OMISSION).flatten() {
            shapes[bead.sentences[0].len()][bead.sentences[1].len()] += 1.0;
        }
        let total: f32 = shapes.as_flattened().iter().sum();
        let mut updated = Self { shapes: shapes.map(|row| row.map(|count| count / total)), ..*self };

        let pairs = documents.iter().flat_map(AsRef::as_ref).filter(|bead| bead.is_pair());
        let lengths =
            Vec::from_iter(pairs.map(|bead| [0, 1].map(|side| sides[side].length(&bead.sentences[side]))));
        let count = lengths.len() as f32;
        let [source, target] =
            [0, 1].map(|side| lengths.iter().map(|it| f64::from(it[side])).sum::<f64>() + 1.0);
        let share = count / (count + weight * parameters.ratio_weight);
        updated.ratio = self.ratio.powf(1.0 - share) * ((target / source) as f32).powf(share);
        let distance = |&[source, target]: &[f32; 2]| {
            (updated.log_length(0, source) - updated.log_length(1, target)).abs()
        };
        updated.spread =
            (weight * self.spread + lengths.iter().map(distance).sum::<f32>()) / (weight + count);
        updated.spread = updated.spread.max(parameters.least_spread);
        updated
    }

    /// The logarithm of a shape's probability.
    pub fn shape(&self, [a, b]: [usize; 2]) -> f32 {
        self.shapes[a][b].ln()
    }

    /// The [`length::log_length`] of either side, on one scale.
    pub fn log_length(&self, side: usize, letters: f32) -> f32 {
        let scale = if side == 0 { self.ratio.sqrt() } else { self.ratio.sqrt().recip() };
        length::log_length(letters * scale)
    }
}

/// How long runs of sentences are by chance: for each size, a normal law of the log length.
pub(super) struct ChanceLengths([(f32, f32); WIDEST]);

impl ChanceLengths {
    /// That of some `sentences` of a side.
    pub fn new(sentences: Range<usize>, log_length: impl Fn(&Range<usize>) -> f32) -> Self {
        Self(std::array::from_fn(|extra| {
            let ends = (sentences.start + extra + 1..=sentences.end).step_by(1 + sentences.len() / 1000);
            let lengths = Vec::from_iter(ends.map(|end| log_length(&(end - extra - 1..end))));
            let count = lengths.len() as f32;
            let mean = lengths.iter().sum::<f32>() / count.max(1.0);
            // A few sentences are taken to vary as those of most texts do.
            let squares = lengths.iter().map(|length| (length - mean).powi(2)).sum::<f32>();
            (mean, ((squares + 2.0 / (extra + 1) as f32) / (count + 8.0)).sqrt())
        }))
    }

    /// The logarithm of the density of a log `length`, and its distance from the mean in deviations.
    pub fn density(&self, size: usize, length: f32) -> (f32, f32) {
        let (mean, deviation) = self.0[size - 1];
        let z = (length - mean) / deviation;
        (-0.5 * (z * z).min(6.0) - (deviation * 2.507).ln(), z)
    }
}

/// What the traits of boundaries say, as log-likelihood ratios.
pub(super) struct Boundaries {
    /// For each side, trait and value: that the boundary ends a bead, and that it lies inside one.
    alone: [[[[f32; 2]; VALUES]; TRAITS]; 2],
    /// For each trait and its value on each side: that the two boundaries end the same bead.
    together: [Table; TRAITS],
}

impl Boundaries {
    pub fn learn<'a>(
        beads: impl Iterator<Item = &'a Bead>,
        sides: &[Side; 2],
        parameters: &Parameters,
    ) -> Self {
        let mut alone = [[Table::default(); TRAITS]; 2];
        let mut together = [Table::default(); TRAITS];
        for bead in beads.filter(|bead| bead.is_pair()) {
            let boundaries = [0, 1].map(|side| &sides[side].boundaries[bead.sentences[side].clone()]);
            for (tables, boundaries) in alone.iter_mut().zip(boundaries) {
                for (index, boundary) in boundaries.iter().enumerate() {
                    let is_inside = usize::from(index + 1 < boundaries.len());
                    for (table, value) in tables.iter_mut().zip(boundary.0) {
                        table[usize::from(value)][is_inside] += 1.0;
                    }
                }
            }
            let [source, target] = boundaries.map(|boundaries| boundaries[boundaries.len() - 1].0);
            for (index, table) in together.iter_mut().enumerate() {
                table[usize::from(source[index])][usize::from(target[index])] += 1.0;
            }
        }
        let scores = |table: &Table, weight: f32| {
            association(table, parameters.boundary_smoothing).map(|row| row.map(|score| score * weight))
        };
        Self {
            alone: alone.map(|tables| {
                tables.map(|table| scores(&table, parameters.joins).map(|row| [row[0], row[1]]))
            }),
            together: together.map(|table| scores(&table, parameters.endings)),
        }
    }

    /// The score of the boundaries after the sentences of one side of a bead.
    pub fn run(&self, side: usize, boundaries: &[Boundary]) -> f32 {
        let mut score = 0.0;
        for (index, boundary) in boundaries.iter().enumerate() {
            let is_inside = usize::from(index + 1 < boundaries.len());
            for (table, value) in self.alone[side].iter().zip(boundary.0) {
                score += table[usize::from(value)][is_inside];
            }
        }
        score
    }

    /// The score of a bead's ending at these two.
    #[inline(always)]
    pub fn pair(&self, source: Boundary, target: Boundary) -> f32 {
        let score = |index: usize| {
            self.together[index][usize::from(source.0[index]) % VALUES][usize::from(target.0[index]) % VALUES]
        };
        (0..TRAITS).map(score).sum()
    }
}

/// The logarithm of each count over what its row and column would give it by chance.
fn association(counts: &Table, smoothing: f32) -> Table {
    let rows = counts.map(|row| row.iter().sum::<f32>());
    let total = rows.iter().sum::<f32>().max(1.0);
    let columns: [f32; VALUES] = std::array::from_fn(|column| counts.iter().map(|row| row[column]).sum());
    std::array::from_fn(|row| {
        std::array::from_fn(|column| {
            ((counts[row][column] + smoothing) / (rows[row] * columns[column] / total + smoothing)).ln()
        })
    })
}

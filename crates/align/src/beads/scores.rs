//! The score of any bead in a band: a log-likelihood ratio of translation against chance, with its prior.

use std::ops::Range;

use super::Parameters;
use super::band::{Band, Cell};
use super::evidence::{Matcher, Matches};
use super::habits::{Boundaries, ChanceLengths, Proportions, SHAPES, WIDEST};
use super::side::Side;

/// All that is believed about one pair of documents, but for the words.
pub(super) struct Beliefs<'a> {
    pub sides: &'a [Side; 2],
    pub parameters: &'a Parameters,
    pub boundaries: &'a Boundaries,
    pub proportions: Proportions,
    chance: [ChanceLengths; 2],
}

impl<'a> Beliefs<'a> {
    pub fn new(
        sides: &'a [Side; 2],
        sentences: &[Range<usize>; 2],
        proportions: Proportions,
        boundaries: &'a Boundaries,
        parameters: &'a Parameters,
    ) -> Self {
        let chance = [0, 1].map(|side| {
            ChanceLengths::new(sentences[side].clone(), |run| {
                proportions.log_length(side, sides[side].length(run))
            })
        });
        Self { sides, parameters, boundaries, proportions, chance }
    }

    fn run(&self, side: usize, sentences: &Range<usize>) -> Run {
        let length = self.proportions.log_length(side, self.sides[side].length(sentences));
        let (density, z) = self.chance[side].density(sentences.len(), length);
        let boundaries = self.boundaries.run(side, &self.sides[side].boundaries[sentences.clone()]);
        Run { length, score: boundaries - 0.5 * density, z }
    }
}

/// One side of a bead.
#[derive(Clone, Copy, Default)]
struct Run {
    length: f32,
    /// What it adds whatever the other side is.
    score: f32,
    /// How much longer than usual it is, in deviations.
    z: f32,
}

pub(super) struct Scores<'a> {
    beliefs: &'a Beliefs<'a>,
    /// The first sentence of each side.
    first: Cell,
    matches: [Vec<Matches>; 2],
    /// For each side and sentence, the runs of each size that end with it.
    runs: [Vec<[Run; WIDEST]>; 2],
    priors: [f32; SHAPES.len()],
    omitted: [f32; 2],
}

impl<'a> Scores<'a> {
    pub fn new(band: &Band, beliefs: &'a Beliefs<'a>, matcher: &mut Matcher) -> Self {
        let sentences = band.sentences();
        let rows = &band.rows;
        // The sentences of the other side that may share a bead with one.
        let others = |side: usize, sentence: usize| {
            if side == 0 {
                let row = sentence - band.top;
                let start = rows[row.saturating_sub(WIDEST - 1)]
                    .start
                    .max(rows[row + 1].start.saturating_sub(WIDEST));
                start..(rows[(row + WIDEST).min(rows.len() - 1)].end - 1).min(rows[row].end - 1 + WIDEST)
            } else {
                let first = rows.partition_point(|row| row.end <= sentence + 1).saturating_sub(WIDEST);
                let last = rows.partition_point(|row| row.start <= sentence) - 1 + WIDEST;
                band.top + first..band.top + last.min(rows.len() - 1)
            }
        };
        let matches = [0, 1].map(|side| {
            sentences[side]
                .clone()
                .map(|sentence| matcher.matches(side, sentence, others(side, sentence)))
                .collect()
        });
        let runs = [0, 1].map(|side| {
            let Range { start, end } = sentences[side];
            let run = |last: usize, extra: usize| {
                if last >= start + extra {
                    beliefs.run(side, &(last - extra..last + 1))
                } else {
                    Run::default()
                }
            };
            (start..end).map(|last| std::array::from_fn(|extra| run(last, extra))).collect()
        });
        let Beliefs { parameters, proportions, .. } = beliefs;
        let length_density = -(2.0 * proportions.spread).ln();
        let prior = |shape: [usize; 2]| proportions.shape(shape) + length_density;
        Self {
            beliefs,
            first: sentences.map(|run| run.start),
            matches,
            runs,
            priors: SHAPES.map(prior),
            omitted: [[1, 0], [0, 1]].map(|shape| parameters.omission + proportions.shape(shape)),
        }
    }

    /// The score of a sentence that alone has no counterpart. Short ones are dropped most.
    #[inline(always)]
    pub fn omission(&self, side: usize, sentence: usize) -> f32 {
        self.omitted[side]
            - self.beliefs.parameters.omitted_length * self.runs[side][sentence - self.first[side]][0].z
    }

    /// What every bead that ends at a cell gains from the boundaries there.
    #[inline(always)]
    pub fn ending(&self, end: Cell) -> f32 {
        let [source, target] = self.beliefs.sides;
        self.beliefs.boundaries.pair(source.boundaries[end[0] - 1], target.boundaries[end[1] - 1])
    }

    /// The score of the bead of a shape that ends at a cell, without its [`ending`](Self::ending) and word order.
    #[inline(always)]
    pub fn rough(&self, shape: usize, end: Cell) -> f32 {
        let mut words = 0.0;
        for (side, other) in [(0, 1), (1, 0)] {
            let last = end[side] - self.first[side];
            for matches in &self.matches[side][last - SHAPES[shape][side]..last] {
                words += matches.rough(SHAPES[shape][other], end[other]);
            }
        }
        self.wordless(shape, end) + self.beliefs.parameters.words * words
    }

    /// Its whole score.
    pub fn exact(&self, shape: usize, end: Cell) -> f32 {
        let Beliefs { sides, parameters, .. } = self.beliefs;
        let sentences = [0, 1].map(|side| end[side] - SHAPES[shape][side]..end[side]);
        let tokens = [0, 1].map(|side| sides[side].tokens(&sentences[side]));
        let mut words = 0.0;
        for (side, other) in [(0, 1), (1, 0)] {
            for sentence in sentences[side].clone() {
                let first = sides[side].tokens(&(sentence..sentence)).start - tokens[side].start;
                let matches = &self.matches[side][sentence - self.first[side]];
                words +=
                    matches.exact(&sentences[other], &tokens[other], first, tokens[side].len(), parameters);
            }
        }
        self.wordless(shape, end) + self.ending(end) + parameters.words * words
    }

    #[inline(always)]
    fn wordless(&self, shape: usize, end: Cell) -> f32 {
        let [source, target] =
            [0, 1].map(|side| self.runs[side][end[side] - 1 - self.first[side]][SHAPES[shape][side] - 1]);
        let distance = (source.length - target.length) / self.beliefs.proportions.spread;
        // A Laplace law with its peak rounded off.
        let distance = (distance * distance + 0.25).sqrt() - 0.5;
        self.priors[shape] + source.score + target.score - distance
    }
}

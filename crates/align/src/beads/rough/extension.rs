//! Following a match from one cell of the lattice, in a band, until it fades (X-drop extension).

use std::ops::Range;

use crosslsa_core::Sparse;
use crosslsa_kernels::vectorized;
use crosslsa_text::rows::entries;
use pulp::Scalar;

use super::score::{Bead, SHAPES, SKIP, Sequence, WIDEST};

/// The columns that are kept around the best cell of the row above.
const BAND: usize = 96;
/// An extension stops once its score lies this far below its peak.
const DROP: f32 = 80.0;
/// The steps into a cell that are not one of [`SHAPES`].
const SKIPPED_ROW: u8 = SHAPES.len() as u8;
const SKIPPED_COLUMN: u8 = SKIPPED_ROW + 1;

/// Unlike `f32::max`, one instruction: there are no NaNs to care for.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Two whole texts set against each other, both forwards or both backwards.
#[derive(Clone, Copy)]
pub(super) struct Lattice<'a> {
    pub rows: &'a Sequence<'a>,
    pub columns: &'a Sequence<'a>,
    /// CSC: the anchors of the text along the columns.
    pub postings: &'a Sparse,
}

/// Values for the cells of a band, between margins that stand for all other cells of the row.
#[derive(Clone)]
struct Band {
    start: usize,
    values: [f32; 3 * BAND],
}

impl Band {
    fn new(outside: f32) -> Self {
        Self { start: 0, values: [outside; 3 * BAND] }
    }

    /// Moves the band to `start`, and returns its cells, set to the value outside.
    #[inline(always)]
    fn reset(&mut self, start: usize) -> &mut [f32] {
        let outside = self.values[0];
        self.start = start;
        self.values[BAND..2 * BAND].fill(outside);
        &mut self.values[BAND..2 * BAND]
    }

    /// The values that lie `back` columns before `cells`.
    #[inline(always)]
    fn before(&self, cells: &Range<usize>, back: usize) -> &[f32] {
        &self.values[(BAND + cells.start).saturating_sub(self.start + back).min(2 * BAND)..][..cells.len()]
    }
}

/// The step that gave each cell of a band its score.
struct Steps {
    start: usize,
    steps: [u8; BAND],
}

impl Lattice<'_> {
    /// The best chain of beads from the cell `from` that stays within the cell `limit`, the furthest first.
    pub fn extend(self, from: [usize; 2], limit: [usize; 2]) -> Vec<Bead> {
        vectorized(
            #[inline(always)]
            || self.follow(from, limit),
        )
    }

    #[inline(always)]
    fn follow(self, from: [usize; 2], limit: [usize; 2]) -> Vec<Bead> {
        // The latest rows, each at its number modulo the length.
        let mut scores = [(); WIDEST + 1].map(|()| Band::new(f32::NEG_INFINITY));
        let mut shared = [(); WIDEST + 1].map(|()| Band::new(0.0));
        let skips = scores[from[0] % (WIDEST + 1)].reset(from[1]).iter_mut().enumerate();
        skips.for_each(|(skipped, score)| *score = skipped as f32 * SKIP);

        let mut trail = Vec::new();
        let mut centre = from[1];
        // Scores are kept relative to the best so far, so a long text does not use up their precision.
        let mut best = from;
        for row in from[0] + 1..=limit[0] {
            let start = centre.saturating_sub(BAND / 2).max(from[1]);
            let cells = start..(start + BAND).min(limit[1] + 1);
            self.shared_anchors(row, &cells, shared[row % (WIDEST + 1)].reset(start));
            let (next, steps) = self.advance(row, &cells, &scores, &shared);
            scores[row % (WIDEST + 1)].reset(start).copy_from_slice(&next);
            trail.push(Steps { start, steps });

            let peak = next.into_iter().fold(f32::NEG_INFINITY, larger);
            centre = start + next.iter().take_while(|&&score| score < peak).count();
            if peak > 0.0 {
                best = [row, centre];
                scores.iter_mut().flat_map(|band| &mut band.values).for_each(|score| *score -= peak);
            } else if peak <= -DROP {
                break;
            }
        }
        self.trace(&trail[..best[0] - from[0]], best)
    }

    /// Adds to `shared` the weight of the anchors that a row's sentence shares with that of each of `cells`.
    fn shared_anchors(&self, row: usize, cells: &Range<usize>, shared: &mut [f32]) {
        let ends = [cells.start.max(1), (cells.end - 1).max(1)].map(|column| self.columns.sentence(column));
        let (first, last) = (ends[0].min(ends[1]) as u32, ends[0].max(ends[1]) as u32);
        for (key, own) in entries(self.rows.anchors(), self.rows.sentence(row)) {
            let span = self.postings.indptr().outer_inds_sz(key as usize);
            let (sentences, weights) = (&self.postings.indices()[span.clone()], &self.postings.data()[span]);
            let skipped = sentences.partition_point(|&sentence| sentence < first);
            let near = sentences[skipped..].iter().zip(&weights[skipped..]);
            for (&sentence, &weight) in near.take_while(|&(&sentence, _)| sentence <= last) {
                let column = cells.start.max(1) + (sentence as usize).abs_diff(ends[0]);
                shared[column - cells.start] += own.min(weight);
            }
        }
    }

    /// The scores of `cells` of a row, and the steps that lead to them.
    #[inline(always)]
    fn advance(
        &self,
        row: usize,
        cells: &Range<usize>,
        scores: &[Band; WIDEST + 1],
        shared: &[Band; WIDEST + 1],
    ) -> ([f32; BAND], [u8; BAND]) {
        let above = |rows: usize| (row + WIDEST + 1 - rows) % (WIDEST + 1);
        let (mut best, mut steps) = ([f32::NEG_INFINITY; BAND], [0; BAND]);
        let count = cells.len().min(BAND);
        for (step, shape) in (0..).zip(SHAPES) {
            let own = self.rows.runs[shape.height - 1].at(row);
            let others = self.columns.runs[shape.width - 1].slice(cells.clone());
            let before = scores[above(shape.height)].before(cells, shape.width);
            let first = shared[above(shape.height - 1)].before(cells, shape.width - 1);
            let last = shared[above(0)].before(cells, 0);
            for at in 0..count {
                let score = before[at] + shape.score(Scalar, own, others.at(at), first[at] + last[at]);
                steps[at] = if score > best[at] { step } else { steps[at] };
                best[at] = larger(best[at], score);
            }
        }
        let (ending, gain) = (self.rows.endings[row], self.rows.ending_gain(row, self.columns));
        let endings = &self.columns.endings[cells.clone()];
        let straight_up = scores[above(1)].before(cells, 0);
        for at in 0..count {
            let bead = best[at] + if endings[at] == ending { gain } else { 0.0 };
            steps[at] = if straight_up[at] + SKIP > bead { SKIPPED_ROW } else { steps[at] };
            best[at] = larger(bead, straight_up[at] + SKIP);
        }
        let mut left = f32::NEG_INFINITY;
        for at in 0..count {
            steps[at] = if left + SKIP > best[at] { SKIPPED_COLUMN } else { steps[at] };
            left = larger(best[at], left + SKIP);
            best[at] = left;
        }
        (best, steps)
    }

    /// Walks back from the cell `[row, column]`, which is in the last band of `trail`.
    fn trace(&self, mut trail: &[Steps], [mut row, mut column]: [usize; 2]) -> Vec<Bead> {
        let mut beads = Vec::new();
        while let Some(Steps { start, steps }) = trail.last() {
            let (height, width) = match steps[column - start] {
                SKIPPED_ROW => (1, 0),
                SKIPPED_COLUMN => (0, 1),
                step => {
                    let shape = SHAPES[usize::from(step)];
                    beads.push(Bead::new([self.rows, self.columns], [row, column], shape));
                    (shape.height, shape.width)
                }
            };
            (trail, row, column) = (&trail[..trail.len() - height], row - height, column - width);
        }
        beads
    }
}

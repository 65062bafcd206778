//! The beads of one band, with their probabilities: a pair hidden Markov model with affine gaps.
//!
//! Rough scores find the steps that lie on a path nearly as good as the best. Those few are scored exactly, and
//! the forward-backward algorithm gives each its probability. The path with the most right beads expected wins.

use super::band::{Band, Cell};
use super::habits::SHAPES;
use super::scores::Scores;
use super::{Bead, Parameters};

/// At a cell a path is aligned (0), or in a gap of the source (1) or of the target (2).
const STATES: usize = 3;
const NEVER: f32 = f32::NEG_INFINITY;

#[derive(Clone, Copy)]
enum Kind {
    /// A bead of one of the shapes.
    Bead(usize),
    /// A sentence of one side that has no counterpart.
    Skip(usize),
}

/// A move from one node to a later one. A node is a cell in a state.
#[derive(Clone, Copy)]
struct Step {
    from: usize,
    to: usize,
    end: Cell,
    kind: Kind,
    score: f32,
}

struct Lattice<'a> {
    band: &'a Band,
    scores: &'a Scores<'a>,
    parameters: &'a Parameters,
    /// The index of the first cell of each row, and the count of all.
    starts: Vec<usize>,
    /// For each cell, the rough score of each bead that ends there.
    beads: Vec<[f32; SHAPES.len()]>,
}

/// The beads of a band in order, with those that have one side, and the score of each.
pub(super) fn align(band: &Band, scores: &Scores, parameters: &Parameters) -> Vec<(Bead, f32)> {
    let lattice = Lattice::new(band, scores, parameters);
    let mut steps = lattice.likely_steps();
    for step in &mut steps {
        if let Kind::Bead(shape) = step.kind {
            step.score = scores.exact(shape, step.end);
        }
        step.score *= parameters.sharpness;
    }
    let probabilities = lattice.probabilities(&steps);
    lattice.best_path(&steps, probabilities)
}

impl<'a> Lattice<'a> {
    fn new(band: &'a Band, scores: &'a Scores<'a>, parameters: &'a Parameters) -> Self {
        let mut starts = vec![0];
        band.rows.iter().for_each(|row| starts.push(starts[starts.len() - 1] + row.len()));
        let mut lattice = Self { band, scores, parameters, starts, beads: Vec::new() };
        let beads = |end: Cell| {
            let mut beads = [NEVER; SHAPES.len()];
            if end[0] > band.top && end[1] > band.rows[0].start {
                let ending = scores.ending(end);
                for (shape, score) in beads.iter_mut().enumerate() {
                    if lattice.node(end, SHAPES[shape]).is_some() {
                        *score = scores.rough(shape, end) + ending;
                    }
                }
            }
            beads
        };
        lattice.beads = lattice.cells().map(beads).collect();
        lattice
    }

    fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + use<'a> {
        let top = self.band.top;
        self.band
            .rows
            .iter()
            .enumerate()
            .flat_map(move |(row, columns)| columns.clone().map(move |column| [top + row, column]))
    }

    /// The first node of the cell that lies so far `back` from `cell`, if the band has it.
    #[inline(always)]
    fn node(&self, cell: Cell, back: [usize; 2]) -> Option<usize> {
        let row = (cell[0] - self.band.top).checked_sub(back[0])?;
        let columns = &self.band.rows[row];
        let place = cell[1].wrapping_sub(back[1] + columns.start);
        (place < columns.len()).then(|| STATES * (self.starts[row] + place))
    }

    /// Visits every step into a cell, with its rough score.
    #[inline(always)]
    fn steps_into(&self, end: Cell, mut visit: impl FnMut(Step)) {
        let Some(to) = self.node(end, [0, 0]) else { return };
        for (shape, &score) in self.beads[to / STATES].iter().enumerate() {
            if let Some(from) = self.node(end, SHAPES[shape]) {
                visit(Step { from, to, end, kind: Kind::Bead(shape), score });
            }
        }
        let &Parameters { gap_edge, gap_sentence, gap_turn, .. } = self.parameters;
        for (side, back) in [[1, 0], [0, 1]].into_iter().enumerate() {
            let Some(from) = self.node(end, back) else { continue };
            let (along, across) = (1 + side, 2 - side);
            let moves = [
                (0, 0, self.scores.omission(side, end[side] - 1)),
                (0, along, gap_sentence + gap_edge),
                (along, along, gap_sentence),
                (across, along, gap_sentence + gap_turn),
                (along, 0, gap_sentence + gap_edge),
            ];
            for (before, after, score) in moves {
                visit(Step { from: from + before, to: to + after, end, kind: Kind::Skip(side), score });
            }
        }
    }

    /// A value for each node: what it costs to start at those of the first cell, or to stop at those of the last.
    fn terminals(&self, is_start: bool) -> Vec<f32> {
        let mut values = vec![NEVER; STATES * self.beads.len()];
        let first = if is_start { 0 } else { values.len() - STATES };
        values[first..first + STATES].copy_from_slice(&[
            0.0,
            self.parameters.gap_outside,
            self.parameters.gap_outside,
        ]);
        values
    }

    /// The steps of all paths whose rough score is near the best, each after those that lead to it.
    fn likely_steps(&self) -> Vec<Step> {
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        let mut before = self.terminals(true);
        for cell in self.cells() {
            self.steps_into(cell, |step| {
                before[step.to] = larger(before[step.to], before[step.from] + step.score)
            });
        }
        let mut after = self.terminals(false);
        let best = before.iter().zip(&after).rev().take(STATES).map(|(a, b)| a + b).fold(NEVER, larger);
        let least = best - self.parameters.beam;
        let mut steps = Vec::new();
        for (index, cell) in (0..self.beads.len()).rev().zip(self.cells().rev()) {
            if (STATES * index..STATES * (index + 1)).all(|node| before[node] + after[node] < least) {
                continue;
            }
            self.steps_into(cell, |step| {
                let rest = step.score + after[step.to];
                if before[step.from] + rest >= least {
                    after[step.from] = larger(after[step.from], rest);
                    steps.push(step);
                }
            });
        }
        steps.reverse();
        steps
    }

    fn probabilities(&self, steps: &[Step]) -> Vec<f32> {
        let [mut before, mut after] =
            [true, false].map(|is_start| Vec::from_iter(self.terminals(is_start).into_iter().map(f64::from)));
        for step in steps {
            before[step.to] = log_add(before[step.to], before[step.from] + f64::from(step.score));
        }
        let all =
            before.iter().zip(&after).rev().take(STATES).map(|(a, b)| a + b).fold(NEVER.into(), log_add);
        for step in steps.iter().rev() {
            after[step.from] = log_add(after[step.from], after[step.to] + f64::from(step.score));
        }
        let probability =
            |step: &Step| (before[step.from] + f64::from(step.score) + after[step.to] - all).exp();
        steps.iter().map(|step| (probability(step) as f32).min(1.0)).collect()
    }

    fn best_path(&self, steps: &[Step], mut probabilities: Vec<f32>) -> Vec<(Bead, f32)> {
        // A sentence with no counterpart is the same bead wherever the other side stands.
        let sentences = self.band.sentences();
        let mut alone = sentences.each_ref().map(|run| vec![0.0; run.len()]);
        let place = |side: usize, step: &Step| step.end[side] - 1 - sentences[side].start;
        for (step, probability) in steps.iter().zip(&probabilities) {
            if let Kind::Skip(side) = step.kind {
                alone[side][place(side, step)] += probability;
            }
        }

        let mut best = vec![(NEVER, 0); self.beads.len()];
        best[0].0 = 0.0;
        for (index, step) in steps.iter().enumerate() {
            let gain = match step.kind {
                Kind::Bead(_) => probabilities[index] - self.parameters.doubt,
                Kind::Skip(side) => {
                    probabilities[index] = f32::min(alone[side][place(side, step)], 1.0);
                    0.5 * probabilities[index] - self.parameters.doubt
                }
            };
            let total = best[step.from / STATES].0 + gain;
            if total > best[step.to / STATES].0 {
                best[step.to / STATES] = (total, index);
            }
        }

        let mut beads = Vec::new();
        let mut cell = best.len() - 1;
        while cell > 0 {
            let index = best[cell].1;
            let Step { from, end, kind, score, .. } = steps[index];
            let shape = match kind {
                Kind::Bead(shape) => SHAPES[shape],
                Kind::Skip(side) => [1 - side, side],
            };
            let sentences = [0, 1].map(|side| end[side] - shape[side]..end[side]);
            beads.push((Bead { sentences, probability: probabilities[index] }, score));
            cell = from / STATES;
        }
        beads.reverse();
        beads
    }
}

/// ln(eᵃ + eᵇ).
fn log_add(a: f64, b: f64) -> f64 {
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    if low > high - 16.0 { high + f64::from(((low - high) as f32).exp().ln_1p()) } else { high }
}

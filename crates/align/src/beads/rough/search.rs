//! The best local match (Smith and Waterman) of many short probes in one long text.
//!
//! The cell (i, j) holds the best score of a chain of beads that ends after i sentences of a probe and j of
//! the text. The cells of a row depend on each other, so a vector holds the same cell of 16 probes instead.

use std::ops::Range;

use crosslsa_kernels::with_simd;
use crosslsa_text::rows::entries;
use foldhash::HashMap;
use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use super::score::{ENDINGS, Run, SHAPES, SKIP, Sequence, Shape, WIDEST};

const LANES: usize = 16;
/// The columns of one task. It starts earlier, by more than a probe's match can span.
const BLOCK: usize = 16_384;
const LEAD_IN: usize = 512;

type Lanes = [f32; LANES];

/// A cell of the lattice and its score.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell {
    pub row: usize,
    pub column: usize,
    pub score: f32,
}

/// For each of `probes`, the end of its best chain of beads within one of the `stretches` of `text`.
pub(super) fn search(probes: &[Sequence], text: &Sequence, stretches: &[Range<usize>]) -> Vec<Cell> {
    let blocks = Vec::from_iter(stretches.iter().flat_map(|stretch| {
        let block =
            |start: usize| start.saturating_sub(LEAD_IN).max(stretch.start)..(start + BLOCK).min(stretch.end);
        stretch.clone().step_by(BLOCK).map(block)
    }));
    let search = |probes: &[Sequence]| {
        let batch = &Batch::new(probes, text);
        let sweep =
            |block: &Range<usize>| with_simd(Sweep { batch, text, columns: block.start + 1..block.end + 1 });
        let blocks: Vec<[Cell; LANES]> = blocks.par_iter().map(sweep).collect();
        let better = |best: Cell, next: Cell| if next.score > best.score { next } else { best };
        let best = |lane| blocks.iter().map(|cells| cells[lane]).fold(Cell::default(), better);
        Vec::from_iter((0..probes.len()).map(best))
    };
    probes.par_chunks(LANES).flat_map_iter(search).collect()
}

/// Up to [`LANES`] probes side by side.
struct Batch {
    rows: Vec<Row>,
    /// For each anchor, the rows and lanes that hold it, with its weight there.
    postings: HashMap<u32, Vec<(u16, u16, f32)>>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row {
    runs: [Run<Lanes>; WIDEST],
    /// What each ending of a column's sentence adds.
    gains: [Lanes; ENDINGS],
}

impl Batch {
    fn new(probes: &[Sequence], text: &Sequence) -> Self {
        // No bead ends past the last sentence of a probe.
        let absent = Run { length: [0.0; LANES], rarity: [f32::NEG_INFINITY; LANES], penalty: [0.0; LANES] };
        let height = probes.iter().map(Sequence::len).max().unwrap_or(0);
        let mut rows = vec![Row { runs: [absent; WIDEST], gains: Default::default() }; height];
        let mut postings = HashMap::<u32, Vec<_>>::default();
        for (lane, probe) in probes.iter().enumerate() {
            for (row, end) in rows.iter_mut().zip(1..=probe.len()) {
                for (lanes, runs) in row.runs.iter_mut().zip(&probe.runs) {
                    let Run { length, rarity, penalty } = runs.at(end);
                    (lanes.length[lane], lanes.rarity[lane], lanes.penalty[lane]) = (length, rarity, penalty);
                }
                row.gains[probe.endings[end] as usize][lane] = probe.ending_gain(end, text);
                for (key, weight) in entries(probe.anchors(), probe.sentence(end)) {
                    postings.entry(key).or_default().push((end as u16 - 1, lane as u16, weight));
                }
            }
        }
        Self { rows, postings }
    }
}

/// What a sweep remembers of one cell.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct State {
    score: Lanes,
    /// The weight of the anchors that the cell's two sentences share.
    shared: Lanes,
}

/// One pass of a batch along some columns.
struct Sweep<'a> {
    batch: &'a Batch,
    text: &'a Sequence<'a>,
    columns: Range<usize>,
}

impl WithSimd for Sweep<'_> {
    type Output = [Cell; LANES];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        // The current column and those before it. Each begins with the cells above the first row.
        let mut recent = [(); WIDEST + 1].map(|()| vec![State::default(); WIDEST + self.batch.rows.len()]);
        let mut best = [Cell::default(); LANES];
        for column in self.columns.clone() {
            recent.rotate_right(1);
            let cells = &mut recent[0][WIDEST..];
            cells.iter_mut().for_each(|cell| cell.shared = [0.0; LANES]);
            for (key, weight) in entries(self.text.anchors(), self.text.sentence(column)) {
                for &(row, lane, own) in self.batch.postings.get(&key).into_iter().flatten() {
                    cells[usize::from(row)].shared[usize::from(lane) % LANES] += own.min(weight);
                }
            }
            let mut peaks = [0.0; LANES];
            for (part, peak) in S::as_mut_simd_f32s(&mut peaks).0.iter_mut().enumerate() {
                *peak = self.advance(Part { simd, part }, column, &mut recent);
            }
            for (lane, (best, score)) in best.iter_mut().zip(peaks).enumerate() {
                if score > best.score {
                    let row = recent[0][WIDEST..].iter().take_while(|cell| cell.score[lane] < score).count();
                    *best = Cell { row: row + 1, column, score };
                }
            }
        }
        best
    }
}

impl Sweep<'_> {
    /// Fills in one part of the scores of the first of `recent`, and returns the highest of each lane.
    #[inline(always)]
    fn advance<S: Simd>(
        &self,
        part: Part<S>,
        column: usize,
        recent: &mut [Vec<State>; WIDEST + 1],
    ) -> S::f32s {
        let simd = part.simd;
        let runs = &self.text.runs;
        let others = [runs[0].at(column), runs[1].at(column), runs[2].at(column)];
        let ending = usize::from(self.text.endings[column]) % ENDINGS;
        let (zero, skip) = (simd.splat_f32s(0.0), simd.splat_f32s(SKIP));
        let (mut peak, mut above) = (zero, zero);
        let [current, first, second, third] = recent;
        for (top, row) in self.batch.rows.iter().enumerate() {
            let rows = top..top + WIDEST + 1;
            let near = [&current[rows.clone()], &first[rows.clone()], &second[rows.clone()], &third[rows]];
            // A loop over the shapes would not be unrolled.
            let [a, b, c, d, e, f] = SHAPES;
            let ab = simd.max_f32s(part.chain(a, row, &others, near), part.chain(b, row, &others, near));
            let cd = simd.max_f32s(part.chain(c, row, &others, near), part.chain(d, row, &others, near));
            let ef = simd.max_f32s(part.chain(e, row, &others, near), part.chain(f, row, &others, near));
            let bead = simd.add_f32s(simd.max_f32s(simd.max_f32s(ab, cd), ef), part.of(&row.gains[ending]));
            let skipped = simd.add_f32s(simd.max_f32s(above, part.of(&near[1][WIDEST].score)), skip);
            above = simd.max_f32s(simd.max_f32s(bead, zero), skipped);
            peak = simd.max_f32s(peak, above);
            S::as_mut_simd_f32s(&mut current[top + WIDEST].score).0[part.part] = above;
        }
        peak
    }
}

/// As many of the lanes as one vector holds.
#[derive(Clone, Copy)]
struct Part<S> {
    simd: S,
    part: usize,
}

impl<S: Simd> Part<S> {
    #[inline(always)]
    fn of(self, lanes: &Lanes) -> S::f32s {
        S::as_simd_f32s(lanes).0[self.part]
    }

    /// The score of the best chain that ends in a bead of `shape`. `near` holds the cell's column and those
    /// before it, each down to the cell's row.
    #[inline(always)]
    fn chain(self, shape: Shape, row: &Row, others: &[Run; WIDEST], near: [&[State]; WIDEST + 1]) -> S::f32s {
        let simd = self.simd;
        let Shape { height, width, .. } = shape;
        let (own, other) = (&row.runs[height - 1], others[width - 1]);
        let own = Run {
            length: self.of(&own.length),
            rarity: self.of(&own.rarity),
            penalty: self.of(&own.penalty),
        };
        let other = Run {
            length: simd.splat_f32s(other.length),
            rarity: simd.splat_f32s(other.rarity),
            penalty: simd.splat_f32s(other.penalty),
        };
        let (first, last) = (&near[width - 1][WIDEST + 1 - height], &near[0][WIDEST]);
        let shared = simd.add_f32s(self.of(&first.shared), self.of(&last.shared));
        simd.add_f32s(self.of(&near[width][WIDEST - height].score), shape.score(simd, own, other, shared))
    }
}

#[cfg(test)]
mod tests {
    use crosslsa_text::repeats::Role;
    use rand::RngExt;

    use super::super::anchors::Anchors;
    use super::super::score::{Bead, Features};
    use super::*;
    use crate::beads::Sentence;
    use crosslsa_text::rows::stack;
    use crosslsa_text::sentences::Ending;

    #[test]
    fn a_copy_is_found_across_two_blocks_with_the_score_of_its_beads() {
        let (rng, count) = (&mut crosslsa_kernels::seeded(0), BLOCK + 100);
        let sentence = |_| Sentence {
            tokens: 0..0,
            letters: rng.random_range(10.0..300.0),
            ending: Ending::Stop,
            role: Role::Text,
        };
        let sentences = Vec::from_iter((0..count).map(sentence));
        let weights = stack((0..count as u32).map(|at| [(at % 1000, 3.0)].into_iter()), 1000);
        let anchors = Anchors { weights, penalty: 0.5 };
        let features = Features::new(&sentences, &anchors, 1.0);
        let text = features.arrange(0..count);
        let probes = [features.arrange(BLOCK - 20..BLOCK + 20), features.arrange(5..15)];

        let found = search(&probes, &text, &[0..3, 3..count]);
        assert_eq!([0, 1].map(|at| (found[at].row, found[at].column)), [(40, BLOCK + 20), (10, 15)]);
        let beads = (1..=40).map(|row| Bead::new([&probes[0], &text], [row, BLOCK - 20 + row], SHAPES[0]));
        assert!((found[0].score - beads.map(|bead| bead.score).sum::<f32>()).abs() < 1e-2);
        let sweep = Sweep { batch: &Batch::new(&probes, &text), text: &text, columns: 1..100 };
        assert_eq!(sweep.with_simd(pulp::Scalar)[1].score, found[1].score);
    }
}

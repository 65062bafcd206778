//! Cutting the spectrum into brackets of one eigenvalue each, then finding the vector in each.

use std::array::from_fn;
use std::ops::Range;

use faer::Mat;
use rand::RngExt;
use rayon::prelude::*;

use super::Band;
use super::shifted::{LANES, Lanes, Shifted, rayleigh};
use crate::pages::Rows;
use crate::seeded;

/// A bracket is this many times narrower than the distance to the next, so each step of inverse
/// iteration from its middle gains at least twice this factor.
const ISOLATION: f64 = 16.0;

/// Enough steps for [`ANGLE`] from a usual start, and from an unlucky one.
const STEPS: [usize; 2] = [6, 10];

/// How far a vector may be from the true one.
const ANGLE: f64 = 1e-6;

/// Brackets narrower than this share of the largest eigenvalue cannot be trusted without pivoting.
const RESOLUTION: f64 = 1e-12;

/// Holds the eigenvalue with this `index`, counted from the largest.
#[derive(Clone, Copy)]
struct Bracket {
    index: usize,
    low: f64,
    high: f64,
}

impl Bracket {
    fn width(&self) -> f64 {
        self.high - self.low
    }

    fn middle(&self) -> f64 {
        self.low + self.width() / 2.0
    }
}

/// The distance from the bracket at `at` to the nearer of its neighbours.
fn gap(brackets: &[Bracket], at: usize) -> f64 {
    let above = at.checked_sub(1).map_or(f64::INFINITY, |above| brackets[above].low - brackets[at].high);
    brackets.get(at + 1).map_or(above, |below| above.min(brackets[at].low - below.high))
}

impl Band {
    /// The eigenvalue at `index`, counted from the largest, given a lower bound on it. The answer is a
    /// lower bound too, within `precision(answer)`.
    pub fn eigenvalue(&self, index: usize, at_least: f64, precision: impl Fn(f64) -> f64) -> f64 {
        let mut brackets = [Bracket { low: at_least, ..self.bracket(index) }];
        let least = RESOLUTION * self.largest_diagonal();
        self.narrow(&mut brackets, |brackets, _| brackets[0].width() > precision(brackets[0].low).max(least));
        brackets[0].low
    }

    /// The eigenvalues at `indices`, counted from the largest, and their vectors as columns. There are
    /// none if some are too close together to be told apart this way. If `thorough`, the tiny entries at the end
    /// of a vector are right too.
    pub fn eigenpairs(&self, indices: Range<usize>, thorough: bool) -> Option<(Vec<f64>, Mat<f64>)> {
        let with_neighbours = indices.start.saturating_sub(1)..(indices.end + 1).min(self.size());
        let mut brackets: Vec<Bracket> = with_neighbours.clone().map(|index| self.bracket(index)).collect();
        let least = RESOLUTION * self.largest_diagonal();
        let crowded = |brackets: &[Bracket], at: usize| ISOLATION * brackets[at].width() > gap(brackets, at);
        self.narrow(&mut brackets, |brackets, at| crowded(brackets, at) && brackets[at].width() > least);

        let places: Vec<usize> = indices.map(|index| index - with_neighbours.start).collect();
        if places.iter().any(|&at| crowded(&brackets, at)) {
            return None;
        }
        let groups = places.par_chunks(LANES).with_min_len(share(places.len().div_ceil(LANES)));
        let groups = groups.map_init(
            || Shifted::new(self),
            |shifted, places| self.inverse_iteration(shifted, &brackets, places, thorough),
        );
        let (values, vectors): (Vec<Lanes>, Vec<Rows<f64>>) =
            groups.collect::<Option<Vec<_>>>()?.into_iter().unzip();
        let vectors = Mat::from_fn(self.size(), places.len(), |i, j| vectors[j / LANES][i][j % LANES]);
        Some((values.as_flattened()[..places.len()].to_vec(), vectors))
    }

    /// The first `index + 1` eigenvalues add up to no more than the trace.
    fn bracket(&self, index: usize) -> Bracket {
        let trace: f64 = self.diagonal_entries().map(f64::abs).sum();
        Bracket { index, low: 0.0, high: trace.min(2.0 * trace / (index + 1) as f64) * 1.001 }
    }

    /// Cuts the brackets until none is `open`. Each round fills whole vectors with cuts.
    fn narrow(&self, brackets: &mut [Bracket], open: impl Fn(&[Bracket], usize) -> bool) {
        // Brackets that start alike can share their cuts.
        let highest = brackets[0].high;
        brackets.iter_mut().for_each(|bracket| bracket.high = highest);
        let mut workers: Vec<Shifted> = Vec::new();
        for _ in 0..f64::MANTISSA_DIGITS {
            let open: Vec<Bracket> =
                (0..brackets.len()).filter(|&at| open(brackets, at)).map(|at| brackets[at]).collect();
            if open.is_empty() {
                return;
            }
            let (each, mut cuts) = (open.len().next_multiple_of(LANES) / open.len(), Vec::new());
            for alike in open.chunk_by(|a, b| (a.low, a.high) == (b.low, b.high)) {
                let pieces = alike.len() * each + 1;
                cuts.extend(
                    (1..pieces).map(|cut| alike[0].low + alike[0].width() * cut as f64 / pieces as f64),
                );
            }
            cuts.resize(cuts.len().next_multiple_of(LANES), cuts[0]);

            let groups = cuts.as_chunks::<LANES>().0;
            let tasks = groups.par_chunks(share(groups.len()));
            workers.resize_with(workers.len().max(tasks.len()), || Shifted::new(self));
            let counts: Vec<Vec<[usize; LANES]>> = tasks
                .zip(&mut workers)
                .map(|(groups, shifted)| groups.iter().map(|shifts| shifted.factorize(shifts)).collect())
                .collect();
            let mut cuts: Vec<(f64, usize)> =
                cuts.into_iter().zip(counts.concat().into_flattened()).collect();
            cuts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for bracket in brackets.iter_mut() {
                for &(cut, above) in &cuts[cuts.partition_point(|&(cut, _)| cut <= bracket.low)..] {
                    if cut >= bracket.high || above <= bracket.index {
                        bracket.high = bracket.high.min(cut);
                        break;
                    }
                    bracket.low = cut;
                }
            }
        }
    }

    /// The eigenpairs in the brackets at `places`, one in each lane.
    fn inverse_iteration(
        &self,
        shifted: &mut Shifted,
        brackets: &[Bracket],
        places: &[usize],
        thorough: bool,
    ) -> Option<(Lanes, Rows<f64>)> {
        shifted.factorize(&from_fn(|lane| brackets[places[lane.min(places.len() - 1)]].middle()));
        let mut rng = seeded(0);
        let mut vectors = Rows::zeros(self.size());
        vectors.fill_with(|| [rng.random_range(-1.0..1.0); LANES]);
        for step in 1..=STEPS[1] {
            shifted.iterate(&mut vectors);
            if step >= STEPS[usize::from(thorough)] && step % 2 == 0 {
                // The sine of the angle to the true vector is at most the residual over the gap.
                let (values, residuals) = rayleigh(self, &vectors);
                let sound = |(lane, &at): (usize, &usize)| {
                    let (bracket, gap) = (brackets[at], gap(brackets, at));
                    (values[lane] - bracket.middle()).abs() <= gap / 4.0 && residuals[lane] <= ANGLE * gap
                };
                if places.iter().enumerate().all(sound) {
                    return Some((values, vectors));
                }
            }
        }
        None
    }
}

/// How many of `groups` each thread takes.
fn share(groups: usize) -> usize {
    groups.div_ceil(rayon::current_num_threads()).max(1)
}

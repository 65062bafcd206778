//! A hidden Markov model of word order, in one direction: each token picks a place on the other side, or none.
//!
//! The chance of a place depends on the jump from the last one picked. Short jumps have chances of their own,
//! and the rest is spread evenly, so a step is a short convolution and not a product with a matrix.

use std::array::from_fn;

use super::band::RUN;

/// Jumps of up to this many places, either way, have chances of their own.
const NEAR: usize = 5;
/// The kinds of jump: from `-NEAR` to `NEAR`, and then to anywhere.
pub const KINDS: usize = 2 * NEAR + 2;
const ANYWHERE: usize = KINDS - 1;

/// The chance, or the count, of each kind of jump.
pub type Jumps = [f32; KINDS];

/// What is expected before any text is seen: mostly the next place.
pub const USUAL: Jumps = [0.003, 0.005, 0.01, 0.02, 0.04, 0.05, 0.55, 0.13, 0.05, 0.02, 0.01, 0.112];

type Run = [f32; RUN];

/// A number for each token and each place. Place 0 is before the other side's first token, and one more is
/// after its last.
#[derive(Default)]
pub struct Grid {
    runs: Vec<Run>,
    /// Runs in a row.
    width: usize,
    /// Tokens on the other side.
    others: usize,
}

impl Grid {
    /// Zeros, for `tokens` that pick among `others`.
    #[inline(always)]
    pub fn reset(&mut self, tokens: usize, others: usize) {
        (self.width, self.others) = ((others + 2).div_ceil(RUN), others);
        self.runs.clear();
        self.runs.resize(tokens * self.width, [0.0; RUN]);
    }

    /// The numbers of `token`, one for each token of the other side.
    #[inline(always)]
    pub fn row(&self, token: usize) -> &[f32] {
        &self.runs.as_flattened()[token * self.width * RUN + 1..][..self.others]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, token: usize) -> &mut [f32] {
        &mut self.runs.as_flattened_mut()[token * self.width * RUN + 1..][..self.others]
    }
}

/// Room for the forward-backward algorithm.
#[derive(Default)]
pub struct Trellis {
    /// Before each token and after the last, the chance of each place to be the last one picked. A run of
    /// zeros stands on either side of each row.
    forward: Vec<Run>,
    /// What each row was multiplied by, to sum to 1.
    scales: Vec<f32>,
    /// The chance of reaching each place, for each token.
    reached: Vec<Run>,
    backward: Vec<Run>,
    /// `backward` times a token's odds, between runs of zeros.
    onward: Vec<Run>,
}

impl Trellis {
    /// Replaces the `odds` of each token at each place by its probability. `nulls` are the tokens' odds of
    /// picking none. The expected jumps are added to `counts`.
    #[inline(always)]
    pub fn solve(&mut self, odds: &mut Grid, nulls: &[f32], jumps: &Jumps, mut counts: Option<&mut Jumps>) {
        let (width, padded) = (odds.width, odds.width + 2);
        let mut ahead = *jumps;
        ahead[ANYWHERE] /= odds.others as f32;
        let mut behind = ahead;
        behind[..ANYWHERE].reverse();
        self.run_forward(odds, nulls, &behind);

        self.onward.clear();
        self.onward.resize(padded, [0.0; RUN]);
        self.onward.as_flattened_mut()[RUN + odds.others + 1] = 1.0;
        self.backward.clear();
        self.backward.extend((0..width).map(|run| convolve(&self.onward, run, &ahead, 1.0)));
        let last = &self.forward[nulls.len() * padded + 1..][..width];
        let mut scale = 1.0 / dot(last.as_flattened(), self.backward.as_flattened());
        self.backward.as_flattened_mut().iter_mut().for_each(|chance| *chance *= scale);

        for (token, &null) in nulls.iter().enumerate().rev() {
            scale = self.scales[token];
            let mut total = [0.0; RUN];
            for run in 0..width {
                let (cell, backward) = (&mut odds.runs[token * width + run], self.backward[run]);
                let onward: Run = from_fn(|lane| cell[lane] * backward[lane] * scale);
                let reached = self.reached[token * width + run];
                *cell = from_fn(|lane| reached[lane] * onward[lane]);
                total = from_fn(|lane| total[lane] + onward[lane]);
                self.onward[run + 1] = onward;
            }
            let total = sum(total);
            if let Some(counts) = &mut counts {
                let before = self.forward[token * padded + 1..][..width].as_flattened();
                for kind in 0..ANYWHERE {
                    counts[kind] +=
                        ahead[kind] * dot(before, &self.onward.as_flattened()[RUN - NEAR + kind..]);
                }
                counts[ANYWHERE] += ahead[ANYWHERE] * total;
            }
            for (run, backward) in self.backward.iter_mut().enumerate() {
                let jumped = convolve(&self.onward, run, &ahead, total);
                *backward = from_fn(|lane| jumped[lane] + null * scale * backward[lane]);
            }
        }
    }

    #[inline(always)]
    fn run_forward(&mut self, odds: &Grid, nulls: &[f32], behind: &Jumps) {
        let (width, padded) = (odds.width, odds.width + 2);
        self.forward.clear();
        self.forward.resize((nulls.len() + 1) * padded, [0.0; RUN]);
        self.forward[1][0] = 1.0;
        self.scales.clear();
        self.reached.clear();
        for (token, &null) in nulls.iter().enumerate() {
            let (before, after) = self.forward[token * padded..].split_at_mut(padded);
            let mut total = [0.0; RUN];
            for run in 0..width {
                let (reached, cell) = (convolve(before, run, behind, 1.0), odds.runs[token * width + run]);
                let stayed = before[run + 1];
                let chances: Run = from_fn(|lane| reached[lane] * cell[lane] + null * stayed[lane]);
                total = from_fn(|lane| total[lane] + chances[lane]);
                after[run + 1] = chances;
                self.reached.push(reached);
            }
            let scale = 1.0 / sum(total);
            for chances in &mut after[1..=width] {
                // What is left at the start only ever shrinks, and would become denormal, which is slow.
                *chances =
                    from_fn(|lane| if chances[lane] * scale > 1e-20 { chances[lane] * scale } else { 0.0 });
            }
            self.scales.push(scale);
        }
    }
}

/// One `run` of the convolution of `jumps` with a `padded` row that sums to `total`.
#[inline(always)]
fn convolve(padded: &[Run], run: usize, jumps: &Jumps, total: f32) -> Run {
    let window = &padded[run..run + 3].as_flattened()[RUN - NEAR..];
    let mut sums = [jumps[ANYWHERE] * total; RUN];
    for kind in 0..ANYWHERE {
        for lane in 0..RUN {
            sums[lane] += jumps[kind] * window[kind + lane];
        }
    }
    sums
}

#[inline(always)]
fn sum(run: Run) -> f32 {
    let half: [f32; 8] = from_fn(|lane| run[lane] + run[lane + 8]);
    let quarter: [f32; 4] = from_fn(|lane| half[lane] + half[lane + 4]);
    (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
}

/// Over the whole runs that both have.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; RUN];
    for (a, b) in a.as_chunks::<RUN>().0.iter().zip(b.as_chunks::<RUN>().0) {
        sums = from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sum(sums)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_are_those_of_a_sum_over_all_paths() {
        let (others, nulls) = (19, [0.3, 0.02, 0.1]);
        let odds = |token: usize, other: usize| 0.01 + ((token * 7 + other * 5) % 11) as f32 / 11.0;
        let jump = |from: usize, to: usize| {
            let near = (to + NEAR).checked_sub(from).filter(|&kind| kind < ANYWHERE);
            near.map_or(0.0, |kind| USUAL[kind]) + USUAL[ANYWHERE] / others as f32
        };
        let (mut expected, mut total) = ([[0.0; 20]; 3], 0.0);
        for path in 0..20 * 20 * 20 {
            // 0 is no place.
            let places = [path % 20, path / 20 % 20, path / 400];
            let (mut last, mut weight) = (0, 1.0);
            for (token, place) in places.into_iter().enumerate() {
                weight *= if place == 0 { nulls[token] } else { jump(last, place) * odds(token, place - 1) };
                last = if place == 0 { last } else { place };
            }
            let weight = f64::from(weight * jump(last, others + 1));
            total += weight;
            expected.iter_mut().zip(places).for_each(|(row, place)| row[place] += weight);
        }

        let (mut grid, mut counts) = (Grid::default(), [0.0; KINDS]);
        grid.reset(3, others);
        for token in 0..3 {
            grid.row_mut(token).iter_mut().enumerate().for_each(|(other, cell)| *cell = odds(token, other));
        }
        Trellis::default().solve(&mut grid, &nulls, &USUAL, Some(&mut counts));
        for (token, expected) in expected.iter().enumerate() {
            for (&found, expected) in grid.row(token).iter().zip(&expected[1..]) {
                assert!((f64::from(found) - expected / total).abs() < 1e-5);
            }
        }
        let linked: f64 = expected.iter().map(|row| 1.0 - row[0] / total).sum();
        assert!((f64::from(counts.iter().sum::<f32>()) - linked).abs() < 1e-4);
    }
}

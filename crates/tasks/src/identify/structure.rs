//! Tests whether two texts resemble themselves in the same places.
//!
//! The cosines between a text's pieces are its latent semantic space without the arbitrary rotation.
//! A translation keeps them, whatever its script or punctuation.

use std::array::from_fn;
use std::iter::successors;
use std::ops::Range;

use crosslsa_align::beads::Bitext;
use crosslsa_align::significance::{Chance, DECOYS, decoy_order};
use crosslsa_kernels::seeded;
use crosslsa_text::RunningText;
use crosslsa_text::on_both;
use crosslsa_text::repeats::Role;
use rayon::prelude::*;

const PIECES: usize = 64;
/// Shorter pieces share too few words to be compared.
const FEWEST_PIECE_WORDS: usize = 30;
/// Either end of a text may be out of step by one part in this many.
const DRIFT: usize = 8;
/// A floor on the spread of chance scores: decoys understate it for texts made of short articles.
const LEAST_SCALE: f64 = 0.5;

/// A number for each decoy, and last for the text itself. Side by side, they are computed as vectors.
type Orders = [f32; DECOYS + 1];

/// The p-value of the best straight line between two texts, and the pieces that it pairs.
pub(super) fn compare(Bitext { texts, roles, .. }: &Bitext, seed: u64) -> (f64, Vec<[Range<usize>; 2]>) {
    let count = (texts[0].words().min(texts[1].words()) / FEWEST_PIECE_WORDS).min(PIECES);
    if count < 2 * DRIFT {
        return (1.0, Vec::new());
    }
    let pieces = on_both(|side| texts[side].pieces(count));
    let [source, target] = on_both(|side| residuals(cosines(texts[side], &roles[side], &pieces[side])));
    let mut rng = seeded(seed);
    let mut orders: Vec<_> =
        (0..DECOYS).map(|_| decoy_order(0..count, count.div_ceil(4), &mut rng)).collect();
    orders.push(Vec::from_iter(0..count));
    let rearranged = |i: usize, j: usize| from_fn(|order| target[orders[order][i]][orders[order][j]]);
    let targets = Vec::from_iter((0..count).map(|i| Vec::from_iter((0..=i).map(|j| rearranged(i, j)))));

    let lines = lines(count);
    let scores: Vec<Orders> = lines.par_iter().map(|line| agreement(&source, &targets, line)).collect();
    let best: Orders = from_fn(|order| scores.iter().map(|scores| scores[order]).fold(f32::MIN, f32::max));
    let (chance, score) = (Chance::fit(&best[..DECOYS], LEAST_SCALE), best[DECOYS]);
    let line = &lines[scores.iter().position(|scores| scores[DECOYS] == score).unwrap_or(0)];
    let paired = line.iter().map(|&(i, j)| [pieces[0][i].clone(), pieces[1][j].clone()]);
    (chance.p_value(score, 1), paired.collect())
}

/// Every straight pairing of pieces whose ends drift no further than allowed.
fn lines(count: usize) -> Vec<Vec<(usize, usize)>> {
    let drift = (count / DRIFT) as i32;
    let line = |(first, last): (i32, i32)| {
        let shift = |i: usize| {
            (first as f32 + (last - first) as f32 * i as f32 / (count - 1) as f32).round() as isize
        };
        (0..count).filter_map(|i| Some((i, i.checked_add_signed(shift(i)).filter(|&j| j < count)?))).collect()
    };
    (-drift..=drift).flat_map(|first| (-drift..=drift).map(move |last| (first, last))).map(line).collect()
}

/// The sum of products of corresponding residuals, scaled to unit variance were they independent.
fn agreement(source: &[Vec<f32>], targets: &[Vec<Orders>], line: &[(usize, usize)]) -> Orders {
    let mut sums = [0.0; DECOYS + 1];
    for (done, &(i, j)) in line.iter().enumerate() {
        for &(k, l) in &line[..done] {
            let (own, others) = (source[i][k], &targets[j][l]);
            sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += own * other);
        }
    }
    sums.map(|sum| sum / ((line.len() * (line.len() - 1) / 2) as f32).sqrt())
}

/// Cosines between the pieces' sets of terms, weighted by inverse document frequency.
fn cosines(text: &RunningText, roles: &[Role], pieces: &[Range<usize>]) -> Vec<Vec<f32>> {
    const { assert!(PIECES <= u64::BITS as usize) };
    let mut places = vec![0u64; text.stems.count];
    for (index, piece) in pieces.iter().enumerate() {
        let stems = text.stems.of(&text.side.terms[piece.clone()]).zip(&roles[piece.clone()]);
        stems.filter(|(_, role)| **role == Role::Text).for_each(|(stem, _)| places[stem] |= 1 << index);
    }
    let count = pieces.len();
    let mut gram = vec![vec![0.0; count]; count];
    for places in places.into_iter().filter(|&places| places != 0) {
        let members = || {
            let rests = successors(Some(places), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
        };
        let weight = (count as f32 / places.count_ones() as f32).ln().powi(2);
        members().for_each(|i| members().for_each(|j| gram[i][j] += weight));
    }
    let norm = |i: usize| gram[i][i].sqrt().max(f32::EPSILON);
    (0..count).map(|i| (0..count).map(|j| gram[i][j] / (norm(i) * norm(j))).collect()).collect()
}

/// What is left of the cosines without the patterns that all texts share: some pieces resemble
/// every other, and near pieces resemble each other. Each distance is scaled to unit variance.
fn residuals(mut cosines: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
    let count = cosines.len();
    cosines.iter_mut().flatten().for_each(|cosine| *cosine = cosine.sqrt());
    let means: Vec<f32> =
        (0..count).map(|i| (cosines[i].iter().sum::<f32>() - cosines[i][i]) / (count - 1) as f32).collect();
    let mut residuals = vec![vec![0.0; count]; count];
    for distance in 1..count {
        let diagonal: Vec<f32> =
            (distance..count).map(|j| cosines[j - distance][j] - means[j - distance] - means[j]).collect();
        let mean = diagonal.iter().sum::<f32>() / diagonal.len() as f32;
        let deviation =
            (diagonal.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / diagonal.len() as f32).sqrt();
        for (i, value) in diagonal.iter().enumerate() {
            let residual = (value - mean) / deviation.max(1e-3);
            (residuals[i][i + distance], residuals[i + distance][i]) = (residual, residual);
        }
    }
    residuals
}

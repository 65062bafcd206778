//! What the words of a sentence say about the sentences that may translate it.
//!
//! A token is translated by the term e with probability t(e), and otherwise by nothing that can be told from
//! chance. Against n tokens of the other side, its likelihood ratio is 1 − Σ t + Σ t(e) / (n rate(e)), the
//! second sum over those tokens. It is 1 for a word of which nothing is known, and 1 on average by chance.

use std::ops::Range;

use crosslsa_kernels::vectorized;

use super::Parameters;
use super::diagonal::Diagonal;
use super::habits::WIDEST;
use super::lexicon::Lexicon;
use super::side::{MOST_TERMS, Side};

/// The slots of a hash table of the terms that one sentence may become. It fits the nearest cache.
const SLOTS: usize = 8192;
const NONE: u16 = u16::MAX;
/// Sentences whose evidence is worked out together.
const LANES: usize = 8;

/// A token of the other side that may translate one of a sentence's.
#[derive(Clone, Copy)]
struct Match {
    place: u32,
    other: u32,
    /// t(e) / rate(e).
    weight: f32,
}

/// The matches of one sentence in a stretch of the other side.
pub(super) struct Matches {
    /// The sentences of that stretch.
    others: Range<usize>,
    /// Where the matches in each of them start.
    starts: Vec<u32>,
    matches: Vec<Match>,
    /// For each token, 1 − Σ t.
    untranslated: Vec<f32>,
    /// The rough evidence for the runs of each size that end with each of `others`.
    runs: Vec<[f32; WIDEST]>,
}

/// Finds matches.
pub(super) struct Matcher<'a> {
    sides: &'a [Side; 2],
    lexicon: &'a Lexicon<'a>,
    parameters: &'a Parameters,
    /// For each slot, the last of `wanted` whose term falls in it.
    last: [u16; SLOTS],
    wanted: Vec<Wanted>,
}

/// A term that the token at a place of the sentence may become.
#[derive(Clone, Copy)]
struct Wanted {
    term: u32,
    place: u16,
    /// The one before it in the same slot.
    before: u16,
    probability: f32,
}

impl<'a> Matcher<'a> {
    pub fn new(sides: &'a [Side; 2], lexicon: &'a Lexicon<'a>, parameters: &'a Parameters) -> Self {
        Self { sides, lexicon, parameters, last: [NONE; SLOTS], wanted: Vec::new() }
    }

    /// The matches of a `sentence` of `side` among `others`.
    pub fn matches(&mut self, side: usize, sentence: usize, others: Range<usize>) -> Matches {
        let mut untranslated = vec![1.0; self.sides[side].tokens_of(sentence).len()];
        self.lexicon.translate(side, sentence, |place, term, probability| {
            untranslated[place] -= probability;
            if self.wanted.len() < NONE.into() {
                let before =
                    std::mem::replace(&mut self.last[term as usize % SLOTS], self.wanted.len() as u16);
                self.wanted.push(Wanted { term, place: place as u16, before, probability });
            }
        });
        untranslated
            .iter_mut()
            .for_each(|share| *share = f32::max(*share, self.parameters.least_untranslated));

        let other = &self.sides[1 - side];
        let mut starts = Vec::with_capacity(others.len() + 1);
        starts.push(0);
        let mut matches = Vec::with_capacity(other.tokens(&others).len() / 2);
        for sentence in others.clone() {
            for token in other.tokens_of(sentence) {
                let term = other.terms[token];
                let mut next = self.last[term as usize % SLOTS];
                while let Some(wanted) = self.wanted.get(usize::from(next)) {
                    if wanted.term == term {
                        let weight = wanted.probability * other.rarity[token];
                        matches.push(Match { place: wanted.place.into(), other: token as u32, weight });
                    }
                    next = wanted.before;
                }
            }
            starts.push(matches.len() as u32);
        }
        self.wanted.drain(..).for_each(|wanted| self.last[wanted.term as usize % SLOTS] = NONE);
        let mut found = Matches { others, starts, matches, untranslated, runs: Vec::new() };
        found.runs = vectorized(
            #[inline(always)]
            || found.weigh_runs(other),
        );
        found
    }
}

impl Matches {
    /// The log-likelihood ratio of the run of `size` sentences that ends before `end`, whatever the word order.
    #[inline(always)]
    pub fn rough(&self, size: usize, end: usize) -> f32 {
        self.runs[end - 1 - self.others.start][size - 1]
    }

    /// The log-likelihood ratio of a `run` of sentences, which has the tokens `others`, where tokens should keep
    /// their order. The sentence starts at the token `first` of a side of a bead that has `tokens`.
    pub fn exact(
        &self,
        run: &Range<usize>,
        others: &Range<usize>,
        first: usize,
        tokens: usize,
        parameters: &Parameters,
    ) -> f32 {
        let mut found = [0.0; MOST_TERMS];
        let found = &mut found[..self.untranslated.len()];
        // A longer bead strays by a smaller share of its length.
        let width = parameters.width * (50.0 / (tokens + others.len()) as f32).sqrt().sqrt();
        for it in self.within(run) {
            let place = it.place as usize;
            let diagonal = Diagonal::new(first + place, [tokens, others.len()], parameters.order, width);
            found[place] += it.weight * diagonal.nearness(it.other as usize - others.start);
        }
        let share = (others.len() as f32 + 1.0).recip();
        let mut sum = 0.0;
        for (found, untranslated) in found.chunks(32).zip(self.untranslated.chunks(32)) {
            let ratios = found.iter().zip(untranslated).map(|(found, rest)| f64::from(rest + found * share));
            sum += ratios.product::<f64>().ln() as f32;
        }
        sum
    }

    #[inline(always)]
    fn within(&self, run: &Range<usize>) -> &[Match] {
        let [start, end] = [run.start, run.end].map(|at| self.starts[at - self.others.start] as usize);
        &self.matches[start..end]
    }

    #[inline(always)]
    fn weigh_runs(&self, other: &Side) -> Vec<[f32; WIDEST]> {
        let count = self.others.len().next_multiple_of(LANES);
        // A row for each token and a column for each sentence, after a margin for the runs that start too early.
        let width = WIDEST + count;
        let mut found = vec![0.0; self.untranslated.len() * width];
        let mut sizes = vec![0.0; width];
        for (sentence, column) in self.others.clone().zip(WIDEST..) {
            let sentence = sentence..sentence + 1;
            sizes[column] = other.tokens(&sentence).len() as f32;
            self.within(&sentence)
                .iter()
                .for_each(|it| found[it.place as usize * width + column] += it.weight);
        }

        let mut runs = vec![[0.0; WIDEST]; count];
        for (runs, start) in runs.chunks_mut(LANES).zip((0..).step_by(LANES)) {
            let shares = sums(&sizes[start..]).map(|sizes| sizes.map(|size| 1.0 / (size + 1.0)));
            let mut products = [[1.0; LANES]; WIDEST];
            let mut exponents = [[0; LANES]; WIDEST];
            for (place, (row, rest)) in found.chunks(width).zip(&self.untranslated).enumerate() {
                let found = sums(&row[start..]);
                for size in 0..WIDEST {
                    for lane in 0..LANES {
                        products[size][lane] *= rest + found[size][lane] * shares[size][lane];
                    }
                }
                // Six ratios cannot overflow.
                if place % 6 == 5 {
                    for (product, exponent) in
                        products.as_flattened_mut().iter_mut().zip(exponents.as_flattened_mut())
                    {
                        *exponent += (product.to_bits() >> 23) as i32 - 127;
                        *product = f32::from_bits(product.to_bits() & 0x7f_ffff | 127 << 23);
                    }
                }
            }
            for (lane, run) in runs.iter_mut().enumerate() {
                for size in 0..WIDEST {
                    // The bits of a number are its logarithm, to within 0.03.
                    let rest = products[size][lane].to_bits() as f32 / (1 << 23) as f32 - 126.96;
                    run[size] = (exponents[size][lane] as f32 + rest) * std::f32::consts::LN_2;
                }
            }
        }
        runs
    }
}

/// The sums of the runs of each size that end with each of the [`LANES`] values after the first [`WIDEST`].
#[inline(always)]
fn sums(values: &[f32]) -> [[f32; LANES]; WIDEST] {
    let values = &values[..WIDEST + LANES];
    let mut sums = [[0.0; LANES]; WIDEST];
    let mut sum = [0.0; LANES];
    for size in 0..WIDEST {
        for lane in 0..LANES {
            sum[lane] += values[WIDEST - size + lane];
        }
        sums[size] = sum;
    }
    sums
}

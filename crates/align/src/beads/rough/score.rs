//! The rough score of a bead: a few sentences of one text set against a few of the other.
//!
//! A score is a log-likelihood ratio, translation against chance, summed over the bead's shape,
//! its two lengths (after Gale and Church), its closing marks and its anchors.

use std::ops::{Index, Range};

use crosslsa_core::Sparse;
use crosslsa_text::length::log_length;
use crosslsa_text::repeats::Role;
use crosslsa_text::rows::entries;
use pulp::{Scalar, Simd};

use super::anchors::Anchors;
use crate::beads::Sentence;

/// The most sentences that one side of a bead holds.
pub(super) const WIDEST: usize = 3;
pub(super) const SHAPES: [Shape; 6] = [
    Shape { height: 1, width: 1, prior: -0.4 },
    Shape { height: 1, width: 2, prior: -2.3 },
    Shape { height: 2, width: 1, prior: -2.3 },
    Shape { height: 2, width: 2, prior: -3.8 },
    Shape { height: 1, width: 3, prior: -3.8 },
    Shape { height: 3, width: 1, prior: -3.8 },
];
/// The kinds of closing mark.
pub(super) const ENDINGS: usize = 3;
/// The score of a sentence that has no counterpart.
pub(super) const SKIP: f32 = -2.0;
/// The scale of the Laplace distribution of a translation's log length about its source's.
const LENGTH_SPREAD: f32 = 0.1;
/// Every sentence that is no evidence is given this length and rarity. So any two score a little below 0, but
/// for what is filled into them.
const FORMULA_LETTERS: f32 = 60.0;
const FORMULA_RARITY: f32 = 0.3;
/// How often a translation copies the closing mark rather than drawing one by chance.
const ENDING_KEPT: f32 = 0.6;
/// The most that anchors add to one bead: the words of a name or a quotation are not independent.
const ANCHOR_CAP: f32 = 4.0;

/// The sentences on each side of a bead, and the logarithm of that shape's probability.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub height: usize,
    pub width: usize,
    prior: f32,
}

impl Shape {
    /// The score of a bead, short of [`Sequence::ending_gain`]. `shared` is the weight of the anchors that its
    /// first sentences share, plus that for its last.
    #[inline(always)]
    pub fn score<S: Simd>(self, simd: S, own: Run<S::f32s>, other: Run<S::f32s>, shared: S::f32s) -> S::f32s {
        // A single pair is both first and last. In a larger bead anchors meet more often by chance.
        let share = simd.splat_f32s(if self.height + self.width == 2 { 0.5 } else { 0.8 });
        let anchors = simd.sub_f32s(simd.mul_f32s(share, shared), simd.add_f32s(own.penalty, other.penalty));
        let rarity = simd.add_f32s(own.rarity, simd.add_f32s(other.rarity, simd.splat_f32s(self.prior)));
        let lengths = simd.sub_f32s(rarity, simd.abs_f32s(simd.sub_f32s(own.length, other.length)));
        simd.add_f32s(lengths, simd.min_f32s(anchors, simd.splat_f32s(ANCHOR_CAP)))
    }
}

/// One side of a bead, or many side by side.
#[derive(Clone, Copy, Default)]
pub(super) struct Run<T = f32> {
    /// Its log length, in units of [`LENGTH_SPREAD`].
    pub length: T,
    /// Its half of the score for a perfect length and unlike endings.
    pub rarity: T,
    /// Its half of what its anchors cost beforehand.
    pub penalty: T,
}

impl<T> Run<T> {
    #[inline(always)]
    pub fn at(&self, index: usize) -> Run
    where
        T: AsRef<[f32]>,
    {
        let at = |values: &T| values.as_ref()[index];
        Run { length: at(&self.length), rarity: at(&self.rarity), penalty: at(&self.penalty) }
    }

    #[inline(always)]
    pub fn slice(&self, range: Range<usize>) -> Run<&[f32]>
    where
        T: Index<Range<usize>, Output = [f32]>,
    {
        Run {
            length: &self.length[range.clone()],
            rarity: &self.rarity[range.clone()],
            penalty: &self.penalty[range],
        }
    }
}

/// Sentences of the two texts that translate each other.
#[derive(Clone, Debug)]
pub struct Bead {
    /// The sentences of each text, by index.
    pub sentences: [Range<usize>; 2],
    /// The log-likelihood ratio of translation against chance.
    pub score: f32,
}

impl Bead {
    /// The bead of `shape` that ends after `row` sentences of one sequence and `column` of the other.
    pub(super) fn new([rows, columns]: [&Sequence; 2], [row, column]: [usize; 2], shape: Shape) -> Self {
        let [first, last] = [(row + 1 - shape.height, column + 1 - shape.width), (row, column)]
            .map(|(row, column)| [rows.sentence(row), columns.sentence(column)]);
        let shared = |[own, other]: [usize; 2]| {
            let others = columns.anchors().outer_view(other).expect("it has a row for each sentence");
            let weight =
                |(key, weight): (u32, f32)| weight.min(others.get(key as usize).map_or(0.0, |&it| it));
            entries(rows.anchors(), own).map(weight).sum::<f32>()
        };
        let shared = if first == last { 2.0 * shared(last) } else { shared(first) + shared(last) };
        let (own, other) = (rows.runs[shape.height - 1].at(row), columns.runs[shape.width - 1].at(column));
        let gain =
            if rows.endings[row] == columns.endings[column] { rows.ending_gain(row, columns) } else { 0.0 };
        Self {
            sentences: [0, 1].map(|side| first[side].min(last[side])..first[side].max(last[side]) + 1),
            score: shape.score(Scalar, own, other, shared) + gain,
        }
    }
}

/// What scoring needs to know of each sentence of a text, apart from their order.
pub(super) struct Features<'a> {
    sentences: &'a [Sentence],
    pub anchors: &'a Anchors,
    scale: f32,
    rarity: [Rarity; WIDEST],
    ending_gain: [f32; ENDINGS],
}

impl<'a> Features<'a> {
    /// `scale` brings this text's lengths to the other's.
    pub fn new(sentences: &'a [Sentence], anchors: &'a Anchors, scale: f32) -> Self {
        let rarity = std::array::from_fn(|extra| {
            let runs = sentences.windows(extra + 1);
            Rarity::new(runs.map(|run| log_length(scale * run.iter().map(|s| s.letters).sum::<f32>())))
        });
        let mut endings = [1.0; ENDINGS];
        sentences.iter().for_each(|sentence| endings[sentence.ending as usize] += 1.0);
        let gain =
            |count: f32| (ENDING_KEPT / (1.0 - ENDING_KEPT) * (sentences.len() + 1) as f32 / count).ln_1p();
        Self { sentences, anchors, scale, rarity, ending_gain: endings.map(gain) }
    }

    pub fn len(&self) -> usize {
        self.sentences.len()
    }

    /// The sentences in a given order: as written, backwards, or rearranged as a decoy.
    pub fn arrange(&self, order: impl IntoIterator<Item = usize>) -> Sequence<'_> {
        let order: Vec<usize> = order.into_iter().collect();
        let mut runs: [Run<Vec<f32>>; WIDEST] = Default::default();
        for end in 0..=order.len() {
            let mut letters = 0.0;
            let mut own_letters = 0.0;
            let mut anchors = 0;
            for (extra, runs) in runs.iter_mut().enumerate() {
                if let Some(first) = end.checked_sub(extra + 1) {
                    let sentence = &self.sentences[order[first]];
                    letters += sentence.letters;
                    own_letters += if sentence.role == Role::Text { sentence.letters } else { 0.0 };
                    anchors += entries(&self.anchors.weights, order[first]).len();
                }
                let length = log_length(self.scale * letters);
                let (length, rarity) = if end <= extra {
                    (length, f32::NEG_INFINITY)
                } else if 2.0 * own_letters > letters {
                    (length, self.rarity[extra].of(length))
                } else {
                    (log_length(FORMULA_LETTERS * (extra + 1) as f32), FORMULA_RARITY)
                };
                runs.length.push(length / LENGTH_SPREAD);
                runs.rarity.push((rarity + (1.0 - ENDING_KEPT).ln()) / 2.0);
                runs.penalty.push(self.anchors.penalty * anchors as f32 / 2.0);
            }
        }
        let endings = [0].into_iter().chain(order.iter().map(|&at| self.sentences[at].ending as u8));
        Sequence { features: self, runs, endings: endings.collect(), order }
    }
}

/// Sentences in one order. They are counted from 1, as the rows and columns of a lattice are.
pub(super) struct Sequence<'a> {
    features: &'a Features<'a>,
    order: Vec<usize>,
    /// The runs of one, two and three sentences that end with each.
    pub runs: [Run<Vec<f32>>; WIDEST],
    pub endings: Vec<u8>,
}

impl Sequence<'_> {
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// The index in its text of the sentence at `place`.
    #[inline(always)]
    pub fn sentence(&self, place: usize) -> usize {
        self.order[place - 1]
    }

    #[inline(always)]
    pub fn anchors(&self) -> &Sparse {
        &self.features.anchors.weights
    }

    /// What a bead gains if its other side ends as the sentence at `place` does.
    #[inline(always)]
    pub fn ending_gain(&self, place: usize, other: &Sequence) -> f32 {
        let ending = usize::from(self.endings[place]);
        self.features.ending_gain[ending].min(other.features.ending_gain[ending])
    }
}

/// How unlikely chance is to match a log length: −ln of the mean of exp(−|difference| / spread).
struct Rarity([f32; Self::BINS]);

impl Rarity {
    const STEP: f32 = 0.04;
    const BINS: usize = 200;

    fn new(lengths: impl ExactSizeIterator<Item = f32>) -> Self {
        let total = lengths.len() as f32 + 1.0;
        let mut near = [0.0; Self::BINS];
        lengths.for_each(|length| near[Self::bin(length)] += 1.0);
        // An exponential filter, run once each way, sums over all pairs of bins.
        let decay = (-Self::STEP / LENGTH_SPREAD).exp();
        (1..Self::BINS).for_each(|bin| near[bin] += decay * near[bin - 1]);
        for bin in (1..Self::BINS).rev() {
            near[bin - 1] = decay * near[bin] + (1.0 - decay * decay) * near[bin - 1];
        }
        Self(near.map(|near| -((near + 1.0) / total).max(0.01).ln()))
    }

    fn bin(length: f32) -> usize {
        ((length / Self::STEP) as usize).min(Self::BINS - 1)
    }

    fn of(&self, length: f32) -> f32 {
        self.0[Self::bin(length)]
    }
}

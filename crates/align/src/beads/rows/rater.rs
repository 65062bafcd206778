//! The rating of two sentences, from their words and lengths as a bead's score is.

use std::ops::Range;

use crosslsa_text::statistics::logistic;

use super::Rating;
use crate::beads::diagonal::Diagonal;
use crate::beads::habits::{ChanceLengths, Proportions};
use crate::beads::known::Known;
use crate::beads::lexicon::Lexicon;
use crate::beads::side::{MARKS, MOST_TERMS, Side};
use crate::beads::{Bead, Parameters};

// These were chosen on news sentences in seven languages, of which some were damaged.

/// One token can make a translation no more than 1 + this times as likely. Neighbouring sentences share their names,
/// which are the rarest tokens.
const MOST_ODDS: f32 = 1.5;
/// The weight of the lengths against that of the words.
const LENGTHS: f32 = 0.6;
/// The least mean distance between log lengths. Rows that are nearly copies would make it less.
const LEAST_SPREAD: f32 = 0.09;
/// The shares of its text that a truncated side may have left.
const CUTS: [f32; 5] = [0.2, 0.3, 0.4, 0.5, 0.6];
/// Against the lengths, the weights of the words that a truncated side lacks, and of its closing mark.
const CUT_WORDS: f32 = 0.22;
const CUT_MARK: f32 = 1.2;
/// Takes the place of [`MOST_ODDS`] for those words.
const MOST_CUT_ODDS: f32 = 8.0;
/// The log odds from which a side is taken as truncated.
const LEAST_CUT: f32 = 3.2;
/// The translation of a shorter text may have any length, and only a lost mark shows it to be truncated.
const SHORTEST_WHOLE: f32 = 45.0;

const NONE: u8 = u8::MAX;

/// What some rows teach.
pub(super) struct Rater<'a> {
    pub sides: &'a [Side; 2],
    parameters: &'a Parameters,
    lexicon: Lexicon<'a>,
    proportions: Proportions,
    chance: [ChanceLengths; 2],
    /// For each side, how often it lacks a closing mark that the other has.
    unclosed: [f32; 2],
}

/// One thread's room to work in.
pub(super) struct Scratch {
    /// For each term, its last place in the sentence in hand.
    last: Vec<u8>,
    /// For each side, the likelihood ratio of each token.
    ratios: [Vec<f32>; 2],
}

impl Scratch {
    pub fn new(sides: &[Side; 2]) -> Self {
        let terms = sides[0].counts.len().max(sides[1].counts.len());
        Self { last: vec![NONE; terms], ratios: Default::default() }
    }
}

impl<'a> Rater<'a> {
    pub fn learn(
        sides: &'a [Side; 2],
        known: &[Known],
        examples: &[Bead],
        most_meetings: usize,
        parameters: &'a Parameters,
    ) -> Self {
        let guess = Proportions::guess(1.0, parameters);
        let proportions = guess.updated(parameters.guess_weight, &[examples], sides, parameters);
        let chance = [0, 1].map(|side| {
            let log_length = |run: &Range<usize>| proportions.log_length(side, sides[side].length(run));
            ChanceLengths::new(0..sides[side].len(), log_length)
        });
        let unclosed = [0, 1].map(|side| {
            let closed = examples.iter().map(Bead::start).filter(|pair| is_closed(sides, *pair, 1 - side));
            let lacking = closed.clone().filter(|pair| !is_closed(sides, *pair, side));
            (lacking.count() + 1) as f32 / (closed.count() + 20) as f32
        });
        let lexicon = Lexicon::learn(sides, known, examples.iter(), most_meetings, parameters);
        Self { sides, parameters, lexicon, proportions, chance, unclosed }
    }

    /// The rating of a source and a target sentence.
    pub fn rate(&self, pair: [usize; 2], scratch: &mut Scratch) -> Rating {
        let letters = [0, 1].map(|side| self.sides[side].letters[pair[side]]);
        self.weigh_tokens(pair, 0, scratch);
        self.weigh_tokens(pair, 1, scratch);
        let words = scratch.ratios.each_ref().map(|ratios| log_odds(ratios, MOST_ODDS));
        let tokens = scratch.ratios.each_ref().map(|ratios| ratios.len() as f32);
        let evidence = self.parameters.words * (words[0] + words[1]) + LENGTHS * self.lengths(letters);
        // What is left of a truncated side is still a translation.
        let is_truncated = |side: usize| {
            words[side] > -0.1 * tokens[side] && self.is_cut(pair, side, &scratch.ratios[1 - side])
        };
        Rating {
            evidence,
            score: logistic(evidence / (tokens[0] + tokens[1] + 4.0).sqrt()),
            is_truncated: (0..2).any(is_truncated),
        }
    }

    /// Finds the likelihood ratio of each token of one `side` of `pair`, by the formula of [`evidence`](crate::beads::evidence).
    fn weigh_tokens(&self, pair: [usize; 2], side: usize, scratch: &mut Scratch) {
        let [own, others] = [side, 1 - side].map(|side| self.sides[side].tokens_of(pair[side]));
        let terms = &self.sides[1 - side].terms[others.clone()];
        let rarity = &self.sides[1 - side].rarity[others.clone()];
        let mut before = [NONE; MOST_TERMS];
        for (&term, place) in terms.iter().zip(0u8..) {
            before[usize::from(place)] = std::mem::replace(&mut scratch.last[term as usize], place);
        }

        let Parameters { order, width, least_untranslated, .. } = *self.parameters;
        let mut untranslated = [1.0f32; MOST_TERMS];
        let mut found = [0.0f32; MOST_TERMS];
        self.lexicon.translate(side, pair[side], |place, term, probability| {
            untranslated[place] -= probability;
            let mut next = scratch.last[term as usize];
            while next != NONE {
                let other = usize::from(next);
                let diagonal = Diagonal::new(place, [own.len(), others.len()], order, width);
                found[place] += probability * rarity[other] * diagonal.nearness(other);
                next = before[other];
            }
        });
        terms.iter().for_each(|&term| scratch.last[term as usize] = NONE);

        let share = (others.len() as f32 + 1.0).recip();
        let ratio = |place: usize| untranslated[place].max(least_untranslated) + found[place] * share;
        scratch.ratios[side].clear();
        scratch.ratios[side].extend((0..own.len()).map(ratio));
    }

    /// The log-likelihood ratio of two lengths.
    fn lengths(&self, letters: [f32; 2]) -> f32 {
        let by_chance =
            |side: usize| self.chance[side].density(1, self.proportions.log_length(side, letters[side])).0;
        -(2.0 * self.spread()).ln() - self.distance(letters) - 0.5 * (by_chance(0) + by_chance(1))
    }

    fn spread(&self) -> f32 {
        self.proportions.spread.max(LEAST_SPREAD)
    }

    /// How far apart two lengths are, in units of the usual distance.
    fn distance(&self, letters: [f32; 2]) -> f32 {
        let [source, target] = [0, 1].map(|side| self.proportions.log_length(side, letters[side]));
        (source - target).abs() / self.spread()
    }

    /// Whether `side` translates only the start of the other, whose tokens have the ratios `whole`. The lengths would
    /// then agree better, the rest would have no translation, and the closing mark would be lost.
    fn is_cut(&self, pair: [usize; 2], side: usize, whole: &[f32]) -> bool {
        let letters = [0, 1].map(|side| self.sides[side].letters[pair[side]]);
        let mark = match [side, 1 - side].map(|side| is_closed(self.sides, pair, side)) {
            [false, true] => (0.5 / self.unclosed[side]).ln(),
            _ if letters[1 - side] < SHORTEST_WHOLE => return false,
            [true, _] => 0.5f32.ln(),
            [false, false] => 0.0,
        };
        let distance = self.distance(letters);
        let fits = |share: f32| {
            let mut start = letters;
            start[1 - side] *= share;
            let gain = distance - self.distance(start) + CUT_MARK * mark;
            let rest = &whole[(share * whole.len() as f32).ceil() as usize..];
            gain > 0.0 && gain - CUT_WORDS * log_odds(rest, MOST_CUT_ODDS) > LEAST_CUT
        };
        CUTS.into_iter().any(fits)
    }
}

/// The logarithm of the product of `ratios`, each of which is softly held below 1 + `most`.
fn log_odds(ratios: &[f32], most: f32) -> f32 {
    let held = |&ratio: &f32| f64::from(ratio * (1.0 + most) / (ratio + most));
    ratios.iter().map(held).product::<f64>().ln() as f32
}

/// Whether one `side` of `pair` ends in a punctuation mark.
fn is_closed(sides: &[Side; 2], pair: [usize; 2], side: usize) -> bool {
    sides[side].terms_of(pair[side]).last().is_some_and(|&term| (term as usize) < MARKS.len())
}

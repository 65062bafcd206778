//! Which of two sides' languages each document is in, by their commonest words. It works for any two.
//!
//! A naive Bayes classifier learns from the sides as they are, and again from its own verdicts, since a side
//! may hold much of the other's language.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::{EncodedSide, on_both};

/// The words of each side that are looked at.
const COMMON: usize = 200;
const ROUNDS: usize = 5;
/// A word marks a language if it has these log odds for it.
const MARKS: f32 = 1.6;
/// A foreign document has so many marks of the other language, nine for each of its own, and they are a third
/// of its common words. Two halves of one language differ only in their subjects, and fall short of that.
const FEWEST_MARKS: usize = 3;

/// How a document compares with its own side and with the other.
#[derive(Clone, Copy, Debug, Default)]
pub struct Leaning {
    /// The log odds that it is in the other side's language.
    pub odds: f32,
    /// Whether nearly all of it clearly is.
    pub is_foreign: bool,
}

/// The leaning of each segment of two `sides`.
pub fn leanings(sides: [&EncodedSide; 2]) -> [Vec<Leaning>; 2] {
    let counts = on_both(|side| sides[side].counts());
    let mut slots = HashMap::default();
    for word in [0, 1].into_iter().flat_map(|side| commonest(sides[side], &counts[side])) {
        let new = slots.len() + 1;
        slots.entry(word).or_insert(new);
    }
    // All other words share slot 0.
    let slot_of = on_both(|side| {
        Vec::from_iter(
            sides[side].vocabulary.iter().map(|word| slots.get(word).map_or(0, |&slot| slot as u16)),
        )
    });
    let mut tallies = [0, 1].map(|side| {
        let mut tally = vec![0.0; slots.len() + 1];
        slot_of[side]
            .iter()
            .zip(&counts[side])
            .for_each(|(&slot, &count)| tally[usize::from(slot)] += count as f64);
        tally
    });

    let mut leanings = sides.map(|side| vec![Leaning::default(); side.segments().len()]);
    for _ in 0..ROUNDS {
        let odds = [log_odds(&tallies[1], &tallies[0]), log_odds(&tallies[0], &tallies[1])];
        let mut is_settled = true;
        for side in [0, 1] {
            let slots = |segment| {
                sides[side].segment(segment).iter().map(|&word| usize::from(slot_of[side][word as usize]))
            };
            let judge = |segment| Leaning::new(slots(segment).map(|slot| odds[side][slot]));
            let new: Vec<Leaning> = (0..leanings[side].len()).into_par_iter().map(judge).collect();
            for (segment, (old, new)) in leanings[side].iter().zip(&new).enumerate() {
                if (old.odds > 0.0) != (new.odds > 0.0) {
                    let to = if new.odds > 0.0 { 1 - side } else { side };
                    for slot in slots(segment) {
                        tallies[to][slot] += 1.0;
                        tallies[1 - to][slot] -= 1.0;
                    }
                    is_settled = false;
                }
            }
            leanings[side] = new;
        }
        if is_settled {
            break;
        }
    }
    leanings
}

impl Leaning {
    /// From the log odds of each of a document's words, which are 0 for an uncommon one.
    #[inline]
    fn new(words: impl Iterator<Item = f32>) -> Self {
        let mut odds = 0.0;
        let [mut common, mut own, mut other] = [0; 3];
        for word in words {
            odds += word;
            common += usize::from(word != 0.0);
            own += usize::from(word <= -MARKS);
            other += usize::from(word >= MARKS);
        }
        Self { odds, is_foreign: other >= FEWEST_MARKS.max(9 * own).max(common / 3) }
    }
}

fn commonest<'a>(side: &'a EncodedSide, counts: &[u64]) -> Vec<&'a str> {
    let mut words = Vec::from_iter(counts.iter().map(|count| !count).zip(side.vocabulary.iter()));
    words.retain(|(_, word)| !word.starts_with(char::is_numeric));
    if words.len() > COMMON {
        words.select_nth_unstable(COMMON);
    }
    words.into_iter().take(COMMON).map(|(_, word)| word).collect()
}

/// For each slot, how much commoner it is in the tally `of` one language than `against` the other.
fn log_odds(of: &[f64], against: &[f64]) -> Vec<f32> {
    let [own_total, other_total] = [of, against].map(|tally| tally.iter().sum::<f64>() + 1.0);
    // One sighting in the smaller of the two, so that a word that is missing there says no more than it can.
    let floor = 1.0 / own_total.min(other_total);
    let odds = of
        .iter()
        .zip(against)
        .map(|(own, other)| ((own / own_total + floor) / (other / other_total + floor)).ln());
    [0.0].into_iter().chain(odds.skip(1).map(|odds| odds as f32)).collect()
}

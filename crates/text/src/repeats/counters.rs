//! Numbers that count upward. Any two numbered texts have the same ones in the same order.

use foldhash::HashMap;

use super::{Role, is_number};
use crate::EncodedSide;
use crate::spelling::romanise;

/// So many numbers in a row make a count.
const SHORTEST: usize = 8;
/// What a count may go up by: lines of verse are numbered in fives, and pages on one side in twos.
const STEPS: [u64; 4] = [1, 2, 5, 10];
/// The other numbers that may stand between two of a count.
const BETWEEN: usize = 32;
/// A document's own number is among this many of its first tokens.
const OPENING: usize = 4;
/// A time or a date is at least this many numbers side by side.
const FIELDS: usize = 3;

#[derive(Clone, Copy)]
struct Number {
    token: usize,
    value: u64,
}

/// Gives the tokens of `side` that count upward their role.
pub fn mark_counters(side: &EncodedSide, roles: &mut [Role]) {
    let values = Vec::from_iter(side.vocabulary.iter().map(value));
    let number = |token: usize| Some(Number { token, value: values[side.terms[token] as usize]? });
    let numbers = Vec::from_iter((0..side.terms.len()).filter_map(number));
    mark_times(&numbers, roles);

    // Documents may have been shuffled since they were numbered.
    let opening = |ends: &[usize]| (ends[0]..ends[1]).take(OPENING).find_map(number);
    let mut openings = Vec::from_iter(side.offsets.windows(2).filter_map(opening));
    openings.sort_by_key(|number| number.value);
    for step in STEPS {
        mark_counts(&numbers, step, roles);
    }
    mark_counts(&openings, 1, roles);
}

/// The digits of `word` as a number.
fn value(word: &str) -> Option<u64> {
    if !is_number(word) {
        return None;
    }
    let digits = word.chars().flat_map(romanise).filter(u8::is_ascii_digit);
    String::from_iter(digits.map(char::from)).parse().ok()
}

/// Marks the chains of `numbers` in which each is `step` more than one shortly before it.
fn mark_counts(numbers: &[Number], step: u64, roles: &mut [Role]) {
    let mut latest = HashMap::<u64, usize>::default();
    // For each number, the one before it in its chain and the length so far.
    let mut chains = Vec::<(Option<usize>, usize)>::with_capacity(numbers.len());
    for (at, number) in numbers.iter().enumerate() {
        let before = number.value.checked_sub(step).and_then(|value| latest.get(&value).copied());
        let before = before.filter(|before| at - before <= BETWEEN + 1);
        chains.push((before, before.map_or(1, |before| chains[before].1 + 1)));
        latest.insert(number.value, at);
    }
    for at in (0..numbers.len()).rev() {
        let (before, length) = chains[at];
        if length >= SHORTEST {
            roles[numbers[at].token] = Role::Counter;
            if let Some(before) = before {
                chains[before].1 = SHORTEST;
            }
        }
    }
}

/// Marks the groups of numbers that follow each other in ascending order, as the times of subtitles do.
fn mark_times(numbers: &[Number], roles: &mut [Role]) {
    let groups = numbers.chunk_by(|a, b| a.token + 1 == b.token).filter(|group| group.len() >= FIELDS);
    let ascend = |a: &&[Number], b: &&[Number]| a.iter().map(|it| it.value).le(b.iter().map(|it| it.value));
    for run in Vec::from_iter(groups).chunk_by(ascend).filter(|run| run.len() >= SHORTEST) {
        run.iter().copied().flatten().for_each(|number| roles[number.token] = Role::Counter);
    }
}

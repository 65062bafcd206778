//! Runs of a few words that occur more than once, found by their hashes (Broder's shingles).

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::{EncodedSide, on_both};

/// The base of the rolling hash: 2⁶⁴ / φ.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// A hash of each word of `side`, which is the same on any side.
pub fn spelling_keys(side: &EncodedSide) -> Vec<u64> {
    side.vocabulary.iter().map(|word| FixedState::default().hash_one(word)).collect()
}

/// The `hash` of a run, with one more word.
#[inline]
pub fn roll(hash: u64, key: u64) -> u64 {
    hash.wrapping_mul(BASE).wrapping_add(key)
}

/// The runs of `width` tokens within the segments of a side.
#[derive(Clone, Copy)]
pub struct Shingles {
    pub width: usize,
}

impl Shingles {
    /// The stretches of tokens that are made of runs which occur `least` times or more. Words with equal
    /// `keys` are the same.
    pub fn frequent(self, side: &EncodedSide, keys: &[u64], least: usize) -> Vec<Range<usize>> {
        let sketch = self.sketch(side, keys);
        let mut suspects = Vec::new();
        self.for_each(side, keys, |start, hash| {
            if sketch.at_most(hash) >= least {
                suspects.push((start, hash));
            }
        });
        let counts = count(&suspects);
        self.join(suspects.iter().filter(|(_, hash)| counts[hash] >= least))
    }

    /// For each of `sides`, the stretches of tokens that are made of runs which the other has too.
    pub fn shared(self, sides: [&EncodedSide; 2], keys: &[Vec<u64>; 2]) -> [Vec<Range<usize>>; 2] {
        let sketches = on_both(|side| self.sketch(sides[side], &keys[side]));
        let suspects = on_both(|side| {
            let mut suspects = Vec::new();
            // Each run of a long copy follows another, which few false suspects do.
            let mut last = None;
            self.for_each(sides[side], &keys[side], |start, hash| {
                let own = (sketches[1 - side].at_most(hash) > 0).then_some((start, hash));
                if let Some(pair) = last.zip(own) {
                    suspects.extend(<[_; 2]>::from(pair));
                }
                last = own;
            });
            suspects
        });
        let counts = on_both(|side| count(&suspects[side]));
        on_both(|side| {
            self.join(suspects[side].iter().filter(|(_, hash)| counts[1 - side].contains_key(hash)))
        })
    }

    /// Visits the first token and the hash of each run.
    #[inline]
    fn for_each(self, side: &EncodedSide, keys: &[u64], mut visit: impl FnMut(usize, u64)) {
        let oldest = BASE.wrapping_pow(self.width as u32);
        for (segment, first) in side.segments().zip(&side.offsets) {
            let mut hash = 0u64;
            for (at, &term) in segment.iter().enumerate() {
                hash = roll(hash, keys[term as usize]);
                if at >= self.width {
                    hash = hash.wrapping_sub(keys[segment[at - self.width] as usize].wrapping_mul(oldest));
                }
                if at + 1 >= self.width {
                    visit(first + at + 1 - self.width, hash);
                }
            }
        }
    }

    fn sketch(self, side: &EncodedSide, keys: &[u64]) -> Sketch {
        let mut sketch = Sketch(vec![0; 4 * side.terms.len() + 1]);
        self.for_each(side, keys, |_, hash| sketch.add(hash));
        sketch
    }

    /// The stretches that `runs` cover.
    fn join<'a>(self, runs: impl Iterator<Item = &'a (usize, u64)>) -> Vec<Range<usize>> {
        let mut stretches = Vec::<Range<usize>>::new();
        for &(start, _) in runs {
            match stretches.last_mut() {
                Some(last) if start <= last.end => last.end = start + self.width,
                _ => stretches.push(start..start + self.width),
            }
        }
        stretches
    }
}

fn count(runs: &[(usize, u64)]) -> HashMap<u64, usize> {
    let mut counts = HashMap::default();
    runs.iter().for_each(|&(_, hash)| *counts.entry(hash).or_default() += 1);
    counts
}

/// Counts that several hashes share. Nearly all runs are rare, and this rules them out far faster than a map.
struct Sketch(Vec<u8>);

impl Sketch {
    #[inline]
    fn place(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.0.len() as u128) >> 64) as usize
    }

    #[inline]
    fn add(&mut self, hash: u64) {
        let place = self.place(hash);
        self.0[place] = self.0[place].saturating_add(1);
    }

    /// No fewer than the times that `hash` was added.
    #[inline]
    fn at_most(&self, hash: u64) -> usize {
        match self.0[self.place(hash)] {
            u8::MAX => usize::MAX,
            count => count.into(),
        }
    }
}

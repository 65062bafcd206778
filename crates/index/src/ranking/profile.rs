//! Texts as vectors of hashed character n-grams: once as they are written, and once in translation.

use std::ops::Range;

use crosslsa_align::lexicon::Glossary;
use crosslsa_core::{Counts, Sparse};
use crosslsa_kernels::prefetch;
use rayon::prelude::*;

use super::Bags;

/// Characters in a gram. Each takes 16 bits of a key.
const GRAM: usize = 4;

/// The number of distinct hashes. Few enough for a [`Sheet`] to stay in cache, and so many that two
/// sentences seldom share one by chance.
pub const BUCKETS: usize = 1 << 18;

/// A gram's hash, with a weight.
pub type Entry = (u32, f32);

/// Which of an item's two vectors.
#[derive(Clone, Copy)]
pub enum Reading {
    Written,
    Translated,
}

/// Appends the grams of `word`, which share `weight` so that long words count no more than short ones.
fn push_grams(word: &str, weight: f32, entries: &mut Vec<Entry>) {
    let length = word.chars().count() + 2;
    let weight = weight / (length.saturating_sub(GRAM - 1).max(1) as f32).sqrt();
    let mut key = 0u64;
    for (read, character) in (1..).zip(" ".chars().chain(word.chars()).chain(" ".chars())) {
        key = key << 16 | u64::from(character as u16);
        if read >= GRAM.min(length) {
            let mixed = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            entries.push(((mixed >> (u64::BITS - BUCKETS.ilog2())) as u32, weight));
        }
    }
}

/// The items of one side. A vector is a sum over words, so only the words' grams are stored.
pub struct Profiles {
    /// CSR: a row for each part of each item, and a column for each word.
    weights: Sparse,
    parts: usize,
    /// For each word, its grams in each [`Reading`].
    grams: Vec<[Box<[Entry]>; 2]>,
}

impl Profiles {
    /// An item is a run of texts of `bags`, one for each of `shares`.
    pub fn new(bags: &Bags, shares: &[f32], glossary: &Glossary) -> Self {
        let mut weights = bags.counts.clone();
        let counts = Counts::from(bags.counts.view());
        for (span, share) in counts.spans().zip(shares.iter().cycle()) {
            let row = &mut weights.data_mut()[span.clone()];
            for (weight, &word) in row.iter_mut().zip(&counts.indices[span]) {
                *weight = (1.0 + weight.ln()) * bags.rarity[word as usize];
            }
            let scale = share * reciprocal_root(row.iter().map(|weight| weight * weight).sum());
            row.iter_mut().for_each(|weight| *weight *= scale);
        }
        let grams = (0..bags.vocabulary.len()).into_par_iter().map_init(Vec::new, |entries, word| {
            let word = bags.vocabulary.term(word);
            push_grams(word, 1.0, entries);
            let written = entries.drain(..).collect();
            glossary.translate(word, |translation, weight| push_grams(translation, weight, entries));
            [written, entries.drain(..).collect()]
        });
        Self { weights, parts: shares.len(), grams: grams.collect() }
    }

    /// The grams of each word of `item`, with that word's weight.
    fn words(&self, item: u32, reading: Reading) -> impl Iterator<Item = (&[Entry], f32)> {
        let start = |item: usize| self.weights.indptr().index(item * self.parts);
        let span: Range<usize> = start(item as usize)..start(item as usize + 1);
        let words = self.weights.indices()[span.clone()].iter().zip(&self.weights.data()[span]);
        // They lie all over memory.
        words.clone().for_each(|(&word, _)| prefetch(self.grams[word as usize][reading as usize].as_ptr()));
        words.map(move |(&word, &weight)| (&*self.grams[word as usize][reading as usize], weight))
    }

    /// The product of a vector of `item`, at its own length, with the unit vector on `sheet`.
    pub fn dot(&self, item: u32, reading: Reading, sheet: &Sheet) -> f32 {
        let word = |(grams, weight): (&[Entry], f32)| {
            weight * grams.iter().map(|&(gram, share)| share * sheet.values[gram as usize]).sum::<f32>()
        };
        self.words(item, reading).map(word).sum::<f32>() * sheet.scale
    }
}

fn reciprocal_root(square: f32) -> f32 {
    if square > 0.0 { square.sqrt().recip() } else { 0.0 }
}

/// One vector, spread out so that any gram can be looked up.
pub struct Sheet {
    values: Vec<f32>,
    used: Vec<u32>,
    /// One over the vector's length, or 0.
    pub scale: f32,
}

impl Default for Sheet {
    fn default() -> Self {
        Self { values: vec![0.0; BUCKETS], used: Vec::new(), scale: 0.0 }
    }
}

impl Sheet {
    /// Replaces the vector with one of `item`.
    pub fn spread(&mut self, profiles: &Profiles, item: u32, reading: Reading) -> &Self {
        self.used.drain(..).for_each(|gram| self.values[gram as usize] = 0.0);
        for (grams, weight) in profiles.words(item, reading).filter(|&(_, weight)| weight > 0.0) {
            for &(gram, share) in grams {
                let value = &mut self.values[gram as usize];
                if *value == 0.0 {
                    self.used.push(gram);
                }
                *value += weight * share;
            }
        }
        self.scale = reciprocal_root(self.used.iter().map(|&gram| self.values[gram as usize].powi(2)).sum());
        self
    }

    /// The entries of the unit vector.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.used.iter().map(|&gram| (gram, self.values[gram as usize] * self.scale))
    }
}

//! The features that two languages have in common, and the weight of each.
//!
//! A feature is a punctuation mark, a spelling [`Key`](crosslsa_text::spelling::Key) found on both sides, or a stem of
//! the target language. A dictionary only gives those stems to source words, so the targets' features never change.

use crosslsa_text::spelling::keys;
use foldhash::HashMap;
use rayon::prelude::*;

use super::collection::{Collection, Document};
use super::profile::{Sheet, Spot, reach};

/// The first features are the ASCII codes.
const MARKS: usize = 128;
/// First guesses at reliability, and the number of observations that a guess is worth.
const MARK_RELIABILITY: f32 = 0.5;
const ENTRY_RELIABILITY: f32 = 0.2;
const GUESS_WORTH: f32 = 2.0;
/// A word's unused slot. Feature 0 would be the NUL character, which is no mark.
const NONE: u32 = 0;

/// The features of the words of two collections.
#[derive(Clone)]
pub struct SharedFeatures {
    /// For each side and word, its two spelling features and its stem feature.
    of_word: [Vec<[u32; 3]>; 2],
    /// For each feature, a guess at the share of its occurrences that a translation keeps.
    guesses: Vec<f32>,
    /// How often each mark occurs on each side.
    marks: [Vec<f32>; 2],
    /// The feature of the first target stem.
    first_stem: u32,
    /// The weight of each feature.
    pub weights: Vec<f32>,
}

impl SharedFeatures {
    /// The features that need no pairs, not yet weighted.
    pub fn from_spelling(sides: &[Collection; 2]) -> Self {
        let mut holders = HashMap::default();
        for (side, collection) in sides.iter().enumerate() {
            let all: Vec<_> = (0..collection.vocabulary.len())
                .into_par_iter()
                .map(|word| keys(collection.vocabulary.term(word)))
                .collect();
            for (word, keys) in all.into_iter().enumerate() {
                for (slot, key) in keys.enumerate() {
                    holders.entry(key).or_insert([Vec::new(), Vec::new()])[side].push((word, slot));
                }
            }
        }
        let mut shared: Vec<_> =
            holders.into_iter().filter(|(_, on)| !on.iter().any(Vec::is_empty)).collect();
        shared.sort_unstable_by_key(|(_, on)| on[0][0]);

        let mut of_word = sides.each_ref().map(|side| vec![[NONE; 3]; side.vocabulary.len()]);
        let mut guesses = vec![MARK_RELIABILITY; MARKS];
        for (key, on) in shared {
            for (of_word, holders) in of_word.iter_mut().zip(on) {
                holders.into_iter().for_each(|(word, slot)| of_word[word][slot] = guesses.len() as u32);
            }
            guesses.push(key.reliability());
        }
        let first_stem = guesses.len() as u32;
        guesses.resize(guesses.len() + sides[1].stems.count, ENTRY_RELIABILITY);
        of_word[1]
            .iter_mut()
            .zip(&sides[1].stems.of_word)
            .for_each(|(slots, stem)| slots[2] = first_stem + stem);
        let marks = sides.each_ref().map(|side| {
            let mut counts = vec![0u64; MARKS];
            side.documents
                .iter()
                .flat_map(|document| &document.marks)
                .for_each(|mark| counts[mark.id()] += 1);
            counts.into_iter().map(|count| count as f32).collect()
        });
        Self { of_word, guesses, marks, first_stem, weights: Vec::new() }
    }

    /// These features with a `dictionary` of source and target stems, weighted by what `pairs` keep.
    /// `targets` are the profiles of all target documents.
    pub fn taught(
        &self,
        sides: &[Collection; 2],
        targets: &[Box<[Spot]>],
        dictionary: &[[usize; 2]],
        pairs: &[[usize; 2]],
    ) -> Self {
        let mut features = self.clone();
        let mut of_stem = vec![NONE; sides[0].stems.count];
        dictionary.iter().for_each(|&[source, target]| of_stem[source] = self.first_stem + target as u32);
        for (slots, &stem) in features.of_word[0].iter_mut().zip(&sides[0].stems.of_word) {
            slots[2] = of_stem[stem as usize];
        }
        features.weights = features.weigh(sides, targets, pairs);
        features
    }

    /// The number of features.
    pub fn count(&self) -> usize {
        self.guesses.len()
    }

    /// The features of a document of `side`, sorted.
    pub fn profile(&self, side: usize, document: &Document) -> Vec<Spot> {
        let mut count = document.marks.len();
        let mut spots = vec![Spot::default(); count + 3 * document.words.len()];
        spots[..count].copy_from_slice(&document.marks);
        for (at, &word) in document.words.iter().enumerate() {
            let place = Spot::new(NONE, at, document.words.len());
            for feature in self.of_word[side][word as usize] {
                spots[count] = place.with_id(feature as usize);
                count += usize::from(feature != NONE);
            }
        }
        spots.truncate(count);
        spots.sort_unstable();
        spots
    }

    /// The total weight of a profile.
    pub fn mass(&self, profile: &[Spot]) -> f32 {
        profile.iter().map(|spot| self.weights[spot.id()]).sum()
    }

    /// Weight = reliability x rarity. Reliability is the share of a feature's occurrences that `pairs`
    /// match; rarity is `ln(1 + 1/q)`, where q is its expected count in twenty words.
    fn weigh(&self, sides: &[Collection; 2], targets: &[Box<[Spot]>], pairs: &[[usize; 2]]) -> Vec<f32> {
        let (mut matched, mut seen) = (vec![0.0; self.guesses.len()], vec![0.0; self.guesses.len()]);
        let mut sheet = Sheet::new(self.count());
        for &[source, target] in pairs {
            let source = &sides[0].documents[source];
            sheet.lay_out(self.profile(0, source), reach(source.words.len()));
            sheet.align(&targets[target], |feature, worth| matched[feature] += worth);
            sheet.spots().iter().chain(&targets[target]).for_each(|spot| seen[spot.id()] += 0.5);
        }
        let counts = [0, 1].map(|side| self.counts(side, &sides[side]));
        let words = sides.iter().flat_map(|side| &side.counts).sum::<u64>() as f32;
        // One occurrence on the smaller side, which can show no finer rate.
        let slack = 1.0 / sides[0].documents.len().min(sides[1].documents.len()) as f32;
        let weight = |feature: usize| {
            let [a, b] = [0, 1].map(|side| counts[side][feature] / sides[side].documents.len() as f32);
            if a == 0.0 || b == 0.0 {
                return 0.0;
            }
            // A feature far commoner in one language is a false friend.
            let guess = self.guesses[feature] * ((a.min(b) + slack) / (a.max(b) + slack)).sqrt();
            let reliability = (matched[feature] + GUESS_WORTH * guess) / (seen[feature] + GUESS_WORTH);
            reliability * (words / (20.0 * (counts[0][feature] + counts[1][feature]))).ln_1p()
        };
        (0..self.guesses.len()).map(weight).collect()
    }

    fn counts(&self, side: usize, collection: &Collection) -> Vec<f32> {
        let mut counts = self.marks[side].clone();
        counts.resize(self.guesses.len(), 0.0);
        for (features, &count) in self.of_word[side].iter().zip(&collection.counts) {
            features
                .iter()
                .filter(|&&feature| feature != NONE)
                .for_each(|&feature| counts[feature as usize] += count as f32);
        }
        counts
    }
}

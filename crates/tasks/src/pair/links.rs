//! Links, the features that the two languages have in common, and the weight of each.
//!
//! A link is a punctuation mark, a spelling [`Key`](super::spelling::Key) found on both sides, or a stem of
//! the target language. A dictionary only gives those stems to source words, so the targets' links never change.

use foldhash::HashMap;
use rayon::prelude::*;

use super::collection::{Collection, Document};
use super::profile::{Sheet, Spot, reach};
use super::spelling::keys;

/// The first links are the ASCII codes.
const MARKS: usize = 128;
/// First guesses at reliability, and the number of observations that a guess is worth.
const MARK_RELIABILITY: f32 = 0.5;
const ENTRY_RELIABILITY: f32 = 0.2;
const GUESS_WORTH: f32 = 2.0;
/// A word's unused slot. Link 0 would be the NUL character, which is no mark.
const NONE: u32 = 0;

#[derive(Clone)]
pub(super) struct Links {
    /// For each side and word, its two spelling links and its stem link.
    of_word: [Vec<[u32; 3]>; 2],
    /// For each link, a guess at the share of its occurrences that a translation keeps.
    guesses: Vec<f32>,
    /// How often each mark occurs on each side.
    marks: [Vec<f32>; 2],
    /// The link of the first target stem.
    first_stem: u32,
    pub weights: Vec<f32>,
}

impl Links {
    /// The links that need no anchors, not yet weighted.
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
        guesses.resize(guesses.len() + sides[1].stem_count, ENTRY_RELIABILITY);
        of_word[1].iter_mut().zip(&sides[1].stems).for_each(|(slots, stem)| slots[2] = first_stem + stem);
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

    /// These links with a `dictionary` of source and target stems, weighted by what `anchors` keep.
    /// `targets` are the profiles of all target documents.
    pub fn taught(
        &self,
        sides: &[Collection; 2],
        targets: &[Box<[Spot]>],
        dictionary: &[[usize; 2]],
        anchors: &[[usize; 2]],
    ) -> Self {
        let (mut links, mut of_stem) = (self.clone(), vec![NONE; sides[0].stem_count]);
        dictionary.iter().for_each(|&[source, target]| of_stem[source] = self.first_stem + target as u32);
        for (slots, &stem) in links.of_word[0].iter_mut().zip(&sides[0].stems) {
            slots[2] = of_stem[stem as usize];
        }
        links.weights = links.weigh(sides, targets, anchors);
        links
    }

    pub fn count(&self) -> usize {
        self.guesses.len()
    }

    /// The links of a document of `side`, sorted.
    pub fn profile(&self, side: usize, document: &Document) -> Vec<Spot> {
        let mut count = document.marks.len();
        let mut spots = vec![Spot::default(); count + 3 * document.words.len()];
        spots[..count].copy_from_slice(&document.marks);
        for (at, &word) in document.words.iter().enumerate() {
            let place = Spot::new(NONE, at, document.words.len());
            for link in self.of_word[side][word as usize] {
                spots[count] = place.with_id(link as usize);
                count += usize::from(link != NONE);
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

    /// Weight = reliability x rarity. Reliability is the share of a link's occurrences that `anchors`
    /// match; rarity is `ln(1 + 1/q)`, where q is its expected count in twenty words.
    fn weigh(&self, sides: &[Collection; 2], targets: &[Box<[Spot]>], anchors: &[[usize; 2]]) -> Vec<f32> {
        let (mut matched, mut seen) = (vec![0.0; self.guesses.len()], vec![0.0; self.guesses.len()]);
        let mut sheet = Sheet::new(self.count());
        for &[source, target] in anchors {
            let source = &sides[0].documents[source];
            sheet.lay_out(self.profile(0, source), reach(source.words.len()));
            sheet.align(&targets[target], |link, worth| matched[link] += worth);
            sheet.spots().iter().chain(&targets[target]).for_each(|spot| seen[spot.id()] += 0.5);
        }
        let counts = [0, 1].map(|side| self.counts(side, &sides[side]));
        let words = sides.iter().flat_map(|side| &side.counts).sum::<u64>() as f32;
        // One occurrence on the smaller side, which can show no finer rate.
        let slack = 1.0 / sides[0].documents.len().min(sides[1].documents.len()) as f32;
        let weight = |link: usize| {
            let [a, b] = [0, 1].map(|side| counts[side][link] / sides[side].documents.len() as f32);
            if a == 0.0 || b == 0.0 {
                return 0.0;
            }
            // A link far commoner in one language is a false friend.
            let guess = self.guesses[link] * ((a.min(b) + slack) / (a.max(b) + slack)).sqrt();
            let reliability = (matched[link] + GUESS_WORTH * guess) / (seen[link] + GUESS_WORTH);
            reliability * (words / (20.0 * (counts[0][link] + counts[1][link]))).ln_1p()
        };
        (0..self.guesses.len()).map(weight).collect()
    }

    fn counts(&self, side: usize, collection: &Collection) -> Vec<f32> {
        let mut counts = self.marks[side].clone();
        counts.resize(self.guesses.len(), 0.0);
        for (links, &count) in self.of_word[side].iter().zip(&collection.counts) {
            links
                .iter()
                .filter(|&&link| link != NONE)
                .for_each(|&link| counts[link as usize] += count as f32);
        }
        counts
    }
}

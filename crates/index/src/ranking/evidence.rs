//! How well the words of one entry of a lexicon foretell those of an entry in another language.
//!
//! An entry's words, put through their [`likeness`](super::likeness()), give each word w of the other language
//! a probability p(w). Against its probability q(w) under the average entry, a text that holds w gains
//! ln(1 + TRUST p(w) / q(w)): the log-likelihood ratio of a mixture, as in the smoothed query likelihood
//! with a translation model. So a rare word that is foretold counts for much, and one that is not costs nothing.

use crosslsa_core::{Monitor, Result, Sparse};
use crosslsa_kernels::{Hit, TopN};
use crosslsa_text::Tally;
use crosslsa_text::rows::entries;

use super::map_in_blocks;
use crate::Postings;

/// The texts of an entry: its words, gloss and examples.
pub const PARTS: usize = 3;

/// The place of the words among them.
pub const WORDS: usize = 0;

/// That of the gloss.
pub const GLOSS: usize = 1;

/// The weight of each kind of neighbour, beside 1 for the entry itself.
const NEIGHBOURS: f32 = 0.5;

/// The odds that a word of a text is there because of the other entry.
const TRUST: f32 = 0.4;

/// A text with fewer words gives each the weight that it would have among so many.
const SHORTEST: usize = 3;

/// The frequencies in the model's corpus count as this many entries, so that a small lexicon has an average too.
const PRIOR_ENTRIES: f32 = 50.0;

/// Added to every q(w).
const RAREST: f32 = 1e-4;

/// A search follows the postings of this many words, the best foretold first, and reads so many at most.
const SEARCHED_WORDS: usize = 32;
const SEARCHED_POSTINGS: usize = 2000;

/// The entries of one lexicon.
#[derive(Clone, Copy)]
pub struct Entries<'a> {
    /// CSR: a row for each of the [`PARTS`] of each entry, and a column for each word.
    pub texts: &'a Sparse,
    /// The weight of each part.
    pub shares: [f32; PARTS],
    /// For each entry, the first few words of its gloss.
    pub openings: &'a Postings<u32>,
    /// For each entry, the related ones with their weights.
    pub neighbours: &'a [Vec<(u32, f32)>],
    /// Each word's share of ordinary text.
    pub frequencies: &'a [f32],
}

impl<'a> Entries<'a> {
    /// The words in `part` of `entry`, or none if that part has no weight.
    fn words(&self, entry: usize, part: usize) -> &'a [u32] {
        if self.shares[part] == 0.0 {
            return &[];
        }
        &self.texts.indices()[self.texts.indptr().outer_inds_sz(PARTS * entry + part)]
    }

    /// Adds the words of `entry` to `bag`, with `weight` in all.
    fn gather(&self, entry: usize, weight: f32, bag: &mut Tally) {
        for (part, share) in self.shares.into_iter().enumerate() {
            let words = self.words(entry, part);
            let each = weight * share / words.len().max(SHORTEST) as f32;
            bag.add(words.iter().map(|&word| (word, each)));
        }
    }

    /// Adds those of `entry` and of its neighbours.
    fn gather_around(&self, entry: usize, bag: &mut Tally) {
        self.gather(entry, 1.0, bag);
        for &(other, weight) in &self.neighbours[entry] {
            self.gather(other as usize, NEIGHBOURS * weight, bag);
        }
    }
}

/// What an entry says for another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evidence {
    /// The sum of the gains of the other's gloss, over the root of its length.
    pub gloss: f32,
    /// The same when the entry's words alone foretell. A gloss may repeat its head word in any sense.
    pub echo: f32,
    /// From 0 to 1: how like the other's words are to its own.
    pub words: f32,
    /// And the first words of its gloss, which mostly name the genus.
    pub opening: f32,
}

/// Foretells the words of the entries `to` from the entries `from`.
pub struct Predictor<'a> {
    from: Entries<'a>,
    to: Entries<'a>,
    likeness: &'a Sparse,
    /// TRUST / q(w).
    scales: Vec<f32>,
}

/// The probabilities that one entry gives to the words of the other side.
struct Forecast {
    /// Its own words, on their way.
    bag: Tally,
    /// From all of it and its neighbours.
    text: Tally,
    /// From just its words.
    words: Tally,
    /// From just the opening of its gloss.
    opening: Tally,
}

impl<'a> Predictor<'a> {
    /// `likeness` has a row for each word of `from`.
    pub fn new(from: Entries<'a>, to: Entries<'a>, likeness: &'a Sparse) -> Self {
        let mut bag = Tally::new(likeness.rows());
        (0..from.neighbours.len()).for_each(|entry| from.gather(entry, 1.0, &mut bag));
        let mut sums = Tally::new(likeness.cols());
        spread(&mut bag, likeness, &mut sums);
        let count = from.neighbours.len() as f32 + PRIOR_ENTRIES;
        let scale =
            |(word, frequency)| TRUST / ((sums.get(word) + PRIOR_ENTRIES * frequency) / count + RAREST);
        Self { from, to, likeness, scales: (0..).zip(to.frequencies.iter().copied()).map(scale).collect() }
    }

    fn blank(&self) -> Forecast {
        let row = || Tally::new(self.likeness.cols());
        Forecast { bag: Tally::new(self.likeness.rows()), text: row(), words: row(), opening: row() }
    }

    fn forecast(&self, entry: usize, Forecast { bag, text, words, opening }: &mut Forecast) {
        text.clear();
        self.from.gather_around(entry, bag);
        spread(bag, self.likeness, text);
        for (sums, own) in [(words, self.from.words(entry, WORDS)), (opening, self.from.openings.of(entry))] {
            sums.clear();
            bag.add(own.iter().map(|&word| (word, 1.0)));
            spread(bag, self.likeness, sums);
        }
    }

    fn weigh(&self, forecast: &Forecast, other: usize) -> Evidence {
        let gloss = self.to.words(other, GLOSS);
        let gain = |sums: &Tally| {
            let odds = gloss.iter().map(|&word| sums.get(word) * self.scales[word as usize]);
            odds.filter(|&odds| odds > 0.0).map(f32::ln_1p).sum::<f32>() / ((gloss.len() + 1) as f32).sqrt()
        };
        let likeness = |sums: &Tally, words: &[u32]| {
            words.iter().map(|&word| sums.get(word).min(1.0).sqrt()).sum::<f32>() / words.len().max(1) as f32
        };
        Evidence {
            gloss: gain(&forecast.text),
            echo: gain(&forecast.words),
            words: likeness(&forecast.words, self.to.words(other, WORDS)),
            opening: likeness(&forecast.opening, self.to.openings.of(other)),
        }
    }

    /// What each entry says for each of the others in its list.
    pub fn evidence(&self, lists: &[Vec<u32>], monitor: &Monitor) -> Result<Vec<Vec<Evidence>>> {
        let blank = || self.blank();
        map_in_blocks(self.from.neighbours.len(), "scoring", monitor, blank, |forecast, entry| {
            if !lists[entry].is_empty() {
                self.forecast(entry, forecast);
            }
            lists[entry].iter().map(|&other| self.weigh(forecast, other as usize)).collect()
        })
    }

    /// For each entry, up to its `depth` of the others that it `admits`: those that it foretells best, roughly.
    pub fn search(
        &self,
        depth: impl Fn(usize) -> usize + Sync,
        admits: impl Fn(usize, u32) -> bool + Sync,
        monitor: &Monitor,
    ) -> Result<Vec<Vec<Hit>>> {
        let postings = self.postings();
        let count = self.from.neighbours.len();
        let scratch = || (self.blank(), Tally::new(self.to.neighbours.len()));
        map_in_blocks(count, "searching", monitor, scratch, |(forecast, scores), entry| {
            let depth = depth(entry);
            if depth == 0 {
                return Vec::new();
            }
            let Forecast { bag, text, .. } = forecast;
            self.from.gather_around(entry, bag);
            spread(bag, self.likeness, text);
            let mut words = TopN::new(SEARCHED_WORDS);
            text.drain().for_each(|(word, p)| words.offer(word, p * self.scales[word as usize]));
            let mut left = SEARCHED_POSTINGS;
            for word in words.into_sorted() {
                let holders = postings.of(word.index as usize);
                let gain = word.score.ln_1p();
                if holders.len() <= left {
                    left -= holders.len();
                    scores.add(holders.iter().map(|&(other, weight)| (other, gain * weight)));
                }
            }
            let mut best = TopN::new(depth);
            for (other, score) in scores.drain() {
                if score >= best.floor() && admits(entry, other) {
                    best.offer(other, score);
                }
            }
            best.into_sorted()
        })
    }

    /// For each word, the entries that hold it, with its weight in them.
    fn postings(&self) -> Postings<(u32, f32)> {
        let mut postings = Vec::new();
        for entry in 0..self.to.neighbours.len() {
            for (part, share) in self.to.shares.into_iter().enumerate() {
                let words = self.to.words(entry, part);
                let weight = share / ((words.len() + 1) as f32).sqrt();
                postings.extend(words.iter().map(|&word| (word as usize, (entry as u32, weight))));
            }
        }
        Postings::new(self.likeness.cols(), postings.iter().copied())
    }
}

/// Empties `bag` through `likeness` into `sums`.
fn spread(bag: &mut Tally, likeness: &Sparse, sums: &mut Tally) {
    for (word, weight) in bag.drain() {
        sums.add(entries(likeness, word as usize).map(|(other, likeness)| (other, weight * likeness)));
    }
}

//! Parallel text in two made-up languages.

use std::collections::BTreeSet;

use crosslsa_core::{Corpus, Link, Segment};
use crosslsa_kernels::{Rng, seeded};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// The tags of the two languages, from the range that ISO 639 leaves for private use.
pub const LANGUAGES: [&str; 2] = ["qaa", "qab"];

/// Each language has its own consonants, so only names are spelled alike.
const CONSONANTS: [&[u8]; 2] = [b"bdfgklmnp", b"chjrstvwz"];
const VOWELS: &[u8] = b"aeiou";
/// The most frequent words belong to no topic.
const COMMON_WORDS: usize = 100;
/// One in this many of the other words is a name.
const NAME_SPACING: usize = 25;
/// The words that a document keeps returning to.
const KEY_WORDS: usize = 12;
/// How often a token is a key word, and how often it follows the document's topic.
const KEY_SHARE: f64 = 0.1;
const TOPIC_SHARE: f64 = 0.5;

/// A recipe for [`ParallelText`]. Word frequencies follow Zipf's law, and each document has a topic.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ZipfText {
    /// The number of documents.
    pub documents: usize,
    /// Sentences in each document.
    pub sentences: usize,
    /// Words in the average sentence.
    pub words: usize,
    /// The number of words that each language has. Not all will occur.
    pub vocabulary: usize,
    /// The number of topics.
    pub topics: usize,
    /// The share of words that a translation drops, replaces or moves.
    pub noise: f64,
    /// Another seed gives other documents in the same two languages.
    pub seed: u64,
}

impl Default for ZipfText {
    fn default() -> Self {
        Self {
            documents: 1000,
            sentences: 10,
            words: 20,
            vocabulary: 30_000,
            topics: 50,
            noise: 0.2,
            seed: 0,
        }
    }
}

/// Aligned sentences in [`LANGUAGES`].
#[derive(Clone, Debug, PartialEq)]
pub struct ParallelText {
    /// The sentences of each language.
    pub sides: [Vec<String>; 2],
    /// The id of each sentence's document.
    pub documents: Vec<String>,
    /// Each word of the first side with its one translation.
    pub dictionary: Vec<Link>,
}

impl ZipfText {
    /// The text. It does not depend on the number of threads.
    pub fn generate(&self) -> ParallelText {
        let documents: Vec<_> = (0..self.documents).into_par_iter().map(|at| self.document(at)).collect();
        let sentences = || documents.par_iter().flatten();
        let sides = [0, 1].map(|side| sentences().map(|pair| sentence(&pair[side], side)).collect());
        let mut used = BTreeSet::new();
        documents.iter().flatten().for_each(|pair| used.extend(pair[0].iter().copied()));
        let link = |word| Link { source: spelling(word, 0), target: spelling(word, 1), score: 1.0 };
        ParallelText {
            sides,
            documents: (1..=self.documents).flat_map(|id| vec![format!("d{id}"); self.sentences]).collect(),
            dictionary: used.into_iter().map(link).collect(),
        }
    }

    /// The words of each sentence, by their rank, in each language.
    fn document(&self, index: usize) -> Vec<[Vec<usize>; 2]> {
        let rng = &mut seeded(self.seed.rotate_left(32) ^ index as u64);
        let topic = 1 + zipf(self.topics, rng);
        let keys = [(); KEY_WORDS].map(|()| rng.random_range(0..self.vocabulary.max(1)));
        let word = |rng: &mut Rng| match (rng.random::<f64>(), zipf(self.vocabulary, rng)) {
            (draw, _) if draw < KEY_SHARE => keys[zipf(KEY_WORDS, rng)],
            // A topic has its own order of frequency: the general one, rotated.
            (draw, rank @ COMMON_WORDS..) if draw < KEY_SHARE + TOPIC_SHARE => {
                COMMON_WORDS + (rank + topic * 7919) % (self.vocabulary - COMMON_WORDS)
            }
            (_, rank) => rank,
        };
        let pair = |_| {
            let length = rng.random_range(self.words / 3..=self.words * 5 / 3).max(1);
            let source: Vec<usize> = (0..length).map(|_| word(rng)).collect();
            let mut target = Vec::with_capacity(length);
            for &original in &source {
                match (rng.random::<f64>() < self.noise).then(|| rng.random_range(0..3)) {
                    Some(0) if !target.is_empty() => {}
                    Some(1) => target.push(word(rng)),
                    Some(2) => target.insert(target.len().saturating_sub(2), original),
                    _ => target.push(original),
                }
            }
            [source, target]
        };
        (0..self.sentences).map(pair).collect()
    }
}

/// A rank below `count`, with a probability of about 1 / (rank + 2.5).
fn zipf(count: usize, rng: &mut Rng) -> usize {
    let rank = 2.0 * (1.0 + count as f64 / 2.0).powf(rng.random()) - 2.0;
    (rank as usize).min(count.saturating_sub(1))
}

/// The rank, in syllables as digits, so that frequent words are short.
fn spelling(word: usize, side: usize) -> String {
    let is_name = word >= COMMON_WORDS && word.is_multiple_of(NAME_SPACING);
    let consonants = CONSONANTS[if is_name { 0 } else { side }];
    let syllables = consonants.len() * VOWELS.len();
    let mut spelling = String::new();
    let mut rest = word + 1;
    while rest > 0 {
        let syllable = (rest - 1) % syllables;
        spelling
            .extend([consonants[syllable / VOWELS.len()], VOWELS[syllable % VOWELS.len()]].map(char::from));
        rest = (rest - 1) / syllables;
    }
    spelling
}

fn sentence(words: &[usize], side: usize) -> String {
    words.iter().map(|&word| spelling(word, side)).collect::<Vec<_>>().join(" ") + "."
}

impl ParallelText {
    /// The sentence pairs, grouped into their documents.
    pub fn corpus(&self) -> Corpus {
        self.segments(true)
    }

    /// The sentence pairs, each a document by itself.
    pub fn sentences(&self) -> Corpus {
        self.segments(false)
    }

    /// The whole text of each document in one language.
    pub fn texts(&self, side: usize) -> Vec<String> {
        let mut sentences = &self.sides[side][..];
        let text = |ids: &[String]| sentences.split_off(..ids.len()).unwrap_or_default().join(" ");
        self.documents.chunk_by(|a, b| a == b).map(text).collect()
    }

    fn segments(&self, grouped: bool) -> Corpus {
        let ([source, target], documents) = (self.sides.clone(), self.documents.clone());
        let rows = (1usize..).zip(documents).zip(source.into_iter().zip(target));
        let segments = rows.map(move |((number, document), (source, target))| {
            Ok(Segment {
                id: number.to_string(),
                document: grouped.then_some(document),
                texts: vec![source, target],
                ..Segment::default()
            })
        });
        Corpus::new(LANGUAGES.map(|tag| (tag.to_owned(), "generated text".to_owned())), segments)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn without_noise_the_dictionary_translates_the_text() {
        let text = ZipfText { documents: 30, noise: 0.0, ..ZipfText::default() }.generate();
        let dictionary: HashMap<_, _> = text.dictionary.iter().map(|l| (&*l.source, &*l.target)).collect();
        assert_eq!(dictionary.values().collect::<BTreeSet<_>>().len(), text.dictionary.len());
        for (source, target) in text.sides[0].iter().zip(&text.sides[1]) {
            let words: Vec<_> =
                source.trim_end_matches('.').split(' ').map(|word| dictionary[word]).collect();
            assert_eq!(&(words.join(" ") + "."), target);
        }
        assert_eq!((text.texts(1).len(), text.corpus().count()), (30, 300));
    }

    #[test]
    fn frequency_falls_with_the_rank_as_in_zipfs_law() {
        let (mut counts, rng) = ([0.0f64; 1000], &mut seeded(0));
        (0..400_000).for_each(|_| counts[zipf(1000, rng)] += 1.0);
        assert!((counts[0] / counts[48] / 20.5 - 1.0).abs() < 0.1, "{} {}", counts[0], counts[48]);
    }
}

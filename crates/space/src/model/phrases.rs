//! The translations that take more than one word on a side.

use crosslsa_core::Sparse;
use crosslsa_text::rows::{entries, stack};

use super::Words;
use crate::Vocabulary;

/// What a word or a phrase is translated by.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// How often it occurs.
    pub count: u64,
    /// The best first.
    pub translations: Vec<Wording>,
}

/// A translation of any length.
#[derive(Clone, Debug, PartialEq)]
pub struct Wording {
    /// A word of the vocabulary, or a phrase as it is usually written.
    pub text: String,
    /// How often it occurs.
    pub count: u64,
    /// Those of an entry sum to less than 1.
    pub score: f32,
}

/// The entries of some phrases, and of the words that have a phrase among their translations.
#[derive(Clone, Debug)]
pub struct Phrases {
    /// The words of each, with a space between them.
    pub(super) sources: Words,
    pub(super) targets: Words,
    /// CSR: a row for each source and a column for each target.
    pub(super) table: Sparse,
}

impl Phrases {
    /// The table of `entries`, each of which is given with its words.
    pub fn new<'a>(entries: impl Iterator<Item = (Vec<&'a str>, &'a Entry)>) -> Self {
        let mut entries = Vec::from_iter(entries.map(|(words, entry)| (words.join(" "), entry)));
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        // Two can be spelt alike if a tokenizer puts spaces in its terms.
        entries.dedup_by(|a, b| a.0 == b.0);
        let sources = Words {
            vocabulary: Vocabulary::union(entries.iter().map(|(key, _)| key.as_str())),
            counts: entries.iter().map(|(_, entry)| entry.count).collect(),
        };
        let wordings = entries.iter().flat_map(|(_, entry)| &entry.translations);
        let vocabulary = Vocabulary::union(wordings.map(|wording| wording.text.as_str()));
        let mut counts = vec![0; vocabulary.len()];
        let rows = entries.iter().map(|(_, entry)| {
            let mut row = Vec::new();
            for wording in &entry.translations {
                let target = vocabulary.index(&wording.text).expect("the vocabulary was made of them");
                counts[target] = wording.count;
                row.push((target as u32, wording.score));
            }
            row.sort_by_key(|&(target, _)| target);
            row.dedup_by_key(|&mut (target, _)| target);
            row.into_iter()
        });
        let table = stack(rows, vocabulary.len());
        Self { sources, targets: Words { vocabulary, counts }, table }
    }

    /// The entry of the phrase, or the word, that is these `words`.
    pub fn get(&self, words: &[&str]) -> Option<Entry> {
        let source = self.sources.vocabulary.index(&words.join(" "))?;
        let mut translations = Vec::from_iter(entries(&self.table, source).map(|(target, score)| Wording {
            text: self.targets.vocabulary.term(target as usize).to_owned(),
            count: self.targets.counts[target as usize],
            score,
        }));
        translations.sort_by(|a, b| b.score.total_cmp(&a.score));
        Some(Entry { count: self.sources.counts[source], translations })
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.sources.counts.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

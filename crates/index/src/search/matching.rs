//! Which words of a query and of a document match.

use std::ops::Range;

use crosslsa_core::{Monitor, Result};
use foldhash::HashMap;

use super::model::Model;
use super::part::Part;
use super::query::Term;

/// A distinct word of one of the two texts.
#[derive(Clone, Debug)]
pub struct MatchingWord {
    /// As the tokenizer gives it.
    pub spelling: String,
    /// High if it is rare.
    pub weight: f32,
    /// How often the model saw it.
    pub count: f32,
}

/// A query and a document, word by word. Arrays of two hold the query's part, then the document's.
#[derive(Clone, Debug)]
pub struct Matching {
    /// The distinct words.
    pub words: [Vec<MatchingWord>; 2],
    /// The word of each token.
    pub tokens: [Vec<u32>; 2],
    /// The document's text.
    pub text: String,
    /// The bytes of each of its tokens.
    pub spans: Vec<Range<usize>>,
    /// For each of its words, those of the query that it matches, each with an affinity from 0 to 1.
    pub matches: Vec<Vec<(usize, f32)>>,
    /// How many times longer a text grows in translation from the query's language to the document's.
    pub growth: f32,
}

impl Matching {
    /// The query is in the language `side`, and its `tokens` are places among its `terms`.
    pub(super) fn new(
        model: &Model,
        side: usize,
        terms: Vec<Term>,
        tokens: Vec<u32>,
        part: &Part,
        document: usize,
    ) -> Result<Self> {
        let mut by_word = HashMap::<u32, Vec<(usize, f32)>>::default();
        for (index, term) in terms.iter().enumerate() {
            for found in &term.expansion.matches {
                by_word.entry(found.index).or_default().push((index, found.affinity));
            }
        }
        let word = |side, spelling: &str, weight| MatchingWord {
            spelling: spelling.to_owned(),
            weight,
            count: model.count(side, spelling),
        };
        let asked = terms.iter().map(|term| word(side, &term.spelling, term.expansion.weight));

        let text = part.texts.string(document)?.into_owned();
        let (encoded, spans) = model.analyzer(part.side).locate(&[&text], &Monitor::default())?;
        let mut words = Vec::new();
        let mut matches = Vec::new();
        for spelling in encoded.vocabulary.iter() {
            let index = part.spellings.find(spelling)?;
            let weight = index.map_or(Ok(0.0), |index| part.words.at(index).map(|word| word.weight))?;
            words.push(word(part.side, spelling, weight));
            matches.push(index.and_then(|index| by_word.remove(&(index as u32))).unwrap_or_default());
        }
        Ok(Self {
            words: [asked.collect(), words],
            tokens: [tokens, encoded.terms],
            text,
            spans,
            matches,
            growth: model.growth(side, part.side),
        })
    }
}

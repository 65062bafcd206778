//! Two lexicons to be mapped, with a model and perhaps a dictionary.

use std::collections::HashSet;

use crosslsa_core::{Error, Link, Result};
use crosslsa_space::{Space, Weighted};
use rayon::prelude::*;

use super::{Lexicon, canonical_id};

/// What is to be mapped, and with what.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// A space that has the languages of both lexicons.
    pub space: &'a Space,
    /// The concepts.
    pub source: &'a Lexicon,
    /// The senses to link them to, or a [list of words](crate::Context::word_list).
    pub target: &'a Lexicon,
    /// Source words with their translations. Without it, the suggestions come from the model.
    pub dictionary: Option<&'a [Link]>,
    /// The matrix that [`Method::Freq`](super::Method::Freq) needs. See [`Context::matrix_of`](crate::Context::matrix_of).
    pub matrix: Option<&'a Weighted>,
}

impl<'a> Problem<'a> {
    /// A problem with no dictionary and no matrix.
    pub fn new(space: &'a Space, source: &'a Lexicon, target: &'a Lexicon) -> Self {
        Self { space, source, target, dictionary: None, matrix: None }
    }

    /// A reversed dictionary would suggest senses for just the words that the two languages share, and
    /// mistranslate the glosses.
    pub(super) fn check_direction(&self) -> Result<()> {
        let Some(dictionary) = self.dictionary else { return Ok(()) };
        let pairs = Vec::from_iter(dictionary.iter().map(|link| [key(&link.source), key(&link.target)]));
        let listed: HashSet<&String> = pairs.iter().flatten().collect();
        let [source, target] = [self.source, self.target].map(|lexicon| {
            let words = lexicon.senses.par_iter().flat_map_iter(|sense| &sense.words);
            HashSet::<&String>::from_par_iter(words.filter_map(|word| listed.get(&key(word)).copied()))
        });
        // A list of words is made from the dictionary, whichever way that runs.
        let is_target = |word: &String| self.target.is_word_list || target.contains(word);
        let [given, reversed] = [0, 1].map(|first| {
            pairs.iter().filter(|pair| source.contains(&pair[first]) && is_target(&pair[1 - first])).count()
        });
        if reversed > 2 * given {
            let (from, to) = (&self.source.language, &self.target.language);
            return Err(Error::invalid(format!(
                "the dictionary runs from {to} to {from}: the lexicons have {given} of its pairs, but {reversed} in \
                 reverse; swap its columns"
            )));
        }
        Ok(())
    }
}

/// A word or an id, whichever way it is typed.
pub(super) fn key(name: &str) -> String {
    canonical_id(name.trim()).replace('_', " ").to_lowercase()
}

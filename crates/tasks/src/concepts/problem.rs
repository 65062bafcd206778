//! Two lexicons to be mapped, with a model and perhaps a dictionary.

use std::collections::HashSet;

use crosslsa_core::{Error, Link, Result};
use crosslsa_space::{Pipeline, Space, Weighted};
use rayon::prelude::*;

use super::mapper::{Concept, Concepts, Mapper, Scorer};
use super::{Lexicon, Method, Options, Sense, canonical_id};

/// What is to be mapped, and with what.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// A space that has the languages of both lexicons.
    pub space: &'a Space,
    /// The concepts.
    pub source: &'a Lexicon,
    /// The senses to link them to.
    pub target: &'a Lexicon,
    /// Source words with their translations. Without it, the suggestions come from the model.
    pub dictionary: Option<&'a [Link]>,
    /// The matrix that [`Method::Freq`] needs. See [`Context::matrix_of`](crate::Context::matrix_of).
    pub matrix: Option<&'a Weighted>,
}

impl<'a> Problem<'a> {
    /// A problem with no dictionary and no matrix.
    pub fn new(space: &'a Space, source: &'a Lexicon, target: &'a Lexicon) -> Self {
        Self { space, source, target, dictionary: None, matrix: None }
    }

    /// A mapper for `concepts`, which are from the source, and the senses suggested for each.
    pub(super) fn suggest(
        &self,
        words: &'a Pipeline,
        concepts: &[&'a Sense],
        options: &Options,
    ) -> Result<(Mapper<'a>, Vec<Vec<u32>>)> {
        if options.top == 0 {
            return Err(Error::invalid("top must be 1 or more"));
        }
        self.check_direction()?;
        let view = |lexicon: &'a Lexicon, senses: &mut dyn Iterator<Item = &'a Sense>| {
            let side = self.space.features.side(&lexicon.language);
            side.map_err(|cause| Error::in_file(&lexicon.origin, format!("for this model, {cause}")))?;
            let all = senses.map(|Sense { words, gloss, examples, part_of_speech, .. }| Concept {
                words,
                gloss,
                examples,
                part_of_speech: *part_of_speech,
            });
            Ok(Concepts { language: &lexicon.language, origin: &lexicon.origin, all: all.collect() })
        };
        let views = [
            view(self.source, &mut concepts.iter().copied())?,
            view(self.target, &mut self.target.senses.iter())?,
        ];
        let mapper = Mapper::new(self.space, words, views, self.dictionary.unwrap_or_default())?;
        let mut suggestions = mapper.suggested_by_dictionary();
        if self.dictionary.is_none() || options.widen {
            mapper.suggest_by_model(&mut suggestions)?;
        }
        Ok((mapper, suggestions))
    }

    /// A reversed dictionary would suggest senses for just the words that the two languages share, and
    /// mistranslate the glosses.
    fn check_direction(&self) -> Result<()> {
        let Some(dictionary) = self.dictionary else { return Ok(()) };
        let pairs = Vec::from_iter(dictionary.iter().map(|link| [key(&link.source), key(&link.target)]));
        let listed: HashSet<&String> = pairs.iter().flatten().collect();
        let [source, target] = [self.source, self.target].map(|lexicon| {
            let words = lexicon.senses.par_iter().flat_map_iter(|sense| &sense.words);
            HashSet::<&String>::from_par_iter(words.filter_map(|word| listed.get(&key(word)).copied()))
        });
        let [given, reversed] = [0, 1].map(|first| {
            pairs
                .iter()
                .filter(|pair| source.contains(&pair[first]) && target.contains(&pair[1 - first]))
                .count()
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

    pub(super) fn scorer(&self, &Options { method, hubness, seed, .. }: &Options) -> Result<Scorer<'a>> {
        Ok(match method {
            Method::Hybrid => Scorer::Hybrid { hubness },
            Method::Lsa => Scorer::Lsa(self.space),
            Method::Random => Scorer::Random(seed),
            Method::Freq => Scorer::Freq(self.matrix.ok_or_else(|| {
                Error::invalid(
                    "the method `freq` needs the corpus that the model was trained on; give it with the option `corpus`",
                )
            })?),
        })
    }
}

/// A word or an id, whichever way it is typed.
pub(super) fn key(name: &str) -> String {
    canonical_id(name.trim()).replace('_', " ").to_lowercase()
}

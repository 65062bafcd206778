//! Linking the concepts of one lexicon to the senses of another.
//!
//! ```
//! use crosslsa::concepts::{Lexicon, Options, Problem, Sense};
//! use crosslsa::{Engine, demo, train};
//!
//! let sense = |id, word: &str, gloss: &str| Sense { words: vec![word.into()], gloss: gloss.into(), ..Sense::new(id) };
//! let source = Lexicon::new("en", "example", vec![sense("e1", "river", "water that flows to the sea")])?;
//! let senses = vec![sense("i1", "kali", "berapa sering"), sense("i2", "kali", "air yang mengalir ke laut")];
//! let target = Lexicon::new("id", "example", senses)?;
//!
//! let engine = Engine::default();
//! let space = engine.train(demo::sentences(), &train::defaults())?;
//! let mapping = engine.concepts(&Problem::new(&space, &source, &target), &Options::default())?;
//! assert_eq!(mapping.run().links[0].target, "i2");
//! # Ok::<(), crosslsa::Error>(())
//! ```

mod evaluation;
mod files;
mod mapping;
mod sheet;

use std::collections::HashSet;

use crosslsa_core::{Error, Link, Result};
pub use crosslsa_corpus::lexicon::judgements::Judgements;
pub use crosslsa_corpus::lexicon::{Lexicon, Sense, canonical_id};
use crosslsa_corpus::{Side, Skipped};
pub use crosslsa_eval::concepts::{Agreement, Level};
use crosslsa_space::{Pipeline, Space, Weighted};
use crosslsa_tasks::concepts::{Concept, Concepts, Mapper, Scorer};
pub use crosslsa_tasks::concepts::{Method, Outcome, Unmapped, Weights};
use crosslsa_tasks::search::HUBNESS;
use rayon::prelude::*;

pub use self::evaluation::{Accuracy, Contest};
pub use self::files::Files;
pub use self::mapping::Mapping;
use crate::Engine;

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
    /// The matrix that [`Method::Freq`] needs. See [`Engine::matrix_of`].
    pub matrix: Option<&'a Weighted>,
}

/// How to map concepts.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// How the suggested senses are ranked.
    pub method: Method,
    /// By default, those of the method.
    pub weights: Option<Weights>,
    /// The most senses for each concept.
    pub top: usize,
    /// From 0 to 1: how far `hybrid` marks a sense down for suiting other concepts. At 0, the links of
    /// a concept do not depend on the others.
    pub hubness: f32,
    /// Whether the model suggests senses for the concepts that the dictionary has none for.
    pub widen: bool,
    /// If there are any, only the concepts that have one of these as their id or as a word are mapped.
    pub only: Vec<String>,
    /// Whether the result shows the context sets.
    pub explain: bool,
    /// The seed of [`Method::Random`].
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Hybrid,
            weights: None,
            top: 3,
            hubness: HUBNESS,
            widen: false,
            only: Vec::new(),
            explain: false,
            seed: 0,
        }
    }
}

impl<'a> Problem<'a> {
    /// A problem with no dictionary and no matrix.
    pub fn new(space: &'a Space, source: &'a Lexicon, target: &'a Lexicon) -> Self {
        Self { space, source, target, dictionary: None, matrix: None }
    }

    /// A mapper for `concepts`, which are from the source, and the senses suggested for each.
    fn suggest(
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

    fn scorer(&self, &Options { method, hubness, seed, .. }: &Options) -> Result<Scorer<'a>> {
        Ok(match method {
            Method::Hybrid => Scorer::Hybrid { hubness },
            Method::Lsa => Scorer::Lsa(self.space),
            Method::Random => Scorer::Random(seed),
            Method::Freq => Scorer::Freq(self.matrix.ok_or_else(|| {
                Error::invalid(
                    "the method `freq` needs the corpus that the model was trained on; give it with --corpus",
                )
            })?),
        })
    }
}

/// A word or an id, whichever way it is typed.
fn key(name: &str) -> String {
    canonical_id(name.trim()).replace('_', " ").to_lowercase()
}

/// The senses of `lexicon` that `names` has the id or a word of, or all if there is no name.
fn select<'a>(lexicon: &'a Lexicon, names: &[String]) -> Result<Vec<&'a Sense>> {
    if names.is_empty() {
        return Ok(lexicon.senses.iter().collect());
    }
    let (wanted, mut found): (HashSet<_>, _) = (names.iter().map(|name| key(name)).collect(), HashSet::new());
    let mut is_named = |sense: &Sense| {
        let keys = sense.words.iter().chain([&sense.id]).map(|name| key(name));
        keys.filter(|key| wanted.contains(key)).map(|key| found.insert(key)).count() > 0
    };
    let senses = lexicon.senses.iter().filter(|sense| is_named(sense)).collect();
    match names.iter().find(|name| !found.contains(&key(name))) {
        Some(name) => Err(Error::in_file(&lexicon.origin, format!("no concept has the id or word `{name}`"))),
        None => Ok(senses),
    }
}

impl Engine {
    /// Reads a WordNet directory, a WN-LMF file, an OMW tab file or a table.
    pub fn lexicon(&self, side: &Side) -> Result<Lexicon> {
        Lexicon::open(side, &self.monitor)
    }

    /// Ranks senses of the target for each concept of the source.
    pub fn concepts<'a>(&self, problem: &Problem<'a>, options: &Options) -> Result<Mapping<'a>> {
        let scorer = problem.scorer(options)?;
        let (words, concepts) = (self.word_pipeline(problem.space)?, select(problem.source, &options.only)?);
        let (mapper, suggestions) = problem.suggest(&words, &concepts, options)?;
        let outcomes = mapper.rank(&suggestions, scorer, options.weights, options.top)?;
        let mut mapping = Mapping::new(problem, concepts, outcomes);
        if options.explain {
            mapping.explain(&mapper);
        }
        for reason in [Unmapped::NoKnownWord, Unmapped::NoSuggestion] {
            let mut unmapped = Skipped::default();
            mapping
                .unmapped()
                .filter(|(_, why)| *why == reason)
                .for_each(|(concept, _)| unmapped.add(&concept.id));
            let reason = format!("as unmapped, with {}", reason.reason());
            unmapped.report(&self.monitor, &problem.source.origin, "concept", &reason);
        }
        Ok(mapping)
    }
}

//! The calls: reading a lexicon, and mapping it to another.

use std::collections::HashSet;

use crosslsa_core::{Error, Result};
use crosslsa_corpus::{Side, Skipped};

use super::problem::key;
use super::{Lexicon, Mapping, Options, Problem, Sense, Unmapped};
use crate::Context;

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

impl Context<'_> {
    /// Reads a WordNet directory, a WN-LMF file, an OMW tab file or a table.
    pub fn lexicon(&self, side: &Side) -> Result<Lexicon> {
        Lexicon::open(side, self.monitor)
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
            unmapped.report(self.monitor, &problem.source.origin, "concept", &reason);
        }
        Ok(mapping)
    }
}

//! The calls: reading a lexicon, and mapping it to another.

use std::collections::HashSet;

use crosslsa_core::{Error, Result};
use crosslsa_corpus::{Side, Skipped};

use super::mapper::{Mapper, Scorer};
use super::problem::key;
use super::{Lexicon, Mapping, Options, Problem, Unmapped};
use crate::Context;

/// The places of the senses of `lexicon` that `names` has the id or a word of, or all if there is no name.
fn select(lexicon: &Lexicon, names: &[String]) -> Result<Vec<usize>> {
    if names.is_empty() {
        return Ok((0..lexicon.senses.len()).collect());
    }
    let wanted: HashSet<String> = names.iter().map(|name| key(name)).collect();
    let mut found = HashSet::new();
    let mut senses = Vec::new();
    for (place, sense) in lexicon.senses.iter().enumerate() {
        let keys = sense.words.iter().chain([&sense.id]).map(|name| key(name));
        let named = Vec::from_iter(keys.filter(|key| wanted.contains(key)));
        if !named.is_empty() {
            senses.push(place);
            found.extend(named);
        }
    }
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
        let scorer = Scorer::new(problem, options)?;
        let words = self.word_pipeline(Some(problem.space))?;
        let asked = select(problem.source, &options.only)?;
        let mapper = Mapper::new(problem, &words, options)?;
        let mut mapping = Mapping::new(problem, &asked, mapper.rank(&asked, scorer, options)?);
        if options.explain {
            mapping.explain(&mapper, &asked);
        }
        for reason in [Unmapped::NoKnownWord, Unmapped::NoSuggestion, Unmapped::LowScore] {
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

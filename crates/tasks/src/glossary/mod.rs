//! A glossary: the terms of a parallel corpus, each with its translation and an example.

mod candidates;
mod grammar;
mod rating;

use std::path::Path;

use crosslsa_core::{Corpus, Error, Result, Segment, Spec, Table, row};
use crosslsa_corpus::write_termbase;
pub use crosslsa_corpus::{TermEntry as Entry, TermbaseFormat as Format};

use self::candidates::Candidate;
use self::grammar::Grammar;
use crate::Context;
use crate::aligned::doubt_languages;
use crate::checks::{ensure_fraction, ensure_positive};
use crate::stored::StoredCorpus;
use crate::words::{Concordance, Direction, Linked, on_one_line};

/// An example is one sentence of a segment with more bytes than this.
const EXAMPLE: usize = 300;

/// Which entries are wanted, and between which languages.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The source language; by default the first that is not the target.
    pub from: Option<String>,
    /// The target language; by default the first that is not the source.
    pub to: Option<String>,
    /// Rarer terms are left out. A pair of segments counts once, however often it is repeated.
    pub min_count: usize,
    /// Entries that are less likely to be right are left out.
    pub min_score: f32,
    /// The most entries.
    pub top: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self { from: None, to: None, min_count: 2, min_score: 0.7, top: None }
    }
}

/// Terms and their translations.
#[derive(Clone, Debug, PartialEq)]
pub struct Glossary {
    /// The tags of the source and the target.
    pub languages: [String; 2],
    /// The likeliest terms first.
    pub entries: Vec<Entry>,
}

impl Glossary {
    /// `source target score count segment source_text target_text`.
    pub fn table(&self) -> Table {
        let row = |e: &Entry| {
            row![&e.source, &e.target, e.score, e.count, &e.segment, &e.source_text, &e.target_text]
        };
        let columns = ["source", "target", "score", "count", "segment", "source_text", "target_text"];
        Table::new(&columns, self.entries.iter().map(row))
    }

    /// `entries expected_right`: how many there are, and the sum of their scores.
    pub fn summary(&self) -> Table {
        let right: f64 = self.entries.iter().map(|entry| f64::from(entry.score)).sum();
        Table::new(&["entries", "expected_right"], [row![self.entries.len(), right.round() as u64]])
    }

    /// Writes it in the [`Format`] that the extension of `path` names: all of it, or nothing.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_termbase(path, &self.languages, &self.entries)
    }
}

impl Context<'_> {
    /// Finds the terms of `corpus` and translates them. `stop_words` gives the function words of a language tag,
    /// as far as they are known.
    pub fn glossary(
        &self,
        corpus: Corpus,
        options: &Options,
        stop_words: impl Fn(&str) -> Vec<String>,
    ) -> Result<Glossary> {
        ensure_fraction("min-score", options.min_score)?;
        ensure_positive("min-count", options.min_count)?;
        ensure_positive("top", options.top.unwrap_or(usize::MAX))?;
        let direction = Direction::new(corpus.languages(), options.from.as_deref(), options.to.as_deref())?;
        let corpus =
            self.translated(doubt_languages(self.suggest_aligning(corpus), self.monitor), direction)?;
        let linked = Linked::new(&corpus, &self.word_pipeline(None)?, direction)?;
        let languages = linked.words.each_ref().map(|words| words.language.tag.clone());

        let grammar = |side: usize| {
            Grammar::new(&linked.texts[side], &linked.words[side], &stop_words(&languages[side]))
        };
        let grammars = [grammar(0)?, grammar(1)?];
        let mut candidates = candidates::find(&linked, &grammars, options.min_count, self.monitor)?;
        let found = candidates.len();
        candidates.retain(|candidate| candidate.score >= options.min_score);
        if found == 0 {
            let count = options.min_count;
            self.monitor.notice(format!("no term occurs {count} times or more with a translation"));
        } else if candidates.len() < found {
            let doubtful = found - candidates.len();
            let least = options.min_score;
            self.monitor
                .notice(format!("{doubtful} of {found} terms are left out, with a score below {least}"));
        }
        let stemmer = self.registry.build(&Spec::named("word").with("stem", true))?;
        let mut candidates = candidates::without_inflections(candidates, &linked, &stemmer, self.monitor)?;
        candidates.truncate(options.top.unwrap_or(usize::MAX));

        let concordance = Concordance::new(&linked, EXAMPLE);
        let entries = linked.map(&candidates, self.monitor, |_, it| entry(it, &linked, &concordance))?;
        Ok(Glossary { languages, entries: entries.into_iter().flatten().collect() })
    }

    /// Reads `corpus`, without the segments whose target is a copy of their source.
    fn translated(&self, corpus: Corpus, Direction { source, target }: Direction) -> Result<StoredCorpus> {
        let sides = corpus.sides();
        let mut segments = corpus.collect::<Result<Vec<Segment>>>()?;
        let read = segments.len();
        segments.retain(|segment| segment.texts[source].trim() != segment.texts[target].trim());
        if segments.is_empty() {
            return Err(Error::in_file(
                &sides[target].1,
                "nothing is translated: the two sides are the same",
            ));
        }
        if segments.len() < read {
            let copies = read - segments.len();
            self.monitor
                .notice(format!("{copies} of {read} segments are skipped, as their sides are the same"));
        }
        Ok(StoredCorpus { sides, segments: segments.into() })
    }
}

fn entry(candidate: &Candidate, linked: &Linked, concordance: &Concordance) -> Option<Entry> {
    let sightings = &candidate.translation.sightings;
    let [source, target] = [0, 1].map(|side| {
        linked.written(side).usual(&Vec::from_iter(sightings.iter().map(|spans| spans[side].clone())))
    });
    let example = concordance.example(sightings)?;
    let segment = example.segment;
    let [source_text, target_text] = [example.source, example.target].map(|text| on_one_line(&text));
    Some(Entry {
        source,
        target,
        score: candidate.score,
        count: candidate.count as u64,
        segment,
        source_text,
        target_text,
    })
}

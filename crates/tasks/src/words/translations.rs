//! Asking a [`Mapper`] for translations, and what it answers.

use crosslsa_core::{Cell, Error, Monitor, Result, Table, row};
use crosslsa_space::Entry;
use rayon::prelude::*;

use super::Mapper;
use super::mapper::Query;
use crate::checks::{ensure_fraction, ensure_positive};

/// Which translations are wanted.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// Words and phrases as a person types them. With none, every source word is mapped, the most frequent first.
    pub words: Vec<String>,
    /// The most candidates for a word.
    pub top: usize,
    /// Candidates with a lower score are left out.
    pub min_score: f32,
}

impl Default for Request {
    fn default() -> Self {
        Self { words: Vec::new(), top: 5, min_score: 0.0 }
    }
}

/// A source word and one of its possible translations.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The source word, as the corpus spells it after normalisation, or the phrase that was asked for.
    pub source: String,
    /// The translation: a word, normalised too, or a phrase as it is usually written.
    pub target: String,
    /// Its place among the source word's candidates, from 1.
    pub rank: usize,
    /// Above 0 and at most 1.
    pub score: f32,
    /// How often the source occurs.
    pub source_count: u64,
    /// How often the target occurs.
    pub target_count: u64,
    /// Passages that hold the two, if they were asked for.
    pub examples: Vec<Example>,
}

/// A passage and its translation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    /// The id of the segment that they are, or are from.
    pub segment: String,
    /// The passage with the source word.
    pub source: String,
    /// The passage with the target word.
    pub target: String,
}

/// Ranked translations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Translations {
    /// Those of one source word stand together, the best first.
    pub candidates: Vec<Candidate>,
    /// Whether examples were looked for.
    pub with_examples: bool,
}

impl Translations {
    /// `source target rank score source_count target_count`. With examples, a candidate has a row for each,
    /// which goes on with `segment source_text target_text`.
    pub fn table(&self) -> Table {
        let mut columns = vec!["source", "target", "rank", "score", "source_count", "target_count"];
        if self.with_examples {
            columns.extend(["segment", "source_text", "target_text"]);
        }
        let mut rows = Vec::with_capacity(self.candidates.len());
        for c in &self.candidates {
            let mut cells = row![&c.source, &c.target, c.rank, c.score, c.source_count, c.target_count];
            let example = |e: &Example| [cells.clone(), row![&e.segment, &e.source, &e.target]].concat();
            rows.extend(c.examples.iter().map(example));
            if c.examples.is_empty() {
                cells.resize(columns.len(), Cell::Empty);
                rows.push(cells);
            }
        }
        Table::new(&columns, rows)
    }
}

impl Request {
    /// Fails if no answer could meet the request. It is worth asking before a long fit.
    pub fn check(&self) -> Result<()> {
        ensure_positive("top", self.top)?;
        ensure_fraction("min-score", self.min_score)
    }
}

impl Mapper {
    /// The candidates for the words and phrases of `request`. An unknown one is named in a notice, with near
    /// spellings; if none is known, that is an error.
    pub fn translate(&self, request: &Request, monitor: &Monitor) -> Result<Translations> {
        request.check()?;
        let (queries, mut complaints) = match &request.words[..] {
            [] => (self.all_words(), Vec::new()),
            typed => self.queries(typed, monitor)?,
        };
        let entries = self.entries(&queries, request.top, monitor)?;
        let mut answers = Vec::with_capacity(queries.len());
        for (Query { label, .. }, entry) in queries.into_iter().zip(entries) {
            match entry {
                Some(entry) => answers.push((label, entry)),
                None if self.linked().is_some() => {
                    complaints.push(format!("`{label}` is not in the {} text", self.source.language.tag));
                }
                None => {
                    complaints.push(format!("the model did not store the phrase `{label}`; give the corpus"))
                }
            }
        }
        if answers.is_empty() {
            return Err(Error::invalid(complaints.join("\n")));
        }
        complaints.iter().for_each(|complaint| monitor.notice(complaint));

        for (_, Entry { translations, .. }) in &mut answers {
            translations.retain(|it| it.score > 0.0 && it.score >= request.min_score);
            translations.truncate(request.top);
        }
        if let unanswered @ 1.. = answers.iter().filter(|(_, entry)| entry.translations.is_empty()).count() {
            let total = answers.len();
            let floor = request.min_score;
            let bar = if floor > 0.0 { format!(" with a score of {floor} or more") } else { String::new() };
            monitor.notice(format!("{unanswered} of {total} words have no candidate{bar}"));
        }
        let candidates = answers.into_par_iter().flat_map_iter(|(source, Entry { count, translations })| {
            (1..).zip(translations).map(move |(rank, wording)| Candidate {
                source: source.clone(),
                target: wording.text,
                rank,
                score: wording.score.min(1.0),
                source_count: count,
                target_count: wording.count,
                examples: Vec::new(),
            })
        });
        Ok(Translations { candidates: candidates.collect(), with_examples: false })
    }

    /// The entry of each of `queries`, with at least its `top` translations. Only a phrase can have none.
    fn entries(&self, queries: &[Query], top: usize, monitor: &Monitor) -> Result<Vec<Option<Entry>>> {
        let mut entries = self.phrase_entries(queries, monitor)?;
        let lacking = entries
            .iter_mut()
            .zip(queries)
            .filter(|(entry, query)| entry.is_none() && query.words.len() == 1);
        let (lacking, words): (Vec<_>, Vec<_>) =
            lacking.map(|(entry, query)| (entry, query.words[0])).unzip();
        let lists = self.best(&words, top, monitor)?;
        lacking.into_par_iter().zip(words).zip(lists).for_each(|((entry, word), hits)| {
            let translations = hits.iter().map(|hit| self.target.wording(hit.index, hit.score)).collect();
            *entry = Some(Entry { count: self.source.entry(word).1, translations });
        });
        Ok(entries)
    }
}

//! Asking a [`Mapper`] for translations, and what it answers.

use crosslsa_core::{Cell, Error, Monitor, Result, Table, row};
use crosslsa_kernels::Hit;
use foldhash::HashSet;
use rayon::prelude::*;

use super::Mapper;

/// Which translations are wanted.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// Words as a person types them. With none, every source word is mapped, the most frequent first.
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
    /// The source word, as the corpus spells it after normalisation.
    pub source: String,
    /// The translation.
    pub target: String,
    /// Its place among the source word's candidates, from 1.
    pub rank: usize,
    /// Above 0 and at most 1.
    pub score: f32,
    /// How often the source word occurs.
    pub source_count: u64,
    /// How often the target word occurs.
    pub target_count: u64,
    /// Passages that hold the two words, if they were asked for.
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
        columns.extend(["segment", "source_text", "target_text"].iter().filter(|_| self.with_examples));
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
        if self.top == 0 {
            return Err(Error::invalid("top must be 1 or more"));
        }
        if !(0.0..=1.0).contains(&self.min_score) {
            return Err(Error::invalid(format!("min-score must be from 0 to 1, not {}", self.min_score)));
        }
        Ok(())
    }
}

impl Mapper {
    /// The candidates for the words of `request`. An unknown word is named in a notice, with near
    /// spellings; if no word is known, that is an error.
    pub fn translate(&self, request: &Request, monitor: &Monitor) -> Result<Translations> {
        request.check()?;
        let words = match &request.words[..] {
            [] => self.source.by_frequency(),
            typed => self.find(typed, monitor)?,
        };
        let mut lists = self.best(&words, request.top, monitor)?;
        lists.iter_mut().for_each(|hits| hits.retain(|hit| hit.score >= request.min_score));
        if let unanswered @ 1.. = lists.iter().filter(|hits| hits.is_empty()).count() {
            let (total, floor) = (words.len(), request.min_score);
            let bar = if floor > 0.0 { format!(" with a score of {floor} or more") } else { String::new() };
            monitor.notice(format!("{unanswered} of {total} words have no candidate{bar}"));
        }
        let candidates = words.par_iter().zip(lists).flat_map_iter(|(&word, hits)| {
            (1..).zip(hits).map(move |(rank, hit)| self.candidate(word, rank, hit))
        });
        Ok(Translations { candidates: candidates.collect(), with_examples: false })
    }

    fn candidate(&self, word: u32, rank: usize, hit: Hit) -> Candidate {
        let ((source, source_count), (target, target_count)) =
            (self.source.entry(word), self.target.entry(hit.index));
        let (source, target, score) = (source.to_owned(), target.to_owned(), hit.score.min(1.0));
        Candidate { source, target, rank, score, source_count, target_count, examples: Vec::new() }
    }

    /// The distinct source words in `typed`.
    fn find(&self, typed: &[String], monitor: &Monitor) -> Result<Vec<u32>> {
        let typed: Vec<&str> = typed.iter().map(String::as_str).collect();
        let (mut words, mut seen, mut complaints) = (Vec::new(), HashSet::default(), Vec::new());
        for (typed, terms) in typed.iter().zip(self.source.normalize(&typed)?) {
            match terms.len() {
                0 => complaints.push(format!("`{typed}` is a stop word, or no word at all")),
                1 => {}
                count => monitor.notice(format!("`{typed}` is {count} terms; each is mapped by itself")),
            }
            for term in terms.into_iter().filter(|term| seen.insert(term.clone())) {
                match self.source.vocabulary.index(&term) {
                    Some(word) => words.push(word as u32),
                    None => complaints.push(self.unknown(&term)),
                }
            }
        }
        if words.is_empty() {
            return Err(Error::invalid(complaints.join("\n")));
        }
        complaints.iter().for_each(|complaint| monitor.notice(complaint));
        Ok(words)
    }

    fn unknown(&self, term: &str) -> String {
        let mut message = format!("`{term}` is not among the {} words", self.source.language.tag);
        if let near @ [_, ..] = &self.source.near(term)[..] {
            message += &format!("; near spellings: {}", near.join(", "));
        }
        if self.target.vocabulary.index(term).is_some() {
            message += &format!(
                "; it is among the {0} words, so try the option `source` with {0}",
                self.target.language.tag
            );
        }
        message
    }
}

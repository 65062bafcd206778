//! An index of documents in the languages of a model, for queries in any of them.
//!
//! ```text
//! query word -> forms -> dictionary -> expansion -> postings -> shortlist -> full score -> passage
//!          \------ spelling and sound ----^
//! ```
//!
//! A score is BM25 over the words that a query expands to, with the share of the document that the query covers and
//! the latent cosine. It depends on the query, the model and the documents of that language, and on nothing else.
//! An index reads alike from memory and from its file. `docs/search.md` has the method in full.

mod expansion;
mod file;
mod forms;
mod lists;
mod matching;
mod model;
mod parameters;
mod part;
mod passage;
mod query;
mod searcher;
mod spelling;

use std::borrow::Cow;
use std::ops::Range;

use crosslsa_core::{Error, Instance, Monitor, Result, Tokenizer};
use crosslsa_kernels::{Hit, TopN};
use crosslsa_space::Space;
use crosslsa_text::Analyzer;
use rayon::prelude::*;

pub use self::matching::{Matching, MatchingWord};
use self::model::Model;
pub use self::parameters::Parameters;
use self::part::Part;
pub use self::passage::Passage;
use self::searcher::Searcher;

/// The queries that are answered between two reports of progress, and by one thread at a time.
const BATCH: usize = 2048;
const TASK: usize = 16;

/// Documents that can be searched, by any number of threads at once.
///
/// They are numbered from 0, language after language in the order of the model, and within one as they were given.
pub struct Index<'a> {
    model: Model<'a>,
    /// One for each language that has documents.
    searchers: Vec<Searcher>,
}

impl<'a> Index<'a> {
    /// An index with no documents. `tokenizer` cuts text into words as the dictionary of `space` was cut.
    pub fn new(space: Cow<'a, Space>, tokenizer: Instance<dyn Tokenizer>, parameters: Parameters) -> Self {
        Self { model: Model::new(space, tokenizer, parameters), searchers: Vec::new() }
    }

    /// Makes `texts`, which have these `ids`, the documents of the model's language `side`. After an error the
    /// index is as it was.
    pub fn set(&mut self, side: usize, ids: &[&str], texts: &[&str], monitor: &Monitor) -> Result<()> {
        assert_eq!(ids.len(), texts.len(), "each document needs an id");
        let searcher = Searcher::new(Part::new(&self.model, side, ids, texts, monitor)?);
        match self.searchers.binary_search_by_key(&side, |searcher| searcher.part.side) {
            Ok(place) => self.searchers[place] = searcher,
            Err(place) => self.searchers.insert(place, searcher),
        }
        Ok(())
    }

    /// The model.
    pub fn space(&self) -> &Space {
        &self.model.space
    }

    /// What cuts text of the language `side` into words.
    pub fn analyzer(&self, side: usize) -> Analyzer {
        self.model.analyzer(side)
    }

    /// The number of documents.
    pub fn len(&self) -> usize {
        self.searchers.iter().map(|searcher| searcher.part.len()).sum()
    }

    /// Whether there is no document.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each language that has documents, with their numbers.
    pub fn languages(&self) -> Vec<(&str, Range<usize>)> {
        let language = |(first, searcher): (usize, &Searcher)| {
            (self.model.tag(searcher.part.side), first..first + searcher.part.len())
        };
        self.numbered().map(language).collect()
    }

    /// The language that a query is taken to be in: the model's first that has no documents, or else its first.
    pub fn query_language(&self) -> &str {
        self.model.tag(file::query_side(self.space().features.sides.len(), &self.sides()))
    }

    /// The language of a `document`.
    pub fn language(&self, document: usize) -> Result<&str> {
        Ok(self.model.tag(self.locate(document)?.0.part.side))
    }

    /// The id of a `document`.
    pub fn id(&self, document: usize) -> Result<Cow<'_, str>> {
        let (searcher, place) = self.locate(document)?;
        searcher.part.ids.string(place)
    }

    /// The text of a `document`.
    pub fn text(&self, document: usize) -> Result<Cow<'_, str>> {
        let (searcher, place) = self.locate(document)?;
        searcher.part.texts.string(place)
    }

    /// The `top` best documents for each of `queries`, which are in the language `side`. A document is found
    /// only if a word matches.
    pub fn search(
        &self,
        side: usize,
        queries: &[&str],
        top: usize,
        monitor: &Monitor,
    ) -> Result<Vec<Vec<Hit>>> {
        let answer = |texts: &[&str]| {
            let vectors = self.model.vectors(side, texts)?;
            (0..).zip(texts).map(|(row, text)| self.answer(side, text, vectors.row(row), top)).collect()
        };
        let mut lists = Vec::with_capacity(queries.len());
        for batch in queries.chunks(BATCH) {
            monitor.step("searching", lists.len(), Some(queries.len()))?;
            let answers: Result<Vec<Vec<_>>> = batch.par_chunks(TASK).map(answer).collect();
            lists.extend(answers?.into_iter().flatten());
        }
        Ok(lists)
    }

    /// As [`search`](Self::search), by the latent cosine alone. It reads the vector of every document.
    pub fn nearest(
        &self,
        side: usize,
        queries: &[&str],
        top: usize,
        monitor: &Monitor,
    ) -> Result<Vec<Vec<Hit>>> {
        let mut lists = Vec::with_capacity(queries.len());
        for batch in queries.chunks(BATCH) {
            let vectors = self.model.vectors(side, batch)?;
            let mut best = vec![TopN::new(top); batch.len()];
            for (first, searcher) in self.numbered() {
                for block in searcher.nearest(&vectors, top) {
                    monitor.step("searching", lists.len(), Some(queries.len()))?;
                    let (start, found) = block?;
                    for (best, hits) in best.iter_mut().zip(found) {
                        let alike = hits.into_iter().filter(|hit| hit.score > 0.0);
                        alike.for_each(|hit| {
                            best.offer((first + start) as u32 + hit.index, hit.score.min(1.0))
                        });
                    }
                }
            }
            lists.extend(best.into_iter().map(TopN::into_sorted));
        }
        Ok(lists)
    }

    /// Which words of a `query` in the language `side` match which of a `document`.
    pub fn matching(&self, side: usize, query: &str, document: usize) -> Result<Matching> {
        let (searcher, place) = self.locate(document)?;
        let (terms, tokens) = searcher.terms(&self.model, side, query)?;
        Matching::new(&self.model, side, terms, tokens, &searcher.part, place)
    }

    /// The stretch of a `document` that matches a `query` best, or its start if nothing does.
    pub fn passage(&self, side: usize, query: &str, document: usize) -> Result<Passage> {
        Ok(Passage::new(&self.matching(side, query, document)?, self.language(document)?))
    }

    fn answer(&self, side: usize, query: &str, vector: &[f32], top: usize) -> Result<Vec<Hit>> {
        let mut hits = Vec::new();
        for (first, searcher) in self.numbered() {
            let found = searcher.search(&self.model, side, query, vector, top)?.into_iter();
            hits.extend(found.map(|hit| Hit { index: first as u32 + hit.index, ..hit }));
        }
        // The sort is stable, so equal scores keep the order that each language gave them.
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        hits.truncate(top);
        Ok(hits)
    }

    fn sides(&self) -> Vec<usize> {
        self.searchers.iter().map(|searcher| searcher.part.side).collect()
    }

    /// Each searcher, with the number of its first document.
    fn numbered(&self) -> impl Iterator<Item = (usize, &Searcher)> {
        self.searchers.iter().scan(0, |next, searcher| {
            let first = *next;
            *next += searcher.part.len();
            Some((first, searcher))
        })
    }

    /// The searcher of a `document`, and its place there.
    fn locate(&self, document: usize) -> Result<(&Searcher, usize)> {
        let found = self.numbered().find(|(first, searcher)| document < first + searcher.part.len());
        let missing = || Error::invalid(format!("the index has no document {document}"));
        found.map(|(first, searcher)| (searcher, document - first)).ok_or_else(missing)
    }
}

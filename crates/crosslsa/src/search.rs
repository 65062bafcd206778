//! Searching documents in one language with queries in another, or the same.
//!
//! ```
//! use std::borrow::Cow;
//!
//! use crosslsa::{Corpus, Engine, demo, search, train};
//!
//! let engine = Engine::default();
//! let space = engine.train(demo::sentences(), &train::defaults())?;
//! let queries = Corpus::from_texts([("en", ["the water of the river"])])?;
//! let documents = Corpus::from_texts([("id", ["harga beras naik", "air sungai itu dingin"])])?;
//! let found = engine.search(&space, queries, documents, &search::Options::default())?;
//! assert_eq!(found.hits[0][0].index, 1);
//!
//! // An index is made or opened once, and any number of threads may search it.
//! let documents = Corpus::from_texts([("id", ["harga beras naik", "air sungai itu dingin"])])?;
//! let index = engine.index(Cow::Owned(space), vec![documents.into()])?;
//! let options = search::Options { passages: true, ..Default::default() };
//! let found = engine.search_index(&index, Corpus::from_texts([("en", ["river"])])?, &options)?;
//! let passage = found.hits[0][0].passage.as_ref().unwrap();
//! assert_eq!(passage.marked("[", "]"), "air [sungai] itu dingin");
//! # Ok::<(), crosslsa::Error>(())
//! ```

use std::borrow::Cow;
use std::path::Path;

use crosslsa_core::{Corpus, Result, Run, Scores, Spec};
use crosslsa_space::Space;
pub use crosslsa_tasks::Texts;
pub use crosslsa_tasks::search::*;

use crate::Engine;

impl Engine {
    /// An index of the documents of all `additions`.
    pub fn index<'a>(&self, space: Cow<'a, Space>, additions: Vec<Addition>) -> Result<Index<'a>> {
        self.context().index(space, additions)
    }

    /// Adds documents. Their languages are indexed again, so the result is as if all had been given at once.
    pub fn add_to_index(&self, index: &mut Index, additions: Vec<Addition>) -> Result<()> {
        self.context().add_to_index(index, additions)
    }

    /// Opens an index that [`Index::save`] wrote.
    pub fn open_index(&self, path: impl AsRef<Path>) -> Result<Index<'static>> {
        self.context().open_index(path.as_ref())
    }

    /// Ranks the documents of `index` for each of `queries`, which have one language.
    pub fn search_index(&self, index: &Index, queries: Corpus, options: &Options) -> Result<Ranking> {
        self.context().search_index(index, queries, options)
    }

    /// As [`search_index`](Self::search_index) with the index at `path`, of which only a part is read.
    pub fn search_saved(&self, path: &Path, queries: Corpus, options: &Options) -> Result<Ranking> {
        self.context().search_saved(path, queries, options)
    }

    /// Ranks `documents` for each of `queries`. Each corpus has one language.
    pub fn search(
        &self,
        space: &Space,
        queries: Corpus,
        documents: Corpus,
        options: &Options,
    ) -> Result<Ranking> {
        self.context().search(space, queries, documents, options)
    }

    /// As [`search`](Self::search) with the model at `path`, of which a small search reads only a part.
    pub fn search_model(
        &self,
        path: &Path,
        queries: Corpus,
        documents: Corpus,
        options: &Options,
    ) -> Result<Ranking> {
        self.context().search_model(path, queries, documents, options)
    }

    /// The language that a query is taken to be in: the first of the model at `path` that is not that
    /// of the `documents`, if it has another.
    pub fn query_language(&self, path: &Path, documents: &str) -> Result<String> {
        self.context().query_language(path, documents)
    }

    /// Searches as deep as `evaluator` looks, and scores the result against `relevant`. Without that, the
    /// right document for a query is its mate: the one with the same id.
    pub fn eval_search(
        &self,
        space: &Space,
        sides: [Corpus; 2],
        relevant: Option<&trec::Qrels>,
        options: &Options,
        evaluator: &Spec,
    ) -> Result<(Scores, Run)> {
        self.context().eval_search(space, sides, relevant, options, evaluator)
    }
}

//! Word translations.
//!
//! ```
//! use crosslsa::words::{self, Method, Options, Request};
//! use crosslsa::{Engine, demo};
//!
//! let options = Options { method: Some(Method::Lsa), ..Options::default() };
//! let request = Request { words: vec!["Water".into()], top: 3, ..Request::default() };
//! let found = Engine::default().words(demo::sentences(), &words::defaults(), &options, &request)?;
//! assert_eq!(found.candidates[0].target, "air");
//! # Ok::<(), crosslsa::Error>(())
//! ```

use crosslsa_core::{Corpus, Link, Result, Scores};
use crosslsa_space::{Settings, Space};
pub use crosslsa_tasks::words::*;

use crate::Engine;

impl Engine {
    /// Learns translations from `corpus`, and answers `request`.
    pub fn words(
        &self,
        corpus: Corpus,
        settings: &Settings,
        options: &Options,
        request: &Request,
    ) -> Result<Translations> {
        self.context().words(corpus, settings, options, request)
    }

    /// Fits a method to `corpus`, to be asked many times.
    pub fn mapper(&self, corpus: Corpus, settings: &Settings, options: &Options) -> Result<Mapper> {
        self.context().mapper(corpus, settings, options)
    }

    /// The translations that a model holds.
    pub fn model_mapper(&self, space: &Space, options: &Options) -> Result<Mapper> {
        self.context().model_mapper(space, options)
    }

    /// Scores `mapper` against `dictionary`, whose entries are normalised as the corpus was.
    pub fn eval_words(&self, mapper: &Mapper, dictionary: &[Link], options: &EvalOptions) -> Result<Scores> {
        self.context().eval_words(mapper, dictionary, options)
    }

    /// Scores `freq` and `lsa` on nested random collections of `sizes` documents, at three ranks, with
    /// stop words kept and removed, and under three weightings. Each matrix is decomposed once.
    ///
    /// The stop words are those of `settings`, or else the built-in lists.
    pub fn words_grid(
        &self,
        corpus: Corpus,
        settings: &Settings,
        options: &Options,
        sizes: &[usize],
        dictionary: &[Link],
        scoring: &EvalOptions,
    ) -> Result<GridScores> {
        let mut settings = settings.clone();
        if settings.stop_words.catalogue.is_none() && settings.stop_words.lists.is_empty() {
            settings.stop_words = crate::stop_words(&["auto"])?;
        }
        self.context().words_grid(corpus, &settings, options, sizes, dictionary, scoring)
    }
}

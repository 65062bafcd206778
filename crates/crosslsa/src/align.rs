//! The sentences of documents beside their translations.
//!
//! ```
//! use crosslsa::{CorpusFiles, Engine, align};
//!
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/demo")).unwrap();
//! let engine = Engine::default();
//! let files = CorpusFiles { inputs: vec!["en=en.txt".parse()?, "id=id.txt".parse()?], ..Default::default() };
//! let alignment = engine.align(engine.open_documents(&files)?, &align::Options::default())?;
//! let (unit, score) = alignment.units(align::CONFIDENT).next().unwrap();
//! println!("{score}: {} = {}", unit.texts[0], unit.texts[1]);
//! # Ok::<(), crosslsa::Error>(())
//! ```

use crosslsa_core::{Corpus, Link, Result, Scores, Spec};
use crosslsa_corpus::CorpusFiles;
pub use crosslsa_tasks::align::*;

use crate::Engine;

impl Engine {
    /// Starts to read pairs of documents: two files, two directories, or the segments of a multilingual file.
    pub fn open_documents(&self, files: &CorpusFiles) -> Result<Corpus> {
        files.open_documents(&self.registry, &self.monitor)
    }

    /// Aligns the sentences of each segment of `corpus`, which is a text and its translation.
    pub fn align(&self, corpus: Corpus, options: &Options) -> Result<Alignment> {
        self.context().align(corpus, options)
    }

    /// Scores `alignment` against `gold`, from [`read_gold`]. `evaluator` is `align` unless given.
    pub fn eval_align(
        &self,
        alignment: &Alignment,
        gold: &[Link],
        evaluator: Option<&Spec>,
    ) -> Result<Scores> {
        self.context().eval_align(alignment, gold, evaluator)
    }
}

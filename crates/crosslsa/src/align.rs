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

use std::path::PathBuf;

use crosslsa_core::{Corpus, Link, Result, Scores, Spec, output};
use crosslsa_corpus::{CorpusFiles, CorpusFormat};
pub use crosslsa_tasks::align::*;

use crate::Engine;

/// Where to write an [`Alignment`].
#[derive(Clone, Debug, PartialEq)]
pub struct Files {
    /// The confident beads, as [`save`] writes them.
    pub memory: Option<PathBuf>,
    /// Both texts side by side, as one HTML page.
    pub report: Option<PathBuf>,
    /// The least probability of a confident bead.
    pub min_score: f32,
}

impl Default for Files {
    fn default() -> Self {
        Self { memory: None, report: None, min_score: CONFIDENT }
    }
}

impl Files {
    /// Fails unless the files can be written, as their names promise and without harm to `inputs`.
    pub fn ensure_usable(&self, inputs: &[PathBuf]) -> Result<()> {
        ensure_score(self.min_score)?;
        output::ensure_usable(&Vec::from_iter(self.memory.iter().chain(&self.report)), inputs)?;
        if let Some(path) = &self.memory {
            CorpusFormat::of(path)?;
        }
        if let Some(path) = &self.report {
            output::ensure_format(path, "the report", &["html"])?;
        }
        Ok(())
    }

    /// Writes those that are asked for.
    pub fn write(&self, alignment: &Alignment) -> Result<()> {
        if let Some(path) = &self.memory {
            save(alignment, path, self.min_score)?;
        }
        if let Some(path) = &self.report {
            let html = report(alignment, self.min_score).to_html();
            output::write(path, |out| out.write_all(html.as_bytes()))?;
        }
        Ok(())
    }
}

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

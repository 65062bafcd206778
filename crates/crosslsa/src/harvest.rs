//! From a pile of files in any languages to a translation memory of two.
//!
//! ```no_run
//! use crosslsa::{Engine, harvest};
//!
//! let harvest = Engine::default().harvest(&["crawl".parse()?], ["en", "id"], &harvest::Options::default())?;
//! for unit in &harvest.units {
//!     println!("{:?} from {:?}", unit.segment.texts, harvest.files[unit.files]);
//! }
//! harvest.save(Some("memory.tmx".as_ref()), None)?;
//! # Ok::<(), crosslsa::Error>(())
//! ```

use std::path::Path;

use crosslsa_core::{Result, output};
use crosslsa_corpus::{CorpusFormat, Input};
pub use crosslsa_tasks::harvest::*;

use crate::Engine;

/// Fails unless [`Harvest::save`] can write `memory` and `rejected` without harm to `inputs`. Ask before a long job.
pub fn ensure_savable(memory: Option<&Path>, rejected: Option<&Path>, inputs: &[&Path]) -> Result<()> {
    let outputs = Vec::from_iter(memory.into_iter().chain(rejected));
    output::ensure_usable(&outputs, inputs)?;
    for path in outputs {
        CorpusFormat::of(path)?;
    }
    Ok(())
}

impl Engine {
    /// The translation memory of two `languages` that `inputs` hold. Each is a file or a folder in any languages, or
    /// one whose language is given.
    pub fn harvest(&self, inputs: &[Input], languages: [&str; 2], options: &Options) -> Result<Harvest> {
        self.context().harvest(inputs, languages, options)
    }
}

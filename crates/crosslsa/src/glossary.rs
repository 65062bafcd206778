//! The terms of a parallel corpus, with their translations.
//!
//! ```
//! use crosslsa::{Engine, demo, glossary};
//!
//! let found = Engine::default().glossary(demo::sentences(), &glossary::Options::default())?;
//! assert!(found.entries.iter().any(|entry| entry.source == "Japan" && entry.target == "Jepang"));
//! # Ok::<(), crosslsa::Error>(())
//! ```

use crosslsa_core::{Corpus, Result};
pub use crosslsa_tasks::glossary::*;

use crate::Engine;
use crate::stop_words::built_in;

impl Engine {
    /// Finds the terms of `corpus`, and translates them.
    pub fn glossary(&self, corpus: Corpus, options: &Options) -> Result<Glossary> {
        self.context().glossary(corpus, options, |tag| built_in(tag).unwrap_or_default())
    }
}

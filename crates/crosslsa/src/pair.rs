//! Which documents of two unordered collections translate each other.
//!
//! ```no_run
//! use crosslsa::{Engine, pair};
//!
//! let engine = Engine::default();
//! let english = engine.open_side(&"en=pages/en".parse()?)?;
//! let french = engine.open_side(&"fr=pages/fr".parse()?)?;
//! let pairing = engine.pair([english, french], &pair::Options::default())?;
//! pair::save(&pairing, "pairs.tsv".as_ref())?;
//! # Ok::<(), crosslsa::Error>(())
//! ```

use crosslsa_core::{Corpus, Link, Result, Scores, Spec};
pub use crosslsa_tasks::Texts;
pub use crosslsa_tasks::pair::*;

use crate::Engine;

impl Engine {
    /// Pairs the documents of two corpora, each in one language.
    pub fn pair(&self, sides: [Corpus; 2], options: &Options) -> Result<Pairing> {
        self.context().pair(sides, options)
    }

    /// Scores `pairing` against `gold`, the ids of all right pairs. `evaluator` is `pair` unless given.
    pub fn eval_pair(&self, pairing: &Pairing, gold: &[Link], evaluator: Option<&Spec>) -> Result<Scores> {
        self.context().eval_pair(pairing, gold, evaluator)
    }
}

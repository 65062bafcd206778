//! Whether running texts translate each other.
//!
//! ```
//! use crosslsa::identify::{self, Options, Verdict};
//! use crosslsa::{Engine, demo};
//!
//! let found = Engine::default().identify(vec![demo::sentences()], Options::default(), &identify::defaults())?;
//! assert_eq!(found.comparisons[0].judgement.verdict, Verdict::Parallel);
//! # Ok::<(), crosslsa::Error>(())
//! ```

use crosslsa_core::{Corpus, Result, Spec, Table};
use crosslsa_space::Settings;
pub use crosslsa_tasks::identify::*;

use crate::Engine;

impl Engine {
    /// Compares every two texts. Each language of each of `corpora` is one running text.
    pub fn identify(
        &self,
        corpora: Vec<Corpus>,
        options: Options,
        settings: &Settings,
    ) -> Result<Identification> {
        self.context().identify(corpora, options, settings)
    }

    /// Judges every case, and scores both the calibrated verdict and the paper's rule.
    pub fn eval_identify(
        &self,
        cases: &[Case],
        evaluator: &Spec,
        options: Options,
        settings: &Settings,
    ) -> Result<Table> {
        self.context().eval_identify(cases, evaluator, options, settings)
    }
}

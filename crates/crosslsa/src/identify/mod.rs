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

mod evaluation;
mod report;

use crosslsa_core::{Corpus, Rank, Result, Spec};
use crosslsa_space::Settings;
pub use crosslsa_tasks::identify::*;
pub use evaluation::{Case, read_cases};
pub use report::{page, plots, save, sentence};

use crate::Engine;

/// The paper's settings: raw counts of character 5-grams, and 15 dimensions.
pub fn defaults() -> Settings {
    Settings {
        tokenizer: Spec::named("char").with("n", 5).with("across", true),
        weighting: Spec::named("none"),
        rank: Rank::Count(15),
        ..Settings::default()
    }
}

impl Engine {
    /// Compares every two texts. Each language of each of `corpora` is one running text.
    pub fn identify(
        &self,
        corpora: Vec<Corpus>,
        options: Options,
        settings: &Settings,
    ) -> Result<Identification> {
        identify(corpora, &self.registry.build(&Spec::named("word"))?, &self.pipeline(settings)?, options)
    }
}

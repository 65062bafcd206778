//! Which rows of a corpus are translations, and what is wrong with the others.
//!
//! ```
//! use crosslsa::{CorpusFiles, Engine, clean};
//!
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/demo")).unwrap();
//! let engine = Engine::default();
//! let files = CorpusFiles { inputs: vec!["en=en.txt".parse()?, "id=id.txt".parse()?], ..Default::default() };
//! let cleaning = engine.clean(engine.open_lines(&files)?, &clean::Options::default())?;
//! for (id, verdict) in cleaning.verdicts().filter(|(_, verdict)| !verdict.keep()) {
//!     println!("{id}: {:?}", verdict.reason);
//! }
//! # Ok::<(), crosslsa::Error>(())
//! ```

use crosslsa_core::{Corpus, Link, Result, Scores, Segment, Spec};
use crosslsa_space::Space;
pub use crosslsa_tasks::clean::*;

use crate::Engine;

impl Engine {
    /// Judges each row of `corpus`, which has two languages, and writes the files that `options` name.
    pub fn clean(&self, corpus: Corpus, options: &Options) -> Result<Cleaning> {
        self.context().clean(corpus, options)
    }

    /// Streams each row of `corpus` with its verdict.
    pub fn verdicts(
        &self,
        corpus: Corpus,
        model: Option<&Space>,
    ) -> Result<impl Iterator<Item = Result<(Segment, Verdict)>>> {
        self.context().verdicts(corpus, model)
    }

    /// Scores `cleaning` against `labels`, from [`read_labels`]. `evaluator` is `clean` unless given.
    pub fn eval_clean(
        &self,
        cleaning: &Cleaning,
        labels: &[Link],
        evaluator: Option<&Spec>,
    ) -> Result<Scores> {
        self.context().eval_clean(cleaning, labels, evaluator)
    }
}

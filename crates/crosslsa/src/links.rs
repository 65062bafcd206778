//! Which tokens of each sentence pair translate each other.
//!
//! ```
//! use crosslsa::{CorpusFiles, Engine, links};
//!
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/demo")).unwrap();
//! let engine = Engine::default();
//! let files = CorpusFiles { inputs: vec!["en=en.txt".parse()?, "id=id.txt".parse()?], ..Default::default() };
//! let linking = engine.links(engine.open_lines(&files)?, &links::Options::default())?;
//! for link in &linking.links[0] {
//!     println!("{:?} {}", link.tokens, link.probability);
//! }
//! # Ok::<(), crosslsa::Error>(())
//! ```

use crosslsa_core::{Corpus, Result, Scores, Spec};
pub use crosslsa_tasks::links::*;

use crate::Engine;

impl Engine {
    /// Links the tokens of each segment of `corpus`, which has two languages.
    pub fn links(&self, corpus: Corpus, options: &Options) -> Result<Linking> {
        self.context().links(corpus, options)
    }

    /// Scores the segments of `linking` that `gold` covers. `evaluator` is `links` unless given.
    pub fn eval_links(&self, linking: &Linking, gold: &Gold, evaluator: Option<&Spec>) -> Result<Scores> {
        self.context().eval_links(linking, gold, evaluator)
    }
}

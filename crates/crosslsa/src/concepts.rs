//! Linking the concepts of one lexicon to the senses of another.
//!
//! ```
//! use crosslsa::concepts::{Lexicon, Options, Problem, Sense};
//! use crosslsa::{Engine, demo, train};
//!
//! let sense = |id, word: &str, gloss: &str| Sense { words: vec![word.into()], gloss: gloss.into(), ..Sense::new(id) };
//! let source = Lexicon::new("en", "example", vec![sense("e1", "river", "water that flows to the sea")])?;
//! let senses = vec![sense("i1", "kali", "berapa sering"), sense("i2", "kali", "air yang mengalir ke laut")];
//! let target = Lexicon::new("id", "example", senses)?;
//!
//! let engine = Engine::default();
//! let space = engine.train(demo::sentences(), &train::defaults())?;
//! let mapping = engine.concepts(&Problem::new(&space, &source, &target), &Options::default())?;
//! assert_eq!(mapping.run().links[0].target, "i2");
//!
//! // With no lexicon in the target language, the senses are the words that translate the concepts' own.
//! let words = engine.word_list(&space, &source, Some("id"), None)?;
//! let options = Options { min_score: Some(0.1), ..Options::default() };
//! let mapping = engine.concepts(&Problem::new(&space, &source, &words), &options)?;
//! assert_eq!(mapping.run().links[0].target, "sungai");
//! # Ok::<(), crosslsa::Error>(())
//! ```

use crosslsa_core::{Link, Result, Spec};
use crosslsa_corpus::Side;
use crosslsa_space::Space;
pub use crosslsa_tasks::concepts::*;

use crate::Engine;

impl Engine {
    /// Reads a WordNet directory, a WN-LMF file, an OMW tab file or a table.
    pub fn lexicon(&self, side: &Side) -> Result<Lexicon> {
        self.context().lexicon(side)
    }

    /// The words of `language` that `dictionary` or the model has as translations. As the target of a
    /// [`Problem`], they make it one of finding the words for each concept of `source`.
    /// By default the language is the model's first other than that of `source`.
    pub fn word_list(
        &self,
        space: &Space,
        source: &Lexicon,
        language: Option<&str>,
        dictionary: Option<&[Link]>,
    ) -> Result<Lexicon> {
        self.context().word_list(space, source, language, dictionary)
    }

    /// Ranks senses of the target for each concept of the source.
    pub fn concepts<'a>(&self, problem: &Problem<'a>, options: &Options) -> Result<Mapping<'a>> {
        self.context().concepts(problem, options)
    }

    /// Puts the links that `judgements` accept in the place of those of `mapping`. The concepts with no verdict are
    /// left out and counted in a notice, or with `keep_unreviewed` keep their links.
    pub fn review(
        &self,
        mapping: &mut Mapping,
        judgements: &Judgements,
        keep_unreviewed: bool,
    ) -> Result<()> {
        if keep_unreviewed {
            return mapping.amend(judgements);
        }
        let all = mapping.concepts.len();
        mapping.review(judgements)?;
        let left_out = all - mapping.concepts.len();
        if left_out > 0 {
            self.monitor.notice(format!(
                "left out for want of a verdict: {left_out} of {all} concepts; the option `keep_unreviewed` \
                 keeps their links"
            ));
        }
        Ok(())
    }

    /// Scores each system against `gold`. Without that, a concept's right sense is the one with its ILI or id, as
    /// between two wordnets. The `method` and `top` of `options` give way to `contest` and `evaluator`.
    pub fn eval_concepts(
        &self,
        problem: &Problem,
        gold: Option<&[Link]>,
        options: &Options,
        contest: &Contest,
        evaluator: &Spec,
    ) -> Result<Accuracy> {
        self.context().eval_concepts(problem, gold, options, contest, evaluator)
    }

    /// Fleiss' kappa of the judges alone, and with each system as one more judge, who accepts the `top`
    /// senses of each concept and no others.
    pub fn agreement(
        &self,
        problem: &Problem,
        judgements: &Judgements,
        options: &Options,
        contest: &Contest,
    ) -> Result<Agreement> {
        self.context().agreement(problem, judgements, options, contest)
    }
}

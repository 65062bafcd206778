//! A verdict on each row of a corpus: whether its two sides translate each other, and if not, why.
//!
//! ```text
//! stream -> block -> wording -> Aligner::rate -> details -> output
//! ```
//!
//! The corpus streams past in blocks, each of which is judged by what a sample of its own rows teaches. So memory is
//! bounded, a pipe will do, and a corpus that was joined from several is judged part by part.

mod block;
mod details;
mod evaluation;
mod output;
mod stream;
mod verdict;
mod wording;

use std::path::Path;

use crosslsa_core::{Corpus, Result, Segment};
use crosslsa_space::Space;

pub use self::evaluation::read_labels;
pub use self::output::Cleaning;
use self::stream::Stream;
pub use self::verdict::{Reason, Tally, Verdict};
use crate::Context;

/// How to clean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// A model of the two languages, whose word translations are known from the start.
    pub model: Option<&'a Space>,
    /// Where to write the rows that are kept: TMX, TSV or JSONL, by its extension.
    pub output: Option<&'a Path>,
    /// Where to write the others, each with its id and reason.
    pub rejected: Option<&'a Path>,
}

impl Context<'_> {
    /// Judges each row of `corpus`, which has two languages, and writes the files that `options` name.
    pub fn clean(&self, corpus: Corpus, options: &Options) -> Result<Cleaning> {
        let languages = corpus.languages().to_vec();
        let cleaning = output::write(self.verdicts(corpus, options.model)?, &languages, options)?;
        self.monitor.notice(cleaning.summary());
        Ok(cleaning)
    }

    /// Streams each row of `corpus` with its verdict.
    pub fn verdicts<'m>(
        &self,
        corpus: Corpus,
        model: Option<&'m Space>,
    ) -> Result<impl Iterator<Item = Result<(Segment, Verdict)>> + use<'m>> {
        Stream::new(corpus, &self.word_pipeline(model)?, model)
    }
}

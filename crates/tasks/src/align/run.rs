//! The calls: aligning a corpus of document pairs, and saving its beads.

use std::path::Path;

use crosslsa_core::{Corpus, Result};
use crosslsa_corpus::write_scored;

use super::{Alignment, Options, align};
use crate::Context;
use crate::checks::ensure_fraction;

/// Fewer segments than this, each of at least so many bytes, are whole texts.
const FEW_SEGMENTS: usize = 10;
const WHOLE_TEXT: usize = 20_000;

impl Context<'_> {
    /// Aligns the sentences of each segment of `corpus`, which is a text and its translation.
    pub fn align(&self, corpus: Corpus, options: &Options) -> Result<Alignment> {
        let alignment = align(corpus, &self.word_pipeline(options.model)?, options)?;
        self.monitor.notice(alignment.summary());
        Ok(alignment)
    }

    /// `corpus`, with a notice at its end if it is a few whole texts, from which little can be learnt.
    pub(crate) fn suggest_aligning(&self, mut corpus: Corpus) -> Corpus {
        let sides = corpus.sides();
        if sides.len() < 2 {
            return corpus;
        }
        let monitor = self.monitor.clone();
        let mut count = 0;
        let mut bytes = 0;
        let segments = std::iter::from_fn(move || {
            let next = corpus.next();
            match &next {
                Some(Ok(segment)) => {
                    count += 1;
                    bytes += segment.texts.first().map_or(0, String::len);
                }
                None if (1..FEW_SEGMENTS).contains(&count) && bytes >= count * WHOLE_TEXT => {
                    monitor.notice(
                        "these are whole texts, and far more is learnt from their sentences: run `align` first, and \
                         give its output",
                    );
                }
                _ => {}
            }
            next
        });
        Corpus::new(sides, segments.fuse())
    }
}

/// Fails unless `min_score` is a probability.
pub fn ensure_score(min_score: f32) -> Result<()> {
    ensure_fraction("min-score", min_score)
}

/// Writes the beads that have two sides and at least `min_score` as a corpus: TMX, TSV or JSONL, by the
/// extension of `path`.
pub fn save(alignment: &Alignment, path: &Path, min_score: f32) -> Result<()> {
    ensure_score(min_score)?;
    write_scored(path, &alignment.languages, alignment.units(min_score))
}

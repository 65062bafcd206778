//! The calls: aligning a corpus of document pairs, and saving its beads.

use std::path::Path;

use crosslsa_core::{Corpus, Error, Result};
use crosslsa_corpus::write_scored;

use super::{Alignment, Options, align};
use crate::{Context, train};

/// Fewer segments than this, each of at least so many bytes, are whole texts.
const FEW_SEGMENTS: usize = 10;
const WHOLE_TEXT: usize = 20_000;

impl Context<'_> {
    /// Aligns the sentences of each segment of `corpus`, which is a text and its translation.
    pub fn align(&self, corpus: Corpus, options: &Options) -> Result<Alignment> {
        let words = match options.model {
            Some(space) => self.word_pipeline(space)?,
            None => self.pipeline(&train::classic())?,
        };
        let alignment = align(corpus, &words, options)?;
        self.monitor.notice(alignment.summary());
        Ok(alignment)
    }

    /// `corpus`, with a notice at its end if it is a few whole texts, from which little can be learnt.
    pub(crate) fn suggest_aligning(&self, mut corpus: Corpus) -> Corpus {
        let sides = corpus.sides();
        let mut monitor = (sides.len() > 1).then(|| self.monitor.clone());
        let mut count = 0;
        let mut bytes = 0;
        let segments = std::iter::from_fn(move || {
            let next = corpus.next();
            if let Some(Ok(segment)) = &next {
                count += 1;
                bytes += segment.texts.first().map_or(0, String::len);
            }
            let is_whole = (1..FEW_SEGMENTS).contains(&count) && bytes >= count * WHOLE_TEXT;
            if let Some(monitor) = monitor.take_if(|_| next.is_none() && is_whole) {
                monitor.notice("these are whole texts, and far more is learnt from their sentences: run `align` first, and give its output");
            }
            next
        });
        Corpus::new(sides, segments)
    }
}

/// Fails unless `min_score` is a probability.
pub fn ensure_score(min_score: f32) -> Result<()> {
    if (0.0..=1.0).contains(&min_score) {
        return Ok(());
    }
    Err(Error::invalid(format!("the least score must lie between 0 and 1, not {min_score}")))
}

/// Writes the beads that have two sides and at least `min_score` as a corpus: TMX, TSV or JSONL, by the
/// extension of `path`.
pub fn save(alignment: &Alignment, path: &Path, min_score: f32) -> Result<()> {
    ensure_score(min_score)?;
    write_scored(path, &alignment.languages, alignment.units(min_score))
}

//! The verdicts on a block of distinct rows.

use std::sync::Arc;

use crosslsa_align::beads::{Aligner, Ratings};
use crosslsa_align::lexicon::Glossary;
use crosslsa_core::{Monitor, Observer, Result, Segment};
use crosslsa_space::{Pipeline, Space};
use crosslsa_text::{Analyzer, on_both};
use rayon::prelude::*;

use super::details::{self, Located};
use super::{Reason, Verdict, wording};
use crate::comparison::known_translations;
use crate::texts::doubt_language;

/// Fewer rows teach few words.
const FEW_ROWS: usize = 200;

pub(super) struct Judge<'a> {
    pub monitor: Monitor,
    /// The tag and the origin of each side.
    sides: [(String, String); 2],
    analyzers: [Analyzer; 2],
    glossary: Option<Glossary<'a>>,
    is_first_block: bool,
}

impl<'a> Judge<'a> {
    pub fn new(sides: [(String, String); 2], words: &Pipeline, model: Option<&'a Space>) -> Result<Self> {
        let tags = sides.each_ref().map(|(tag, _)| tag.as_str());
        Ok(Self {
            monitor: words.monitor.clone(),
            analyzers: tags.map(|tag| Analyzer::new(&words.tokenizer, tag)),
            glossary: known_translations(model, tags, &[])?,
            sides,
            is_first_block: true,
        })
    }

    pub fn verdicts(&mut self, rows: &[&Segment]) -> Result<Vec<Verdict>> {
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let texts = [0, 1].map(|side| Vec::from_iter(rows.iter().map(|row| row.texts[side].as_str())));
        if std::mem::take(&mut self.is_first_block) {
            self.give_notices(&texts);
        }
        let silent = Monitor::new(Arc::new(Cancellation(self.monitor.clone())));
        let [source, target] = on_both(|side| self.analyzers[side].locate(&texts[side], &silent));
        let sides = [source?, target?].map(|(words, spans)| Located { words, spans });
        let faults = wording::faults([&sides[0].words, &sides[1].words]);
        let differences: Vec<_> = rows
            .par_iter()
            .enumerate()
            .map(|(row, segment)| details::difference(segment, row, &sides))
            .collect();
        drop(sides);

        // Copies would teach that every word translates itself.
        let rated = Vec::from_iter((0..rows.len()).filter(|&row| faults[row].is_none()));
        let aligner = Aligner {
            glossary: self.glossary.as_ref(),
            monitor: silent,
            ..Aligner::new(self.analyzers.clone())
        };
        let Ratings { rows: ratings, threshold } =
            aligner.rate(&Vec::from_iter(rated.iter().map(|&row| [texts[0][row], texts[1][row]])))?;

        let mut verdicts = Vec::from_iter(faults.into_iter().map(|reason| Verdict { score: 0.0, reason }));
        for (row, rating) in rated.into_iter().zip(ratings) {
            let reason = if rating.is_truncated {
                Some(Reason::Truncated)
            } else if rating.score < threshold {
                Some(Reason::Misaligned)
            } else {
                differences[row]
            };
            verdicts[row] = Verdict { score: rating.score, reason };
        }
        Ok(verdicts)
    }

    fn give_notices(&self, texts: &[Vec<&str>; 2]) {
        for ((tag, origin), texts) in self.sides.iter().zip(texts) {
            doubt_language(origin, tag, texts, &self.monitor);
        }
        if texts[0].len() < FEW_ROWS && self.glossary.is_none() {
            self.monitor.notice(format!(
                "under {FEW_ROWS} rows teach few words, so misaligned ones may be kept; a model helps"
            ));
        }
    }
}

/// Lets the steps of a block be stopped, while the progress that is shown stays that of the whole corpus.
struct Cancellation(Monitor);

impl Observer for Cancellation {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}

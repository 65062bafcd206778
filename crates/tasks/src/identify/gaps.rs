//! The parts of two parallel texts that have no counterpart.

use std::ops::Range;

use crosslsa_text::RunningText;

use super::{Comparison, Identification, Match};

/// A run of sentences of one text that nothing in the other translates.
pub(super) struct Gap<'a> {
    /// 0 for the source, 1 for the target.
    pub side: usize,
    pub tokens: Range<usize>,
    pub words: f64,
    /// The matches next to it in its own text.
    pub before: Option<&'a Match>,
    pub after: Option<&'a Match>,
}

/// The gaps of one text of a comparison, in its order.
pub(super) struct Gaps<'a> {
    text: &'a RunningText,
    pub all: Vec<Gap<'a>>,
}

impl<'a> Gaps<'a> {
    /// Those of the source and of the target, if their sentences were aligned.
    pub fn of(found: &'a Identification, comparison: &'a Comparison) -> Option<[Self; 2]> {
        let matches = &comparison.judgement.matches;
        let texts = [comparison.source, comparison.target].map(|text| &*found.texts[text].running);
        (!matches.is_empty()).then(|| [0, 1].map(|side| Self::new(texts[side], side, matches)))
    }

    fn new(text: &'a RunningText, side: usize, matches: &'a [Match]) -> Self {
        let mut ordered = Vec::from_iter(matches);
        ordered.sort_by_key(|found| found.tokens[side].start);
        let mut all = Vec::new();
        let mut before: Option<&Match> = None;
        for after in ordered.into_iter().map(Some).chain([None]) {
            let start = before.map_or(0, |found| found.tokens[side].end);
            let end = after.map_or(text.tokens.len(), |found| found.tokens[side].start);
            if start < end {
                let words = text.words_before(end) - text.words_before(start);
                all.push(Gap { side, tokens: start..end, words, before, after });
            }
            before = after;
        }
        Self { text, all }
    }

    /// The share of the text's words that they hold.
    pub fn share(&self) -> f64 {
        self.all.iter().fold(0.0, |words, gap| words + gap.words) / self.length()
    }

    /// That share in each of so many equal `parts` of the text.
    pub fn profile(&self, parts: usize) -> Vec<f64> {
        let mut shares = vec![0.0; parts];
        for gap in &self.all {
            let place = |token| self.text.words_before(token) / self.length() * parts as f64;
            let (start, end) = (place(gap.tokens.start), place(gap.tokens.end));
            for (part, share) in shares.iter_mut().enumerate().take(end.ceil() as usize).skip(start as usize)
            {
                *share += end.min(part as f64 + 1.0) - start.max(part as f64);
            }
        }
        shares
    }

    fn length(&self) -> f64 {
        self.text.words_before(self.text.tokens.len())
    }
}

//! Passages to read: some that match, and the gaps between their neighbours.

use std::ops::Range;

use crosslsa_report::Excerpt;
use crosslsa_text::RunningText;

use super::gaps::Gap;
use super::{ComparedText, Match};

/// Of a longer passage, so many characters are quoted from each end.
const ENDS: usize = 300;
/// The matches that are quoted, one from each equal part of the text.
const SAMPLES: usize = 3;
/// A match with fewer tokens, as a heading has, shows little.
const FEWEST_TOKENS: usize = 8;

/// A passage beside its counterpart, if it has one.
pub(super) type Row = [Option<Excerpt>; 2];

/// Quotes from a source and a target.
pub(super) struct Quoter<'a> {
    pub texts: [&'a ComparedText; 2],
    pub names: [&'a str; 2],
}

impl Quoter<'_> {
    /// A likely match from each part of the text.
    pub fn samples(&self, matches: &[Match]) -> Vec<Row> {
        let parts = matches.chunks(matches.len().div_ceil(SAMPLES).max(1));
        let is_telling = |found: &&Match| found.probability > 0.9 && found.tokens[0].len() >= FEWEST_TOKENS;
        parts.map(|part| self.both(part.iter().find(is_telling).unwrap_or(&part[0]))).collect()
    }

    /// `gap`, after the match before it and before the one after it.
    pub fn around(&self, gap: &Gap) -> Vec<Row> {
        let mut alone = [None, None];
        alone[gap.side] = Some(self.excerpt(gap.side, gap.tokens.clone()));
        let both = |found: Option<&Match>| found.map(|found| self.both(found));
        [both(gap.before), Some(alone), both(gap.after)].into_iter().flatten().collect()
    }

    fn both(&self, found: &Match) -> Row {
        [0, 1].map(|side| Some(self.excerpt(side, found.tokens[side].clone())))
    }

    fn excerpt(&self, side: usize, tokens: Range<usize>) -> Excerpt {
        let ComparedText { running, language, .. } = self.texts[side];
        let bytes = running.bytes(tokens.clone());
        let ends = [bytes.start, bytes.end.max(bytes.start + 1) - 1].map(|byte| running.document_at(byte));
        Excerpt {
            place: format!("{}, {}", self.names[side], place(ends)),
            language: language.clone(),
            text: shortened(punctuated(running, tokens)),
        }
    }
}

/// Where a passage stands, from the ids of its first and last documents: line numbers, or paths in a directory.
pub(super) fn place([first, last]: [&str; 2]) -> String {
    match (first.parse::<u64>().is_ok(), first == last) {
        (true, true) => format!("line {first}"),
        (true, false) => format!("lines {first} to {last}"),
        (false, true) => first.to_owned(),
        (false, false) => format!("{first} to {last}"),
    }
}

/// The text of `tokens`, with the punctuation that touches either end.
fn punctuated(text: &RunningText, tokens: Range<usize>) -> &str {
    let Range { start, end } = text.bytes(tokens.clone());
    let previous = text.tokens[..tokens.start].last().map_or(0, |token| token.span.end);
    let next = text.tokens.get(tokens.end).map_or(text.text.len(), |token| token.span.start);
    let before = text.text.get(previous..start).unwrap_or_default();
    let after = text.text.get(end..next).unwrap_or_default();
    let opening = match before.rsplit_once(char::is_whitespace) {
        Some((_, opening)) => opening,
        None if tokens.start == 0 => before,
        None => "",
    };
    let closing = after.split(char::is_whitespace).next().unwrap_or_default();
    &text.text[start - opening.len()..end + closing.len()]
}

fn shortened(passage: &str) -> String {
    let head = passage.char_indices().nth(ENDS).map(|(at, _)| at);
    let tail = passage.char_indices().nth_back(ENDS).map(|(at, _)| at);
    match head.zip(tail) {
        Some((head, tail)) if head < tail => {
            // Whole words, where the script has spaces.
            let opening = passage[..head].rsplit_once(' ').map_or(&passage[..head], |(words, _)| words);
            let closing = passage[tail..].split_once(' ').map_or(&passage[tail..], |(_, words)| words);
            format!("{opening} […] {closing}")
        }
        _ => passage.to_owned(),
    }
}

//! The usual written form of a word or a phrase.

use std::ops::Range;

use crosslsa_align::phrases::{Occurrences, Text};
use crosslsa_core::Segment;

/// The most occurrences that are read.
const READ: usize = 8;
/// A form in lower case counts as this many with capitals, which menus and headings give to any word.
const LOWER_CASE: usize = 3;

/// One side of a corpus, as tokens and as it was written.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub text: &'a Text,
    pub segments: &'a [Segment],
    /// Its index in the segments.
    pub side: usize,
}

/// Some tokens as they stand in one place.
struct Quotation<'a> {
    text: &'a str,
    /// Whether a sentence may begin there, so that a capital says nothing.
    is_initial: bool,
}

impl<'a> Written<'a> {
    /// The usual form of the phrase that has these `occurrences`, of which there must be one.
    pub fn usual(&self, occurrences: &[Range<usize>]) -> String {
        let form = self.commonest(occurrences, false).map(str::to_owned);
        let form = form.unwrap_or_else(|| self.heading(occurrences));
        on_one_line(&form)
    }

    /// The commonest form among those `occurrences` that are `initial`, or that are not.
    fn commonest(&self, occurrences: &[Range<usize>], initial: bool) -> Option<&'a str> {
        let quotations = occurrences.iter().filter_map(|tokens| self.quote(tokens.clone()));
        let mut forms =
            Vec::from_iter(quotations.filter(|it| it.is_initial == initial).map(|it| it.text).take(READ));
        forms.sort_unstable();
        let weight = |copies: &&[&str]| copies.len() * if has_capital(copies[0]) { 1 } else { LOWER_CASE };
        forms.chunk_by(|a, b| a == b).max_by_key(weight).map(|copies| copies[0])
    }

    /// The form of a phrase that only begins sentences and labels: each word is in lower case if it is elsewhere.
    fn heading(&self, occurrences: &[Range<usize>]) -> String {
        let side = &self.text.side;
        let form = self.commonest(occurrences, true);
        let found = occurrences.iter().find(|&tokens| self.quote(tokens.clone()).map(|it| it.text) == form);
        let (Some(form), Some(tokens)) = (form, found) else {
            // The tokenizer did not say where its tokens stand.
            let words = self.text.words(occurrences[0].clone()).iter();
            return Vec::from_iter(words.map(|&word| side.encoded.vocabulary.term(word as usize))).join(" ");
        };
        let start = side.places[tokens.start].bytes().start;
        let mut heading = form.to_owned();
        for token in tokens.clone().rev().filter(|&token| !self.text.is_tied(token)) {
            let bytes = side.places[token].bytes();
            let bytes = bytes.start - start..bytes.end - start;
            let Some(word) = form.get(bytes.clone()).filter(|word| has_capital(word)) else { continue };
            let elsewhere = Occurrences::new(self.text.tokens_of(side.encoded.terms[token]), 1);
            let elsewhere = Vec::from_iter(elsewhere.spans());
            let usual = self.commonest(&elsewhere, false).or_else(|| self.commonest(&elsewhere, true));
            if let Some(usual) = usual.filter(|usual| *usual == word.to_lowercase()) {
                heading.replace_range(bytes, usual);
            }
        }
        heading
    }

    fn quote(&self, tokens: Range<usize>) -> Option<Quotation<'a>> {
        let side = &self.text.side;
        let whole = &self.segments[side.segment_of(tokens.start)].texts[self.side];
        let [first, last] = [tokens.start, tokens.end - 1].map(|token| side.places[token]);
        let text = whole.get(first.bytes().start..last.bytes().end).filter(|text| !text.is_empty())?;
        let before = whole[..first.bytes().start].trim_end_matches(' ');
        Some(Quotation { text, is_initial: first.gap.parts() && !before.ends_with(',') })
    }
}

/// `text` with one space wherever it has white space, and none at its ends.
pub fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn has_capital(text: &str) -> bool {
    text.contains(char::is_uppercase)
}

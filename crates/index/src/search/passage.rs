//! The stretch of a document that shows best why it was found.

use std::ops::Range;

use crosslsa_text::{Tally, sentences};

use super::Matching;
use super::query::saturate;

/// The tokens that the matches of a passage may span, and those that are shown on each side of them.
const WINDOW: usize = 16;
const CONTEXT: usize = 10;

/// The most bytes that are shown of a token with what follows it, however long that is.
const LONGEST_TOKEN: usize = 100;

/// A match is shown if its worth is this share of the best one's in the document. That leaves out words
/// such as `the`, and far-fetched translations.
const LEAST_SHARE: f32 = 0.25;

/// A repeat in a passage adds little.
const SATURATION: f32 = 0.3;

/// A few lines of a document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Passage {
    /// On one line, with `…` where it is cut from more.
    pub text: String,
    /// The bytes of each word that matches the query, in order.
    pub marks: Vec<Range<usize>>,
}

impl Passage {
    /// The best of the document of `matching`, which is in the language `tag`.
    pub(super) fn new(matching: &Matching, tag: &str) -> Self {
        let Matching { text, spans, tokens: [_, tokens], .. } = matching;
        let shown = shown_matches(matching);
        let matched =
            Vec::from_iter((0..tokens.len()).filter(|&token| !shown[tokens[token] as usize].is_empty()));
        let window = best_window(matching, &shown, &matched).unwrap_or(0..WINDOW.min(tokens.len()));

        let first = window.start.saturating_sub(CONTEXT);
        let last = tokens.len().min(window.end + CONTEXT);
        let mut start = if first == 0 { 0 } else { spans[first].start };
        if let Some(opening) = spans.get(window.start) {
            let before = sentences::split(&text[start..opening.end], tag);
            start = opening.start.min(opening.end - before.last().map_or(0, |(sentence, _)| sentence.len()));
        }

        let mut passage = Self::default();
        if !text[..start].trim().is_empty() {
            passage.text.push_str("… ");
        }
        let mut done = start;
        for token in first..last {
            let span = &spans[token];
            if span.start < done {
                continue;
            }
            passage.push(&text[done..span.start]);
            let mark = passage.text.len();
            passage.push(&text[span.clone()]);
            if !shown[tokens[token] as usize].is_empty() {
                passage.mark(mark);
            }
            done = span.end;
        }
        passage.push(if last == tokens.len() { text[done..].trim_end() } else { " …" });
        passage
    }

    /// The text, with each match between `open` and `close`.
    pub fn marked(&self, open: &str, close: &str) -> String {
        let mut marked = String::new();
        let mut done = 0;
        for mark in &self.marks {
            marked.extend([&self.text[done..mark.start], open, &self.text[mark.clone()], close]);
            done = mark.end;
        }
        marked + &self.text[done..]
    }

    /// Adds `piece`, with one space for each run of white space or control characters.
    fn push(&mut self, piece: &str) {
        let limit = self.text.len() + LONGEST_TOKEN;
        for character in piece.chars() {
            if self.text.len() >= limit {
                return self.text.push('…');
            } else if !character.is_whitespace() && !character.is_control() {
                self.text.push(character);
            } else if !self.text.is_empty() && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
    }

    /// Marks the text from `start` on, as one with a mark that ends there.
    fn mark(&mut self, start: usize) {
        match self.marks.last_mut() {
            Some(last) if last.end == start => last.end = self.text.len(),
            _ => self.marks.push(start..self.text.len()),
        }
    }
}

/// For each word of the document, its matches that are worth showing.
fn shown_matches(matching: &Matching) -> Vec<Vec<(u32, f32)>> {
    let [query, document] = &matching.words;
    let worth = |word: usize, &(term, affinity): &(usize, f32)| {
        affinity * query[term].weight.min(2.0 * document[word].weight)
    };
    let words = matching.matches.iter().enumerate();
    let all = words.clone().flat_map(|(word, matches)| matches.iter().map(move |found| worth(word, found)));
    let least = LEAST_SHARE * all.fold(0.0, f32::max);
    let shown = |(word, matches): (usize, &Vec<(usize, f32)>)| {
        let worthy = matches.iter().filter(|found| worth(word, found) >= least);
        worthy.map(|&(term, affinity)| (term as u32, affinity)).collect()
    };
    words.map(shown).collect()
}

/// The first run of tokens that holds the most of the query. It starts and ends with one that is `matched`.
fn best_window(matching: &Matching, shown: &[Vec<(u32, f32)>], matched: &[usize]) -> Option<Range<usize>> {
    let query = &matching.words[0];
    let mut frequencies = Tally::new(query.len());
    let mut best = None;
    let mut most = 0.0;
    for (place, &start) in matched.iter().enumerate() {
        let mut end = start;
        for &token in matched[place..].iter().take_while(|&&token| token < start + WINDOW) {
            frequencies.add(shown[matching.tokens[1][token] as usize].iter().copied());
            end = token + 1;
        }
        let term =
            |(term, frequency): (u32, f32)| query[term as usize].weight * saturate(frequency, SATURATION);
        let worth: f32 = frequencies.drain().map(term).sum();
        if worth > most {
            best = Some(start..end);
            most = worth;
        }
    }
    best
}

//! A running text: its tokens, with their places, and the documents that they came from.

use std::ops::Range;

use crosslsa_core::{Monitor, Result};

use crate::language::short_code;
use crate::repeats::{self, Role};
use crate::spelling::Stems;
use crate::{Analyzer, EncodedSide, length};

/// Letters that count as one word in a script without spaces.
const LETTERS_PER_WORD: f64 = 5.5;

/// Where a token stands in a [`RunningText`].
#[derive(Clone, Debug)]
pub struct Token {
    /// Its bytes.
    pub span: Range<usize>,
    /// Words up to the end of this token. "L'eau" and "3.14" are one word each, but two tokens.
    words: f64,
}

/// Documents that are read one after another.
#[derive(Debug)]
pub struct RunningText {
    /// All of them, each with a line end.
    pub text: String,
    /// Its terms, as one segment.
    pub side: EncodedSide,
    /// The place of each of those.
    pub tokens: Vec<Token>,
    /// The role of each, whatever text it is compared with.
    roles: Vec<Role>,
    /// The stem of each word of the vocabulary.
    pub stems: Stems,
    /// The length of each word of the vocabulary.
    pub word_letters: Vec<f32>,
    /// Each document's id and the byte at which it starts.
    documents: Vec<(String, usize)>,
}

impl RunningText {
    /// Joins `documents`, each given as its id and its text.
    pub fn new(documents: &[(&str, &str)], analyzer: &Analyzer, monitor: &Monitor) -> Result<Self> {
        let (mut side, spans) = analyzer.locate(&Vec::from_iter(documents.iter().map(|it| it.1)), monitor)?;
        let mut text = String::new();
        let mut starts = Vec::new();
        let mut tokens = Vec::with_capacity(spans.len());
        for (&(id, body), ends) in documents.iter().zip(side.offsets.windows(2)) {
            let start = text.len();
            let token =
                |span: &Range<usize>| Token { span: start + span.start..start + span.end, words: 0.0 };
            tokens.extend(spans[ends[0]..ends[1]].iter().map(token));
            starts.push((id.to_owned(), start));
            text.extend([body, "\n"]);
        }
        side.offsets = vec![0, side.terms.len()];
        let stems = Stems::new(side.vocabulary.iter());
        let word_letters = length::of_words(&side.vocabulary);
        let roles = repeats::in_running_text(&side);
        let mut running = Self { text, side, tokens, roles, stems, word_letters, documents: starts };
        running.count_words();
        Ok(running)
    }

    /// The role of each token of two `texts` that are compared. Only two languages can have a copy.
    pub fn roles(texts: [&Self; 2]) -> [Vec<Role>; 2] {
        let mut roles = texts.map(|text| text.roles.clone());
        let [source, target] = texts.map(|text| short_code(&text.side.language.tag));
        if source != target {
            repeats::mark_copies(texts.map(|text| &text.side), &mut roles);
        }
        roles
    }

    fn count_words(&mut self) {
        let mut words = 0.0;
        for at in 0..self.tokens.len() {
            let gap = |after: usize| {
                let [first, second] = self.tokens.get(after..)?.first_chunk()?;
                self.text.as_bytes().get(first.span.end..second.span.start)
            };
            // Tokens touch only where a script has no spaces.
            words += match (at.checked_sub(1).and_then(gap), gap(at)) {
                (Some([]), _) | (_, Some([])) => f64::from(self.letters(at..at + 1)) / LETTERS_PER_WORD,
                (Some(b"'" | b"-" | b"." | b"," | b"\xe2\x80\x99"), _) => 0.0,
                _ => 1.0,
            };
            self.tokens[at].words = words;
        }
    }

    /// Its length in words, or the like amount in a script without spaces.
    pub fn words(&self) -> usize {
        self.words_before(self.tokens.len()).round() as usize
    }

    /// Its length in words up to `token`.
    pub fn words_before(&self, token: usize) -> f64 {
        self.tokens[..token].last().map_or(0.0, |last| last.words)
    }

    /// The id of the document that holds `byte`.
    pub fn document_at(&self, byte: usize) -> &str {
        &self.documents[self.documents.partition_point(|document| document.1 <= byte) - 1].0
    }

    /// The length of a run of tokens.
    #[inline]
    pub fn letters(&self, tokens: Range<usize>) -> f32 {
        self.lengths(tokens).sum::<f64>() as f32
    }

    #[inline]
    fn lengths(&self, tokens: Range<usize>) -> impl Iterator<Item = f64> {
        self.side.terms[tokens].iter().map(|&word| f64::from(self.word_letters[word as usize]))
    }

    /// Cuts the tokens into `count` runs of nearly equal length.
    pub fn pieces(&self, count: usize) -> Vec<Range<usize>> {
        let total: f64 = self.lengths(0..self.tokens.len()).sum();
        let mut end = 0;
        let mut letters = 0.0;
        let piece = |number: usize| {
            let start = end;
            while end < self.tokens.len() && letters * (count as f64) < total * number as f64 {
                letters += f64::from(self.letters(end..end + 1));
                end += 1;
            }
            start..end
        };
        (1..=count).map(piece).collect()
    }

    /// The bytes from the first of `tokens` to the end of the last.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let tokens = &self.tokens[tokens];
        let ends = tokens.first().zip(tokens.last());
        ends.map_or(0..0, |(first, last)| first.span.start..last.span.end)
    }
}

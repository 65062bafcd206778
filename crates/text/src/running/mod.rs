//! A running text: its tokens, the marks between them, and the documents that they came from.

mod tokens;

use std::ops::Range;

use crosslsa_core::Sparse;

use self::tokens::tokens;
pub use self::tokens::{Form, Token};
use crate::rows::stack;

/// One side of a comparison: documents read one after another.
#[derive(Debug)]
pub struct RunningText {
    pub text: String,
    pub tokens: Vec<Token>,
    pub forms: Vec<Form>,
    /// How many different terms it has.
    pub terms: usize,
    /// Each document's id and the byte at which it starts.
    documents: Vec<(String, usize)>,
}

impl RunningText {
    /// Joins documents, each given as its id and its text.
    pub fn from_documents(documents: impl IntoIterator<Item = (impl Into<String>, impl AsRef<str>)>) -> Self {
        let mut text = String::new();
        let append = |(id, body): (_, _)| {
            let start = text.len();
            text.extend([AsRef::<str>::as_ref(&body), "\n"]);
            (Into::into(id), start)
        };
        let documents = documents.into_iter().map(append).collect();
        let (tokens, forms) = tokens(&text);
        let terms = forms.iter().map(|form| form.term as usize + 1).max().unwrap_or(0);
        Self { text, tokens, forms, terms, documents }
    }

    /// A text whose lines are its documents, numbered from 1.
    pub fn new(text: &str) -> Self {
        Self::from_documents(text.lines().zip(1usize..).map(|(line, number)| (number.to_string(), line)))
    }

    /// Its length in words, or the like amount in a script without spaces.
    pub fn words(&self) -> usize {
        self.words_before(self.tokens.len()).round() as usize
    }

    pub fn words_before(&self, token: usize) -> f64 {
        self.tokens[..token].last().map_or(0.0, |last| last.words)
    }

    pub fn document_at(&self, byte: usize) -> &str {
        &self.documents[self.documents.partition_point(|document| document.1 <= byte) - 1].0
    }

    pub fn letters(&self, tokens: Range<usize>) -> f32 {
        self.tokens[tokens].iter().map(|token| f64::from(token.letters)).sum::<f64>() as f32
    }

    /// Cuts the tokens into `count` runs of nearly equal length.
    pub fn pieces(&self, count: usize) -> Vec<Range<usize>> {
        let total: f64 = self.tokens.iter().map(|token| f64::from(token.letters)).sum();
        let (mut end, mut letters) = (0, 0.0);
        let piece = |number: usize| {
            let start = end;
            while end < self.tokens.len() && letters * (count as f64) < total * number as f64 {
                letters += f64::from(self.tokens[end].letters);
                end += 1;
            }
            start..end
        };
        (1..=count).map(piece).collect()
    }

    /// CSR: which of `count` keys occur in each run of tokens. `keys` has the key of each form, if it has one.
    pub fn incidence(
        &self,
        runs: impl Iterator<Item = Range<usize>>,
        keys: &[Option<u32>],
        count: usize,
    ) -> Sparse {
        let row = |run: Range<usize>| {
            let mut row = Vec::with_capacity(run.len());
            row.extend(self.tokens[run].iter().filter_map(|token| keys[token.form as usize]));
            row.sort_unstable();
            row.dedup();
            row.into_iter().map(|key| (key, 1.0))
        };
        stack(runs.map(row), count)
    }

    /// The bytes from the first of `tokens` to the end of the last.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let tokens = &self.tokens[tokens];
        let ends = tokens.first().zip(tokens.last());
        ends.map_or(0..0, |(first, last)| first.start..last.start + self.forms[last.form as usize].bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_counted_with_and_without_spaces() {
        assert_eq!(RunningText::new("L'eau bout à 99.9 degrés -- dit-on.").words(), 6);
        assert_eq!(RunningText::new("किताब पढ़ो").tokens.len(), 2);
        // "wo xi huan he cha": 13 letters.
        assert_eq!(RunningText::new("我喜欢喝茶。").words(), 2);
    }
}

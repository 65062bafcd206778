//! The second stage: text to tokens.

use serde::{Deserialize, Serialize};

use crate::Result;

/// What a tokenizer knows of the text's language.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Language {
    /// The tag as the user gave it, such as `en` or `pt-BR`. It may be no known language.
    pub tag: String,
    /// Words to drop, as written: the tokenizer normalises them as it does the text.
    pub stop_words: Vec<String>,
}

impl Language {
    /// The language `tag` with no stop words.
    pub fn new(tag: &str) -> Self {
        Self { tag: tag.to_owned(), stop_words: Vec::new() }
    }
}

/// Cuts text into tokens.
pub trait Tokenizer: Send + Sync {
    /// Pushes the tokens of each text in order, and calls [`Tokens::end_text`] after each text.
    ///
    /// A text's tokens depend on nothing but that text and `language`. No token is blank.
    fn tokenize(&self, language: &Language, texts: &[&str], tokens: &mut Tokens) -> Result<()>;

    /// What the settings ask for that cannot be done in `language`. The user is told before a corpus is read.
    fn shortfall(&self, _language: &Language) -> Option<String> {
        None
    }
}

/// The tokens of a batch of texts, in one buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tokens {
    joined: String,
    token_ends: Vec<usize>,
    text_ends: Vec<usize>,
}

impl Tokens {
    /// Adds a token to the current text.
    #[inline]
    pub fn push(&mut self, token: &str) {
        self.joined.push_str(token);
        self.token_ends.push(self.joined.len());
    }

    /// Closes the current text, which may have no tokens.
    pub fn end_text(&mut self) {
        self.text_ends.push(self.token_ends.len());
    }

    /// The number of closed texts.
    pub fn texts(&self) -> usize {
        self.text_ends.len()
    }

    /// The tokens of the text at `index`.
    #[inline]
    pub fn of(&self, index: usize) -> impl ExactSizeIterator<Item = &str> {
        let start = |ends: &[usize], index: usize| index.checked_sub(1).map_or(0, |before| ends[before]);
        (start(&self.text_ends, index)..self.text_ends[index])
            .map(move |token| &self.joined[start(&self.token_ends, token)..self.token_ends[token]])
    }

    /// All tokens joined, the byte at which each token ends, and the token at which each text ends.
    pub fn parts(&self) -> (&str, &[usize], &[usize]) {
        (&self.joined, &self.token_ends, &self.text_ends)
    }

    /// Empties the batch and keeps its memory.
    pub fn clear(&mut self) {
        self.joined.clear();
        self.token_ends.clear();
        self.text_ends.clear();
    }
}

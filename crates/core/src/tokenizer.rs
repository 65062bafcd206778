//! The second stage: text to tokens.

use std::ops::Range;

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
    /// A text's tokens depend on nothing but that text and `language`. No token is blank. A tokenizer that
    /// knows where its tokens stand gives each to [`Tokens::push_at`], and one that does not to [`Tokens::push`].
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
    /// Present if they are wanted. They count only if there is one for each token.
    spans: Option<Vec<Range<usize>>>,
}

impl Tokens {
    /// An empty batch that keeps the place of each token. The default one saves that work.
    pub fn with_spans() -> Self {
        Self { spans: Some(Vec::new()), ..Self::default() }
    }

    /// Whether [`push_at`](Self::push_at) keeps its span.
    pub fn wants_spans(&self) -> bool {
        self.spans.is_some()
    }

    /// Adds a token that was made from the bytes `span` of the current text. Within a text, neither end of
    /// a span may lie before that of the one before it.
    #[inline]
    pub fn push_at(&mut self, token: &str, span: Range<usize>) {
        self.push(token);
        if let Some(spans) = &mut self.spans {
            spans.push(span);
        }
    }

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

    /// The span of every token in its own text, if they were wanted and the tokenizer gave them all.
    pub fn spans(&self) -> Option<&[Range<usize>]> {
        self.spans.as_deref().filter(|spans| spans.len() == self.token_ends.len())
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
        if let Some(spans) = &mut self.spans {
            spans.clear();
        }
    }
}

//! Text that has been cut into tokens already.

use crosslsa_core::{Component, Language, Result, Tokenizer, Tokens};
use foldhash::HashSet;

/// The tokenizer `whitespace`.
pub fn component() -> Component<dyn Tokenizer> {
    Component::<dyn Tokenizer>::new("whitespace", "What stands between white space, as it is written", |_| {
        Ok(Box::new(Whitespace))
    })
}

struct Whitespace;

impl Tokenizer for Whitespace {
    fn tokenize(&self, language: &Language, texts: &[&str], tokens: &mut Tokens) -> Result<()> {
        // The lists are in lower case, and `The` is as much a stop word as `the`.
        let stop_words: HashSet<String> =
            language.stop_words.iter().map(|word| word.to_lowercase()).collect();
        for text in texts {
            for token in text.split_whitespace() {
                if stop_words.is_empty() || !stop_words.contains(&token.to_lowercase()) {
                    let start = token.as_ptr().addr() - text.as_ptr().addr();
                    tokens.push_at(token, start..start + token.len());
                }
            }
            tokens.end_text();
        }
        Ok(())
    }
}

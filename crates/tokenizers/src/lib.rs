//! The built-in tokenizers.
//!
//! [`word`] and [`chars`] take a text through the same steps: `codes` blanks placeholders and markup, `normalize`
//! gives each word one spelling, `split` finds the words, and `terms` drops the stop words. Then the one stems
//! them, and the other cuts them into n-grams. [`whitespace`] is for text that has been cut already.

pub mod chars;
mod codes;
mod normalize;
mod offsets;
mod plain;
mod spelling;
mod split;
mod terms;
mod variants;
pub mod whitespace;
pub mod word;

use crosslsa_core::{Registry, Result, primary_language};

/// Adds every built-in tokenizer to `registry`.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register(word::component())?;
    registry.register(chars::component())?;
    registry.register(whitespace::component())
}

/// NLTK's stop words for the language `tag`, such as `en` or `pt-BR`, if it has a list.
pub fn stop_words(tag: &str) -> Option<Vec<String>> {
    let words = stop_words::lookup(primary_language(tag))?;
    Some(words.iter().map(|word| word.trim().to_owned()).filter(|word| !word.is_empty()).collect())
}

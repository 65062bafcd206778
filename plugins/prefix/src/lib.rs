//! Words cut to their first letters: a stemmer for any language that inflects with suffixes.
//!
//! It also shows how to build on a built-in. `word` does the Unicode work and drops the stop words.

use crosslsa_plugin::{Component, Instance, Language, Parameter, Result, Spec, Tokenizer, Tokens};

crosslsa_plugin::export!(component());

/// The tokenizer `prefix`.
pub fn component() -> Component<dyn Tokenizer> {
    Component::<dyn Tokenizer>::new("prefix", "The first letters of each word", |arguments| {
        let words = crosslsa_tokenizers::word::component().build(&Spec::named("word"))?;
        Ok(Box::new(Prefixes { words, letters: arguments.integer("n")? }))
    })
    .parameter(Parameter::integer("n", 5, 1..=30, "How many letters to keep"))
}

struct Prefixes {
    words: Instance<dyn Tokenizer>,
    letters: usize,
}

impl Tokenizer for Prefixes {
    // Many threads call this at once, each with a batch of texts.
    fn tokenize(&self, language: &Language, texts: &[&str], tokens: &mut Tokens) -> Result<()> {
        let mut words = if tokens.wants_spans() { Tokens::with_spans() } else { Tokens::default() };
        self.words.tokenize(language, texts, &mut words)?;
        let mut spans = words.spans().unwrap_or_default().iter();
        for text in 0..words.texts() {
            for word in words.of(text) {
                // A number means something else once it is cut.
                let cut =
                    word.char_indices().nth(self.letters).filter(|_| !word.starts_with(char::is_numeric));
                let prefix = cut.map_or(word, |(end, _)| &word[..end]);
                // A prefix stands for its whole word in the text.
                match spans.next() {
                    Some(span) => tokens.push_at(prefix, span.clone()),
                    None => tokens.push(prefix),
                }
            }
            // Every text is closed, even one without tokens.
            tokens.end_text();
        }
        Ok(())
    }
}

#[test]
fn inflected_forms_meet() -> Result<()> {
    let prefixes = component().build(&Spec::named("prefix"))?;
    let texts = ["Книгами книгах, 1000000", "ev"];
    let tokens = crosslsa_conformance::tokenizer::tokenize(&*prefixes, &Language::new("ru"), &texts)?;
    assert_eq!(tokens, [vec!["книга", "книга", "1000000"], vec!["ev"]]);
    let mut located = Tokens::with_spans();
    prefixes.tokenize(&Language::new("en"), &["Rivers rise", " rapidly"], &mut located)?;
    assert_eq!(located.spans(), Some(&[0..6, 7..11, 1..8][..]));
    Ok(())
}

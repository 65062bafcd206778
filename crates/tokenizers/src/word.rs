//! Words, stemmed on request.

use std::ops::Range;

use crosslsa_core::{Component, Language, Parameter, Result, Tokenizer, Tokens, primary_language};
use foldhash::HashMap;
use frostem::Stemmer;

use crate::spelling::Spelling;
use crate::terms::Terms;

/// Nothing longer is a word of any language, and some stemmers take quadratic time.
const LONGEST_STEMMED: usize = 256;

/// The tokenizer `word`.
pub fn component() -> Component<dyn Tokenizer> {
    let component = Component::<dyn Tokenizer>::new("word", "Words, in any script", |arguments| {
        Ok(Box::new(Words { spelling: Spelling::new(arguments)?, stem: arguments.flag("stem")? }))
    })
    .parameter(Parameter::flag(
        "stem",
        false,
        "Cut words to their stems, in the languages that Snowball has",
    ));
    Spelling::parameters().into_iter().fold(component, Component::parameter)
}

struct Words {
    spelling: Spelling,
    stem: bool,
}

impl Tokenizer for Words {
    fn tokenize(&self, language: &Language, texts: &[&str], tokens: &mut Tokens) -> Result<()> {
        let mut terms = Terms::new(self.spelling, language, true, tokens);
        let mut stems = if self.stem { Stems::of(language) } else { None };
        for text in texts {
            match &mut stems {
                None => terms.for_each(text, |word, span| tokens.push_at(word, span)),
                Some(stems) => terms.for_each(text, |word, span| stems.push(word, span, tokens)),
            }
            tokens.end_text();
        }
        Ok(())
    }

    // No error, since the other sides of the corpus may have a stemmer.
    fn shortfall(&self, language: &Language) -> Option<String> {
        (self.stem && Stems::of(language).is_none()).then(|| {
            format!(
                "there is no stemmer for `{}`, so its words stay whole; `char` suits any language",
                language.tag
            )
        })
    }
}

/// A stemmer that remembers its answers, because most words of a batch are repeats.
struct Stems {
    stemmer: Stemmer,
    known: HashMap<Box<str>, Box<str>>,
}

impl Stems {
    fn of(language: &Language) -> Option<Self> {
        let stemmer = Stemmer::try_from_name(&primary_language(&language.tag)).ok()?;
        Some(Self { stemmer, known: HashMap::default() })
    }

    fn push(&mut self, word: &str, span: Range<usize>, tokens: &mut Tokens) {
        if word.len() > LONGEST_STEMMED {
            tokens.push_at(word, span);
        } else if let Some(stem) = self.known.get(word) {
            tokens.push_at(stem, span);
        } else {
            let stem = self.stemmer.stem(word);
            let stem = if stem.is_empty() { word } else { &stem };
            tokens.push_at(stem, span);
            self.known.insert(word.into(), stem.into());
        }
    }
}

//! Character n-grams.

use std::ops::{Range, RangeInclusive};

use crosslsa_core::{Component, Language, Parameter, Result, Tokenizer, Tokens};

use crate::spelling::Spelling;
use crate::terms::Terms;

/// Marks the edges of words. No word holds it, and unlike a space it survives every file format.
const PAD: &str = "_";

/// The default length of a gram.
const USUAL: usize = 4;

/// The tokenizer `char`.
pub fn component() -> Component<dyn Tokenizer> {
    let component = Component::<dyn Tokenizer>::new("char", "Character n-grams", |arguments| {
        Ok(Box::new(Grams {
            spelling: Spelling::new(arguments)?,
            lengths: arguments.span("n")?,
            across: arguments.flag("across")?,
        }))
    })
    .parameter(Parameter::span("n", USUAL..=USUAL, 1..=16, "Characters in a gram"))
    .parameter(Parameter::flag("across", false, "Let grams run from one word into the next"));
    Spelling::parameters().into_iter().fold(component, Component::parameter)
}

struct Grams {
    spelling: Spelling,
    lengths: RangeInclusive<usize>,
    across: bool,
}

impl Tokenizer for Grams {
    fn tokenize(&self, language: &Language, texts: &[&str], tokens: &mut Tokens) -> Result<()> {
        let mut terms = Terms::new(self.spelling, language, !self.across, tokens);
        let mut padded = PAD.to_owned();
        let mut bounds = Vec::new();
        for text in texts {
            // A gram has the span of all the words that were cut together with it.
            let mut words: Option<Range<usize>> = None;
            terms.for_each(text, |word, span| {
                padded.push_str(word);
                padded.push_str(PAD);
                if self.across {
                    words.get_or_insert(span.clone()).end = span.end;
                } else {
                    self.cut(&padded, &mut bounds, |gram| tokens.push_at(gram, span.clone()));
                    padded.truncate(PAD.len());
                }
            });
            if let Some(span) = words {
                self.cut(&padded, &mut bounds, |gram| tokens.push_at(gram, span.clone()));
                padded.truncate(PAD.len());
            }
            tokens.end_text();
        }
        Ok(())
    }
}

impl Grams {
    /// Visits the grams of `padded`, or all of it if it is too short for one. `bounds` is scratch space.
    #[inline]
    fn cut(&self, padded: &str, bounds: &mut Vec<usize>, mut visit: impl FnMut(&str)) {
        if self.lengths == (USUAL..=USUAL) && padded.len() >= USUAL && padded.is_ascii() {
            // A constant length makes each copy one move.
            return (USUAL..padded.len() + 1).for_each(|end| visit(&padded[end - USUAL..end]));
        }
        bounds.clear();
        bounds.extend(padded.char_indices().map(|(at, _)| at));
        if bounds.len() < *self.lengths.start() {
            return visit(padded);
        }
        bounds.push(padded.len());
        for n in self.lengths.clone() {
            let grams = bounds.windows(n + 1).map(|window| &padded[window[0]..window[n]]);
            grams.filter(|&gram| gram != PAD).for_each(&mut visit);
        }
    }
}

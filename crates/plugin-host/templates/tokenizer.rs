//! The crosslsa tokenizer `NAME`. It starts as lower-case runs of letters and digits.

use std::collections::HashSet;

use crosslsa_plugin::{Component, Language, Parameter, Result, Tokenizer, Tokens};

crosslsa_plugin::export!(component());

pub fn component() -> Component<dyn Tokenizer> {
    let summary = "Runs of letters and digits";
    let shortest = Parameter::integer("shortest", 1, 1..=20, "Characters in the shortest token");
    Component::<dyn Tokenizer>::new("NAME", summary, |arguments| {
        let shortest = arguments.integer("shortest")?;
        Ok(Box::new(Runs { shortest }))
    })
    .parameter(shortest)
    // Models record this. Change it when the same spec gives other tokens.
    .version("1")
}

struct Runs {
    shortest: usize,
}

impl Tokenizer for Runs {
    fn tokenize(&self, language: &Language, texts: &[&str], tokens: &mut Tokens) -> Result<()> {
        let stop_words = language.stop_words.iter().map(|word| word.to_lowercase());
        let stop_words: HashSet<String> = stop_words.collect();
        for text in texts {
            let mut start = 0;
            for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
                let run = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
                let word = run.to_lowercase();
                if word.chars().count() >= self.shortest && !stop_words.contains(&word) {
                    // Each token comes with the bytes of the text that it was made from.
                    tokens.push_at(&word, start..start + run.len());
                }
                start += piece.len();
            }
            tokens.end_text();
        }
        Ok(())
    }
}

#[test]
fn it_conforms() {
    use crosslsa_conformance::{assert_passes, tokenizer};
    assert_passes(tokenizer::suite(&component()));
}

//! Stop words as users name them.

use std::path::Path;

use crosslsa_core::Result;
use crosslsa_corpus::{Input, Side, language, open_rows};
use crosslsa_space::StopWords;

/// Stop words from `sources`, each of which is `auto` (the built-in list of every language), `none`,
/// a file of words for all languages, or `LANG=FILE`.
pub fn stop_words(sources: &[impl AsRef<str>]) -> Result<StopWords> {
    let mut stop_words = StopWords::default();
    for source in sources {
        match source.as_ref() {
            "none" => {}
            "auto" => stop_words.catalogue = Some(built_in),
            source => stop_words.lists.push(match source.parse()? {
                Input::Side(Side { language, path }) => (Some(language), word_list(&path)?),
                Input::File(path) => (None, word_list(&path)?),
            }),
        }
    }
    Ok(stop_words)
}

/// The built-in list for any spelling of a language. Bokmål and Nynorsk share the Norwegian one.
pub(crate) fn built_in(tag: &str) -> Option<Vec<String>> {
    crosslsa_tokenizers::stop_words(tag).or_else(|| match &*language::canonical(tag) {
        "nb" | "nn" => crosslsa_tokenizers::stop_words("no"),
        canonical => crosslsa_tokenizers::stop_words(canonical),
    })
}

/// The words of a file, between spaces, commas or semicolons. A comment runs from `#` or, as in Snowball's
/// lists, from `|` to the end of its line.
fn word_list(path: &Path) -> Result<Vec<String>> {
    let mut lines = open_rows(path)?;
    let mut words = Vec::new();
    while let Some((_, line)) = lines.next_line()? {
        let listed = line.split(['#', '|']).next().unwrap_or_default();
        let separated = listed.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
        words.extend(separated.filter(|word| !word.is_empty()).map(str::to_owned));
    }
    Ok(words)
}

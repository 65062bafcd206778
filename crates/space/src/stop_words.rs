//! Which words to drop from each language.

use crosslsa_core::{Error, Language, Result, same_language};

/// Finds the ready-made stop words of a language tag.
type Catalogue = fn(&str) -> Option<Vec<String>>;

/// The stop words of a pipeline. By default there are none.
#[derive(Clone, Debug, Default)]
pub struct StopWords {
    /// Where to look up every language that has no list of its own.
    pub catalogue: Option<Catalogue>,
    /// Words for one language tag, or for all languages.
    pub lists: Vec<(Option<String>, Vec<String>)>,
}

impl StopWords {
    /// Each of `tags` with its stop words.
    pub fn languages(&self, tags: &[String]) -> Result<Vec<Language>> {
        for own in self.lists.iter().filter_map(|(own, _)| own.as_ref()) {
            if !tags.iter().any(|tag| same_language(own, tag)) {
                return Err(Error::unknown("language for stop words", own, tags));
            }
        }
        tags.iter().map(|tag| self.language(tag)).collect()
    }

    fn language(&self, tag: &str) -> Result<Language> {
        let lists =
            || self.lists.iter().filter(|(own, _)| own.as_ref().is_none_or(|own| same_language(own, tag)));
        let mut stop_words: Vec<String> = lists().flat_map(|(_, words)| words.iter().cloned()).collect();
        if let Some(catalogue) = self.catalogue
            && lists().all(|(own, _)| own.is_none())
        {
            stop_words.extend(catalogue(tag).ok_or_else(|| {
                Error::invalid(format!(
                    "there is no built-in stop word list for `{tag}`; give one as {tag}=FILE"
                ))
            })?);
        }
        Ok(Language { tag: tag.to_owned(), stop_words })
    }
}

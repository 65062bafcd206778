//! The words that a new wordnet is built from, where the target language has no lexicon.

use crosslsa_core::{Error, Link, Result};
use crosslsa_corpus::lexicon::Lexicon;
use crosslsa_space::Space;
use foldhash::HashSet;

use super::translations::Learnt;
use crate::Context;
use crate::comparison::normalize;

impl Context<'_> {
    /// The words of `language` that `dictionary` or the model has as translations. As the target of a
    /// [`Problem`](super::Problem), they make it one of finding the words for each concept of `source`.
    /// By default the language is the model's first other than that of `source`.
    pub fn word_list(
        &self,
        space: &Space,
        source: &Lexicon,
        language: Option<&str>,
        dictionary: Option<&[Link]>,
    ) -> Result<Lexicon> {
        let from = space.features.side(&source.language)?;
        let to = language.map_or(Ok(usize::from(from == 0)), |tag| space.features.side(tag))?;
        if to == from || to >= space.features.sides.len() {
            return Err(Error::invalid(format!(
                "the words must be in another language than {}",
                source.language
            )));
        }
        let language = language.unwrap_or(&space.features.sides[to].language.tag);
        let words = self.word_pipeline(Some(space))?;

        let mut list = Vec::from_iter(dictionary.unwrap_or_default().iter().map(|link| &*link.target));
        let given: HashSet<String> = normalize(&words, language, &list)?.into_iter().collect();
        let lemmas = Vec::from_iter(source.senses.iter().flat_map(|sense| &sense.words).map(String::as_str));
        let learnt = Learnt::new(space, [from, to]);
        let normal = normalize(&words, &source.language, &lemmas)?;
        let suggested = Vec::from_iter(normal.iter().flat_map(|lemma| learnt.suggested(lemma)));
        list.extend(suggested.iter().filter(|&word| !given.contains(word)).map(String::as_str));
        if list.is_empty() {
            return Err(Error::in_file(
                &source.origin,
                "the model translates none of its words; give a dictionary",
            ));
        }
        // A model knows only lower case, and so do many dictionaries.
        let listed: HashSet<&str> = list.iter().copied().collect();
        list.extend(
            lemmas
                .iter()
                .filter(|lemma| !listed.contains(**lemma) && listed.contains(&*lemma.to_lowercase())),
        );
        Ok(Lexicon::of_words(language, list))
    }
}

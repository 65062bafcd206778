//! Which tags, columns or keys of a file are which languages.

use crosslsa_core::{Code, Key, Segment};
use icu_locale::subtags::Script;

use super::discover::{discover, language_tags};
use super::fields::Fields;
use super::keys::Keys;
use super::unit::{Naming, Tags, Unit, is_side, list, unnamed_side};
use crate::documents::is_document_field;
use crate::language;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// The text of the language at this index.
    Exact(usize),
    /// The same, under a tag that only matches it, which an exact one overrides.
    Loose(usize),
    /// A language of the corpus in another script, which is not mixed in.
    OtherScript,
    Document,
    Unused,
}

/// The languages of a corpus, and the part that each tag plays in it.
pub(super) struct Choice {
    languages: Vec<String>,
    /// The script of each language, from its first text on.
    scripts: Vec<Option<Script>>,
    roles: Vec<Role>,
    naming: Naming,
    /// Whether the user named the languages.
    asked: bool,
    keys: Option<Keys>,
    /// What was decided on little evidence, for the user to know.
    pub doubt: Option<String>,
}

impl Choice {
    /// Chooses from the first units of a file. The error is a cause, for the caller to place.
    pub fn new(file: &Tags, sample: &[Unit], wanted: &[String]) -> Result<Self, String> {
        let (names, naming, asked) = (&file.names[..], file.naming, !wanted.is_empty());
        let fields = match naming {
            Naming::Fields => Fields::new(names, sample, asked),
            _ => Fields { texts: (0..names.len()).collect(), key: None, doubtful: None },
        };
        let tags = language_tags(file, &fields.texts);
        let languages = if asked { wanted.to_vec() } else { discover(file, &tags, sample)? };
        let keys = if is_side(wanted) { Keys::new(file, &tags, fields.key, sample) } else { None };
        let doubt = fields.doubtful.map(|tag| {
            format!(
                "`{}` is read as a language; if it holds keys, name the others with the option `langs`",
                names[tag]
            )
        });
        let scripts = vec![None; languages.len()];
        let mut choice = Self { languages, scripts, roles: Vec::new(), naming, asked, keys, doubt };
        if naming == Naming::Fields {
            choice.extend(names);
            choice.keep_one_field_each(names, &fields.texts)?;
        } else {
            choice.choose_scripts(names)?;
            choice.extend(names);
        }
        choice.name_the_unnamed(names);
        Ok(choice)
    }

    /// Where the file has a language in two scripts, its tag must tell which one is meant.
    fn choose_scripts(&mut self, names: &[String]) -> Result<(), String> {
        let places: Vec<_> = names.iter().map(|name| language::find(&self.languages, name)).collect();
        for (index, wanted) in self.languages.iter().enumerate() {
            let own: Vec<&String> = names
                .iter()
                .zip(&places)
                .filter(|(_, place)| **place == Some(index))
                .map(|(name, _)| name)
                .collect();
            if own.iter().all(|name| language::script(name) == language::script(own[0])) {
                continue;
            }
            if language::is_bare(wanted) && !own.iter().any(|name| language::is_same_tag(name, wanted)) {
                return Err(format!("the file has {wanted} in two scripts; name one of {}", list(own)));
            }
            self.scripts[index] = language::script(wanted);
        }
        Ok(())
    }

    pub fn languages(&self) -> &[String] {
        &self.languages
    }

    /// Gives each new tag its role.
    pub fn extend(&mut self, names: &[String]) {
        for name in &names[self.roles.len()..] {
            let role = match language::find(&self.languages, name) {
                Some(index) if self.naming != Naming::Fields && !self.admit_script(index, name) => {
                    Role::OtherScript
                }
                Some(index) if language::is_same_tag(&self.languages[index], name) => Role::Exact(index),
                Some(index) => Role::Loose(index),
                None if is_document_field(name) => Role::Document,
                None => Role::Unused,
            };
            self.roles.push(role);
        }
    }

    fn admit_script(&mut self, index: usize, tag: &str) -> bool {
        language::script(tag).is_none_or(|script| *self.scripts[index].get_or_insert(script) == script)
    }

    /// Whether the values of `tag` are text in some language.
    pub fn is_text(&self, tag: usize) -> bool {
        self.naming != Naming::Fields || matches!(self.roles[tag], Role::Exact(_) | Role::Loose(_))
    }

    pub fn key(&self, unit: &Unit) -> Option<Box<Key>> {
        self.keys.as_ref().map(|keys| Box::new(keys.of(unit)))
    }

    fn tags_of(&self, language: usize) -> impl Iterator<Item = usize> {
        let plays = move |role| role == Role::Exact(language) || role == Role::Loose(language);
        (0..self.roles.len()).filter(move |&tag| plays(self.roles[tag]))
    }

    /// Keeps `en_notes` from standing in where `en` is blank, and refuses two equal claims.
    fn keep_one_field_each(&mut self, names: &[String], candidates: &[usize]) -> Result<(), String> {
        for language in 0..self.languages.len() {
            let mut tags: Vec<usize> = self.tags_of(language).collect();
            let rank = |tag: &usize| (!candidates.contains(tag), self.roles[*tag] != Role::Exact(language));
            tags.sort_by_key(rank);
            if let [first, second, ..] = tags[..]
                && rank(&first) == rank(&second)
            {
                let (first, second, language) = (&names[first], &names[second], &self.languages[language]);
                return Err(format!("both `{first}` and `{second}` could be {language}; rename or name one"));
            }
            let kept = usize::from(tags.first().is_some_and(|tag| candidates.contains(tag)));
            tags[kept..].iter().for_each(|&tag| self.roles[tag] = Role::Unused);
        }
        Ok(())
    }

    /// Gives the languages that no tag matches to `source` and `target`, in that order.
    fn name_the_unnamed(&mut self, names: &[String]) {
        let side = |side| names.iter().position(|name| unnamed_side(name) == Some(side));
        let missing: Vec<usize> = self.missing().collect();
        let tags = match (side(0), side(1), self.naming) {
            (Some(source), Some(target), _) => vec![source, target],
            // A lone field called `source` says where a text came from.
            (source, target, Naming::Tags | Naming::Catalogue) => source.or(target).into_iter().collect(),
            _ => Vec::new(),
        };
        if tags.len() == missing.len() {
            tags.into_iter().zip(missing).for_each(|(tag, language)| self.roles[tag] = Role::Exact(language));
        }
    }

    fn missing(&self) -> impl Iterator<Item = usize> {
        (0..self.languages.len()).filter(|&language| self.tags_of(language).next().is_none())
    }

    /// The texts of `unit` in the order of the languages, blank where it lacks one.
    pub fn select(&self, unit: Unit) -> Segment {
        let Unit { mut codes, mut document, .. } = unit;
        let mut texts: Vec<String> = self.languages.iter().map(|_| String::new()).collect();
        // The tag that each language's text is taken from, which only the codes need.
        let mut taken = vec![None; if codes.is_empty() { 0 } else { texts.len() }];
        for (tag, text) in unit.texts.into_iter().filter(|(_, text)| !text.is_empty()) {
            let language = match self.roles[tag] {
                Role::Exact(language) => language,
                Role::Loose(language) if texts[language].is_empty() => language,
                Role::Document => {
                    document = Some(text);
                    continue;
                }
                _ => continue,
            };
            texts[language] = text;
            if let Some(taken) = taken.get_mut(language) {
                *taken = Some(tag);
            }
        }
        let place =
            |code: Code| Some(Code { side: taken.iter().position(|&tag| tag == Some(code.side))?, ..code });
        codes = codes.into_iter().filter_map(place).collect();
        Segment { document, texts, codes, ..Segment::default() }
    }

    /// At the end of the file: fails if a language never came, or lists the tags left out unasked.
    pub fn finish(&self, names: &[String]) -> Result<String, String> {
        if let Some(language) = self.missing().next() {
            return Err(format!(
                "there is no {} text; the file has {}",
                self.languages[language],
                list(names)
            ));
        }
        let is_unasked = |role: Role| role == Role::OtherScript || !self.asked && role == Role::Unused;
        let unused = names.iter().zip(&self.roles).filter(|(_, role)| is_unasked(**role));
        Ok(list(unused.map(|(name, _)| name)))
    }
}

//! Which tags, columns or keys of a file are which languages.

use crosslsa_core::{Segment, same_language};

use super::discover::discover;
use super::units::Unit;

/// The tags of two sides whose languages the file does not name.
pub(super) const SOURCE: &str = "source";
pub(super) const TARGET: &str = "target";

/// What the tags of a format are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Naming {
    /// Language tags, in any spelling from one unit to the next.
    Tags,
    /// Column names or keys, of which only some are languages.
    Fields,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// The text of the language at this index.
    Exact(usize),
    /// The same, under a longer or shorter tag, which an exact one overrides.
    Loose(usize),
    Document,
    Unused,
}

/// The languages of a corpus, and the part that each tag plays in it.
pub(super) struct Choice {
    languages: Vec<String>,
    roles: Vec<Role>,
    naming: Naming,
    /// Whether the user named the languages.
    asked: bool,
}

/// The length of the primary subtag, if `name` has the form of a language tag, such as `en` or `zh-Hant`.
pub(crate) fn tag_length(name: &str) -> Option<usize> {
    let mut subtags = name.split(['-', '_']);
    let primary = subtags.next()?;
    let is_subtag =
        |part: &str| (1..=4).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric());
    let is_primary = (2..=3).contains(&primary.len()) && primary.bytes().all(|b| b.is_ascii_alphabetic());
    (is_primary && subtags.all(is_subtag)).then_some(primary.len())
}

/// Which of `tags` is the language `wanted`: the same tag if there is one, or else a longer or shorter.
pub(crate) fn find_language(tags: &[impl AsRef<str>], wanted: &str) -> Option<usize> {
    let matches = |tag: &str| same_language(tag, wanted).then_some(tag.len() != wanted.len());
    let found = tags.iter().enumerate().filter_map(|(index, tag)| Some((matches(tag.as_ref())?, index)));
    found.min().map(|(_, index)| index)
}

/// 0 for a name that means the source side, and 1 for the target.
pub(super) fn unnamed_side(name: &str) -> Option<usize> {
    [[SOURCE, "src"], [TARGET, "tgt"]]
        .iter()
        .position(|names| names.iter().any(|one| one.eq_ignore_ascii_case(name)))
}

fn is_document(name: &str) -> bool {
    ["document", "documentid", "doc", "docid"].contains(&&*name.to_lowercase().replace([' ', '_', '-'], ""))
}

/// Whether a field holds numbers or row ids. `id` is also Indonesian, and `no` Norwegian.
fn holds_no_text(name: &str, values: &[&str]) -> bool {
    let is_number = |value: &&str| !value.contains(char::is_alphabetic);
    let is_id = |value: &&str| value.contains(|c: char| c.is_ascii_digit()) && !value.contains(' ');
    let may_be_ids = ["id", "no", "nr"].iter().any(|one| one.eq_ignore_ascii_case(name));
    !values.is_empty() && (values.iter().all(is_number) || may_be_ids && values.iter().all(is_id))
}

impl Choice {
    /// Chooses from the first units of a file. The error is a cause, for the caller to place.
    pub fn new(names: &[String], sample: &[Unit], naming: Naming, wanted: &[String]) -> Result<Self, String> {
        let mut values = vec![Vec::new(); names.len()];
        for (tag, text) in sample.iter().flat_map(|unit| &unit.texts).filter(|(_, text)| !text.is_empty()) {
            values[*tag].push(text.as_str());
        }
        let is_text = |&tag: &usize| {
            naming == Naming::Tags || !is_document(&names[tag]) && !holds_no_text(&names[tag], &values[tag])
        };
        let candidates: Vec<usize> = (0..names.len()).filter(is_text).collect();
        let languages =
            if wanted.is_empty() { discover(names, &candidates, sample, naming)? } else { wanted.to_vec() };
        let mut choice = Self { languages, roles: Vec::new(), naming, asked: !wanted.is_empty() };
        choice.extend(names);
        if naming == Naming::Fields {
            choice.keep_one_field_each(names, &candidates)?;
        }
        choice.name_the_unnamed(names);
        Ok(choice)
    }

    pub fn languages(&self) -> &[String] {
        &self.languages
    }

    /// Gives each new tag its role.
    fn extend(&mut self, names: &[String]) {
        for name in &names[self.roles.len()..] {
            self.roles.push(match find_language(&self.languages, name) {
                Some(language) if self.languages[language].len() == name.len() => Role::Exact(language),
                Some(language) => Role::Loose(language),
                None if is_document(name) => Role::Document,
                None => Role::Unused,
            });
        }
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
            (source, target, Naming::Tags) => source.or(target).into_iter().collect(),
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
    pub fn select(&mut self, names: &[String], unit: Unit) -> Segment {
        self.extend(names);
        let (mut texts, mut document) = (vec![String::new(); self.languages.len()], unit.document);
        for (tag, text) in unit.texts.into_iter().filter(|(_, text)| !text.is_empty()) {
            match self.roles[tag] {
                Role::Exact(language) => texts[language] = text,
                Role::Loose(language) if texts[language].is_empty() => texts[language] = text,
                Role::Document => document = Some(text),
                _ => {}
            }
        }
        Segment { document, texts, ..Segment::default() }
    }

    /// At the end of the file: fails if a language never came, or lists the tags left out unasked.
    pub fn finish(&mut self, names: &[String]) -> Result<String, String> {
        self.extend(names);
        if let Some(language) = self.missing().next() {
            return Err(format!(
                "there is no {} text; the file has {}",
                self.languages[language],
                list(names)
            ));
        }
        let unused = names.iter().zip(&self.roles).filter(|(_, role)| !self.asked && **role == Role::Unused);
        Ok(list(unused.map(|(name, _)| name)))
    }
}

pub(super) fn list<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    names.into_iter().filter(|name| !name.is_empty()).map(String::as_str).collect::<Vec<_>>().join(", ")
}

//! What identifies the units of a file that is read as one side.

use crosslsa_core::Key;

use super::unit::{Naming, Tags, Unit};
use crate::language;

/// Where the units of a file have their keys.
pub(super) struct Keys {
    /// The tags of the source text. A catalogue has none, since that is always its first text.
    source: Option<Vec<usize>>,
    /// The column of ids.
    field: Option<usize>,
}

impl Keys {
    /// `languages` are the tags that are languages. A file with one, and no ids, has no keys.
    pub fn new(file: &Tags, languages: &[usize], field: Option<usize>, sample: &[Unit]) -> Option<Self> {
        if file.naming == Naming::Catalogue {
            return Some(Self { source: None, field });
        }
        let mut languages = languages.to_vec();
        languages.retain(|&tag| Some(tag) != field);
        let tags_of = |wanted: &str| -> Vec<usize> {
            languages.iter().copied().filter(|&tag| language::matches(&file.names[tag], wanted)).collect()
        };
        let first = languages.first().map(|&tag| &*file.names[tag]);
        let likely = [file.source.as_deref(), Some("en"), first].into_iter().flatten();
        let mut source = likely.map(tags_of).find(|tags| !tags.is_empty()).unwrap_or_default();
        if source.len() == languages.len() {
            source.clear();
        }
        let has_ids = field.is_some() || sample.iter().any(|unit| !unit.context.is_empty());
        (has_ids || !source.is_empty()).then_some(Self { source: Some(source), field })
    }

    pub fn of(&self, unit: &Unit) -> Key {
        let is_source = |tag: &usize| self.source.as_ref().is_none_or(|tags| tags.contains(tag));
        let message = unit.texts.iter().find(|(tag, _)| is_source(tag)).map(|(_, text)| text.clone());
        let context = self.field.map_or(&*unit.context, |field| unit.text(field));
        Key { message: message.unwrap_or_default(), context: context.to_owned() }
    }
}

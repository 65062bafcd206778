//! Which columns or keys hold text, and which hold ids. `id` is also Indonesian, and `no` Norwegian.

use super::unit::Unit;
use crate::documents::is_document_field;
use crate::language::tag_length;

/// The names of a column of ids that are language tags too.
const AMBIGUOUS: [&str; 3] = ["id", "no", "nr"];

/// Other names of such a column.
const KEYS: [&str; 6] = ["key", "name", "identifier", "stringid", "messageid", "resname"];

fn is_ambiguous(name: &str) -> bool {
    AMBIGUOUS.iter().any(|one| one.eq_ignore_ascii_case(name))
}

/// Whether `value` is spelled as only a key is: `r17`, `menu.open`, `open_file`, `openFile` or `OPEN`.
fn is_identifier(value: &str) -> bool {
    let joins = |(a, b): (char, char)| {
        "._/:".contains(a) && b.is_alphanumeric() || a.is_lowercase() && b.is_uppercase()
    };
    value.contains(|c: char| c.is_ascii_digit())
        || value.chars().zip(value.chars().skip(1)).any(joins)
        || value.contains(|c: char| c.is_ascii_uppercase()) && !value.contains(char::is_lowercase)
}

fn is_one_word(value: &str) -> bool {
    !value.contains(char::is_whitespace)
}

/// The fields of a table, as its first rows show them.
pub(super) struct Fields {
    /// Those that may be a language.
    pub texts: Vec<usize>,
    /// The one that names each row.
    pub key: Option<usize>,
    /// One that is taken as a language, and might as well be keys.
    pub doubtful: Option<usize>,
}

impl Fields {
    /// With `asked`, the user has named the languages, so only plain evidence overrules a name.
    pub fn new(names: &[String], sample: &[Unit], asked: bool) -> Self {
        let mut values = vec![Vec::new(); names.len()];
        for (tag, text) in sample.iter().flat_map(|unit| &unit.texts).filter(|(_, text)| !text.is_empty()) {
            values[*tag].push(text.as_str());
        }
        let is_numeric = |tag: usize| {
            !values[tag].is_empty() && !values[tag].iter().any(|value| value.contains(char::is_alphabetic))
        };
        let mut texts: Vec<usize> =
            (0..names.len()).filter(|&tag| !is_document_field(&names[tag]) && !is_numeric(tag)).collect();
        let is_language = |&tag: &usize| tag_length(&names[tag]).is_some() && !is_ambiguous(&names[tag]);
        let languages: Vec<usize> = texts.iter().copied().filter(is_language).collect();

        let mut doubtful = None;
        texts.retain(|&tag| {
            let own = &values[tag];
            if !is_ambiguous(&names[tag]) || own.is_empty() || !own.iter().all(|value| is_one_word(value)) {
                return true;
            }
            // A word list may be in capitals throughout.
            let is_key = |unit: &&Unit| {
                let is_alike =
                    |&other: &usize| is_one_word(unit.text(other)) && is_identifier(unit.text(other));
                unit.text(tag).contains(|c: char| c.is_ascii_digit())
                    || is_identifier(unit.text(tag)) && !languages.iter().any(is_alike)
            };
            if 2 * sample.iter().filter(is_key).count() > own.len() {
                return false;
            }
            if asked || languages.len() < 2 {
                return true;
            }
            // One word is no translation of a phrase in each other language, nor of itself.
            let names_the_row = |unit: &&Unit| {
                let mut others = languages.iter().map(|&language| unit.text(language));
                others.clone().all(|text| !is_one_word(text))
                    || others.any(|text| text.eq_ignore_ascii_case(unit.text(tag)))
            };
            let is_text = 2 * sample.iter().filter(names_the_row).count() <= sample.len();
            if is_text && tag == 0 {
                doubtful = Some(tag);
            }
            is_text
        });
        let key = (0..names.len()).find(|tag| {
            let name = names[*tag].to_lowercase().replace([' ', '_', '-'], "");
            KEYS.contains(&&*name) || is_ambiguous(&name) && !texts.contains(tag)
        });
        Self { texts, key, doubtful }
    }
}

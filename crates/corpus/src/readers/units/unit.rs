//! A unit of tagged texts, and the tags of its file.

use std::path::{Path, PathBuf};

use crosslsa_core::{Code, Result};

use crate::inline::Coded;
use crate::limits::{self, TAGS};

/// The tags of two sides whose languages the file does not name.
pub(crate) const SOURCE: &str = "source";
pub(crate) const TARGET: &str = "target";

/// One row, object or translation unit.
#[derive(Default)]
pub(crate) struct Unit {
    /// Each text after the index of its tag.
    pub texts: Vec<(usize, String)>,
    /// The codes of the texts. The side of each is its tag.
    pub codes: Vec<Code>,
    pub document: Option<String>,
    /// The id or context by which the file knows it. Only a file that is read as one side needs it.
    pub context: String,
}

impl Unit {
    pub fn push(&mut self, tag: usize, Coded { text, codes }: Coded) {
        self.texts.push((tag, text));
        self.codes.extend(codes.into_iter().map(|code| Code { side: tag, ..code }));
    }

    /// The text under `tag`, which is empty if there is none.
    pub fn text(&self, tag: usize) -> &str {
        self.texts.iter().find(|(other, _)| *other == tag).map_or("", |(_, text)| text)
    }
}

/// What the tags of a format are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Naming {
    /// Language tags, in any spelling from one unit to the next.
    Tags,
    /// Language tags of a source text, which comes first, and of its translation.
    Catalogue,
    /// Column names or keys, of which only some are languages.
    Fields,
}

/// What is known of a file as a whole.
pub(crate) struct Tags {
    pub path: PathBuf,
    pub naming: Naming,
    /// Its language tags, column names or keys, in the order in which they appear.
    pub names: Vec<String>,
    /// The language from which it was translated, if it says.
    pub source: Option<String>,
    /// The mark of its accelerators, if it says.
    pub accelerator: Option<char>,
}

impl Tags {
    pub fn new(path: &Path, naming: Naming) -> Self {
        Self { path: path.to_owned(), naming, names: Vec::new(), source: None, accelerator: None }
    }

    /// The index of `name`, which is added if it is new.
    pub fn index(&mut self, name: &str) -> Result<usize> {
        self.names.iter().position(|known| known == name).map_or_else(|| self.push(name), Ok)
    }

    /// Adds `name`, even if it is known.
    pub fn push(&mut self, name: &str) -> Result<usize> {
        if self.names.len() == TAGS {
            let cause = format!("it passes the limit of {TAGS} languages, columns or keys");
            return Err(limits::exceeded_by(&self.path, cause));
        }
        self.names.push(name.to_owned());
        Ok(self.names.len() - 1)
    }
}

/// Whether a file is read as one side, which may be joined with others by key.
pub(crate) fn is_side(wanted: &[String]) -> bool {
    wanted.len() == 1
}

/// 0 for a name that means the source side, and 1 for the target.
pub(crate) fn unnamed_side(name: &str) -> Option<usize> {
    [[SOURCE, "src"], [TARGET, "tgt"]]
        .iter()
        .position(|names| names.iter().any(|one| one.eq_ignore_ascii_case(name)))
}

/// Tags for a message.
pub(super) fn list<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    names.into_iter().filter(|name| !name.is_empty()).map(String::as_str).collect::<Vec<_>>().join(", ")
}

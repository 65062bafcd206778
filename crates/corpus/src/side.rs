//! `LANG=PATH`: the text of one language.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crosslsa_core::{Corpus, Error, Monitor, Registry, Result};

use crate::readers::Readers;
use crate::{align, collection};

/// One language of a corpus. A file holds one document a line, whose id is its number from 1.
/// A directory holds one document a file, whose id is its relative path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Side {
    /// The language tag.
    pub language: String,
    /// The file or directory, or `-` for standard input.
    pub path: PathBuf,
}

impl Side {
    /// Streams the documents. Those that are blank, or cannot be read, are skipped and counted, and the
    /// others keep their ids.
    pub fn open(&self, registry: &Registry, monitor: &Monitor) -> Result<Corpus> {
        let readers = Readers::new(registry, None)?;
        let corpus = if self.path.is_dir() {
            collection::open(&self.path, &self.language, readers, monitor)?
        } else {
            self.open_file(&readers, monitor)?
        };
        Ok(align::complete(corpus, monitor))
    }

    /// Every document of the file, blank or not.
    pub(crate) fn open_file(&self, readers: &Readers, monitor: &Monitor) -> Result<Corpus> {
        readers.open(&self.path)?.read(std::slice::from_ref(&self.language), monitor)
    }
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_tag = |tag: &str| {
            tag.starts_with(|c: char| c.is_ascii_alphabetic())
                && tag.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        match text.split_once('=') {
            Some((language, path)) if is_tag(language) && !path.is_empty() => {
                Ok(Self { language: language.to_owned(), path: path.into() })
            }
            _ => Err(Error::invalid(format!("`{text}` is not LANG=PATH, as in en=english.txt"))),
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.language, self.path.display())
    }
}

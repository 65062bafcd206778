//! What the multilingual formats share: units of tagged texts, from which a corpus is chosen.

use std::path::{Path, PathBuf};

use crosslsa_core::{Code, Corpus, Error, Monitor, Result, Segment};

use super::accelerators::Accelerators;
use super::languages::Choice;
use super::stream;
use crate::inline::Coded;
use crate::limits::{RECORD_BYTES, TAGS};

/// How many units are read ahead to learn a file's languages.
const SAMPLE: usize = 1000;

/// One row, object or translation unit.
#[derive(Default)]
pub(super) struct Unit {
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
pub(super) enum Naming {
    /// Language tags, in any spelling from one unit to the next.
    Tags,
    /// Language tags of a source text, which comes first, and of its translation.
    Catalogue,
    /// Column names or keys, of which only some are languages.
    Fields,
}

/// What is known of a file as a whole.
pub(super) struct Tags {
    path: PathBuf,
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
            let file = self.path.display();
            return Err(Error::Limit(format!(
                "{file}: it passes the limit of {TAGS} languages, columns or keys"
            )));
        }
        self.names.push(name.to_owned());
        Ok(self.names.len() - 1)
    }
}

/// Whether a file is read as one side, which may be joined with others by key.
pub(super) fn is_side(wanted: &[String]) -> bool {
    wanted.len() == 1
}

/// The units of `next` in the `wanted` languages, or in those that most of the first units have.
/// Their ids count from 1, because the ids in such files are often missing or repeated.
pub(super) fn corpus(
    mut tags: Tags,
    wanted: &[String],
    monitor: &Monitor,
    mut next: impl FnMut(&mut Tags) -> Result<Option<Unit>> + Send + 'static,
) -> Result<Corpus> {
    let (mut sample, mut bytes, mut over) = (Vec::new(), 0, false);
    while !over && sample.len() < SAMPLE && bytes < RECORD_BYTES {
        let unit = next(&mut tags)?;
        over = unit.is_none();
        bytes += unit.iter().flat_map(|unit| &unit.texts).map(|(_, text)| 32 + text.len()).sum::<usize>();
        sample.extend(unit);
    }
    if sample.is_empty() {
        return Err(Error::in_file(&tags.path, "there is no aligned text in this file"));
    }
    let origin = tags.path.display().to_string();
    let mut choice = Choice::new(&tags, &sample, wanted).map_err(|cause| Error::in_file(&origin, cause))?;
    if let Some(doubt) = choice.doubt.take() {
        monitor.notice(format!("{origin}: {doubt}"));
    }
    let is_catalogue = tags.naming == Naming::Catalogue;
    let accelerators = Accelerators::new(&sample, |tag| choice.is_text(tag), is_catalogue, tags.accelerator);

    let sides: Vec<_> =
        choice.languages().iter().map(|language| (language.clone(), origin.clone())).collect();
    let (mut sample, mut number, monitor) = (sample.into_iter(), 0u64, monitor.clone());
    let segments = stream(move || {
        let unit = match sample.next() {
            None if !over => next(&mut tags)?,
            unit => unit,
        };
        choice.extend(&tags.names);
        let Some(mut unit) = unit else {
            let unused = choice.finish(&tags.names).map_err(|cause| Error::in_file(&origin, cause))?;
            if !unused.is_empty() {
                monitor
                    .notice(format!("{origin}: left out {unused}; the option `langs` chooses the languages"));
            }
            return Ok(None);
        };
        number += 1;
        let key = choice.key(&unit);
        accelerators.take_out(&mut unit, |tag| choice.is_text(tag));
        Ok(Some(Segment { id: itoa::Buffer::new().format(number).to_owned(), key, ..choice.select(unit) }))
    });
    Ok(Corpus::new(sides, segments))
}

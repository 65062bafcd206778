//! From the files of each corpus to its segments.

use std::path::{Path, PathBuf};

use crosslsa_core::{Corpus, Error, Monitor, Result, Segment};
use foldhash::HashSet;

use crate::readers::Readers;
use crate::several::{self, Part};
use crate::{Side, align, directory, documents, language, source};

/// What a segment of a corpus is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    /// A line or unit with text in every language.
    Segments,
    /// The same, but a side that is a file is one segment.
    Documents,
    /// Any line or unit. `source ||| target` lines take these tags if none are given.
    Lines([&'static str; 2]),
}

/// The files of one corpus.
pub(crate) enum Group {
    Multilingual(PathBuf),
    Sides(Vec<Side>),
}

/// What all the corpora of one run are opened with.
#[derive(Clone)]
pub(crate) struct Opener {
    pub reading: Reading,
    pub doc_ids: Option<PathBuf>,
    pub readers: Readers,
    pub monitor: Monitor,
}

impl Opener {
    pub fn open(&self, group: &Group, languages: &[String]) -> Result<Corpus> {
        let corpus = match group {
            Group::Multilingual(path) => self.open_multilingual(path, languages)?,
            Group::Sides(sides) => self.open_sides(&choose(sides, languages)?)?,
        };
        ensure_distinct(corpus.languages())?;
        let monitor = &self.monitor;
        Ok(match (self.reading, &self.doc_ids) {
            (Reading::Lines(_), _) => corpus,
            (Reading::Documents, _) => align::complete(corpus, monitor),
            (Reading::Segments, Some(doc_ids)) => align::complete(align::group(corpus, doc_ids)?, monitor),
            (Reading::Segments, None) => documents::ungroup_if_few(align::complete(corpus, monitor), monitor),
        })
    }

    /// A multilingual file that cannot be read is skipped, unless the caller counts on every line.
    pub fn open_several(self, groups: Vec<Group>, languages: &[String]) -> Result<Corpus> {
        if self.doc_ids.is_some() {
            return Err(Error::invalid("document ids group the lines of one corpus, and here are several"));
        }
        let mut files = Vec::new();
        for group in &groups {
            if let Group::Multilingual(path) = group
                && !source::is_standard_input(path)
            {
                // A slip in the arguments is no fault of a file.
                ensure_not_directory(path)?;
                path.metadata().map_err(|cause| Error::io(path, cause))?;
                files.push(&**path);
            }
        }
        let skipped = several::other_catalogues(&files, languages, &self.readers)?;
        let left_out: HashSet<&Path> = skipped.iter().map(|omission| omission.name.as_ref()).collect();
        let parts = groups.into_iter().map(|group| {
            let (path, is_optional) = match &group {
                Group::Multilingual(path) => (path.clone(), !matches!(self.reading, Reading::Lines(_))),
                Group::Sides(sides) => (sides[0].path.clone(), false),
            };
            let opener = self.clone();
            Part { path, is_optional, open: Box::new(move |languages| opener.open(&group, languages)) }
        });
        let parts: Vec<Part> = parts.filter(|part| !left_out.contains(&*part.path)).collect();
        if parts.is_empty() {
            return Err(Error::invalid(format!("none of the catalogues is in {}", languages.join(" or "))));
        }
        several::chain(parts, languages, skipped, &self.monitor)
    }

    fn open_multilingual(&self, path: &Path, languages: &[String]) -> Result<Corpus> {
        ensure_not_directory(path)?;
        let file = self.readers.open_or(path, "pairs")?;
        match self.reading {
            Reading::Lines(unnamed) if languages.is_empty() && file.format() == "pairs" => {
                file.read(&unnamed.map(str::to_owned), &self.monitor)
            }
            _ => file.read(languages, &self.monitor),
        }
    }

    fn open_sides(&self, sides: &[Side]) -> Result<Corpus> {
        let (readers, monitor) = (&self.readers, &self.monitor);
        if let Some(side) = sides.iter().find(|side| side.path.is_dir()) {
            if let Some(file) = sides.iter().find(|side| !side.path.is_dir()) {
                source::open(&file.path)?;
                return Err(Error::in_file(
                    &side.path,
                    "a directory cannot be aligned with the lines of a file",
                ));
            }
            if self.doc_ids.is_some() {
                return Err(Error::in_file(
                    &side.path,
                    "document ids group lines; here each file is a document",
                ));
            }
            return directory::open(sides, readers.clone(), monitor);
        }
        if self.reading == Reading::Documents {
            let mut segment = Segment { id: "1".to_owned(), ..Segment::default() };
            for Side { language, path } in sides {
                segment.extend(readers.read_whole(path, language, monitor)?);
            }
            let origins = sides.iter().map(|side| (side.language.clone(), side.path.display().to_string()));
            return Ok(Corpus::new(origins, std::iter::once(Ok(segment))));
        }
        let files = sides.iter().map(|side| side.open_file(readers, monitor)).collect::<Result<Vec<_>>>()?;
        Ok(files
            .into_iter()
            .reduce(|left, right| align::join(left, right, monitor))
            .expect("a group has a side"))
    }
}

/// The sides of `languages` in that order, or all if none are given.
fn choose(sides: &[Side], languages: &[String]) -> Result<Vec<Side>> {
    if languages.is_empty() {
        return Ok(sides.to_vec());
    }
    let tags: Vec<&String> = sides.iter().map(|side| &side.language).collect();
    let find = |wanted: &String| match language::find(&tags, wanted) {
        Some(index) => Ok(sides[index].clone()),
        None => Err(Error::unknown("language", wanted, &tags)),
    };
    languages.iter().map(find).collect()
}

fn ensure_not_directory(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::in_file(path, "give the language of this directory, as in en=PATH"));
    }
    Ok(())
}

fn ensure_distinct(languages: &[String]) -> Result<()> {
    for (index, language) in languages.iter().enumerate() {
        if languages[..index].iter().any(|other| other.eq_ignore_ascii_case(language)) {
            return Err(given_twice(language));
        }
    }
    Ok(())
}

pub(crate) fn given_twice(language: &str) -> Error {
    Error::invalid(format!(
        "the language {language} is given twice; give every language as often, or tell the sides apart, as in \
         {language}-a and {language}-b"
    ))
}

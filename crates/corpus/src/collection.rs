//! Documents that are aligned with nothing, so that one that cannot be read costs only itself.

use std::iter::once;
use std::path::{Path, PathBuf};

use crosslsa_core::{Code, Corpus, Error, Monitor, Registry, Result, Segment};
use foldhash::HashSet;
use rayon::prelude::*;

use crate::listing::{self, Listed};
use crate::omission::{self, Omission, Outcome};
use crate::readers::{Holds, Readers, warc};
use crate::source;

/// How many files each thread is given at a time.
const BATCH: usize = 16;

/// Folders and files in any formats and languages, as documents.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    /// Each has one text, in which a blank line ends a paragraph. Its id is the path of its file, the URL of
    /// a page in a web archive, or `PATH#LANG` for one language of a multilingual file.
    pub documents: Vec<Segment>,
    /// What gave no document.
    pub skipped: Vec<Omission>,
}

impl Collection {
    /// Reads all that `paths` name, on all cores, and gives notice of what is skipped. It fails if a path
    /// does not exist, or if there is no document at all.
    pub fn read(paths: &[PathBuf], registry: &Registry, monitor: &Monitor) -> Result<Self> {
        let (mut files, mut skipped, mut documents) = (Vec::new(), Vec::new(), Vec::new());
        for path in paths {
            if source::is_standard_input(path)
                || !path.metadata().map_err(|cause| Error::io(path, cause))?.is_dir()
            {
                files.push(path.clone());
            } else {
                files.extend(listing::list(path, &mut skipped)?.into_iter().map(|file| file.path));
            }
        }
        let mut seen = HashSet::default();
        files.retain(|path| seen.insert(path.clone()));
        let files = files.into_iter().map(|path| Listed { id: path.display().to_string(), path }).collect();
        for outcome in read_all(files, None, Readers::new(registry, None)?, monitor.clone()) {
            match outcome {
                Ok(document) if document.texts[0].trim().is_empty() => {
                    skipped.push(Omission::new(document.id, "blank"));
                }
                Ok(document) => documents.push(document),
                Err(omission) => skipped.push(omission),
            }
            monitor.step("reading", documents.len() + skipped.len(), None)?;
        }
        let origin = omission::first_and_more(paths);
        omission::report(&skipped, documents.is_empty(), (&origin, "file"), monitor)?;
        Ok(Self { documents, skipped })
    }
}

/// Streams the documents under `root` as the text of `language`. Their ids are relative paths, or URLs.
pub(crate) fn open(root: &Path, language: &str, readers: Readers, monitor: &Monitor) -> Result<Corpus> {
    let mut skipped = Vec::new();
    let files = listing::list(root, &mut skipped)?;
    let outcomes = read_all(files, Some(language.to_owned()), readers, monitor.clone());
    Ok(omission::corpus((language.to_owned(), root.display().to_string()), outcomes, skipped, monitor))
}

/// The documents of `files` in order. A multilingual file gives that of `language`, or else one for each.
fn read_all(
    files: Vec<Listed>,
    language: Option<String>,
    readers: Readers,
    monitor: Monitor,
) -> impl Iterator<Item = Outcome> + Send {
    let mut files = files.into_iter();
    let batches = std::iter::from_fn(move || {
        let batch: Vec<Listed> = files.by_ref().take(BATCH * rayon::current_num_threads()).collect();
        if batch.is_empty() {
            return None;
        }
        let read = |file: &Listed| {
            read(file, language.as_deref(), &readers, &monitor)
                .unwrap_or_else(|error| Box::new(once(Err(Omission::unreadable(&file.path, error)))))
        };
        Some(batch.par_iter().map(read).collect::<Vec<_>>())
    });
    let mut names = warc::Names::default();
    batches.flatten().flatten().map(move |outcome| outcome.map(|document| names.tell_apart(document)))
}

fn read(
    Listed { id, path }: &Listed,
    language: Option<&str>,
    readers: &Readers,
    monitor: &Monitor,
) -> Result<Box<dyn Iterator<Item = Outcome> + Send>> {
    let file = readers.open(path)?;
    let documents = match (file.holds(), language) {
        (Holds::Pages, _) => return Ok(Box::new(warc::pages(file.source))),
        (Holds::Translations, None) => by_language(id, file.read(&[], monitor)?)?,
        _ => vec![Segment { id: id.clone(), ..file.read_whole(language.unwrap_or("und"), monitor)? }],
    };
    Ok(Box::new(documents.into_iter().map(Ok)))
}

/// A document for each language of `corpus`, whose paragraphs are its units.
fn by_language(id: &str, mut corpus: Corpus) -> Result<Vec<Segment>> {
    let mut whole = Segment::default();
    corpus.try_for_each(|segment| segment.map(|segment| whole.append(segment)))?;
    let sides = corpus.languages().iter().zip(whole.texts).enumerate();
    let documents = sides.map(|(side, (language, text))| {
        let own = whole.codes.iter().filter(|code| code.side == side);
        let codes = own.map(|code| Code { side: 0, ..code.clone() }).collect();
        Segment { id: format!("{id}#{language}"), texts: vec![text], codes, ..Segment::default() }
    });
    Ok(documents.collect())
}

//! Several corpora as one, each after the other.

use std::path::{Path, PathBuf};

use crosslsa_core::{Corpus, Error, Monitor, Result, Segment};

use crate::language;
use crate::omission::{self, Omission};
use crate::readers::{Readers, catalogue_language};
use crate::stream::stream;

/// One of the corpora.
pub(crate) struct Part {
    /// Its first file, with which the ids of its segments and documents start.
    pub path: PathBuf,
    /// Whether it may be skipped if it cannot be read.
    pub is_optional: bool,
    pub open: Open,
}

/// Opens a corpus in the given languages, or in its own if none are given.
type Open = Box<dyn FnOnce(&[String]) -> Result<Corpus> + Send>;

/// The segments of all `parts`, in `languages` or else in those of the first. One is open at a time.
/// `skipped` are the files that were left out already.
pub(crate) fn chain(
    parts: Vec<Part>,
    languages: &[String],
    skipped: Vec<Omission>,
    monitor: &Monitor,
) -> Result<Corpus> {
    let origin = omission::first_and_more(&parts.iter().map(|part| &part.path).collect::<Vec<_>>());
    let (languages, monitor) = (languages.to_vec(), monitor.clone());
    let mut chain = Chain {
        parts: parts.into_iter(),
        current: None,
        languages,
        skipped,
        origin,
        monitor,
        is_empty: true,
    };
    let first = chain.next_segment()?;
    let sides: Vec<_> =
        chain.languages.iter().map(|language| (language.clone(), chain.origin.clone())).collect();
    Ok(Corpus::new(sides, first.map(Ok).into_iter().chain(stream(move || chain.next_segment()))))
}

struct Chain {
    parts: std::vec::IntoIter<Part>,
    current: Option<Current>,
    languages: Vec<String>,
    skipped: Vec<Omission>,
    origin: String,
    monitor: Monitor,
    is_empty: bool,
}

struct Current {
    path: PathBuf,
    is_optional: bool,
    corpus: Corpus,
    read: usize,
}

impl Chain {
    fn next_segment(&mut self) -> Result<Option<Segment>> {
        loop {
            let Some(mut current) = self.current.take() else {
                let Some(Part { path, is_optional, open }) = self.parts.next() else {
                    let place = (&*self.origin, "file");
                    return omission::report(&self.skipped, self.is_empty, place, &self.monitor)
                        .map(|()| None);
                };
                match open(&self.languages) {
                    Ok(corpus) => self.current = Some(Current { path, is_optional, corpus, read: 0 }),
                    Err(error) if is_optional => self.skipped.push(Omission::unreadable(&path, error)),
                    Err(error) => return Err(error),
                }
                continue;
            };
            match current.corpus.next().transpose() {
                Ok(Some(mut segment)) => {
                    if self.is_empty {
                        self.languages = current.corpus.languages().to_vec();
                        self.is_empty = false;
                    }
                    for id in [Some(&mut segment.id), segment.document.as_mut()].into_iter().flatten() {
                        *id = format!("{}:{id}", current.path.display());
                    }
                    current.read += 1;
                    self.current = Some(current);
                    return Ok(Some(segment));
                }
                Ok(None) => {}
                Err(error) if current.is_optional => {
                    let mut omission = Omission::unreadable(&current.path, error);
                    if current.read > 0 {
                        omission.reason += &format!("; only its first {} segments are read", current.read);
                    }
                    self.skipped.push(omission);
                }
                Err(error) => return Err(error),
            }
        }
    }
}

/// Those of `paths` that are catalogues in another language than the `wanted` ones, or in another script.
///
/// A catalogue by itself takes any language that it does not name for the wanted one. Among the catalogues
/// of a program's every language, that would mix them.
pub(crate) fn other_catalogues(
    paths: &[&Path],
    wanted: &[String],
    readers: &Readers,
) -> Result<Vec<Omission>> {
    // A pipe can be read only once.
    let files = paths.iter().filter(|path| path.is_file());
    let catalogues: Vec<_> =
        files.filter_map(|&path| Some((path, catalogue_language(readers.open(path).ok()?)?))).collect();
    let named: Vec<(&Path, &String)> =
        catalogues.iter().filter_map(|(path, tag)| Some((*path, tag.as_ref()?))).collect();
    let tags: Vec<&String> = named.iter().map(|(_, tag)| *tag).collect();
    let is_alike = |a: &str, b: &str| {
        language::canonical(a) == language::canonical(b) && language::script(a) == language::script(b)
    };
    if wanted.is_empty() {
        return match named.iter().find(|(_, tag)| !is_alike(tag, tags[0])) {
            Some((other, tag)) => Err(Error::invalid(format!(
                "{} is in {} and {} in {tag}; choose two languages with the option `langs`",
                named[0].0.display(),
                tags[0],
                other.display()
            ))),
            None => Ok(Vec::new()),
        };
    }
    let mut best: Vec<_> =
        wanted.iter().filter_map(|one| Some((one, named[language::find(&tags, one)?]))).collect();
    // Among a program's catalogues, the English one translates from English too.
    if wanted.len() == 2 && !tags.iter().all(|tag| language::matches(tag, "en")) {
        best.retain(|(one, _)| !one.eq_ignore_ascii_case("en"));
    }
    if let [(first, (path, _)), (second, (other, _))] = best[..]
        && !wanted.iter().any(|one| language::matches(one, "en"))
    {
        return Err(Error::invalid(format!(
            "a catalogue has one translation; to pair two, give them as sides: {first}={} {second}={}",
            path.display(),
            other.display()
        )));
    }
    let is_wanted =
        |tag: &str| best.iter().any(|(one, (_, best))| language::matches(tag, one) && is_alike(tag, best));
    let is_mixed = !tags.iter().all(|tag| is_wanted(tag));
    let omissions = catalogues.iter().filter_map(|(path, tag)| match tag {
        Some(tag) if !is_wanted(tag) => Some(Omission::new(path.display(), "in another language")),
        None if is_mixed => Some(Omission::new(path.display(), "naming no language")),
        _ => None,
    });
    Ok(omissions.collect())
}

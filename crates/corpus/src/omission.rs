//! The files and pages of a collection that give no document.

use std::fmt::Display;
use std::path::Path;

use crosslsa_core::{Corpus, Error, Monitor, Result, Segment};

use crate::Skipped;
use crate::stream::stream;

/// The reason of what is not meant to be read, such as a site's images.
pub(crate) const NOT_TEXT: &str = "hidden or not text";

const UNREADABLE: &str = "unreadable";

/// How many unreadable files a notice names.
const NAMED_FAULTS: usize = 20;

/// How many reasons get a notice each.
const REASONS: usize = 20;

/// A file, or a page of a web archive, that was skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Omission {
    /// Its path or URL.
    pub name: String,
    /// Where its fault is, from 1.
    pub line: Option<u64>,
    /// What follows "skipped as". It is the same for the same cause.
    pub reason: String,
}

impl Omission {
    pub(crate) fn new(name: impl Display, reason: impl Display) -> Self {
        Self { name: name.to_string(), line: None, reason: reason.to_string() }
    }

    /// The omission of the file at `path`, the reading of which ended in `error`.
    pub(crate) fn unreadable(path: &Path, error: Error) -> Self {
        let own = path.display().to_string();
        let (name, line, cause) = match error {
            Error::Input { file, line, cause } => (file, line, cause),
            Error::Io { file, cause } => (file, None, cause.to_string()),
            other => {
                let message = other.to_string();
                let cause = message.strip_prefix(&format!("{own}: ")).unwrap_or(&message).to_owned();
                (own, None, cause)
            }
        };
        Self { name, line, reason: format!("{UNREADABLE}: {cause}") }
    }

    /// Its name within `folder`, and its line.
    fn place(&self, folder: &str) -> String {
        let name = self.name.strip_prefix(folder).unwrap_or(&self.name);
        self.line.map_or_else(|| name.to_owned(), |line| format!("{name} at line {line}"))
    }
}

/// A document, or why there is none.
pub(crate) type Outcome = Result<Segment, Omission>;

/// The documents among `outcomes`, as the one `side` of a corpus. At its end the others are reported, with
/// those that were `skipped` before.
pub(crate) fn corpus(
    side: (String, String),
    mut outcomes: impl Iterator<Item = Outcome> + Send + 'static,
    mut skipped: Vec<Omission>,
    monitor: &Monitor,
) -> Corpus {
    let origin = side.1.clone();
    let monitor = monitor.clone();
    let mut is_empty = true;
    let next = move || {
        for outcome in outcomes.by_ref() {
            match outcome {
                Ok(document) => {
                    is_empty = false;
                    return Ok(Some(document));
                }
                Err(omission) => skipped.push(omission),
            }
        }
        report(&skipped, is_empty, (&origin, "file"), &monitor).map(|()| None)
    };
    Corpus::new([side], stream(next))
}

/// Gives a notice for each reason of `omissions`, which are `noun`s of `origin`. If `nothing_is_left`, it
/// fails with the first fault.
pub(crate) fn report(
    omissions: &[Omission],
    nothing_is_left: bool,
    (origin, noun): (&str, &str),
    monitor: &Monitor,
) -> Result<()> {
    let mut sorted: Vec<&Omission> = omissions.iter().collect();
    sorted.sort_by_key(|omission| &omission.reason);
    let mut groups: Vec<_> = sorted.chunk_by(|a, b| a.reason == b.reason).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let rare = groups.split_off(groups.len().min(REASONS)).concat();
    let groups = groups.into_iter().map(|group| (group, &*group[0].reason));
    let inside = format!("{origin}{}", std::path::MAIN_SEPARATOR);
    for (group, reason) in groups.chain([(&*rare, "unreadable, for other causes")]) {
        let mut skipped =
            if reason.starts_with(UNREADABLE) { Skipped::naming(NAMED_FAULTS) } else { Skipped::default() };
        for omission in group {
            skipped.add(omission.place(&inside));
        }
        skipped.report(monitor, origin, noun, &format!("as {reason}"));
    }
    if !nothing_is_left {
        return Ok(());
    }
    let fault = omissions.iter().find_map(|Omission { name, line, reason }| {
        let cause = reason.strip_prefix(UNREADABLE)?.strip_prefix(": ")?.to_owned();
        Some(Error::Input { file: name.clone(), line: *line, cause })
    });
    Err(fault.unwrap_or_else(|| Error::in_file(origin, "there is no document with text here")))
}

/// Several files, for a message.
pub(crate) fn first_and_more(paths: &[impl AsRef<Path>]) -> String {
    match paths {
        [] => "no file".to_owned(),
        [only] => only.as_ref().display().to_string(),
        [first, rest @ ..] => format!("{} and {} more", first.as_ref().display(), rest.len()),
    }
}

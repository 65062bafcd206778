//! The zip in which OPUS gives out two line files, such as `News.en-id.en` and `News.en-id.id`.

use crosslsa_core::{Corpus, Error, Monitor, Reader, Result, Source};

use super::{Format, Holds, lines};
use crate::archive::Archive;
use crate::{align, language};

pub(super) const FORMAT: Format = Format {
    name: "opus",
    summary: "An OPUS download: a zip of two line files",
    extensions: &["zip"],
    holds: Holds::Translations,
    read,
};

fn read(Source { path, .. }: Source, wanted: &[String], monitor: &Monitor) -> Result<Corpus> {
    // A download may be larger than memory, so the file is opened anew.
    let mut archive = Archive::open(&path)?;
    let names: Vec<String> = archive.names().map(str::to_owned).collect();
    let mut members: Vec<_> = names.iter().filter_map(|name| side(name).map(|side| (side, name))).collect();
    members.sort();
    let [((0, first), _), ((1, second), _)] = members[..] else {
        return Err(Error::in_file(
            &path,
            "expected two members such as News.en-id.en and News.en-id.id; unpack it",
        ));
    };
    let languages = if wanted.is_empty() { &[first.to_owned(), second.to_owned()] } else { wanted };
    let mut sides = Vec::new();
    for language in languages {
        let index = language::find(&[first, second], language).ok_or_else(|| {
            Error::in_file(&path, format!("there is no {language} text; the file has {first}, {second}"))
        })?;
        let (_, name) = members[index];
        sides.push(lines::FORMAT.read(archive.member(name)?, std::slice::from_ref(language), monitor)?);
    }
    sides
        .into_iter()
        .reduce(|left, right| align::join(left, right, monitor))
        .ok_or_else(|| Error::invalid("no language is given"))
}

/// Which of the pair the member `name` is, and its language.
fn side(name: &str) -> Option<(usize, &str)> {
    let mut parts = name.rsplit('.');
    let (language, pair) = (parts.next()?, parts.next()?);
    let position = pair.split('-').position(|one| one == language)?;
    (!name.starts_with("__MACOSX")).then_some((position, language))
}

//! The built-in readers, one format a file.

mod choice;
mod epub;
mod html;
mod jsonl;
mod lines;
mod markdown;
mod office;
mod opus;
mod pairs;
mod po;
mod prose;
mod signature;
mod subtitles;
mod table;
mod tmx;
mod units;
pub(crate) mod warc;
mod xliff;

use crosslsa_core::{Component, Corpus, Error, Monitor, Reader, Registry, Result, Segment, Source};
use encoding_rs::Encoding;

pub(crate) use self::choice::{Opened, Readers};
use crate::Text;

const FORMATS: [Format; 19] = [
    lines::FORMAT,
    table::TSV,
    table::CSV,
    table::XLSX,
    jsonl::FORMAT,
    pairs::FORMAT,
    tmx::FORMAT,
    xliff::FORMAT,
    po::PO,
    po::MO,
    opus::FORMAT,
    html::FORMAT,
    markdown::FORMAT,
    office::docx::FORMAT,
    office::odt::FORMAT,
    epub::FORMAT,
    subtitles::SRT,
    subtitles::VTT,
    warc::FORMAT,
];

/// Adds the built-in readers to `registry`.
pub fn register(registry: &mut Registry) -> Result<()> {
    FORMATS.into_iter().try_for_each(|format| {
        registry.register(Component::<dyn Reader>::new(format.name, format.summary, move |_| {
            Ok(Box::new(format))
        }))
    })
}

/// What a file of some format holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    /// Text in one language, which it does not name.
    Text,
    /// Units in several languages.
    Translations,
    /// Many documents, in any languages.
    Pages,
}

/// A reader without parameters.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    name: &'static str,
    summary: &'static str,
    extensions: &'static [&'static str],
    holds: Holds,
    read: fn(Source, &[String], &Monitor) -> Result<Corpus>,
}

impl Reader for Format {
    fn extensions(&self) -> &[&str] {
        self.extensions
    }

    fn read(&self, source: Source, languages: &[String], monitor: &Monitor) -> Result<Corpus> {
        (self.read)(source, languages, monitor)
    }
}

/// The language and origin of a file that holds one language and does not name it.
fn only_side(source: &Source, languages: &[String]) -> Result<(String, String)> {
    match languages {
        [language] => Ok((language.clone(), source.path.display().to_string())),
        _ => Err(Error::in_file(&source.path, "this format holds one language; give it, as in en=PATH")),
    }
}

/// The corpus of a file that is one document, which `read` gives.
fn one_document(
    source: Source,
    languages: &[String],
    read: impl FnOnce(Source) -> Result<Segment>,
) -> Result<Corpus> {
    let side = only_side(&source, languages)?;
    let segment = Segment { id: "1".to_owned(), ..read(source)? };
    Ok(Corpus::new([side], std::iter::once(Ok(segment))))
}

/// Plain text as one document.
fn plain_document(text: Text) -> Result<Segment> {
    Ok(Segment { texts: vec![text.into_document()?], ..Segment::default() })
}

/// If `file` is a gettext catalogue, its language beside English, if it names one.
pub(crate) fn catalogue_language(file: Opened) -> Option<Option<String>> {
    match file.format() {
        "po" => po::language(file.source, false).ok(),
        "mo" => po::language(file.source, true).ok(),
        _ => None,
    }
}

/// The encoding that a media type such as `text/html; charset=UTF-8` names.
fn charset_parameter(media_type: &str) -> Option<&'static Encoding> {
    let mut parameters = media_type.split(';').filter_map(|parameter| parameter.split_once('='));
    // The semicolon is often left out.
    let (_, label) =
        parameters.find(|(name, _)| name.trim_end().to_ascii_lowercase().ends_with("charset"))?;
    Encoding::for_label(label.trim_matches([' ', '"', '\'']).as_bytes())
}

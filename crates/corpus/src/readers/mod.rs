//! The built-in readers, one format a file.

mod html;
mod jsonl;
mod lines;
mod opus;
mod pairs;
mod po;
mod table;
mod tmx;
mod units;
mod xliff;

use std::path::Path;

use crosslsa_core::{Component, Corpus, Error, Instance, Monitor, Reader, Registry, Result, Source, Spec};
use encoding_rs::Encoding;

use crate::source;

const FORMATS: [Format; 10] = [
    lines::FORMAT,
    table::TSV,
    table::CSV,
    jsonl::FORMAT,
    pairs::FORMAT,
    tmx::FORMAT,
    xliff::FORMAT,
    po::FORMAT,
    html::FORMAT,
    opus::FORMAT,
];

/// Adds the built-in readers to `registry`.
pub fn register(registry: &mut Registry) -> Result<()> {
    FORMATS.into_iter().try_for_each(|format| {
        registry.register(Component::<dyn Reader>::new(format.name, format.summary, move |_| {
            Ok(Box::new(format))
        }))
    })
}

/// A reader without parameters.
#[derive(Clone, Copy)]
struct Format {
    name: &'static str,
    summary: &'static str,
    extensions: &'static [&'static str],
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

/// The encoding that a media type such as `text/html; charset=UTF-8` names.
fn charset_parameter(media_type: &str) -> Option<&'static Encoding> {
    let mut parameters = media_type.split(';').filter_map(|parameter| parameter.split_once('='));
    // The semicolon is often left out.
    let (_, label) =
        parameters.find(|(name, _)| name.trim_end().to_ascii_lowercase().ends_with("charset"))?;
    Encoding::for_label(label.trim_matches([' ', '"', '\'']).as_bytes())
}

/// Every registered reader with its default settings, to be found by a file's extension.
pub(crate) struct ByExtension(Vec<Instance<dyn Reader>>);

impl ByExtension {
    pub(crate) fn new(registry: &Registry) -> Result<Self> {
        let components = registry.all::<dyn Reader>().iter();
        components.map(|one| one.build(&Spec::named(&one.description.name))).collect::<Result<_>>().map(Self)
    }

    /// The reader that claims `path`. None does for plain text.
    pub(crate) fn get(&self, path: &Path) -> Option<&Instance<dyn Reader>> {
        let extension = source::extension(path);
        self.0.iter().find(|reader| reader.extensions().contains(&&*extension))
    }
}

/// The reader that is `asked` for, or else that of the extension of `path`, or else `fallback`.
pub(crate) fn choose(
    path: &Path,
    asked: Option<&Spec>,
    fallback: &str,
    registry: &Registry,
) -> Result<Instance<dyn Reader>> {
    if let Some(spec) = asked {
        return registry.build(spec);
    }
    ByExtension::new(registry)?.get(path).cloned().map_or_else(|| registry.build(&Spec::named(fallback)), Ok)
}

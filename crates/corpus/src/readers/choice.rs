//! Which reader a file gets.

use std::path::Path;

use crosslsa_core::{Corpus, Instance, Monitor, Reader, Registry, Result, Segment, Source, Spec};

use super::{FORMATS, Holds, lines, plain_document, signature};
use crate::{Text, source};

/// Every registered reader with its default settings, and the one that the user asked for.
#[derive(Clone)]
pub(crate) struct Readers {
    all: Vec<Instance<dyn Reader>>,
    asked: Option<Instance<dyn Reader>>,
}

/// A file with its reader. Plain text has none.
pub(crate) struct Opened<'a> {
    pub source: Source,
    reader: Option<&'a Instance<dyn Reader>>,
}

impl Readers {
    pub fn new(registry: &Registry, asked: Option<&Spec>) -> Result<Self> {
        let components = registry.all::<dyn Reader>().iter();
        let all =
            components.map(|one| one.build(&Spec::named(&one.description.name))).collect::<Result<_>>()?;
        Ok(Self { all, asked: asked.map(|spec| registry.build(spec)).transpose()? })
    }

    /// The reader that claims the extension of `path`.
    pub fn by_extension(&self, path: &Path) -> Option<&Instance<dyn Reader>> {
        let extension = source::extension(path);
        self.all.iter().find(|reader| reader.extensions().contains(&&*extension))
    }

    fn by_name(&self, name: &str) -> Option<&Instance<dyn Reader>> {
        self.all.iter().find(|reader| reader.spec.name == name)
    }

    /// Opens `path` with the reader that is asked for, or else that of its content or of its extension.
    pub fn open(&self, path: &Path) -> Result<Opened<'_>> {
        let source = source::open(path)?;
        if self.asked.is_some() {
            return Ok(Opened { source, reader: self.asked.as_ref() });
        }
        let (head, source) = source::head(source, signature::HEAD)?;
        let by_content = |name: Option<&str>| self.by_name(name?);
        // The query of `index.php?file=a.csv` says nothing of the page.
        let is_query = path.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b'?'));
        let markup = || by_content(signature::of_text(&head, path));
        let reader = by_content(signature::of_binary(&head))
            .or_else(|| if is_query { markup() } else { None })
            .or_else(|| self.by_extension(path))
            .or_else(markup);
        Ok(Opened { source, reader })
    }

    /// As [`open`](Self::open), with the reader called `plain` for plain text.
    pub fn open_or(&self, path: &Path, plain: &str) -> Result<Opened<'_>> {
        let Opened { source, reader } = self.open(path)?;
        Ok(Opened { source, reader: reader.or_else(|| self.by_name(plain)) })
    }

    /// The whole text of the file at `path`.
    pub fn read_whole(&self, path: &Path, language: &str, monitor: &Monitor) -> Result<Segment> {
        self.open(path)?.read_whole(language, monitor)
    }
}

impl Opened<'_> {
    /// The name of its reader.
    pub fn format(&self) -> &str {
        self.reader.map_or("lines", |reader| &reader.spec.name)
    }

    /// A reader that is not built in is taken to read one language.
    pub fn holds(&self) -> Holds {
        FORMATS.iter().find(|format| format.name == self.format()).map_or(Holds::Text, |format| format.holds)
    }

    pub fn read(self, languages: &[String], monitor: &Monitor) -> Result<Corpus> {
        match self.reader {
            Some(reader) => reader.read(self.source, languages, monitor),
            None => lines::FORMAT.read(self.source, languages, monitor),
        }
    }

    /// Its text in `language`, as one document. Each unit is a paragraph.
    pub fn read_whole(self, language: &str, monitor: &Monitor) -> Result<Segment> {
        if self.reader.is_none() {
            return plain_document(Text::new(self.source));
        }
        let mut whole = Segment { texts: vec![String::new()], ..Segment::default() };
        for segment in self.read(&[language.to_owned()], monitor)? {
            whole.append(segment?);
        }
        Ok(whole)
    }
}

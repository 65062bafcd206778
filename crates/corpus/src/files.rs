//! A corpus as a user names it.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crosslsa_core::{Corpus, Error, Monitor, Registry, Result, Segment, Spec};

use crate::{Side, align, directory, documents, language, readers, source};

/// One argument that names text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// `LANG=PATH`.
    Side(Side),
    /// A file that names its own languages, or `-` for standard input.
    File(PathBuf),
}

impl FromStr for Input {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(side) => Ok(Self::Side(side)),
            Err(error) if text.is_empty() || text.ends_with('=') => Err(error),
            Err(_) => Ok(Self::File(text.into())),
        }
    }
}

impl Input {
    /// The file or directory.
    pub fn path(&self) -> &Path {
        match self {
            Self::Side(Side { path, .. }) | Self::File(path) => path,
        }
    }

    /// This input as one of several. A bare file may carry its language as its extension, as in OPUS.
    fn to_side(&self) -> Result<Side> {
        match self {
            Self::Side(side) => Ok(side.clone()),
            Self::File(path) => match source::extension(path) {
                language if language::tag_length(&language) == Some(2) && language != "po" => {
                    Ok(Side { language, path: path.clone() })
                }
                _ => Err(Error::in_file(
                    path,
                    "give its language, as in en=PATH, or give one multilingual file",
                )),
            },
        }
    }
}

/// The files of one corpus: sides that are aligned by id, or one multilingual file.
#[derive(Clone, Debug, Default)]
pub struct CorpusFiles {
    /// The sides, or the one file.
    pub inputs: Vec<Input>,
    /// A file whose line n names the document of segment n.
    pub doc_ids: Option<PathBuf>,
    /// The languages to keep, in order. All are kept if it is empty.
    pub languages: Vec<String>,
    /// The reader, where the file's extension does not tell.
    pub reader: Option<Spec>,
}

impl CorpusFiles {
    /// Streams the segments that have text in every language. The others are skipped and counted.
    pub fn open(&self, registry: &Registry, monitor: &Monitor) -> Result<Corpus> {
        let corpus = match &self.inputs[..] {
            [Input::File(path)] => self.open_multilingual(path, registry, monitor)?,
            _ => self.open_sides(registry, monitor)?,
        };
        ensure_distinct(corpus.languages())?;
        Ok(match &self.doc_ids {
            Some(doc_ids) => align::complete(align::group(corpus, doc_ids)?, monitor),
            None => documents::ungroup_if_few(align::complete(corpus, monitor), monitor),
        })
    }

    /// As [`open`](Self::open), but each segment is a document, and sides that are files are read whole as one.
    pub fn open_documents(&self, registry: &Registry, monitor: &Monitor) -> Result<Corpus> {
        if self.doc_ids.is_some() {
            return Err(Error::invalid(
                "document ids group lines that are aligned; here whole texts are read",
            ));
        }
        let corpus = match &self.inputs[..] {
            [Input::File(path)] => self.open_multilingual(path, registry, monitor)?,
            inputs if inputs.iter().all(|input| !input.path().is_dir()) => {
                self.open_whole(registry, monitor)?
            }
            _ => self.open_sides(registry, monitor)?,
        };
        ensure_distinct(corpus.languages())?;
        Ok(align::complete(corpus, monitor))
    }

    /// Every file and directory that [`open`](Self::open) reads.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.inputs.iter().map(|input| input.path().to_owned()).chain(self.doc_ids.clone()).collect()
    }

    /// Streams every segment, blank or not. `source ||| target` lines take the tags `unnamed` if none are given.
    pub fn open_lines(&self, unnamed: [&str; 2], registry: &Registry, monitor: &Monitor) -> Result<Corpus> {
        let [Input::File(path)] = &self.inputs[..] else { return self.open_sides(registry, monitor) };
        let reader = readers::choose(path, self.reader.as_ref(), "pairs", registry)?;
        if self.languages.is_empty() && reader.spec.name == "pairs" {
            let named = Self { languages: unnamed.map(str::to_owned).into(), ..self.clone() };
            return named.open_multilingual(path, registry, monitor);
        }
        self.open_multilingual(path, registry, monitor)
    }

    fn open_multilingual(&self, path: &Path, registry: &Registry, monitor: &Monitor) -> Result<Corpus> {
        if path.is_dir() {
            return Err(Error::in_file(path, "give the language of this directory, as in en=PATH"));
        }
        let reader = readers::choose(path, self.reader.as_ref(), "pairs", registry)?;
        reader.read(source::open(path)?, &self.languages, monitor)
    }

    fn open_sides(&self, registry: &Registry, monitor: &Monitor) -> Result<Corpus> {
        let sides = self.chosen_sides()?;
        let (directories, files): (Vec<_>, Vec<_>) = sides.iter().partition(|side| side.path.is_dir());
        let open = |side: &&Side| side.open_file(self.reader.as_ref(), registry, monitor);
        let files = files.iter().map(open).collect::<Result<Vec<_>>>()?;
        match (directories.first(), files.into_iter().reduce(|left, right| align::join(left, right, monitor)))
        {
            (None, None) => Err(Error::invalid("no corpus is given; name its sides, as in en=PATH id=PATH")),
            (None, Some(corpus)) => Ok(corpus),
            (Some(side), Some(_)) => {
                Err(Error::in_file(&side.path, "a directory cannot be aligned with the lines of a file"))
            }
            (Some(side), None) if self.doc_ids.is_some() => {
                Err(Error::in_file(&side.path, "document ids group lines; here each file is a document"))
            }
            (Some(_), None) => directory::open(&sides, self.reader.as_ref(), registry, monitor),
        }
    }

    fn open_whole(&self, registry: &Registry, monitor: &Monitor) -> Result<Corpus> {
        let sides = self.chosen_sides()?;
        let readers = readers::ByExtension::new(registry)?;
        let asked = self.reader.as_ref().map(|spec| registry.build(spec)).transpose()?;
        let mut segment = Segment { id: "1".to_owned(), ..Segment::default() };
        for Side { language, path } in &sides {
            segment.extend(directory::read(
                path,
                language,
                asked.as_ref().or_else(|| readers.get(path)),
                monitor,
            )?);
        }
        let origins = sides.into_iter().map(|side| (side.language, side.path.display().to_string()));
        Ok(Corpus::new(origins, std::iter::once(Ok(segment))))
    }

    fn chosen_sides(&self) -> Result<Vec<Side>> {
        let sides = self.inputs.iter().map(Input::to_side).collect::<Result<Vec<_>>>()?;
        if self.languages.is_empty() {
            return Ok(sides);
        }
        let tags: Vec<&String> = sides.iter().map(|side| &side.language).collect();
        let find = |wanted: &String| match language::find(&tags, wanted) {
            Some(index) => Ok(sides[index].clone()),
            None => Err(Error::unknown("language", wanted, &tags)),
        };
        self.languages.iter().map(find).collect()
    }
}

fn ensure_distinct(languages: &[String]) -> Result<()> {
    for (index, language) in languages.iter().enumerate() {
        if languages[..index].iter().any(|other| other.eq_ignore_ascii_case(language)) {
            return Err(Error::invalid(format!(
                "the language {language} is given twice; tell the sides apart, as in {language}-a and {language}-b"
            )));
        }
    }
    Ok(())
}

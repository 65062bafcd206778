//! A corpus as a user names it.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crosslsa_core::{Corpus, Error, Monitor, Registry, Result, Spec};

use crate::opener::{Group, Opener, Reading, given_twice};
use crate::readers::Readers;
use crate::{Side, language, source};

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

    /// This input as a side, if it is one. A bare file may carry its language as its extension, as in OPUS.
    fn to_side(&self, readers: &Readers) -> Option<Side> {
        match self {
            Self::Side(side) => Some(side.clone()),
            Self::File(path) => {
                let language = source::extension(path);
                let is_language =
                    language::tag_length(&language) == Some(2) && readers.by_extension(path).is_none();
                is_language.then(|| Side { language, path: path.clone() })
            }
        }
    }
}

/// The files of a corpus: sides that are aligned by id, a multilingual file, or several of either, which
/// are read one after the other.
#[derive(Clone, Debug, Default)]
pub struct CorpusFiles {
    /// The sides and files. Where each language has several sides, the first of each belong together, and so on.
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
        self.open_as(Reading::Segments, registry, monitor)
    }

    /// As [`open`](Self::open), but each segment is a document, and sides that are files are read whole as one.
    pub fn open_documents(&self, registry: &Registry, monitor: &Monitor) -> Result<Corpus> {
        if self.doc_ids.is_some() {
            return Err(Error::invalid(
                "document ids group lines that are aligned; here whole texts are read",
            ));
        }
        self.open_as(Reading::Documents, registry, monitor)
    }

    /// Streams every segment, blank or not. `source ||| target` lines take the tags `unnamed` if none are given.
    pub fn open_lines(
        &self,
        unnamed: [&'static str; 2],
        registry: &Registry,
        monitor: &Monitor,
    ) -> Result<Corpus> {
        self.open_as(Reading::Lines(unnamed), registry, monitor)
    }

    /// Every file and directory that [`open`](Self::open) reads.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.inputs.iter().map(|input| input.path().to_owned()).chain(self.doc_ids.clone()).collect()
    }

    fn open_as(&self, reading: Reading, registry: &Registry, monitor: &Monitor) -> Result<Corpus> {
        let readers = Readers::new(registry, self.reader.as_ref())?;
        let opener = Opener { reading, doc_ids: self.doc_ids.clone(), readers, monitor: monitor.clone() };
        match <[Group; 1]>::try_from(self.groups(&opener.readers)?) {
            Ok([only]) => opener.open(&only, &self.languages),
            Err(groups) => opener.open_several(groups, &self.languages),
        }
    }

    /// The corpora that the inputs name, in the order of their first files.
    fn groups(&self, readers: &Readers) -> Result<Vec<Group>> {
        if let [Input::File(path)] = &self.inputs[..] {
            return Ok(vec![Group::Multilingual(path.clone())]);
        }
        let mut groups = Vec::new();
        for input in &self.inputs {
            let Some(side) = input.to_side(readers) else {
                groups.push(Group::Multilingual(input.path().to_owned()));
                continue;
            };
            let lacks = |sides: &[Side]| {
                !sides.iter().any(|other| other.language.eq_ignore_ascii_case(&side.language))
            };
            match groups.iter_mut().find(|group| matches!(group, Group::Sides(sides) if lacks(sides))) {
                Some(Group::Sides(sides)) => sides.push(side),
                _ => groups.push(Group::Sides(vec![side])),
            }
        }
        self.ensure_whole(&groups)?;
        if groups.is_empty() {
            return Err(Error::invalid("no corpus is given; name its sides, as in en=PATH id=PATH"));
        }
        Ok(groups)
    }

    /// Fails if `groups` look like one corpus with a slip in its sides.
    fn ensure_whole(&self, groups: &[Group]) -> Result<()> {
        let (mut aligned, mut files) = (Vec::new(), Vec::new());
        for group in groups {
            match group {
                Group::Sides(sides) => aligned.push(sides),
                Group::Multilingual(path) => files.push(path),
            }
        }
        if let [first, .., last] = aligned[..]
            && (last.len() < first.len() || last.len() == 1)
        {
            return Err(given_twice(&last[0].language));
        }
        let lacks_side = aligned.first().is_some_and(|sides| sides.len() == 1);
        let may_be_pairs = self.reader.is_some() || !self.languages.is_empty();
        match files.iter().find(|path| lacks_side || !may_be_pairs && source::extension(path) == "txt") {
            Some(path) => Err(Error::in_file(path, "give its language, as in en=PATH")),
            None => Ok(()),
        }
    }
}

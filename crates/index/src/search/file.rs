//! The index file: a model's container, with the tensors of each part beside the model's own.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use crosslsa_core::{Error, Registry, Result, Spec, output};
use crosslsa_space::Space;
use crosslsa_space::container::{self, Container, Kind};
use serde::{Deserialize, Serialize};

use super::part::Part;
use super::{Index, Parameters, Searcher};

/// The version of the index format that this build writes, and the newest that it reads.
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// The model's own header.
    model: String,
    /// What cuts text into words.
    tokenizer: Spec,
    /// The model's languages.
    languages: Vec<String>,
    /// Those that have documents.
    sides: Vec<usize>,
}

fn open(path: &Path) -> Result<(Arc<Container>, Header)> {
    let file = Container::open(path, Kind::Index, FORMAT_VERSION)?;
    let header: Header = serde_json::from_str(file.header()).map_err(|cause| file.damaged(cause))?;
    if header.languages.is_empty() || header.sides.iter().any(|&side| side >= header.languages.len()) {
        return Err(file.damaged("its documents are in no language of its model"));
    }
    Ok((Arc::new(file), header))
}

impl Index<'static> {
    /// Opens the index at `path`, with components from `registry`. Only the model is read now; the rest is read
    /// and checked as searches need it.
    pub fn open(path: &Path, registry: &Registry) -> Result<Self> {
        let (file, header) = open(path)?;
        Self::assemble(Space::read(&file, &header.model, registry)?, &file, &header, registry)
    }

    /// As [`open`](Self::open), with only as much of the model as `queries` need. They are in `language`. The
    /// index is good for nothing but those queries.
    pub fn open_for(path: &Path, registry: &Registry, language: &str, queries: &[String]) -> Result<Self> {
        let (file, header) = open(path)?;
        let space = Space::read_for(&file, &header.model, registry, &[(language, queries)])?;
        Self::assemble(space, &file, &header, registry)
    }

    /// Fails if any part of the index at `path` is damaged.
    pub fn check(path: &Path) -> Result<()> {
        open(path)?.0.check()
    }

    /// The [`query_language`](Self::query_language) of the index at `path`, from its header alone.
    pub fn query_language_of(path: &Path) -> Result<String> {
        let (_, mut header) = open(path)?;
        Ok(header.languages.swap_remove(query_side(header.languages.len(), &header.sides)))
    }

    fn assemble(space: Space, file: &Arc<Container>, header: &Header, registry: &Registry) -> Result<Self> {
        let tokenizer = match &space.dictionary {
            Some(dictionary) => dictionary.tokenizer.clone(),
            None => registry.build(&header.tokenizer)?,
        };
        let mut index = Self::new(Cow::Owned(space), tokenizer, Parameters::default());
        for &side in &header.sides {
            index.searchers.push(Searcher::new(Part::open(file, side)?));
        }
        Ok(index)
    }
}

/// The first of a model's `languages` that is none of the documents' `sides`, or else the first.
pub fn query_side(languages: usize, sides: &[usize]) -> usize {
    (0..languages).find(|side| !sides.contains(side)).unwrap_or(0)
}

impl Index<'_> {
    /// Fails if the name `path` promises another format than an index's. Ask before a long job.
    pub fn ensure_savable(path: &Path) -> Result<()> {
        output::ensure_format(path, "an index", &["index"])
    }

    /// Writes the index, with its model, to `path`: all of it, or nothing.
    pub fn save(&self, path: &Path) -> Result<()> {
        Self::ensure_savable(path)?;
        let (model, mut tensors) = self.space().contents()?;
        for searcher in &self.searchers {
            tensors.extend(searcher.part.tensors()?);
        }
        let header = Header {
            format: FORMAT_VERSION,
            model,
            tokenizer: self.model.tokenizer.spec.clone(),
            languages: self.space().features.sides.iter().map(|side| side.language.tag.clone()).collect(),
            sides: self.sides(),
        };
        container::write(path, Kind::Index, serde_json::to_string(&header).map_err(Error::invalid)?, tensors)
    }
}

//! Text as Python users hold it: in lists, mappings and data frames, or in files. A string is always a path.

use std::path::PathBuf;

use crosslsa::{Corpus, CorpusFiles, Engine, Input, Result, Segment, files};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::errors::raise;
use crate::options::Options;
use crate::tokens::{self, is_gap};

/// Text that has not been read yet.
pub enum Text {
    Corpus(CorpusFiles),
    Side(crosslsa::Side),
    Memory(Corpus),
    /// In memory, with a column that names the documents.
    Frame(Corpus),
}

impl Text {
    /// Streams it. In memory as in a file, segments with a blank text are skipped and counted.
    pub fn open(self, engine: &Engine) -> Result<Corpus> {
        match self {
            Self::Corpus(files) => engine.open(&files),
            Self::Side(side) => engine.open_side(&side),
            Self::Memory(corpus) => Ok(files::complete(corpus, &engine.monitor)),
            Self::Frame(corpus) => {
                Ok(files::ungroup_if_few(files::complete(corpus, &engine.monitor), &engine.monitor))
            }
        }
    }

    /// As [`open`](Self::open), but blank segments keep their places.
    pub fn open_lines(self, engine: &Engine) -> Result<Corpus> {
        match self {
            Self::Corpus(files) => engine.open_lines(&files),
            Self::Side(side) => engine.open_side(&side),
            Self::Memory(corpus) | Self::Frame(corpus) => Ok(corpus),
        }
    }

    /// The files that it is read from.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::Corpus(files) => files.paths(),
            Self::Side(side) => vec![side.path.clone()],
            Self::Memory(_) | Self::Frame(_) => Vec::new(),
        }
    }

    /// A multilingual file, a mapping from each language to its path or its texts, or several corpora in files.
    pub fn corpus(corpus: &Bound<PyAny>, options: &Options) -> PyResult<Self> {
        let files = |inputs| {
            Ok(Self::Corpus(CorpusFiles {
                inputs,
                doc_ids: options.take("doc_ids")?,
                reader: options.parse("reader")?,
                languages: options.languages()?,
            }))
        };
        if let Ok(path) = corpus.extract() {
            return files(vec![Input::File(path)]);
        }
        if !corpus.hasattr("items")? {
            return files(several(corpus).map_err(|_| {
                PyTypeError::new_err(
                    "a corpus is a path, a mapping such as {'en': texts, 'id': texts}, or a list of paths and \
                     of mappings to paths",
                )
            })?);
        }
        let mut paths = Vec::new();
        let mut lists = Vec::new();
        let mut documents = None;
        for side in corpus.call_method0("items")?.try_iter()? {
            let (language, source): (String, Bound<PyAny>) = side?.extract()?;
            match source.extract() {
                Ok(path) => paths.push(Input::Side(crosslsa::Side { language, path })),
                Err(_) if files::is_document_field(&language) => documents = Some(source),
                Err(_) => lists.push((language, source)),
            }
        }
        match (paths.is_empty(), lists.is_empty()) {
            (_, true) => files(paths),
            (true, false) => {
                let (keys, sides) = joined(corpus.py(), lists)?;
                match (options.take::<Bound<PyAny>>("doc_ids")?, documents) {
                    (Some(ids), _) => in_memory(sides, document_ids(&ids, &keys)?).map(Self::Memory),
                    (None, Some(ids)) => in_memory(sides, document_ids(&ids, &keys)?).map(Self::Frame),
                    (None, None) => in_memory(sides, Vec::new()).map(Self::Memory),
                }
            }
            (false, false) => Err(PyTypeError::new_err("give every side as a path, or every side as texts")),
        }
    }
}

/// The inputs of `corpora`, each of which is a path or a mapping from each language to a path.
fn several(corpora: &Bound<PyAny>) -> PyResult<Vec<Input>> {
    let mut inputs = Vec::new();
    for corpus in corpora.try_iter()? {
        let corpus = corpus?;
        if let Ok(path) = corpus.extract() {
            inputs.push(Input::File(path));
            continue;
        }
        for side in corpus.call_method0("items")?.try_iter()? {
            let (language, path) = side?.extract()?;
            inputs.push(Input::Side(crosslsa::Side { language, path }));
        }
    }
    Ok(inputs)
}

/// One language's documents: `(language, path)` or `(language, texts)`.
pub struct Side<'py> {
    pub text: Text,
    /// If it is in memory, what the caller knows each document by.
    pub keys: Option<Bound<'py, PyList>>,
}

impl<'py> FromPyObject<'_, 'py> for Side<'py> {
    type Error = PyErr;

    fn extract(side: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (language, source) = language_and_source(&side)?;
        if let Ok(path) = source.extract::<PathBuf>() {
            return Ok(Self { text: Text::Side(crosslsa::Side { language, path }), keys: None });
        }
        let (keys, texts) = texts(&language, &source)?;
        Ok(Self { text: Text::Memory(in_memory(vec![(language, texts)], Vec::new())?), keys: Some(keys) })
    }
}

pub fn language_and_source<'py>(side: &Bound<'py, PyAny>) -> PyResult<(String, Bound<'py, PyAny>)> {
    side.extract().map_err(|_| PyTypeError::new_err("expected a tuple such as ('en', path) or ('en', [...])"))
}

/// The keys and texts of a mapping or a series, or the positions and texts of anything else.
pub fn texts<'py>(language: &str, source: &Bound<'py, PyAny>) -> PyResult<(Bound<'py, PyList>, Vec<String>)> {
    if source.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("expected a list of texts, not one string"));
    }
    let items = if source.hasattr("items")? {
        source.call_method0("items")?
    } else {
        source.py().import("builtins")?.call_method1("enumerate", (source,))?
    };
    let keys = PyList::empty(source.py());
    let mut texts = Vec::new();
    for item in items.try_iter()? {
        let (key, text): (Bound<PyAny>, Bound<PyAny>) = item?.extract()?;
        texts.push(if text.is_instance_of::<PyString>() {
            text.extract()?
        } else if is_gap(&text) {
            String::new()
        } else if let Some(joined) = tokens::joined(&text)? {
            joined
        } else {
            let kind = text.get_type().name()?;
            return Err(PyTypeError::new_err(format!(
                "the {language} text {key:?} is of type {kind}, not str"
            )));
        });
        keys.append(key)?;
    }
    Ok((keys, texts))
}

/// For each language, its tag and its texts.
type Sides = Vec<(String, Vec<String>)>;

/// The key of each row, and the sides in that order. As in pandas, mappings and series are joined by key,
/// and lists go by position. A text that a side lacks is blank.
fn joined<'py>(
    py: Python<'py>,
    sources: Vec<(String, Bound<'py, PyAny>)>,
) -> PyResult<(Bound<'py, PyList>, Sides)> {
    let mut sides = Vec::new();
    let mut keyed = Vec::new();
    let mut rows = PyList::empty(py);
    for (language, source) in sources {
        let (keys, texts) = texts(&language, &source)?;
        if source.hasattr("items")? {
            keyed.push((sides.len(), keys.clone()));
        }
        if sides.is_empty() {
            rows = keys;
        }
        sides.push((language, texts));
    }
    let Some((_, first)) = keyed.first() else { return Ok((rows, sides)) };
    // The columns of one frame agree, even where its index repeats a key.
    if keyed.iter().all(|(_, keys)| keys.eq(first).unwrap_or(false)) {
        return Ok((first.clone(), sides));
    }
    let places = PyDict::new(py);
    for key in keyed.iter().flat_map(|(_, keys)| keys.iter()) {
        if !places.contains(&key)? {
            places.set_item(key, places.len())?;
        }
    }
    for (side, keys) in keyed {
        let (language, texts) = &mut sides[side];
        let mut placed = vec![None; places.len()];
        for (key, text) in keys.iter().zip(texts.drain(..)) {
            let place: usize = places.as_any().get_item(&key)?.extract()?;
            if placed[place].replace(text).is_some() {
                return Err(PyValueError::new_err(format!(
                    "the sides are joined by key, and {language} has the key {key:?} twice"
                )));
            }
        }
        *texts = placed.into_iter().map(Option::unwrap_or_default).collect();
    }
    Ok((places.keys(), sides))
}

/// The document of each of the rows `keys`: by key if `ids` has them all, and otherwise by position.
fn document_ids(ids: &Bound<PyAny>, keys: &Bound<PyList>) -> PyResult<Vec<Option<String>>> {
    let mut values: Vec<Bound<PyAny>> = Vec::new();
    if ids.hasattr("items")? {
        let by_key = PyDict::new(ids.py());
        for item in ids.call_method0("items")?.try_iter()? {
            let (key, id): (Bound<PyAny>, Bound<PyAny>) = item?.extract()?;
            by_key.set_item(key, &id)?;
            values.push(id);
        }
        let found: Option<Vec<_>> = keys.iter().map(|key| by_key.get_item(key).ok().flatten()).collect();
        let has_distinct_keys = by_key.len() == values.len();
        if has_distinct_keys && let Some(found) = found {
            values = found;
        }
    } else if !ids.is_instance_of::<PyString>() {
        values = ids.try_iter()?.collect::<PyResult<_>>()?;
    }
    if values.len() != keys.len() {
        return Err(PyValueError::new_err("for texts in memory, doc_ids is a list with one id for each"));
    }
    let document = |id: &Bound<PyAny>| {
        let name: String = if is_gap(id) { String::new() } else { id.str()?.extract()? };
        Ok(Some(name).filter(|name| !name.trim().is_empty()))
    };
    values.iter().map(document).collect()
}

/// Aligned lists, in which the id of a text is its position from 0. One with no document is one by itself.
fn in_memory(sides: Sides, documents: Vec<Option<String>>) -> PyResult<Corpus> {
    let corpus = Corpus::from_texts(sides).map_err(raise)?;
    let mut documents = documents.into_iter();
    let sides = corpus.sides();
    let segments = corpus.zip(0usize..).map(move |(segment, position)| {
        Ok(Segment { id: position.to_string(), document: documents.next().flatten(), ..segment? })
    });
    Ok(Corpus::new(sides, segments))
}

//! Search, and the index that is opened once and searched many times.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use crosslsa::search::{self as library, Addition, Clash, Ranking};
use crosslsa::{Corpus, Engine, Result, Segment};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::job::Job;
use crate::model::Model;
use crate::options::Options;
use crate::table::linking;
use crate::text::{Side, Text};

/// Documents that can be searched, by any number of threads at once. `index` and `open_index` return one.
#[pyclass(frozen, module = "crosslsa")]
pub struct Index(RwLock<library::Index<'static>>);

#[derive(FromPyObject)]
enum Queries<'py> {
    One(String),
    Several(Side<'py>),
}

#[pymethods]
impl Index {
    /// The languages of the documents.
    #[getter]
    fn languages(&self, py: Python) -> Vec<String> {
        py.detach(|| self.read().languages().into_iter().map(|(tag, _)| tag.to_owned()).collect())
    }

    /// Ranks the documents for one query, or for each of `(language, texts)` or `(language, path)`. A lone query is
    /// in the model's first language that has no documents, and gets its passages.
    ///
    /// Options: `top`, `method`, `hubness`, `passages` and `threads`.
    #[pyo3(signature = (queries, **options))]
    fn search<'py>(
        &self,
        py: Python<'py>,
        queries: Queries<'py>,
        options: Option<&Bound<PyDict>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let options = Options::new(options)?;
        let how = search_options(&options, matches!(queries, Queries::One(_)))?;
        let Side { text, keys } = match queries {
            Queries::One(query) => {
                let language = py.detach(|| self.read().query_language().to_owned());
                (language, [query]).into_pyobject(py)?.extract()?
            }
            Queries::Several(side) => side,
        };
        let ranking = options
            .finish()?
            .run(py, |engine| engine.search_index(&self.read(), text.open(engine)?, &how))?;
        columns(py, &ranking, [keys, None])
    }

    /// Adds documents, each set as `(language, texts)` or `(language, path)`. With `replace`, one takes the place of
    /// the document with the same id. The file, if there is one, changes only with `save`.
    #[pyo3(signature = (*documents, replace = false, threads = None))]
    fn add(&self, py: Python, documents: Vec<Side>, replace: bool, threads: Option<usize>) -> PyResult<()> {
        let unread = UnreadAddition::of(documents, replace)?;
        Job { threads, ..Job::default() }.run(py, |engine| {
            let additions = UnreadAddition::open(unread, engine)?;
            engine.add_to_index(&mut self.0.write().unwrap_or_else(PoisonError::into_inner), additions)
        })
    }

    /// Writes the file that `open_index` and the command line read: all of it, or nothing.
    #[pyo3(signature = (path, *, threads = None))]
    fn save(&self, py: Python, path: PathBuf, threads: Option<usize>) -> PyResult<()> {
        Job { threads, ..Job::default() }.run(py, |_| self.read().save(&path))
    }

    fn __len__(&self, py: Python) -> usize {
        py.detach(|| self.read().len())
    }

    fn __repr__(&self, py: Python) -> String {
        format!("<crosslsa.Index of {} documents in {}>", self.__len__(py), self.languages(py).join(", "))
    }
}

impl Index {
    /// Call it without the GIL, as it waits for `add`.
    fn read(&self) -> RwLockReadGuard<'_, library::Index<'static>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Documents for an index, which knows them by strings, as it must save them.
struct UnreadAddition {
    text: Text,
    ids: Option<Vec<String>>,
    clash: Clash,
}

impl UnreadAddition {
    fn of(sides: Vec<Side>, replace: bool) -> PyResult<Vec<Self>> {
        let addition = |Side { text, keys }| {
            let id = |key: Bound<PyAny>| Ok(key.str()?.to_string());
            let ids = keys.map(|keys| keys.iter().map(id).collect::<PyResult<Vec<_>>>()).transpose()?;
            let are_positions =
                ids.iter().flatten().enumerate().all(|(position, id)| id.parse() == Ok(position));
            let clash = match &text {
                Text::Side(side) => Clash::for_path(&side.path, replace),
                _ if replace => Clash::Replace,
                _ if are_positions => Clash::Renumber,
                _ => Clash::Refuse,
            };
            Ok(Self { text, ids, clash })
        };
        sides.into_iter().map(addition).collect()
    }

    fn open(unread: Vec<Self>, engine: &Engine) -> Result<Vec<Addition>> {
        let open = |Self { text, ids, clash }| {
            let mut documents = text.open(engine)?;
            if let Some(ids) = ids {
                let rename = move |segment: Segment| match segment.id.parse::<usize>() {
                    Ok(position) => Segment { id: ids[position].clone(), ..segment },
                    Err(_) => segment,
                };
                documents =
                    Corpus::new(documents.sides(), documents.map(move |segment| segment.map(&rename)));
            }
            Ok(Addition { documents, clash })
        };
        unread.into_iter().map(open).collect()
    }
}

/// Indexes documents in any languages of `model`, each set as `(language, texts)` or `(language, path)`.
#[pyfunction]
#[pyo3(signature = (model, *documents, threads = None))]
pub fn index(py: Python, model: Py<Model>, documents: Vec<Side>, threads: Option<usize>) -> PyResult<Index> {
    let unread = UnreadAddition::of(documents, false)?;
    let build = move |engine: &Engine| {
        engine.index(Cow::Owned(model.get().0.clone()), UnreadAddition::open(unread, engine)?)
    };
    Ok(Index(Job { threads, ..Job::default() }.run_owned(py, build)?.into()))
}

/// Opens an index that `Index.save` or `crosslsa index` wrote.
#[pyfunction]
#[pyo3(signature = (path, *, threads = None))]
pub fn open_index(py: Python, path: PathBuf, threads: Option<usize>) -> PyResult<Index> {
    Ok(Index(Job { threads, ..Job::default() }.run_owned(py, |engine| engine.open_index(path))?.into()))
}

/// Ranks `documents` for each of `queries`. Each is `(language, texts)` or `(language, path)`.
///
/// Options: `top`, `method`, `hubness`, `passages` and `threads`.
#[pyfunction]
#[pyo3(signature = (model, queries, documents, **options))]
pub fn search<'py>(
    py: Python<'py>,
    model: Py<Model>,
    queries: Side<'py>,
    documents: Side<'py>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let options = Options::new(options)?;
    let how = search_options(&options, false)?;
    let ranking = options.finish()?.run_owned(py, move |engine| {
        engine.search(&model.get().0, queries.text.open(engine)?, documents.text.open(engine)?, &how)
    })?;
    columns(py, &ranking, [queries.keys, documents.keys])
}

fn search_options(options: &Options, passages: bool) -> PyResult<library::Options> {
    let usual = library::Options::default();
    Ok(library::Options {
        top: options.take("top")?.unwrap_or(usual.top),
        method: options.parse("method")?.unwrap_or(usual.method),
        hubness: options.take("hubness")?.unwrap_or(usual.hubness),
        passages: options.take("passages")?.unwrap_or(passages),
    })
}

/// The table of `ranking`. A program gets each passage as plain `text`, and its `marks` as slices of that.
fn columns<'py>(
    py: Python<'py>,
    ranking: &Ranking,
    keys: [Option<Bound<'py, PyList>>; 2],
) -> PyResult<Bound<'py, PyDict>> {
    let columns = linking(py, &ranking.table(), keys)?;
    if columns.contains("text")? {
        let passages = ranking.hits.iter().flatten().filter_map(|hit| hit.passage.as_ref());
        let marks = passages.clone().map(|passage| {
            let characters = |byte: usize| passage.text[..byte].chars().count();
            Vec::from_iter(passage.marks.iter().map(|mark| (characters(mark.start), characters(mark.end))))
        });
        columns.set_item("text", Vec::from_iter(passages.map(|passage| &passage.text)))?;
        columns.set_item("marks", Vec::from_iter(marks))?;
    }
    Ok(columns)
}

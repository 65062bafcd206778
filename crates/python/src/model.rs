//! Training, opening and using a model.

use std::path::PathBuf;

use crosslsa::train::{classic, defaults_for, describe};
use crosslsa::{Error, Settings, Space, Spec};
use numpy::{PyArray1, PyArray2, ToPyArray};
use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::raise;
use crate::job::{Job, engine_with};
use crate::matrix::to_numpy;
use crate::options::Options;
use crate::table;
use crate::text::{self, Text};
use crate::tokens::Inspected;

/// A space in which the texts of its languages can be compared. `train` and `load` return one.
#[pyclass(frozen, mapping, module = "crosslsa")]
pub struct Model(pub Space);

#[pymethods]
impl Model {
    /// The language tags.
    #[getter]
    fn languages(&self) -> Vec<&str> {
        self.0.features.sides.iter().map(|side| side.language.tag.as_str()).collect()
    }

    /// The number of dimensions.
    #[getter]
    fn rank(&self) -> usize {
        self.0.rank()
    }

    /// The singular values, descending.
    #[getter]
    fn singular_values<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        self.0.values().to_pyarray(py)
    }

    /// What it holds and how it was made, as `crosslsa info` prints it.
    #[getter]
    fn info<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let info = PyDict::new(py);
        for row in describe(&self.0).rows {
            info.set_item(table::value(py, &row[0])?, table::value(py, &row[1])?)?;
        }
        Ok(info)
    }

    /// A row for each of `texts`: its vector in the space, which is zero if it has no known term.
    #[pyo3(signature = (language, texts, *, threads = None))]
    fn embed<'py>(
        &self,
        language: &str,
        texts: &Bound<'py, PyAny>,
        threads: Option<usize>,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let py = texts.py();
        let (_, texts) = text::texts(language, texts)?;
        let fold = |_: &_| self.0.fold(self.0.features.side(language)?, &texts);
        Ok(to_numpy(py, Job { threads, ..Job::default() }.run(py, fold)?))
    }

    /// The terms of `language`, or of all languages, which are then told apart as in `en:house`.
    #[pyo3(signature = (language = None))]
    fn terms(&self, language: Option<&str>) -> PyResult<Vec<String>> {
        Ok(self.0.terms(language).map_err(raise)?.keys())
    }

    /// A row for each of `terms(language)`: its vector, which is its row of UΣ.
    #[pyo3(signature = (language = None))]
    fn vectors<'py>(&self, py: Python<'py>, language: Option<&str>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        Ok(to_numpy(py, Job::default().run(py, |_| Ok(self.0.terms(language)?.vectors()))?))
    }

    /// The `top` heaviest terms of each language in the first `dimensions`, as `crosslsa topics` prints them.
    #[pyo3(signature = (*, dimensions = None, top = 10, language = None))]
    fn topics<'py>(
        &self,
        py: Python<'py>,
        dimensions: Option<usize>,
        top: usize,
        language: Option<&str>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let topics = |_: &_| Ok(self.0.terms(language)?.topics(dimensions.unwrap_or(self.0.rank()), top));
        table::columns(py, &Job::default().run(py, topics)?)
    }

    /// The `topn` heaviest terms of one dimension, counted from 0, each with its signed weight.
    #[pyo3(signature = (topicno, topn = 10, *, language = None))]
    fn show_topic(
        &self,
        topicno: usize,
        topn: usize,
        language: Option<&str>,
    ) -> PyResult<Vec<(String, f32)>> {
        self.0.terms(language).and_then(|terms| terms.topic(topicno, topn)).map_err(raise)
    }

    /// The `topn` terms of `language`, or of any, that are nearest to the `positive` terms less the
    /// `negative` ones, each with its cosine.
    #[pyo3(signature = (positive, negative = None, topn = 10, *, language = None))]
    fn most_similar(
        &self,
        py: Python,
        positive: Keys,
        negative: Option<Keys>,
        topn: usize,
        language: Option<&str>,
    ) -> PyResult<Vec<(String, f32)>> {
        let terms = self.0.terms(language).map_err(raise)?;
        let positive = positive.list();
        let negative = negative.as_ref().map(Keys::list).unwrap_or_default();
        Job::default().run(py, |_| Ok(terms.nearest(&positive, &negative, topn)))?.map_err(key_error)
    }

    fn __getitem__<'py>(&self, py: Python<'py>, key: &str) -> PyResult<Bound<'py, PyArray1<f32>>> {
        Ok(self.0.term_vector(key).map_err(key_error)?.to_pyarray(py))
    }

    fn __contains__(&self, key: &str) -> PyResult<bool> {
        Ok(!self.0.rows_of(key).map_err(raise)?.is_empty())
    }

    /// Writes the file that `load` and the command line read: all of it, or nothing.
    #[pyo3(signature = (path, *, threads = None))]
    fn save(&self, py: Python, path: PathBuf, threads: Option<usize>) -> PyResult<()> {
        Job { threads, ..Job::default() }.run(py, |_| self.0.save(&path))
    }

    fn __repr__(&self) -> String {
        format!("<crosslsa.Model of {}, rank {}>", self.languages().join(", "), self.rank())
    }
}

/// One term, or several.
#[derive(FromPyObject)]
enum Keys {
    One(String),
    Several(Vec<String>),
}

impl Keys {
    fn list(&self) -> Vec<&str> {
        match self {
            Self::One(key) => vec![key],
            Self::Several(keys) => keys.iter().map(String::as_str).collect(),
        }
    }
}

fn key_error(error: Error) -> PyErr {
    match error {
        Error::Invalid(message) => PyKeyError::new_err(message),
        other => raise(other),
    }
}

/// Fits a model to a corpus: a multilingual file, or a mapping from each language to its path or its texts.
/// A text may be a list of tokens, which are then the terms. Such texts with no mapping are one language, `und`.
///
/// Options: `tokenizer`, `weighting`, `svd`, `rank`, `tol`, `min_df`, `stopwords`, `seed`, `doc_ids`, `langs`,
/// `reader` and `threads`, as for `crosslsa train`.
#[pyfunction]
#[pyo3(signature = (corpus, **options))]
pub fn train(corpus: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Model> {
    let options = Options::new(options)?;
    let Inspected { corpus, has_tokens, with_strings } = Inspected::new(corpus)?;
    let defaults = match options.parse("tokenizer")? {
        None if has_tokens => {
            if let Some(language) = with_strings.first() {
                return Err(PyTypeError::new_err(format!(
                    "{language} has strings and another side has lists of tokens; give one kind, or name a tokenizer"
                )));
            }
            Settings { tokenizer: Spec::named("whitespace"), ..classic() }
        }
        tokenizer => defaults_for(tokenizer.as_ref()),
    };
    let settings = options.pipeline(defaults)?;
    let text = Text::corpus(&corpus, &options)?;
    options
        .finish()?
        .run_owned(corpus.py(), move |engine| engine.train(text.open(engine)?, &settings))
        .map(Model)
}

/// Opens a model that `Model.save` or `crosslsa train` wrote.
#[pyfunction]
#[pyo3(signature = (path, *, threads = None))]
pub fn load(py: Python, path: PathBuf, threads: Option<usize>) -> PyResult<Model> {
    Job { threads, ..Job::default() }.run_owned(py, |engine| engine.load(path)).map(Model)
}

/// Makes the components of a plugin available by name, for the rest of this process.
///
/// A plugin is native code that runs with your rights.
#[pyfunction]
pub fn load_plugin(path: PathBuf) -> PyResult<()> {
    engine_with(&[path]).map(drop)
}

//! Cleaning a corpus.

use std::path::PathBuf;

use crosslsa::{clean, output};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::model::Model;
use crate::options::Options;
use crate::table::columns;
use crate::text::Text;

/// A verdict on each row of `corpus`, which is a multilingual file, or a mapping from each of two languages to a file
/// or a list of texts.
///
/// Options: `model`, `output` and `rejected` (paths to write), `langs`, `reader` and `threads`.
#[pyfunction]
#[pyo3(name = "clean", signature = (corpus, **options))]
pub fn clean_rows<'py>(
    corpus: &Bound<'py, PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let py = corpus.py();
    let options = Options::new(options)?;
    let model: Option<Py<Model>> = options.take("model")?;
    let kept: Option<PathBuf> = options.take("output")?;
    let rejected: Option<PathBuf> = options.take("rejected")?;
    let text = Text::corpus(corpus, &options)?;
    let table = options.finish()?.run(py, |engine| {
        output::ensure_usable(&Vec::from_iter(kept.iter().chain(&rejected)), &text.paths())?;
        let model = model.as_ref().map(|model| &model.get().0);
        let how = clean::Options { model, output: kept.as_deref(), rejected: rejected.as_deref() };
        Ok(engine.clean(text.open_lines(engine)?, &how)?.table())
    })?;
    columns(py, &table)
}

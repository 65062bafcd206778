//! Harvesting a translation memory.

use std::path::PathBuf;

use crosslsa::{Input, Side, harvest};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::model::Model;
use crate::options::{Options, language_tags};
use crate::table::columns;

/// The translation memory of the two languages `langs` that some files and folders hold: a row for each unit. Each of
/// `paths` is in any languages, or is `(language, path)`.
///
/// Options: `output` and `rejected` (paths to write), `show` ("units" or "steps"), `min_words`, `model`, `seed` and
/// `threads`.
#[pyfunction]
#[pyo3(name = "harvest", signature = (*paths, langs, **options))]
pub fn harvest_memory<'py>(
    py: Python<'py>,
    paths: Vec<Bound<'py, PyAny>>,
    langs: &Bound<'py, PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let inputs = paths.iter().map(input).collect::<PyResult<Vec<_>>>()?;
    let langs = language_tags(langs)?;
    let [source, target] = &langs[..] else {
        return Err(PyValueError::new_err("`langs` takes two languages, as in ['en', 'id']"));
    };
    let options = Options::new(options)?;
    let model: Option<Py<Model>> = options.take("model")?;
    let memory: Option<PathBuf> = options.take("output")?;
    let rejected: Option<PathBuf> = options.take("rejected")?;
    let show: String = options.take("show")?.unwrap_or_else(|| "units".to_owned());
    let min_words = options.take("min_words")?.unwrap_or(harvest::Options::default().min_words);
    let seed = options.take("seed")?.unwrap_or_default();
    let table = options.finish()?.run(py, |engine| {
        let table = match &*show {
            "units" => harvest::Harvest::memory,
            "steps" => harvest::Harvest::table,
            other => return Err(crosslsa::Error::unknown("table", other, ["units", "steps"])),
        };
        let paths = Vec::from_iter(inputs.iter().map(Input::path));
        harvest::ensure_savable(memory.as_deref(), rejected.as_deref(), &paths)?;
        let how = harvest::Options { model: model.as_ref().map(|model| &model.get().0), min_words, seed };
        let harvest = engine.harvest(&inputs, [source, target], &how)?;
        harvest.save(memory.as_deref(), rejected.as_deref())?;
        Ok(table(&harvest))
    })?;
    columns(py, &table)
}

fn input(path: &Bound<PyAny>) -> PyResult<Input> {
    if let Ok((language, path)) = path.extract() {
        return Ok(Input::Side(Side { language, path }));
    }
    path.extract()
        .map(Input::File)
        .map_err(|_| PyTypeError::new_err("expected a path, or a tuple such as ('en', path)"))
}

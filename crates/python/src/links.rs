//! Word links.

use std::path::PathBuf;

use crosslsa::links::{self, Format};
use crosslsa::output;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::model::Model;
use crate::options::Options;
use crate::table::columns;
use crate::text::Text;
use crate::tokens::Inspected;

/// The words of each sentence pair that translate each other: a row for each link. `corpus` is a file, or a
/// mapping from each of two languages to a file, a list of texts or a list of lists of tokens.
///
/// Options: `pretokenized` (true by default for lists of tokens), `model`, `output` (a path to write), `langs`,
/// `reader` and `threads`.
#[pyfunction]
#[pyo3(name = "links", signature = (corpus, **options))]
pub fn link_words<'py>(
    corpus: &Bound<'py, PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let py = corpus.py();
    let options = Options::new(options)?;
    let Inspected { corpus, has_tokens, .. } = Inspected::new(corpus)?;
    let pretokenized: bool = options.take("pretokenized")?.unwrap_or(has_tokens);
    let model: Option<Py<Model>> = options.take("model")?;
    let path: Option<PathBuf> = options.take("output")?;
    let text = Text::corpus(&corpus, &options)?;
    let table = options.finish()?.run(py, |engine| {
        if let Some(path) = &path {
            output::ensure_usable(&[path], &text.paths())?;
            Format::of(path)?;
        }
        let model = model.as_ref().map(|model| &model.get().0);
        let linking = engine.links(text.open_lines(engine)?, &links::Options { pretokenized, model })?;
        if let Some(path) = &path {
            linking.save(path, &engine.monitor)?;
        }
        Ok(linking.locate(&engine.monitor)?.table())
    })?;
    columns(py, &table)
}

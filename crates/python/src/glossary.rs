//! Glossaries.

use std::path::PathBuf;

use crosslsa::glossary::{self, Format};
use crosslsa::output;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::options::Options;
use crate::table::columns;
use crate::text::Text;

/// The terms of a parallel corpus, each with its translation and an example. The likeliest terms come first.
///
/// Options: `source`, `target`, `min_count`, `min_score`, `top`, `output` (a .tbx, .csv or .tsv file to write),
/// `langs`, `reader` and `threads`.
#[pyfunction]
#[pyo3(name = "glossary", signature = (corpus, **options))]
pub fn find_terms<'py>(
    corpus: &Bound<'py, PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let options = Options::new(options)?;
    let usual = glossary::Options::default();
    let wanted = glossary::Options {
        from: options.take("source")?,
        to: options.take("target")?,
        min_count: options.take("min_count")?.unwrap_or(usual.min_count),
        min_score: options.take("min_score")?.unwrap_or(usual.min_score),
        top: options.take("top")?,
    };
    let path: Option<PathBuf> = options.take("output")?;
    let text = Text::corpus(corpus, &options)?;
    let table = options.finish()?.run(corpus.py(), |engine| {
        if let Some(path) = &path {
            output::ensure_usable(&[path], &text.paths())?;
            Format::of(path)?;
        }
        let glossary = engine.glossary(text.open(engine)?, &wanted)?;
        if let Some(path) = &path {
            glossary.save(path)?;
        }
        Ok(glossary.table())
    })?;
    columns(corpus.py(), &table)
}

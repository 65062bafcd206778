//! Sentence alignment.

use std::path::PathBuf;

use crosslsa::align::{self, CONFIDENT};
use crosslsa::output;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::concepts::Dictionary;
use crate::model::Model;
use crate::options::Options;
use crate::table::columns;
use crate::text::Text;

/// The sentences of documents beside their translations: a row for each bead. `corpus` is a multilingual file,
/// or a mapping from each of two languages to a file, a directory or a list of documents.
///
/// Options: `segments` ("sentences" or "lines"), `model`, `dictionary` (a path, or a list of word pairs),
/// `output` and `report` (paths to write), `min_score`, `langs`, `reader`, `seed` and `threads`.
#[pyfunction]
#[pyo3(name = "align", signature = (corpus, **options))]
pub fn align_sentences<'py>(
    corpus: &Bound<'py, PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let py = corpus.py();
    let options = Options::new(options)?;
    let model: Option<Py<Model>> = options.take("model")?;
    let dictionary: Option<Dictionary> = options.take("dictionary")?;
    let segments = options.parse("segments")?.unwrap_or_default();
    let seed = options.take("seed")?.unwrap_or_default();
    let min_score = options.take("min_score")?.unwrap_or(CONFIDENT);
    let memory: Option<PathBuf> = options.take("output")?;
    let report: Option<PathBuf> = options.take("report")?;
    let text = Text::corpus(corpus, &options)?;
    let table = options.finish()?.run(py, |engine| {
        align::ensure_score(min_score)?;
        let (mut inputs, corpus) = match text {
            Text::Corpus(files) => (files.paths(), engine.open_documents(&files)?),
            text => (Vec::new(), text.open(engine)?),
        };
        if let Some(Dictionary::File(path)) = &dictionary {
            inputs.push(path.clone());
        }
        output::ensure_usable(&Vec::from_iter(memory.iter().chain(&report)), &inputs)?;
        let dictionary =
            dictionary.map(|dictionary| dictionary.open(engine)).transpose()?.unwrap_or_default();
        let model = model.as_ref().map(|model| &model.get().0);
        let how = align::Options { segments, model, dictionary: &dictionary, seed, ..Default::default() };
        let alignment = engine.align(corpus, &how)?;
        if let Some(path) = &memory {
            align::save(&alignment, path, min_score)?;
        }
        if let Some(path) = &report {
            output::write(path, |out| {
                out.write_all(align::report(&alignment, min_score).to_html().as_bytes())
            })?;
        }
        Ok(alignment.table())
    })?;
    columns(py, &table)
}

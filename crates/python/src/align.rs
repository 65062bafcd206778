//! Sentence alignment.

use crosslsa::align::{self, CONFIDENT, Files};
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
    let files = Files {
        memory: options.take("output")?,
        report: options.take("report")?,
        min_score: options.take("min_score")?.unwrap_or(CONFIDENT),
    };
    let text = Text::corpus(corpus, &options)?;
    let mut inputs = text.paths();
    inputs.extend(dictionary.as_ref().and_then(Dictionary::path));
    let table = options.finish()?.run(py, |engine| {
        files.ensure_usable(&inputs)?;
        let corpus = match text {
            Text::Corpus(documents) => engine.open_documents(&documents)?,
            text => text.open(engine)?,
        };
        let dictionary =
            dictionary.map(|dictionary| dictionary.open(engine)).transpose()?.unwrap_or_default();
        let model = model.as_ref().map(|model| &model.get().0);
        let how = align::Options { segments, model, dictionary: &dictionary, seed, ..Default::default() };
        let alignment = engine.align(corpus, &how)?;
        files.write(&alignment)?;
        Ok(alignment.table())
    })?;
    columns(py, &table)
}

//! The tasks on text. Each returns the table of its command, as a dictionary of columns.

use crosslsa::Result;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::model::Model;
use crate::options::Options;
use crate::table::{columns, linking};
use crate::text::{Side, Text};

/// Translation candidates, learnt from a corpus or stored in a model.
///
/// Options: `words` (by default all), `top`, `min_score`, `single_words`, `method`, `source`, `target` and `threads`.
/// For a corpus, also `examples` and those of `train`; `weighting`, `rank`, `svd` and `tol` shape `method="lsa"`.
#[pyfunction]
#[pyo3(signature = (corpus, **options))]
pub fn words<'py>(
    corpus: &Bound<'py, PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    use crosslsa::words;

    let (py, options, usual) = (corpus.py(), Options::new(options)?, words::Request::default());
    let request = words::Request {
        words: options.several("words")?.unwrap_or(usual.words),
        top: options.take("top")?.unwrap_or(usual.top),
        min_score: options.take("min_score")?.unwrap_or(usual.min_score),
    };
    let how = words::Options {
        method: options.parse("method")?,
        from: options.take("source")?,
        to: options.take("target")?,
        examples: options.take("examples")?.unwrap_or_default(),
        single_words: options.take("single_words")?.unwrap_or_default(),
    };
    let translations = if let Ok(model) = corpus.cast::<Model>() {
        let Model(space) = model.get();
        options
            .finish()?
            .run(py, |engine| engine.model_mapper(space, &how)?.translate(&request, &engine.monitor))?
    } else {
        let (settings, text) = (options.pipeline(words::defaults())?, Text::corpus(corpus, &options)?);
        options
            .finish()?
            .run_owned(py, move |engine| engine.words(text.open(engine)?, &settings, &how, &request))?
    };
    columns(py, &translations.table())
}

/// The documents of `source` and `target` that translate each other. Each is `(language, texts)` or
/// `(language, path)`.
///
/// Options: `model`, `tokenizer` and `threads`.
#[pyfunction]
#[pyo3(signature = (source, target, **options))]
pub fn pair<'py>(
    py: Python<'py>,
    source: Side<'py>,
    target: Side<'py>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    use crosslsa::pair;

    let options = Options::new(options)?;
    let model: Option<Py<Model>> = options.take("model")?;
    let tokenizer = options.parse("tokenizer")?.unwrap_or(pair::Options::default().tokenizer);
    let table = options.finish()?.run_owned(py, move |engine| {
        let how = pair::Options { tokenizer, model: model.as_ref().map(|model| &model.get().0) };
        Ok(engine.pair([source.text.open(engine)?, target.text.open(engine)?], &how)?.table())
    })?;
    linking(py, &table, [source.keys, target.keys])
}

/// Whether running texts translate each other: a row for every two `sides`. Each is `(language, texts)` or
/// `(language, path)`.
///
/// Options: `show` ("verdicts", "spans" or "mates"), `alpha`, `space`, `threads` and the pipeline's.
#[pyfunction]
#[pyo3(signature = (*sides, **options))]
pub fn identify<'py>(
    py: Python<'py>,
    sides: Vec<Side<'py>>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    use crosslsa::identify;

    let (options, usual) = (Options::new(options)?, identify::Options::default());
    let mut how = identify::Options {
        alpha: options.take("alpha")?.unwrap_or(usual.alpha),
        spaces: options.parse("space")?.unwrap_or(usual.spaces),
        ..usual
    };
    let show = options.parse("show")?.unwrap_or_default();
    if show == identify::Show::Spans {
        how.spaces = identify::Spaces::None;
    }
    let settings = options.pipeline(identify::defaults())?;
    let texts: Vec<Text> = sides.into_iter().map(|side| side.text).collect();
    let table = options.finish()?.run_owned(py, move |engine| {
        let corpora = texts.into_iter().map(|text| text.open(engine)).collect::<Result<_>>()?;
        Ok(engine.identify(corpora, how, &settings)?.table(show))
    })?;
    columns(py, &table)
}

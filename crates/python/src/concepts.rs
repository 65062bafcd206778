//! Concept mapping, with lexicons and a dictionary that are in files or in memory.

use std::path::PathBuf;

use crosslsa::concepts::{Lexicon, Problem, Sense};
use crosslsa::{Engine, Link, Result, Side, files};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};

use crate::model::Model;
use crate::options::Options;
use crate::table::columns;
use crate::text::{is_gap, language_and_source};

/// Ranks the senses of `target` for each concept of `source`.
///
/// Each is `(language, path)` or `(language, records)`. A record is a mapping with `id`, `words`, `gloss` and
/// `examples`; several words or examples are a list, or one string with `|` between them.
///
/// Options: `dictionary` (a path, or a list of word pairs), `top`, `method`, `weights`, `hubness`,
/// `widen`, `only`, `explain`, `seed` and `threads`.
#[pyfunction]
#[pyo3(signature = (model, source, target, **options))]
pub fn concepts<'py>(
    py: Python<'py>,
    model: &Model,
    source: Senses,
    target: Senses,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    use crosslsa::concepts;

    let (options, usual) = (Options::new(options)?, concepts::Options::default());
    let how = concepts::Options {
        method: options.parse("method")?.unwrap_or(usual.method),
        weights: options.parse("weights")?,
        top: options.take("top")?.unwrap_or(usual.top),
        hubness: options.take("hubness")?.unwrap_or(usual.hubness),
        widen: options.take("widen")?.unwrap_or(usual.widen),
        only: options.several("only")?.unwrap_or(usual.only),
        explain: options.take("explain")?.unwrap_or(usual.explain),
        seed: options.take("seed")?.unwrap_or(usual.seed),
    };
    let dictionary: Option<Dictionary> = options.take("dictionary")?;
    let table = options.finish()?.run(py, |engine| {
        let (source, target) = (source.open(engine)?, target.open(engine)?);
        let dictionary = dictionary.map(|dictionary| dictionary.open(engine)).transpose()?;
        let problem =
            Problem { dictionary: dictionary.as_deref(), ..Problem::new(&model.0, &source, &target) };
        Ok(engine.concepts(&problem, &how)?.table())
    })?;
    columns(py, &table)
}

pub enum Senses {
    File(Side),
    Memory(String, Vec<Sense>),
}

impl Senses {
    fn open(self, engine: &Engine) -> Result<Lexicon> {
        match self {
            Self::File(side) => engine.lexicon(&side),
            Self::Memory(language, senses) => {
                Lexicon::new(&language, format!("the {language} records"), senses)
            }
        }
    }
}

impl FromPyObject<'_, '_> for Senses {
    type Error = PyErr;

    fn extract(side: Borrowed<PyAny>) -> PyResult<Self> {
        let (language, source) = language_and_source(&side)?;
        if let Ok(path) = source.extract() {
            return Ok(Self::File(Side { language, path }));
        }
        let senses = source.try_iter()?.map(|record| sense(record?.cast()?));
        Ok(Self::Memory(language, senses.collect::<PyResult<_>>()?))
    }
}

fn sense(record: &Bound<PyMapping>) -> PyResult<Sense> {
    let texts = |name: &str| -> PyResult<Vec<String>> {
        let value = record.call_method1("get", (name,))?;
        match value.extract::<String>() {
            Ok(text) if name == "gloss" => Ok(vec![text]),
            Ok(text) => {
                Ok(text.split('|').map(str::trim).filter(|part| !part.is_empty()).map(Into::into).collect())
            }
            Err(_) if is_gap(&value) => Ok(Vec::new()),
            Err(_) => value.extract(),
        }
    };
    Ok(Sense {
        words: texts("words")?,
        gloss: texts("gloss")?.join("; "),
        examples: texts("examples")?,
        ..Sense::new(record.get_item("id")?.str()?.to_str()?)
    })
}

#[derive(FromPyObject)]
pub enum Dictionary {
    File(PathBuf),
    Pairs(Vec<[String; 2]>),
}

impl Dictionary {
    pub fn open(self, engine: &Engine) -> Result<Vec<Link>> {
        match self {
            Self::File(path) => files::dictionary::read(&path, &engine.monitor),
            Self::Pairs(pairs) => {
                Ok(pairs.into_iter().map(|[source, target]| Link { source, target, score: 1.0 }).collect())
            }
        }
    }
}

//! Concept mapping, with lexicons and a dictionary that are in files or in memory.

use std::path::PathBuf;

use crosslsa::concepts::{Files, Judgements, Lexicon, Problem, Sense, part_of_speech};
use crosslsa::{Engine, Link, Result, Side, files};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};

use crate::model::Model;
use crate::options::Options;
use crate::table::columns;
use crate::text::language_and_source;
use crate::tokens::is_gap;

/// Ranks the senses of `target` for each concept of `source`. With no `target`, it ranks the words that
/// translate the concepts' own, in the language `to`.
///
/// Each is `(language, path)` or `(language, records)`. A record is a mapping with `id`, `words`, and any of
/// `gloss`, `examples`, `pos`, `ili` and `relations`; several words, examples or relations are a list, or one
/// string with `|` between them.
///
/// Options: `dictionary` (a path, or a list of word pairs), `to`, `top`, `min_score`, `method`, `weights`,
/// `hubness`, `widen`, `only`, `explain`, `seed` and `threads`; `reviewed` and `keep_unreviewed`; and for the files
/// that it writes, `sheet`, `omw`, `lmf`, `ili`, `name` and `licence`.
#[pyfunction]
#[pyo3(signature = (model, source, target=None, **options))]
pub fn concepts<'py>(
    py: Python<'py>,
    model: &Model,
    source: Senses,
    target: Option<Senses>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    use crosslsa::concepts;

    let options = Options::new(options)?;
    let usual = concepts::Options::default();
    let how = concepts::Options {
        method: options.parse("method")?.unwrap_or(usual.method),
        weights: options.parse("weights")?,
        top: options.take("top")?.unwrap_or(usual.top),
        min_score: options.take("min_score")?,
        hubness: options.take("hubness")?.unwrap_or(usual.hubness),
        widen: options.take("widen")?.unwrap_or(usual.widen),
        only: options.several("only")?.unwrap_or(usual.only),
        explain: options.take("explain")?.unwrap_or(usual.explain),
        seed: options.take("seed")?.unwrap_or(usual.seed),
    };
    let dictionary: Option<Dictionary> = options.take("dictionary")?;
    let language: Option<String> = options.take("to")?;
    let ili: Option<PathBuf> = options.take("ili")?;
    let reviewed = options.several("reviewed")?.unwrap_or_default();
    let keep_unreviewed = options.take("keep_unreviewed")?.unwrap_or(false);
    if language.is_some() && target.is_some() {
        return Err(PyValueError::new_err(
            "`to` names the language where there is no `target`; give one of them",
        ));
    }
    if how.explain && !reviewed.is_empty() {
        return Err(PyValueError::new_err(
            "`explain` is for a method's links, not for those that are `reviewed`",
        ));
    }
    let files = Files {
        sheet: options.take("sheet")?,
        omw: options.take("omw")?,
        lmf: options.take("lmf")?,
        name: options.take("name")?.unwrap_or(Files::default().name),
        licence: options.take("licence")?.unwrap_or(Files::default().licence),
    };
    let mut inputs = Vec::from_iter(reviewed.iter().map(PathBuf::from).chain(ili.clone()));
    inputs.extend(target.iter().chain([&source]).filter_map(Senses::path));
    inputs.extend(dictionary.as_ref().and_then(Dictionary::path));

    let table = options.finish()?.run(py, |engine| {
        files.ensure_usable(&inputs)?;
        let review = Judgements::open(&reviewed, &engine.monitor)?;
        let mut source = source.open(engine)?;
        if let Some(path) = &ili {
            source.add_ili(path, &engine.monitor)?;
        }
        let dictionary = dictionary.map(|dictionary| dictionary.open(engine)).transpose()?;
        let dictionary = dictionary.as_deref();
        let mut target = match target {
            Some(target) => target.open(engine)?,
            None => engine.word_list(&model.0, &source, language.as_deref(), dictionary)?,
        };
        target.add_reviewed(&review);
        let mut mapping =
            engine.concepts(&Problem { dictionary, ..Problem::new(&model.0, &source, &target) }, &how)?;
        if !reviewed.is_empty() {
            engine.review(&mut mapping, &review, keep_unreviewed)?;
        }
        mapping.write(&files)?;
        Ok(mapping.table())
    })?;
    columns(py, &table)
}

pub enum Senses {
    File(Side),
    Memory(String, Vec<Sense>),
}

impl Senses {
    fn path(&self) -> Option<PathBuf> {
        match self {
            Self::File(side) => Some(side.path.clone()),
            Self::Memory(..) => None,
        }
    }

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
    let bare = Sense::new(record.get_item("id")?.str()?.to_str()?);
    let relations: Result<_> = texts("relations")?.iter().map(|relation| relation.parse()).collect();
    Ok(Sense {
        words: texts("words")?,
        gloss: texts("gloss")?.join("; "),
        examples: texts("examples")?,
        ili: texts("ili")?.pop(),
        relations: relations.map_err(|cause| PyValueError::new_err(cause.to_string()))?,
        part_of_speech: texts("pos")?.pop().and_then(|name| part_of_speech(&name)).or(bare.part_of_speech),
        ..bare
    })
}

#[derive(FromPyObject)]
pub enum Dictionary {
    File(PathBuf),
    Pairs(Vec<[String; 2]>),
}

impl Dictionary {
    pub fn path(&self) -> Option<PathBuf> {
        match self {
            Self::File(path) => Some(path.clone()),
            Self::Pairs(_) => None,
        }
    }

    pub fn open(self, engine: &Engine) -> Result<Vec<Link>> {
        match self {
            Self::File(path) => files::dictionary::read(&path, &engine.monitor),
            Self::Pairs(pairs) => {
                Ok(pairs.into_iter().map(|[source, target]| Link { source, target, score: 1.0 }).collect())
            }
        }
    }
}

//! Keyword arguments that several functions take. They are the flags of the command line.

use std::path::PathBuf;
use std::str::FromStr;

use crosslsa::{Error, Settings};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::raise;
use crate::job::Job;

/// The keyword arguments that have not been taken yet. `None` stands for the default.
pub struct Options<'py>(Option<Bound<'py, PyDict>>);

impl<'py> Options<'py> {
    pub fn new(keywords: Option<&Bound<'py, PyDict>>) -> PyResult<Self> {
        keywords.map(|keywords| keywords.copy()).transpose().map(Self)
    }

    /// The argument `name`, through `convert`. An error gets a note that names the argument.
    fn converted<T>(
        &self,
        name: &str,
        convert: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        let Some(keywords) = &self.0 else { return Ok(None) };
        let Some(value) = keywords.get_item(name)? else { return Ok(None) };
        keywords.del_item(name)?;
        if value.is_none() {
            return Ok(None);
        }
        convert(&value).map(Some).or_else(|error| {
            error.add_note(value.py(), format!("in the argument `{name}`"))?;
            Err(error)
        })
    }

    pub fn take<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.converted(name, |value| value.extract().map_err(Into::into))
    }

    /// An argument that is spelt as on the command line, such as a spec or a rank.
    pub fn parse<T: FromStr<Err = Error>>(&self, name: &str) -> PyResult<Option<T>> {
        self.converted(name, |value| value.str()?.to_str()?.parse().map_err(raise))
    }

    /// An argument that the command line repeats: one string or path, or any number of them.
    pub fn several(&self, name: &str) -> PyResult<Option<Vec<String>>> {
        self.converted(name, strings)
    }

    /// The argument `langs`.
    pub fn languages(&self) -> PyResult<Vec<String>> {
        Ok(self.converted("langs", language_tags)?.unwrap_or_default())
    }

    /// `defaults`, changed by the arguments that lead from a matrix to its factors.
    pub fn svd(&self, defaults: Settings) -> PyResult<Settings> {
        Ok(Settings {
            rank: self.parse("rank")?.unwrap_or(defaults.rank),
            svd: self.parse("svd")?.or(defaults.svd),
            tolerance: self.take("tol")?.unwrap_or(defaults.tolerance),
            seed: self.take("seed")?.unwrap_or(defaults.seed),
            ..defaults
        })
    }

    /// `defaults`, changed by the arguments that lead from text to a space.
    pub fn pipeline(&self, defaults: Settings) -> PyResult<Settings> {
        let stop_words = self.several("stopwords")?.map(|sources| crosslsa::stop_words(&sources));
        self.svd(Settings {
            tokenizer: self.parse("tokenizer")?.unwrap_or(defaults.tokenizer),
            weighting: self.parse("weighting")?.unwrap_or(defaults.weighting),
            min_df: self.take("min_df")?.unwrap_or(defaults.min_df),
            stop_words: stop_words.transpose().map_err(raise)?.unwrap_or(defaults.stop_words),
            ..defaults
        })
    }

    /// Takes `threads`. Any argument that is still left is a mistake.
    pub fn finish(self) -> PyResult<Job> {
        let threads = self.take("threads")?;
        match self.0.and_then(|keywords| keywords.iter().next()) {
            Some((name, _)) => Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'"))),
            None => Ok(Job { threads, frames: 0 }),
        }
    }
}

fn strings(value: &Bound<PyAny>) -> PyResult<Vec<String>> {
    if value.extract::<PathBuf>().is_ok() {
        return Ok(vec![value.str()?.extract()?]);
    }
    value.try_iter()?.map(|item| item?.str()?.extract()).collect()
}

/// Any number of tags, or one string with commas between them, as `--langs` takes.
pub fn language_tags(value: &Bound<PyAny>) -> PyResult<Vec<String>> {
    Ok(strings(value)?.iter().flat_map(|tags| tags.split(',')).map(str::to_owned).collect())
}

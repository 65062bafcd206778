//! Texts that come as lists of tokens, as gensim's users hold them.

use crosslsa::files::is_document_field;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};

/// The tag of a corpus that names no language: BCP 47's "undetermined".
const UNDETERMINED: &str = "und";

/// `text` as a string that the tokenizer `whitespace` cuts into the same tokens, if it is a list of them.
/// White space inside a token becomes `_`, as in gensim's phrases.
pub fn joined(text: &Bound<PyAny>) -> PyResult<Option<String>> {
    if text.is_instance_of::<PyBytes>() || text.hasattr("items")? {
        return Ok(None);
    }
    let Ok(tokens) = text.try_iter() else { return Ok(None) };
    let mut joined = String::new();
    for token in tokens {
        let token = token?;
        let Ok(token) = token.cast::<PyString>() else {
            return Err(PyTypeError::new_err(format!(
                "the token {token:?} is no str; give the words themselves, not their ids or counts"
            )));
        };
        for (index, part) in token.to_str()?.split_whitespace().enumerate() {
            joined.push(if index == 0 { ' ' } else { '_' });
            joined.push_str(part);
        }
    }
    Ok(Some(joined))
}

/// A corpus whose first texts have been looked at.
pub struct Inspected<'py> {
    /// What to read in its place. Bare lists of tokens have become one side.
    pub corpus: Bound<'py, PyAny>,
    /// Whether a side has lists of tokens.
    pub has_tokens: bool,
    /// The names of the sides that have strings.
    pub with_strings: Vec<String>,
}

impl<'py> Inspected<'py> {
    pub fn new(corpus: &Bound<'py, PyAny>) -> PyResult<Self> {
        let py = corpus.py();
        let mut found = Self { corpus: corpus.clone(), has_tokens: false, with_strings: Vec::new() };
        // A series has `items` as a mapping does, but is one side.
        let is_series = corpus.getattr("ndim").is_ok_and(|dimensions| dimensions.eq(1).unwrap_or(false));
        if is_series || !corpus.hasattr("items")? {
            if is_iterable(corpus) {
                let sides = PyDict::new(py);
                sides.set_item(UNDETERMINED, found.look_at(UNDETERMINED, corpus)?)?;
                // Bare strings could as well be paths, or the tokens of one text.
                if found.has_tokens {
                    found.corpus = sides.into_any();
                }
            }
            return Ok(found);
        }
        let sides = PyDict::new(py);
        for side in corpus.call_method0("items")?.try_iter()? {
            let (language, source): (String, Bound<PyAny>) = side?.extract()?;
            let has_texts = is_iterable(&source) && !is_document_field(&language);
            let unread = if has_texts { found.look_at(&language, &source)? } else { source.clone() };
            if !unread.is(&source) {
                found.corpus = sides.clone().into_any();
            }
            sides.set_item(language, unread)?;
        }
        Ok(found)
    }

    /// Notes the kind of the first of `texts`, and returns them unread, even if they are a generator.
    fn look_at(&mut self, name: &str, texts: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = texts.py();
        let (ahead, unread) = if texts.hasattr("items")? {
            let second = py.import("operator")?.call_method1("itemgetter", (1,))?;
            (
                py.import("builtins")?.call_method1("map", (second, texts.call_method0("items")?))?,
                texts.clone(),
            )
        } else {
            py.import("itertools")?.call_method1("tee", (texts,))?.extract()?
        };
        for text in ahead.try_iter()? {
            let text = text?;
            let is_string = text.is_instance_of::<PyString>();
            if is_string || !is_gap(&text) {
                if is_string {
                    self.with_strings.push(name.to_owned());
                }
                self.has_tokens |= is_iterable(&text);
                break;
            }
        }
        Ok(unread)
    }
}

/// Whether `value` is how a data frame marks an empty cell: `None`, NaN, or pandas' `NA` or `NaT`.
pub fn is_gap(value: &Bound<PyAny>) -> bool {
    value.is_none()
        || value.get_type().name().is_ok_and(|name| name == "NAType" || name == "NaTType")
        || value.extract().is_ok_and(f64::is_nan)
}

/// Whether `value` holds several things. A string or bytes is one: a path or a text.
fn is_iterable(value: &Bound<PyAny>) -> bool {
    !value.is_instance_of::<PyString>() && !value.is_instance_of::<PyBytes>() && value.try_iter().is_ok()
}

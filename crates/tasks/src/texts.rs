//! What pairing and search are given: documents in one language.

use std::sync::Arc;

use crosslsa_core::{Corpus, Error, Result, Segment};

use crate::stored::read_documents;

/// The documents or queries of one side, in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Texts {
    /// The language tag.
    pub language: String,
    /// Where they come from, for messages.
    pub origin: String,
    /// Each document's id.
    pub ids: Vec<String>,
    /// Each document's text.
    pub texts: Arc<[String]>,
}

impl Texts {
    /// Reads a corpus of one language. The segments of a document are joined as lines.
    pub fn read(corpus: Corpus) -> Result<Self> {
        let Ok([(language, origin)]) = <[_; 1]>::try_from(corpus.sides()) else {
            let languages = corpus.languages().join(", ");
            return Err(Error::invalid(format!("a side must have one language, and this has {languages}")));
        };
        let (ids, documents) = read_documents(corpus)?;
        if ids.is_empty() {
            return Err(Error::in_file(&origin, format!("there is no {language} text")));
        }
        let text = |segments: Vec<Segment>| {
            Vec::from_iter(segments.into_iter().flat_map(|one| one.texts)).join("\n")
        };
        Ok(Self { language, origin, ids, texts: documents.into_iter().map(text).collect() })
    }
}

//! What pairing and search are given: documents in one language.

use std::sync::Arc;

use crosslsa_core::{Code, Corpus, Error, Monitor, Result, Segment};
use crosslsa_text::language;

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
    /// What the reader took out of each.
    codes: Vec<Vec<Code>>,
}

impl Texts {
    /// Reads a corpus of one language. The segments of a document are its paragraphs.
    pub fn read(corpus: Corpus) -> Result<Self> {
        let Ok([(language, origin)]) = <[_; 1]>::try_from(corpus.sides()) else {
            let languages = corpus.languages().join(", ");
            return Err(Error::invalid(format!("a side must have one language, and this has {languages}")));
        };
        let (ids, documents) = read_documents(corpus)?;
        if ids.is_empty() {
            return Err(Error::in_file(&origin, format!("there is no {language} text")));
        }
        let join = |segments: Vec<Segment>| {
            let mut whole = Segment::default();
            segments.into_iter().for_each(|segment| whole.append(segment));
            (whole.texts.swap_remove(0), whole.codes)
        };
        let (texts, codes): (Vec<_>, _) = documents.into_iter().map(join).unzip();
        Ok(Self { language, origin, ids, texts: texts.into(), codes })
    }

    /// Only the documents whose index `keep` accepts.
    pub(crate) fn filtered(&self, keep: impl Fn(usize) -> bool) -> Self {
        let kept = || (0..self.ids.len()).filter(|&index| keep(index));
        Self {
            language: self.language.clone(),
            origin: self.origin.clone(),
            ids: kept().map(|index| self.ids[index].clone()).collect(),
            texts: kept().map(|index| self.texts[index].clone()).collect(),
            codes: kept().map(|index| self.codes[index].clone()).collect(),
        }
    }

    /// The document at `index`, with its codes.
    pub fn segment(&self, index: usize) -> Segment {
        Segment {
            texts: vec![self.texts[index].clone()],
            codes: self.codes[index].clone(),
            ..Segment::default()
        }
    }
}

/// Gives a notice if the `texts` of `origin` are clearly not in the language `tag`.
pub(crate) fn doubt_language(origin: &str, tag: &str, texts: &[impl AsRef<str>], monitor: &Monitor) {
    if let Some(found) = language::contradiction(tag, texts) {
        monitor.notice(format!("{origin}: it is taken as {tag}, but its words look like {found}"));
    }
}

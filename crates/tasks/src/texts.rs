//! What pairing and search are given: documents in one language.

use std::cmp::Reverse;
use std::sync::Arc;

use crosslsa_core::{Code, Corpus, Error, Monitor, Result, Segment};
use crosslsa_text::language;

use crate::stored::read_documents;

/// The fewest lines that are taken for the prose of some texts, if they have so many.
const PROSE_LINES: usize = 16;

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
    if let Some(found) = other_language(tag, texts) {
        report_language(origin, tag, &found, monitor);
    }
}

/// What `texts` look like, if that is not the language `tag`. A sample may fall on tables and listings, which stay
/// in English on a translated page, so the prose must agree: the longest quarter of the lines.
fn other_language(tag: &str, texts: &[impl AsRef<str>]) -> Option<String> {
    let found = language::contradiction(tag, texts)?;
    let mut lines = Vec::from_iter(texts.iter().flat_map(|text| text.as_ref().lines()));
    lines.retain(|line| line.contains(char::is_alphabetic));
    lines.sort_by_key(|line| Reverse(line.len()));
    lines.truncate(PROSE_LINES.max(lines.len() / 4));
    language::contradiction(tag, &lines).and(Some(found))
}

/// Gives the notice that `origin`, which is said to be in the language `tag`, looks like `found`.
pub(crate) fn report_language(origin: &str, tag: &str, found: &str, monitor: &Monitor) {
    monitor.notice(format!("{origin}: it is taken as {tag}, but its words look like {found}"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_does_not_decide_the_language_of_its_page() {
        let prose =
            "Сильный дождь затопил реку, и жители города всю ночь укрепляли берег мешками с песком.\n"
                .repeat(30);
        let table = "the file of the user\nthe name of the table\nwhat this option does\n".repeat(40);
        let page = [format!("{prose}{table}{prose}")];
        assert_eq!(other_language("ru", &page), None);
        assert!(other_language("ru", &[table]).is_some() && other_language("en", &[prose]).is_some());
    }
}

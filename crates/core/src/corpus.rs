//! Aligned text, as a stream.

use std::borrow::Cow;
use std::ops::Range;

use crate::{Error, Result};

/// The smallest aligned unit: one line, file or translation unit, in every language.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Segment {
    /// A line number from 1, a relative path, or the id that the format gives.
    pub id: String,
    /// The document that it is a part of. Without one, it is a document by itself.
    pub document: Option<String>,
    /// One text for each language of the corpus, without its codes. A blank line ends a paragraph.
    pub texts: Vec<String>,
    /// What the reader took out of the texts. The codes of one text are in order.
    pub codes: Vec<Code>,
    /// What finds its counterpart in another file, if its position does not.
    pub key: Option<Box<Key>>,
}

/// The identity of a message in catalogues that were translated from one source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    /// The source text, or the name that stands for it.
    pub message: String,
    /// What tells equal messages apart, such as a `msgctxt` or a unit's id. It may be empty.
    pub context: String,
}

/// A part of a written text that is not language: an inline element, or the mark of an accelerator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    /// The index of its text.
    pub side: usize,
    /// The bytes of that text that stand for it: none, or a space where it parts two words.
    pub range: Range<usize>,
    /// How it is written.
    pub kind: CodeKind,
    /// What it stands for in the original document, such as `<b>`, if the file says.
    pub native: String,
}

/// How a [`Code`] is written. An element has a number, which its counterparts in other texts share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeKind {
    /// As characters of the text: the `_` of `_Open`.
    Accelerator,
    /// As an element by itself: a variable, an image or a break.
    Placeholder(u32),
    /// As the first of a pair of elements.
    Start(u32),
    /// As the second of a pair.
    End(u32),
}

impl Segment {
    /// The id of the document that this segment belongs to.
    pub fn document_id(&self) -> &str {
        self.document.as_deref().unwrap_or(&self.id)
    }

    /// The text of `side` with the native form of its codes put back.
    pub fn written(&self, side: usize) -> Cow<'_, str> {
        let text = &self.texts[side];
        let (mut written, mut done) = (String::new(), 0);
        for code in self.codes.iter().filter(|code| code.side == side && !code.native.is_empty()) {
            // A text that was changed after it was read no longer fits its codes.
            let Some(before) = text.get(done..code.range.start) else { return text.into() };
            written.extend([before, &code.native]);
            done = code.range.end;
        }
        match text.get(done..) {
            Some(rest) if !written.is_empty() => (written + rest).into(),
            _ => text.into(),
        }
    }

    /// Adds the texts of `other` to the same languages, as new paragraphs.
    pub fn append(&mut self, mut other: Self) {
        self.texts.resize(self.texts.len().max(other.texts.len()), String::new());
        for (side, (text, more)) in self.texts.iter_mut().zip(other.texts).enumerate() {
            if !text.is_empty() && !more.is_empty() {
                text.push_str("\n\n");
            }
            for code in other.codes.iter_mut().filter(|code| code.side == side) {
                code.range = text.len() + code.range.start..text.len() + code.range.end;
            }
            if text.is_empty() {
                *text = more;
            } else {
                text.push_str(&more);
            }
        }
        self.codes.append(&mut other.codes);
    }

    /// Adds the texts of `other` as further languages.
    pub fn extend(&mut self, other: Self) {
        let sides = self.texts.len();
        self.codes.extend(other.codes.into_iter().map(|code| Code { side: sides + code.side, ..code }));
        self.texts.extend(other.texts);
    }
}

/// Aligned text in one or more languages: an iterator over its segments, read once.
pub struct Corpus {
    languages: Vec<String>,
    origins: Vec<String>,
    segments: Box<dyn Iterator<Item = Result<Segment>> + Send>,
}

impl Corpus {
    /// A corpus of `segments`. Each side is a language tag and, for messages, where its text comes from.
    pub fn new(
        sides: impl IntoIterator<Item = (String, String)>,
        segments: impl Iterator<Item = Result<Segment>> + Send + 'static,
    ) -> Self {
        let (languages, origins) = sides.into_iter().unzip();
        Self { languages, origins, segments: Box::new(segments) }
    }

    /// A corpus held in memory: for each language its tag and its texts, whose ids count from 1.
    pub fn from_texts<T: Into<String>>(
        sides: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = T>)>,
    ) -> Result<Self> {
        let (languages, sides): (Vec<String>, Vec<Vec<String>>) = sides
            .into_iter()
            .map(|(language, texts)| (language.into(), texts.into_iter().map(Into::into).collect()))
            .unzip();
        let length = sides.first().map_or(0, Vec::len);
        if let Some(other) = sides.iter().position(|texts| texts.len() != length) {
            return Err(Error::invalid(format!(
                "the sides are not aligned: {} has {length} texts and {} has {}",
                languages[0],
                languages[other],
                sides[other].len()
            )));
        }
        let mut sides: Vec<_> = sides.into_iter().map(Vec::into_iter).collect();
        let segments = (1..=length).map(move |number| {
            let texts = sides.iter_mut().filter_map(Iterator::next).collect();
            Ok(Segment { id: number.to_string(), texts, ..Segment::default() })
        });
        Ok(Self::new(
            languages.into_iter().map(|language| (language, "the texts given".to_owned())),
            segments,
        ))
    }

    /// The language tags, in the order of [`Segment::texts`].
    pub fn languages(&self) -> &[String] {
        &self.languages
    }

    /// Each language tag with the origin of its text, as [`Corpus::new`] takes them.
    pub fn sides(&self) -> Vec<(String, String)> {
        self.languages.iter().cloned().zip(self.origins.iter().cloned()).collect()
    }
}

impl Iterator for Corpus {
    type Item = Result<Segment>;

    fn next(&mut self) -> Option<Self::Item> {
        self.segments.next()
    }
}

/// The language of a tag without its region or script, in lower case: `en` for `en-GB` and `EN_us`.
pub fn primary_language(tag: &str) -> String {
    tag.trim().split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase()
}

/// Whether two tags can mean the same language: one is the other, or the other with more subtags.
/// `en` matches `EN` and `en_US`; `zh-Hans` does not match `zh-Hant`.
pub fn same_language(a: &str, b: &str) -> bool {
    let mut subtags = a.trim().split(['-', '_']).zip(b.trim().split(['-', '_']));
    subtags.all(|(a, b)| a.eq_ignore_ascii_case(b))
}

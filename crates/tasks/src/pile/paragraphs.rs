//! Documents as paragraphs, which are known again wherever they recur.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use crosslsa_core::{Code, Result, Segment};
use crosslsa_space::Pipeline;
use crosslsa_text::language::{self, Label};
use crosslsa_text::{Analyzer, length};
use foldhash::HashMap;
use foldhash::quality::FixedState;
use rayon::prelude::*;

/// A paragraph in its document.
pub struct Occurrence {
    /// With the space after it.
    bytes: Range<usize>,
    /// Its place in [`Pile::paragraphs`].
    pub paragraph: usize,
}

/// A distinct paragraph.
pub struct Paragraph {
    pub language: Label,
    /// The length of its words, without numbers.
    pub letters: f32,
}

pub struct Pile {
    pub documents: Vec<Vec<Occurrence>>,
    pub paragraphs: Vec<Paragraph>,
}

impl Pile {
    /// Cuts `texts` into paragraphs, and finds the language of each. Those with the tags `expected` are kept apart.
    pub fn new(texts: &[&str], expected: [&str; 2], words: &Pipeline) -> Result<Self> {
        let cut =
            |text: &&str| Vec::from_iter(split(text).into_iter().map(|it| (hash(&text[it.clone()]), it)));
        let hashed: Vec<_> = texts.par_iter().map(cut).collect();
        let mut places = HashMap::default();
        let mut distinct = Vec::new();
        let mut documents = Vec::with_capacity(texts.len());
        for (text, paragraphs) in texts.iter().zip(hashed) {
            let occurrence = |(hash, bytes): (u64, Range<usize>)| {
                let paragraph = *places.entry(hash).or_insert_with(|| {
                    distinct.push(&text[bytes.clone()]);
                    distinct.len() - 1
                });
                Occurrence { bytes, paragraph }
            };
            documents.push(paragraphs.into_iter().map(occurrence).collect());
        }

        let side = Analyzer::new(&words.tokenizer, "und").encode(&distinct, &words.monitor)?;
        words.monitor.step("sorting by language", 0, None)?;
        let labels = language::sort(&side, &expected.map(language::label_of));
        let letters =
            |word: &str| if word.contains(char::is_alphabetic) { length::letters(word) } else { 0.0 };
        let letters = Vec::from_iter(side.vocabulary.iter().map(letters));
        let paragraphs = side.segments().zip(labels).map(|(words, language)| Paragraph {
            language,
            letters: words.iter().map(|&word| letters[word as usize]).sum(),
        });
        Ok(Self { documents, paragraphs: paragraphs.collect() })
    }

    /// The distinct paragraphs of a document, in ascending order.
    pub fn of(&self, document: usize) -> Vec<usize> {
        let mut paragraphs = Vec::from_iter(self.documents[document].iter().map(|it| it.paragraph));
        paragraphs.sort_unstable();
        paragraphs.dedup();
        paragraphs
    }

    /// `whole`, which is the text of `document`, with only the paragraphs that `keep` accepts, and their codes.
    pub fn extract(&self, document: usize, whole: &Segment, keep: impl Fn(usize) -> bool) -> Segment {
        let mut text = String::new();
        let mut codes = Vec::new();
        let mut rest = whole.codes.iter().peekable();
        for Occurrence { bytes, paragraph } in &self.documents[document] {
            let is_last = bytes.end == whole.texts[0].len();
            let is_kept = keep(*paragraph);
            while let Some(code) = rest.next_if(|code| code.range.start < bytes.end || is_last) {
                let moved = |at: usize| text.len() + at.clamp(bytes.start, bytes.end) - bytes.start;
                if is_kept {
                    codes
                        .push(Code { range: moved(code.range.start)..moved(code.range.end), ..code.clone() });
                }
            }
            if is_kept {
                text.push_str(&whole.texts[0][bytes.clone()]);
            }
        }
        Segment { texts: vec![text], codes, ..Segment::default() }
    }
}

/// The paragraphs of `text`: what blank lines part or, if there is none, its lines.
fn split(text: &str) -> Vec<Range<usize>> {
    let is_blank = |line: &str| line.trim_start().is_empty();
    let has_blank_lines = text.trim().lines().any(is_blank);
    let mut paragraphs: Vec<Range<usize>> = Vec::new();
    let mut end = 0;
    let mut is_open = false;
    for line in text.split_inclusive('\n') {
        end += line.len();
        match paragraphs.last_mut() {
            Some(last) if is_open || is_blank(line) => last.end = end,
            _ => paragraphs.push(end - line.len()..end),
        }
        is_open = has_blank_lines && !is_blank(line);
    }
    paragraphs
}

/// The same for the same words. A page that was left untranslated often has other quotation marks and spaces.
fn hash(paragraph: &str) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    let words = paragraph.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.for_each(|word| word.hash(&mut hasher));
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use crosslsa_core::CodeKind;

    use super::*;

    #[test]
    fn codes_go_or_stay_with_their_paragraph() {
        let text = "Menu\n\nGo\nhome.\n\nEnd";
        let occurrences =
            split(text).into_iter().zip(0..).map(|(bytes, paragraph)| Occurrence { bytes, paragraph });
        let pile = Pile { documents: vec![occurrences.collect()], paragraphs: Vec::new() };
        let code =
            |at: usize| Code { side: 0, range: at..at, kind: CodeKind::Placeholder(1), native: "*".into() };
        let whole =
            Segment { texts: vec![text.into()], codes: [4, 6, 19].map(code).into(), ..Segment::default() };
        assert_eq!(pile.extract(0, &whole, |paragraph| paragraph > 0).written(0), "*Go\nhome.\n\nEnd*");
        assert_eq!(split("One\nTwo\n"), [0..4, 4..8]);
    }
}

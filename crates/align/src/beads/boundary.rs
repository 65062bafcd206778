//! What the place between two sentences looks like. Which looks match, and which lie inside beads, is learnt.

use crosslsa_text::sentences::Ending;
use crosslsa_text::spelling::mark;
use crosslsa_text::statistics::median;

/// The traits of a boundary.
pub(super) const TRAITS: usize = 6;
/// The values that a trait can have.
pub(super) const VALUES: usize = 8;
/// Two values of the first trait.
const QUESTION: u8 = 3;
const EXCLAMATION: u8 = 4;

/// The closing mark, whether a quotation closes, whether a line or a paragraph ends, how the next sentence
/// opens, and how long the sentences before and after are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Boundary(pub [u8; TRAITS]);

impl Boundary {
    /// The boundary after each of `sentences`, which have so many `letters`.
    pub fn of_all(sentences: &[&str], letters: &[f32]) -> Vec<Self> {
        let usual = median(letters.iter().copied()).unwrap_or(0.0);
        let size = |index: usize| {
            let letters = letters.get(index).copied().unwrap_or(usual);
            [0.2, 0.5, 1.5].iter().filter(|&&share| letters > share * usual).count() as u8
        };
        let boundary = |(index, text): (usize, &&str)| {
            let tail = &text[text.trim_end_matches(|c: char| !c.is_alphanumeric()).len()..];
            let last = tail.chars().rev().find_map(mark);
            Self([
                closing(tail),
                u8::from(matches!(last, Some(b'"' | b'\''))),
                tail.matches('\n').take(2).count() as u8,
                opening(sentences.get(index + 1).unwrap_or(&"")),
                size(index),
                size(index + 1),
            ])
        };
        sentences.iter().enumerate().map(boundary).collect()
    }

    /// The mark that closes the sentence before it.
    pub fn ending(self) -> Ending {
        match self.0[0] {
            QUESTION => Ending::Question,
            EXCLAMATION => Ending::Exclamation,
            _ => Ending::Stop,
        }
    }
}

fn closing(tail: &str) -> u8 {
    let is_ellipsis = tail.contains('…') || tail.matches('.').count() > 2;
    let closing = tail.chars().rev().filter_map(mark).find_map(|mark| match mark {
        b'.' if is_ellipsis => Some(1),
        b'.' => Some(2),
        b'?' => Some(QUESTION),
        b'!' => Some(EXCLAMATION),
        b':' => Some(5),
        b';' | b',' => Some(6),
        _ => None,
    });
    closing.unwrap_or(0)
}

fn opening(sentence: &str) -> u8 {
    let Some(first) = sentence.trim_start().chars().next() else { return 0 };
    match mark(first) {
        Some(b'"' | b'\'' | b'-') => 1,
        Some(b'(' | b'[') => 2,
        _ if first.is_lowercase() => 3,
        _ if first.is_numeric() => 4,
        _ => 0,
    }
}

//! Words, numbers and their spellings, found without knowing the language.

use std::hash::BuildHasher;

use any_ascii::any_ascii_char;
use foldhash::HashMap as Map;
use foldhash::fast::FixedState;

use crate::spelling::{romanise, sound};

/// Romanised letters that count as one word in a script without spaces.
const LETTERS_PER_WORD: f64 = 5.5;
/// Letters of a word that name its term: a stemmer for every language at once.
const STEM_LETTERS: usize = 5;
/// Shorter words sound alike by accident.
const SHORTEST_NAME: usize = 5;

/// A word, a number, or one character of a script without spaces.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// Its byte offset in the text.
    pub start: usize,
    /// Words up to the end of this token. "L'eau" and "3.14" are one word each, but two tokens.
    pub words: f64,
    /// Its length once romanised, which is comparable across scripts.
    pub letters: f32,
    /// Its index among the [`Form`]s of the text.
    pub form: u32,
}

/// What all tokens that are written alike have in common.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub bytes: usize,
    letters: f32,
    /// Equal for repeats of a word within one text, and counted from 0.
    pub term: u32,
    /// Equal for a number or a like-sounding word in any language.
    pub spelling: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    Unspaced,
    Other,
}

#[inline]
fn class(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' => Class::Letter,
        ' ' => Class::Other,
        _ if c.is_numeric() => Class::Digit,
        // Thai tone marks and the Indic viramas are not alphabetic, but belong to their word.
        '\u{e47}'..='\u{e4e}' => Class::Unspaced,
        '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200c}' | '\u{200d}' => Class::Letter,
        '\u{900}'..='\u{d7f}' if matches!(c as u32 & 0x7f, 0x3c | 0x4d) => Class::Letter,
        _ if !c.is_alphabetic() => Class::Other,
        // Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
        '\u{e00}'..='\u{109f}'
        | '\u{1780}'..='\u{17ff}'
        | '\u{3005}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}'
        | '\u{20000}'..='\u{323af}' => Class::Unspaced,
        _ => Class::Letter,
    }
}

pub fn tokens(text: &str) -> (Vec<Token>, Vec<Form>) {
    let (mut tokens, mut forms) = (Vec::new(), Vec::new());
    let (mut known, mut terms) = (Map::<Box<str>, u32>::default(), Map::default());
    let (mut words, mut in_word, mut start) = (0.0, false, 0);
    while let Some(first) = text[start..].chars().next() {
        let (rest, kind) = (&text[start..], class(first));
        let written = match kind {
            Class::Other => {
                in_word &= matches!(first, '\'' | '’' | '-' | '.' | ',');
                start += first.len_utf8();
                continue;
            }
            Class::Unspaced => unspaced_term(rest),
            _ => &rest[..rest.find(|c| class(c) != kind).unwrap_or(rest.len())],
        };
        let form = known.get(written).copied().unwrap_or_else(|| {
            known.insert(written.into(), forms.len() as u32);
            forms.push(Form::new(written, first, &mut terms));
            forms.len() as u32 - 1
        });
        let Form { bytes, letters, .. } = forms[form as usize];
        let spaced = kind != Class::Unspaced;
        words += if spaced { f64::from(!in_word) } else { f64::from(letters) / LETTERS_PER_WORD };
        tokens.push(Token { start, words, letters, form });
        (in_word, start) = (spaced, start + bytes);
    }
    (tokens, forms)
}

impl Form {
    /// `terms` numbers the hashes of the terms so far.
    fn new(written: &str, first: char, terms: &mut Map<u64, u32>) -> Self {
        let kind = class(first);
        let own = if kind == Class::Unspaced { &written[..first.len_utf8()] } else { written };
        let roman = Vec::from_iter(own.chars().flat_map(romanise));
        let hash = |bytes: &[u8]| FixedState::default().hash_one(bytes);
        let (term, spelling) = match kind {
            Class::Digit => (hash(&roman), Some(hash(&roman) as u32)),
            Class::Unspaced => (hash(written.as_bytes()), None),
            _ => {
                let stem = &roman[..roman.len().min(STEM_LETTERS)];
                (hash(stem), sound(&roman).filter(|_| roman.len() >= SHORTEST_NAME))
            }
        };
        let new = terms.len() as u32;
        let term = *terms.entry(term).or_insert(new);
        Self { bytes: own.len(), letters: roman.len().max(1) as f32, term, spelling }
    }
}

/// Without spaces any character may begin a word, so each begins a term of about a stem's length.
fn unspaced_term(text: &str) -> &str {
    let mut letters = 0;
    let past = text.find(|c| {
        let full = letters >= STEM_LETTERS;
        letters += any_ascii_char(c).len().max(1);
        full || class(c) != Class::Unspaced
    });
    &text[..past.unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_numbers_are_spelled_alike_across_scripts() {
        let spellings = |text| Vec::from_iter(tokens(text).1.iter().map(|form| form.spelling.unwrap()));
        assert_eq!(spellings("Bazaroff, Pougatcheff 1773"), spellings("Базаров, Пугатчев ١٧٧٣"));
        assert_ne!(spellings("1773"), spellings("1774"));
    }
}

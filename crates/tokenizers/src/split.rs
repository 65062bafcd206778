//! Finding the words of a normalised text.
//!
//! A word is a run of letters and digits with their marks. One hyphen or apostrophe between two letters
//! joins them, except where the apostrophe sets off a clitic. Scripts that are written without spaces
//! are cut by ICU's dictionaries.

use crosslsa_core::{Language, primary_language};
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use crate::plain;

/// Articles and pronouns that lose their vowel before another word. Names carry them into any language.
const ELIDED: [&str; 13] =
    ["c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu"];

/// The most bytes that the segmenter sees at once. Real text has punctuation far more often, and the
/// segmenter's time grows with the square of a run's length.
const LONGEST_RUN: usize = 3000;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    Mark,
    /// A letter of a script without spaces.
    Unspaced,
    Other,
}

/// What an apostrophe inside a word means.
#[derive(Clone, Copy)]
enum Apostrophe {
    /// It is a part of the word (`don't`), unless it follows one of [`ELIDED`] or begins a final `'s`.
    Joins,
    /// It ends a word (`dell'acqua`).
    Elides,
    /// It begins the endings of a name (`İzmir'de`), which are dropped.
    Inflects,
}

pub(crate) struct Splitter {
    apostrophe: Apostrophe,
    /// Whether a quotation mark may stand inside a Hebrew acronym, as UAX 29 has it.
    gershayim: bool,
    segmenter: Option<WordSegmenterBorrowed<'static>>,
}

impl Splitter {
    /// Without `segment`, a run of a script without spaces counts as one word.
    pub fn new(language: &Language, segment: bool, gershayim: bool) -> Self {
        let apostrophe = match &*primary_language(&language.tag) {
            "it" | "ita" | "ca" | "cat" => Apostrophe::Elides,
            "tr" | "tur" | "az" | "aze" => Apostrophe::Inflects,
            _ => Apostrophe::Joins,
        };
        Self {
            apostrophe,
            gershayim,
            segmenter: segment.then(|| WordSegmenter::new_dictionary(Default::default())),
        }
    }

    /// Calls `visit` with each word of `text`.
    #[inline]
    pub fn split(&self, text: &str, mut visit: impl FnMut(&str)) {
        let mut at = 0;
        while at < text.len() {
            if plain::is_letter(text.as_bytes()[at]) {
                at = plain::split(text, at, &mut visit);
            }
            at = self.step(text, at, &mut visit);
        }
    }

    /// Visits what begins at `at`, if it is a word, and returns where to go on.
    #[inline]
    fn step(&self, text: &str, at: usize, visit: &mut impl FnMut(&str)) -> usize {
        match class_at(text, at) {
            (Class::Letter | Class::Digit, _) => self.word(text, at, visit),
            (Class::Unspaced, _) => self.unspaced(text, at, visit),
            (Class::Mark | Class::Other, width) => at + width,
        }
    }

    /// Visits the word that begins at `start`, and returns where to go on.
    #[inline]
    fn word(&self, text: &str, start: usize, visit: &mut impl FnMut(&str)) -> usize {
        let mut end = end_of_run(text, start);
        let resume = loop {
            let (apostrophe, next) = match text.as_bytes()[end..] {
                [b'\'', ..] => (true, end + 1),
                [b'-', ..] if !text.as_bytes()[end - 1].is_ascii_digit() => (false, end + 1),
                // The middle dot of Catalan `col·legi`.
                [0xc2, 0xb7, b'l', ..] => (false, end + 2),
                [b'"', 0xd7, ..] if self.gershayim && text[..end].ends_with(|c| matches!(c, 'א'..='ת')) => {
                    (false, end + 1)
                }
                _ => break end,
            };
            if class_at(text, next).0 != Class::Letter {
                break end;
            }
            let further = end_of_run(text, next);
            if apostrophe {
                let (before, after) = (&text[start..end], &text[next..further]);
                match self.apostrophe {
                    Apostrophe::Inflects => break further,
                    _ if after.eq_ignore_ascii_case("s") => break further,
                    Apostrophe::Elides => break next,
                    _ if ELIDED.iter().any(|word| word.eq_ignore_ascii_case(before)) => break next,
                    Apostrophe::Joins => {}
                }
            }
            end = further;
        };
        visit(&text[start..end]);
        resume
    }

    /// Visits the words of the run without spaces that begins at `start`, and returns its end.
    #[inline(never)]
    fn unspaced(&self, text: &str, start: usize, visit: &mut impl FnMut(&str)) -> usize {
        let limit = if self.segmenter.is_some() { start + LONGEST_RUN } else { text.len() };
        let mut end = start;
        loop {
            match class_at(text, end) {
                (Class::Unspaced | Class::Mark, width) if end < limit => end += width,
                _ => break,
            }
        }
        let run = &text[start..end];
        match self.segmenter {
            None => visit(run),
            Some(segmenter) => {
                let mut from = 0;
                for to in segmenter.segment_str(run).skip(1) {
                    visit(&run[from..to]);
                    from = to;
                }
            }
        }
        end
    }
}

/// Where the letters, digits and marks that begin at `at` end.
#[inline]
fn end_of_run(text: &str, mut at: usize) -> usize {
    while let (Class::Letter | Class::Digit | Class::Mark, width) = class_at(text, at) {
        at += width;
    }
    at
}

/// The class and the width in bytes of the character at `at`, which may be the end of the text.
#[inline(always)]
fn class_at(text: &str, at: usize) -> (Class, usize) {
    const ASCII: [Class; 128] = {
        let (mut classes, mut byte) = ([Class::Other; 128], 0u8);
        while byte < 128 {
            if byte.is_ascii_alphanumeric() {
                classes[byte as usize] = if byte.is_ascii_digit() { Class::Digit } else { Class::Letter };
            }
            byte += 1;
        }
        classes
    };
    match text.as_bytes().get(at) {
        Some(&byte) if byte.is_ascii() => (ASCII[usize::from(byte)], 1),
        _ => text[at..].chars().next().map_or((Class::Other, 0), |c| (class(c), c.len_utf8())),
    }
}

#[inline]
fn class(c: char) -> Class {
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    if GeneralCategoryGroup::Letter.contains(category) || category == GeneralCategory::LetterNumber {
        if is_unspaced(c) { Class::Unspaced } else { Class::Letter }
    } else if GeneralCategoryGroup::Mark.contains(category) {
        Class::Mark
    } else if GeneralCategoryGroup::Number.contains(category) {
        Class::Digit
    } else {
        Class::Other
    }
}

pub(crate) fn is_mark(c: char) -> bool {
    class(c) == Class::Mark
}

/// Whether the letter `c` is Thai, Lao, Myanmar, Khmer, kana or Han.
#[inline]
fn is_unspaced(c: char) -> bool {
    c >= '\u{e00}'
        && matches!(c,
            '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3000}'..='\u{30ff}'
            | '\u{31f0}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn the_fast_path_agrees_with_the_rules(
            text in "([a-c1 ]{0,70}|[aéя]{0,70}|[ls ,'·×÷з\u{301}猫-]{0,4}|\\PC){0,8}",
            tag in "en|it|tr",
        ) {
            let splitter = Splitter::new(&Language::new(&tag), false, true);
            let (mut fast, mut slow, mut at) = (Vec::new(), Vec::new(), 0);
            splitter.split(&text, |word| fast.push(word.to_owned()));
            while at < text.len() {
                at = splitter.step(&text, at, &mut |word| slow.push(word.to_owned()));
            }
            prop_assert_eq!(fast, slow);
        }
    }

    #[test]
    fn what_the_fast_path_takes_for_a_letter_is_one() {
        for c in ('\0'..=char::MAX).filter(|c| c.encode_utf8(&mut [0; 4]).bytes().all(plain::is_letter)) {
            assert!(matches!(class(c), Class::Letter | Class::Digit), "{c:?}");
        }
    }

    #[test]
    fn the_ascii_table_agrees_with_unicode() {
        for c in '\0'..='\x7f' {
            assert!(class_at(&c.to_string(), 0) == (class(c), 1), "{c:?}");
        }
    }
}

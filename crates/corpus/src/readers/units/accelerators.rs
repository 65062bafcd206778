//! The marks by which a menu's label names its key: `_Open`, `B&eenden`, `~Datei`, `文件(&F)`.
//!
//! `file_name` and `R&D` look the same, so the other texts of the unit, and the other units, decide.

use std::ops::Range;

use crosslsa_core::{Code, CodeKind};

use super::unit::Unit;

const MARKS: [char; 3] = ['_', '&', '~'];

/// The bytes in the longest text that may be a label.
const LONGEST: usize = 400;

/// A file uses a mark if one unit in so many has it at the start of a word.
const RAREST: usize = 100;

/// Where a mark stands, from the weakest evidence to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// `pengg_una`, but also `file_name`.
    Inside,
    /// `E_infügen`.
    Capitalised,
    /// `_Open`, or `(_O)`.
    Initial,
}

struct Candidate {
    /// The index of its text in the unit.
    text: usize,
    range: Range<usize>,
    place: Place,
}

/// What a file is known to do.
pub(super) struct Accelerators {
    /// For each mark, the weakest evidence that is believed. With none, it is never an accelerator.
    believed: [Option<Place>; 3],
}

impl Accelerators {
    /// Learns from the texts of `sample` whose tags pass `is_text`, unless the file has `declared` its mark.
    pub fn new(
        sample: &[Unit],
        is_text: impl Fn(usize) -> bool,
        is_catalogue: bool,
        declared: Option<char>,
    ) -> Self {
        let believed = |mark: char| {
            if let Some(declared) = declared {
                return (mark == declared).then_some(Place::Inside);
            }
            let is_sure =
                |unit: &&Unit| candidates(unit, mark, &is_text).iter().any(|one| one.place == Place::Initial);
            Some(match RAREST * sample.iter().filter(is_sure).count() >= sample.len() {
                true => Place::Inside,
                false if is_catalogue => Place::Capitalised,
                false => Place::Initial,
            })
        };
        Self { believed: MARKS.map(believed) }
    }

    /// Turns the accelerators of `unit` into codes.
    pub fn take_out(&self, unit: &mut Unit, is_text: impl Fn(usize) -> bool) {
        let has_mark = |text: &str| {
            text.len() <= LONGEST && memchr::memchr3(b'_', b'&', b'~', text.as_bytes()).is_some()
        };
        if !unit.texts.iter().any(|(_, text)| has_mark(text)) {
            return;
        }
        for (mark, believed) in MARKS.into_iter().zip(self.believed) {
            let found = candidates(unit, mark, &is_text);
            let is_label = match found.iter().map(|one| one.place).max() {
                None => false,
                // A name may be translated too, but seldom is.
                Some(Place::Inside) => believed == Some(Place::Inside) && found.len() >= 2,
                Some(place) => believed.is_some_and(|believed| place >= believed),
            };
            if is_label {
                found.into_iter().rev().for_each(|one| remove(unit, one.text, one.range));
            }
        }
    }
}

/// The likely accelerators of `unit`, in order.
fn candidates(unit: &Unit, mark: char, is_text: &impl Fn(usize) -> bool) -> Vec<Candidate> {
    let texts =
        || unit.texts.iter().enumerate().filter(|(_, (tag, text))| text.len() <= LONGEST && is_text(*tag));
    let mut all = Vec::new();
    for (index, (_, text)) in texts() {
        let is_copied = |word: &str| texts().any(|(other, (_, text))| other != index && text.contains(word));
        let mut own: Vec<Candidate> = text
            .match_indices(mark)
            .filter_map(|(at, _)| {
                let (range, place) = judge(text, at, mark, is_copied)?;
                Some(Candidate { text: index, range, place })
            })
            .collect();
        // A label has one key, so several marks inside words are something else.
        if own.len() > 1 {
            own.retain(|one| one.place > Place::Inside);
        }
        all.append(&mut own);
    }
    all
}

/// The bytes to take out, if the `mark` at `at` may be an accelerator.
fn judge(
    text: &str,
    at: usize,
    mark: char,
    is_copied: impl Fn(&str) -> bool,
) -> Option<(Range<usize>, Place)> {
    let (before, after) = (&text[..at], &text[at + 1..]);
    let key = after.chars().next().filter(|key| key.is_alphanumeric())?;
    // Scripts that have no key for a letter of the label add a Latin one in brackets.
    if key.is_ascii()
        && let Some(before) = before.strip_suffix(['(', '（'])
        && let Some(after) = after[1..].strip_prefix([')', '）'])
    {
        let before = if after.starts_with(char::is_alphanumeric) { &text[..at] } else { before.trim_end() };
        return Some((before.len()..text.len() - after.len(), Place::Initial));
    }

    let in_word = |c: char| c.is_alphanumeric() || c == mark;
    let (head, tail) = (before.trim_end_matches(in_word), after.trim_start_matches(in_word));
    let word = &text[head.len()..text.len() - tail.len()];
    let is_entity = mark == '&' && tail.starts_with(';');
    let is_variable = head.ends_with(['{', '$', '<', '@', '\\'])
        || head.len() == at && head.ends_with(['%', '/'])
        || head.ends_with("%(")
        || head.ends_with("$(");
    let is_file = tail.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let is_address = tail.starts_with(['=', '@'])
        || head
            .rsplit(char::is_whitespace)
            .next()
            .is_some_and(|run| run.starts_with('/') || run.contains("://"));
    let is_constant = word.len() > 5 && word.is_ascii() && !word.contains(char::is_lowercase);
    if is_entity || is_variable || is_file || is_address || word.matches(mark).count() > 1 {
        return None;
    }
    let place = if head.len() == at {
        key.is_alphabetic().then_some(Place::Initial)?
    } else if word.starts_with(char::is_uppercase) && key.is_lowercase() {
        Place::Capitalised
    } else if is_constant || is_copied(word) {
        return None;
    } else {
        Place::Inside
    };
    Some((at..at + 1, place))
}

/// Moves `range` of a text of `unit` into a code, unless another code stands within it.
fn remove(unit: &mut Unit, text: usize, range: Range<usize>) {
    let (tag, text) = &mut unit.texts[text];
    let is_later = |code: &Code| code.side == *tag && code.range.end > range.start;
    if unit.codes.iter().any(|code| is_later(code) && code.range.start < range.end) {
        return;
    }
    let place = unit.codes.iter().position(is_later).unwrap_or(unit.codes.len());
    for code in unit.codes.iter_mut().filter(|code| is_later(code)) {
        code.range = code.range.start - range.len()..code.range.end - range.len();
    }
    let native = text.drain(range.clone()).collect();
    unit.codes.insert(
        place,
        Code { side: *tag, range: range.start..range.start, kind: CodeKind::Accelerator, native },
    );
}

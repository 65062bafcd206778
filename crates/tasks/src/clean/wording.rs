//! The rows that are not in the two languages: empty ones, copies, and those in a third language.

use crosslsa_core::primary_language;
use crosslsa_text::language::{self, Label};
use crosslsa_text::{EncodedSide, on_both};
use rayon::prelude::*;

use super::Reason;

/// A word is one to translate if it was not copied this many times, and this many times as often as it was.
const LEAST_TRANSLATED: u32 = 3;

/// A side whose tag names a language that under one row in this many has is taken to be in its commonest.
const LEAST_AT_HOME: usize = 10;

/// For each row of two `sides`, what is wrong with its words.
pub(super) fn faults(sides: [&EncodedSide; 2]) -> Vec<Option<Reason>> {
    let rows = sides[0].offsets.len() - 1;
    let is_word = on_both(|side| {
        Vec::from_iter(sides[side].vocabulary.iter().map(|word| word.contains(char::is_alphabetic)))
    });
    let is_empty =
        |row| (0..2).any(|side| !sides[side].segment(row).iter().any(|&word| is_word[side][word as usize]));
    let [source, target] = sides.map(|side| primary_language(&side.language.tag));
    // Two varieties of one language rightly have most of their words in common.
    if source == target {
        return (0..rows).map(|row| is_empty(row).then_some(Reason::Empty)).collect();
    }

    let own = on_both(|side| without_copies(sides[side], sides[1 - side], &is_word[side]));
    let is_copy = copies(sides, &own, &is_word);
    let is_foreign = on_both(|side| foreign(&own[side]));
    let fault = |row: usize| {
        if is_empty(row) {
            Some(Reason::Empty)
        } else if is_copy[row] {
            Some(Reason::Untranslated)
        } else if is_foreign[0][row] || is_foreign[1][row] {
            Some(Reason::WrongLanguage)
        } else {
            None
        }
    };
    (0..rows).map(fault).collect()
}

/// The words of each row of `side` that the same row of `other` lacks. Names and commands say nothing of a language.
fn without_copies(side: &EncodedSide, other: &EncodedSide, is_word: &[bool]) -> EncodedSide {
    let twins = Vec::from_iter(side.vocabulary.iter().map(|word| other.vocabulary.index(word)));
    let mut last_row = vec![usize::MAX; other.vocabulary.len()];
    let mut is_own = Vec::with_capacity(side.terms.len());
    for (row, words) in side.segments().enumerate() {
        other.segment(row).iter().for_each(|&word| last_row[word as usize] = row);
        for &word in words {
            let is_copied = twins[word as usize].is_some_and(|twin| last_row[twin] == row);
            is_own.push(is_word[word as usize] && !is_copied);
        }
    }
    let mut own = side.clone();
    own.retain(|token| is_own[token]);
    own
}

/// Whether each row is a copy: its sides have the same words, or those that they share and that are usually
/// translated are over twice as many as one side has of its `own`.
fn copies(sides: [&EncodedSide; 2], own: &[EncodedSide; 2], is_word: &[Vec<bool>; 2]) -> Vec<bool> {
    let rows = 0..sides[0].offsets.len() - 1;
    let words = |side: usize, row: usize| {
        sides[side].segment(row).iter().map(|&word| word as usize).filter(move |&word| is_word[side][word])
    };
    let to_translate = on_both(|side| {
        let mut all = vec![0u32; is_word[side].len()];
        let mut translated = all.clone();
        for row in rows.clone().filter(|&row| 2 * own[side].segment(row).len() >= words(side, row).count()) {
            words(side, row).for_each(|word| all[word] += 1);
            own[side].segment(row).iter().for_each(|&word| translated[word as usize] += 1);
        }
        let is_usual =
            |(all, translated): (u32, u32)| translated >= LEAST_TRANSLATED * (all - translated).max(1);
        Vec::from_iter(all.into_iter().zip(translated).map(is_usual))
    });
    let is_copy = |row: usize| {
        let left = |side: usize| {
            let translated = own[side].segment(row).iter().filter(|&&word| to_translate[side][word as usize]);
            words(side, row).filter(|&word| to_translate[side][word]).count() - translated.count()
        };
        let [source, target] = [0, 1].map(|side| own[side].segment(row).len());
        source + target == 0 || left(0).max(left(1)) > 2 * source.min(target)
    };
    rows.clone().into_par_iter().map(is_copy).collect()
}

/// Whether each row of `side` is clearly in another language than the side is.
fn foreign(side: &EncodedSide) -> Vec<bool> {
    let tagged = language::label_of(&side.language.tag);
    let labels = language::sort(side, &[tagged]);
    let found = language::census(labels.iter().copied());
    let is_there =
        found.iter().any(|&(code, rows)| Some(code) == tagged && LEAST_AT_HOME * rows >= labels.len());
    let home: Label = if is_there { tagged } else { found.first().map(|&(code, _)| code) };
    labels.iter().map(|&label| label.is_some() && label != home).collect()
}

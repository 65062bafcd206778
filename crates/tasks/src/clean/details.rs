//! What a translation must carry over unchanged: numbers and placeholders.

use std::ops::Range;

use crosslsa_core::{CodeKind, Segment};
use crosslsa_text::EncodedSide;
use crosslsa_text::spelling::romanise;

use super::Reason;

/// What may stand between the groups of digits of one number.
const SEPARATORS: [&str; 9] = [".", ",", ":", "'", "’", " ", "\u{a0}", "\u{202f}", "\u{66c}"];

/// A row with more numbers is a table, and they are not compared.
const MOST_NUMBERS: usize = 100;

/// Miles to kilometres, kilograms to pounds, inches to centimetres and metres to feet.
const CONVERSIONS: [f32; 4] = [1.609, 2.205, 2.54, 3.281];

/// One side of some rows, with the bytes of its own text that each token has.
pub(super) struct Located {
    pub words: EncodedSide,
    pub spans: Vec<Range<usize>>,
}

/// How the sides of `segment`, which is the given `row` of `sides`, differ.
pub(super) fn difference(segment: &Segment, row: usize, sides: &[Located; 2]) -> Option<Reason> {
    let spans =
        sides.each_ref().map(|side| &side.spans[side.words.offsets[row]..side.words.offsets[row + 1]]);
    let variables = [0, 1].map(|side| variables(&segment.texts[side], spans[side]));
    let has_element = [0, 1].map(|side| {
        segment.codes.iter().any(|code| code.side == side && matches!(code.kind, CodeKind::Placeholder(_)))
    });
    if variables[0] != variables[1] || has_element[0] != has_element[1] {
        return Some(Reason::Placeholders);
    }
    let [source, target] = [0, 1].map(|side| numbers(&segment.texts[side], spans[side]));
    if source.len().max(target.len()) > MOST_NUMBERS {
        return None;
    }
    (lacks_one(&target, &source) && lacks_one(&source, &target)).then_some(Reason::Numbers)
}

/// The distinct variables of `text`, each as its letters or else its digits, so that `%2$s` is `%s`. The tokenizer
/// knows their syntaxes, and leaves them between the `words`.
fn variables(text: &str, words: &[Range<usize>]) -> Vec<String> {
    let mut names = Vec::new();
    if !text.contains(['%', '{', '$']) {
        return names;
    }
    let starts = [0].into_iter().chain(words.iter().map(|word| word.end));
    let ends = words.iter().map(|word| word.start).chain([text.len()]);
    let gaps = starts.zip(ends).filter_map(|(start, end)| text.get(start..end));
    for piece in gaps.flat_map(str::split_whitespace).filter(|piece| !piece.contains("://")) {
        for (at, opening) in piece.match_indices(['%', '{', '$']) {
            if opening == "$" && piece[..at].ends_with(|c: char| c.is_ascii_digit()) {
                continue;
            }
            let code = piece[at + 1..].split(['%', '{', '}', '<', '"', '\\', '&']).next().unwrap_or_default();
            let letters = String::from_iter(code.matches(char::is_alphabetic));
            names.push(if letters.is_empty() { code.matches(char::is_numeric).collect() } else { letters });
        }
    }
    names.retain(|name| !name.is_empty());
    names.sort_unstable();
    names.dedup();
    names
}

/// A number as its groups of ASCII digits: `1,500.25` has three.
type Number = Vec<String>;

/// The numbers among the `words` of `text`.
fn numbers(text: &str, words: &[Range<usize>]) -> Vec<Number> {
    let mut numbers: Vec<Number> = Vec::new();
    let mut end = None;
    for word in words {
        let mut rest = &text[word.clone()];
        while let Some(skipped) = rest.find(char::is_numeric) {
            let start = word.end - rest.len() + skipped;
            let digits = rest[skipped..].split(|c: char| !c.is_numeric()).next().unwrap_or_default();
            rest = &rest[skipped + digits.len()..];
            let goes_on =
                end.and_then(|end| text.get(end..start)).is_some_and(|gap| SEPARATORS.contains(&gap));
            end = Some(start + digits.len());
            let group =
                digits.chars().flat_map(romanise).filter(u8::is_ascii_digit).map(char::from).collect();
            match numbers.last_mut() {
                Some(number) if goes_on => number.push(group),
                _ => numbers.push(vec![group]),
            }
        }
    }
    numbers
}

/// Whether one of `wanted` is not among `numbers` in any form. Its groups may stand apart, as those of a date do.
fn lacks_one(numbers: &[Number], wanted: &[Number]) -> bool {
    let forms =
        Vec::from_iter(numbers.iter().flat_map(|number| number.iter().cloned().chain([number.concat()])));
    let has = |digits: &String| forms.iter().any(|other| may_be_same(digits, other));
    let has_group = |digits: &String| digits.bytes().all(|digit| digit == b'0') || has(digits);
    wanted.iter().any(|number| !has(&number.concat()) && !number.iter().all(has_group))
}

/// Whether a translator may have written one run of digits for the other. Zeros at its ends do not count, since
/// `3.5 million` is `350万`. A year may lose its century, an hour may be twelve more, and a measure may be converted.
fn may_be_same(a: &str, b: &str) -> bool {
    if a.trim_matches('0') == b.trim_matches('0') {
        return true;
    }
    let (Ok(a), Ok(b)) = (a.parse::<u32>(), b.parse::<u32>()) else { return false };
    let (low, high) = (a.min(b), a.max(b));
    let is_year = (1800..2100).contains(&high);
    let is_converted = |factor: &f32| (high as f32 - factor * low as f32).abs() <= 0.5 + 0.02 * high as f32;
    match high {
        _ if is_year && high % 100 == low => true,
        ..=24 if high - low == 12 => true,
        _ => high >= 10 && CONVERSIONS.iter().any(is_converted),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_may_change_its_form_but_not_its_value() {
        let differ = |texts: [&str; 2]| {
            let [a, b] = texts.map(|text| numbers(text, std::slice::from_ref(&(0..text.len()))));
            lacks_one(&a, &b) && lacks_one(&b, &a)
        };
        for same in [
            ["1,500.25 euros", "1 500,25 euros"],
            ["3.5 million", "350万"],
            ["at 8:30 pm", "um 20.30 Uhr"],
            ["on 3/14/2020", "am 14.03.2020"],
            ["the 1950s", "die 50er"],
            ["85 miles", "136 km"],
            ["25 cats", "٢٥"],
            ["five of 20", "5 von 20"],
        ] {
            assert!(!differ(same), "{same:?}");
        }
        for other in
            [["in 1969", "en 1968"], ["4.46%", "4,64 %"], ["2 pills", "3 Pillen"], ["1 to 20", "1 bis 40"]]
        {
            assert!(differ(other), "{other:?}");
        }
    }
}

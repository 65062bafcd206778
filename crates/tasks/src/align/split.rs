//! From a document to the units that are aligned.

use std::ops::Range;

use crosslsa_text::sentences;

use crate::named::named;

/// No one wraps a text at more characters than this.
const WIDEST_WRAP: usize = 160;
/// A sentence of more characters has lost its marks,
const LONGEST_SENTENCE: usize = 1500;
/// and is cut into pieces of about this many.
const PIECE: usize = 150;
/// Thai and Lao end a sentence with a space, but a clause too. Fewer characters are not taken for a sentence.
const SHORTEST_UNMARKED: usize = 8;

/// What the units of a document are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Segments {
    /// The sentences of running text.
    #[default]
    Sentences,
    /// Its lines, each of which is a sentence already. Blank ones are not counted.
    Lines,
}

named!(Segments, "kind of segment", { Sentences => "sentences", Lines => "lines" });

impl Segments {
    /// The bytes of each unit of `text`, which is in the language `tag`, with the space after it.
    pub(super) fn split(self, text: &str, tag: &str) -> Vec<Range<usize>> {
        let lines = text.split_inclusive('\n');
        let units = match self {
            Self::Lines => lines.collect(),
            Self::Sentences if is_wrapped(text) => sentences_of(text, tag),
            Self::Sentences => Vec::from_iter(lines.flat_map(|line| sentences_of(line, tag))),
        };
        let mut ranges: Vec<Range<usize>> = Vec::new();
        let mut end = 0;
        for unit in units {
            end += unit.len();
            if !unit.trim_start().is_empty() {
                ranges.push(end - unit.len()..end);
            } else if let Some(last) = ranges.last_mut() {
                last.end = end;
            }
        }
        ranges
    }
}

/// Whether lines end because they are full. If not, each is a heading, an item or a paragraph.
fn is_wrapped(text: &str) -> bool {
    let lines = Vec::from_iter(text.lines().map(str::trim_end));
    let mut widths = Vec::from_iter(lines.iter().map(|line| line.chars().count()).filter(|&width| width > 0));
    widths.sort_unstable();
    let Some(&full) = widths.get(widths.len() * 19 / 20).filter(|&&width| width <= WIDEST_WRAP) else {
        return false;
    };
    let continued = Vec::from_iter(lines.windows(2).filter(|two| !two.contains(&"")));
    let is_cut = |two: &&&[&str]| {
        4 * two[0].chars().count() >= 3 * full
            && two[0].ends_with(|c: char| c.is_alphanumeric() || ",，、-".contains(c))
            && !two[1].trim_start().starts_with(char::is_uppercase)
    };
    5 * continued.iter().filter(is_cut).count() > 2 * continued.len()
}

fn sentences_of<'a>(text: &'a str, tag: &str) -> Vec<&'a str> {
    let sentences = sentences::split(text, tag).into_iter();
    sentences.flat_map(|(sentence, _)| at_spaces(sentence)).flat_map(in_pieces).collect()
}

/// Cuts at the spaces between Thai or Lao letters.
fn at_spaces(text: &str) -> Vec<&str> {
    // But for the marks of repetition and abbreviation, which have a space on each side.
    let is_letter = |c: char| matches!(c, '\u{e01}'..='\u{eff}') && !"ๆฯໆ".contains(c);
    let mut pieces = Vec::new();
    let mut start = 0;
    if text.contains(is_letter) {
        for (at, _) in text.match_indices(' ') {
            let (before, after) = (&text[start..at], &text[at + 1..]);
            let is_long = |part: &str| part.chars().nth(SHORTEST_UNMARKED).is_some();
            if before.ends_with(is_letter)
                && after.starts_with(is_letter)
                && is_long(before)
                && is_long(after)
            {
                pieces.push(&text[start..=at]);
                start = at + 1;
            }
        }
    }
    pieces.push(&text[start..]);
    pieces
}

/// Cuts what is too long for a sentence, at spaces if it has them.
fn in_pieces(text: &str) -> Vec<&str> {
    if text.len() <= LONGEST_SENTENCE || text.chars().nth(LONGEST_SENTENCE).is_none() {
        return vec![text];
    }
    let mut count = 0;
    let ends_piece = |c: char| {
        count += 1;
        let is_full = count >= 2 * PIECE || count >= PIECE && c.is_whitespace();
        if is_full {
            count = 0;
        }
        is_full
    };
    text.split_inclusive(ends_piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units<'a>(segments: Segments, text: &'a str, tag: &str) -> Vec<&'a str> {
        segments.split(text, tag).into_iter().map(|bytes| text[bytes].trim()).collect()
    }

    #[test]
    fn a_line_end_closes_a_heading_but_not_a_wrapped_line() {
        let paragraphs = "Chapter one\nIt rained all day long in the valley. We stayed at home.\nThe end";
        let expected =
            ["Chapter one", "It rained all day long in the valley.", "We stayed at home.", "The end"];
        assert_eq!(units(Segments::Sentences, paragraphs, "en"), expected);
        let wrapped = "Chapter one\n\nIt rained all day long in\nthe valley. We stayed with\nAnna.\n";
        let expected = ["Chapter one", "It rained all day long in\nthe valley.", "We stayed with\nAnna."];
        assert_eq!(units(Segments::Sentences, wrapped, "en"), expected);
    }

    #[test]
    fn lines_stay_whole_and_blank_ones_do_not_count() {
        assert_eq!(units(Segments::Lines, "\nOne. Two.\n \nThree", "en"), ["One. Two.", "Three"]);
    }

    #[test]
    fn text_without_marks_is_cut_at_spaces() {
        let thai = ["เมื่อวานนี้ฝนตกหนักตลอดทั้งวันในหมู่บ้าน", "พวกเราจึงอยู่บ้านและอ่านหนังสือ 3 เล่ม"];
        assert_eq!(units(Segments::Sentences, &thai.join(" "), "th"), thai);
        let endless = "word ".repeat(600);
        assert_eq!(units(Segments::Sentences, &endless, "en"), ["word ".repeat(30).trim(); 20]);
    }
}

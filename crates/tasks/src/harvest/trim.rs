//! From a bead to a unit that a translator would accept, or to the reason why there is none.

use crosslsa_core::Segment;

use crate::align::{Bead, Document};

/// What opens an item of a list, a line of dialogue or a comment.
const BULLETS: &str = "#*+-–—•·◦▪►>";

/// Whether a side of `bead` runs on from one paragraph into another that starts afresh, as from a heading into its
/// text. Where the other starts with a small letter, as in subtitles, it is one sentence.
pub(super) fn joins_paragraphs(document: &Document, bead: &Bead) -> bool {
    (0..2).any(|side| {
        let text = &document.segment.texts[side];
        document.sentences[side][bead.sentences[side].clone()].windows(2).any(|two| {
            let (first, second) = (&text[two[0].clone()], &text[two[1].clone()]);
            first[first.trim_end().len()..].matches('\n').count() > 1
                && !second.starts_with(char::is_lowercase)
        })
    })
}

/// Takes the numbers of sections and the bullets that both sides start with off `unit`. They belong to the page, and
/// would keep the unit from matching the same sentence elsewhere.
pub(super) fn strip_markers(unit: &mut Segment) {
    while let [Some(source), Some(target)] = [0, 1].map(|side| marker(&unit.texts[side]))
        && source.trim_end() == target.trim_end()
    {
        let lengths = [source.len(), target.len()];
        for (text, length) in unit.texts.iter_mut().zip(lengths) {
            text.drain(..length);
        }
        for code in &mut unit.codes {
            let length = lengths[code.side];
            code.range = code.range.start.saturating_sub(length)..code.range.end.saturating_sub(length);
        }
    }
}

/// The bullet, or number such as `B.2.` or `3)`, that `text` starts with, and the space after it.
fn marker(text: &str) -> Option<&str> {
    let (first, rest) = text.split_once(char::is_whitespace)?;
    let is_bullet = !first.is_empty() && first.chars().all(|c| BULLETS.contains(c));
    let is_part = |part: &str| match part.as_bytes() {
        [b'A'..=b'Z'] => true,
        digits => (1..=2).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit),
    };
    let number =
        first.strip_suffix(['.', ')']).filter(|number| number.contains(|c: char| c.is_ascii_digit()));
    let is_number = number.is_some_and(|number| number.split('.').all(is_part));
    (is_bullet || is_number).then(|| &text[..text.len() - rest.trim_start().len()])
}

/// Whether both sides of `unit` are lines of a program, of its comments or of a table drawn in text, which were run together.
pub(super) fn is_listing(unit: &Segment) -> bool {
    [" # ", " // ", "  |"].iter().any(|mark| unit.texts.iter().all(|text| text.contains(mark)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_marker_that_both_sides_have_is_taken_off() {
        let stripped = |texts: [&str; 2]| {
            let mut unit = Segment { texts: texts.map(str::to_owned).into(), ..Segment::default() };
            strip_markers(&mut unit);
            unit.texts
        };
        assert_eq!(stripped(["B.2.1.\u{a0}Setup", "B.2.1. Penyiapan"]), ["Setup", "Penyiapan"]);
        assert_eq!(stripped(["# - or so", "# - atau"]), ["or so", "atau"]);
        for kept in
            [["3 May", "3. Mai"], ["J. Smith came", "J. Smith kam"], ["1984. A year", "1984. Ein Jahr"]]
        {
            assert_eq!(stripped(kept), kept);
        }
    }
}

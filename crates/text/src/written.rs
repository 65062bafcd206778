//! A side that remembers how it was written: where each token stands, and what parts it from the one before.

use std::ops::Range;

use crate::EncodedSide;

/// What stands before a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// A mark that makes one word of two tokens, as in `COVID-19` and `I/O`.
    Tie,
    /// Nothing, in a script without spaces.
    Touch,
    /// A space, or the apostrophe of `l'eau`.
    Space,
    /// What no phrase reaches across: punctuation, a placeholder, a word that was dropped.
    Break,
    /// The start of the segment.
    Start,
}

impl Gap {
    /// The gap that is written as `between`.
    #[inline]
    fn of(between: &str) -> Self {
        match between {
            " " | "'" | "’" | "'s " | "’s " => Self::Space,
            "" | "\u{200b}" | "・" | "·" => Self::Touch,
            "-" | "‐" | "‑" | "/" | "." | "_" | "&" => Self::Tie,
            // Lines are wrapped anywhere, but several spaces part the columns of a table.
            "\n" | " \n" | "\n " | "\r\n" | "\u{a0}" | "\u{2009}" | "\u{202f}" => Self::Space,
            _ => Self::Break,
        }
    }

    /// Whether a phrase ends here at the latest.
    #[inline]
    pub fn parts(self) -> bool {
        self >= Self::Break
    }
}

/// Where a token stands in the text of its segment.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    start: u32,
    /// In bytes. It is 0 if that is not known.
    length: u16,
    /// What stands before it.
    pub gap: Gap,
}

impl Place {
    /// The places of tokens with these `spans` in `text`. Spans that are not `exact` make no phrases.
    pub(crate) fn all(text: &str, spans: &[Range<usize>], exact: bool) -> impl Iterator<Item = Self> {
        let mut last_end = None;
        spans.iter().enumerate().map(move |(index, span)| {
            let is_known = exact && span.len() <= u16::MAX.into() && span.end <= u32::MAX as usize;
            let between = match last_end {
                Some(end) if is_known => text.get(end..span.start),
                _ => None,
            };
            last_end = is_known.then_some(span.end);
            Self {
                start: span.start.min(u32::MAX as usize) as u32,
                length: if is_known { span.len() as u16 } else { 0 },
                gap: if index == 0 { Gap::Start } else { between.map_or(Gap::Break, Gap::of) },
            }
        })
    }

    /// Its bytes, which are none if the tokenizer did not give them.
    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

/// An [`EncodedSide`] with the place of each token.
#[derive(Clone, Debug)]
pub struct WrittenSide {
    /// The tokens.
    pub encoded: EncodedSide,
    /// One for each of them.
    pub places: Vec<Place>,
}

impl WrittenSide {
    /// Drops the tokens that are not `kept`. The vocabulary stays.
    pub fn retain(&mut self, kept: &[bool]) {
        for token in (1..kept.len()).filter(|&token| !kept[token - 1]) {
            let left = self.places[token - 1].gap.max(Gap::Break);
            self.places[token].gap = self.places[token].gap.max(left);
        }
        let mut verdicts = kept.iter();
        self.places.retain(|_| verdicts.next() == Some(&true));
        self.encoded.retain(|token| kept[token]);
    }

    /// Empties the segments that are not `kept`.
    pub fn retain_segments(&mut self, kept: &[bool]) {
        let EncodedSide { offsets, terms, .. } = &mut self.encoded;
        let (mut start, mut filled) = (0, 0);
        for (end, &is_kept) in offsets[1..].iter_mut().zip(kept) {
            if is_kept {
                terms.copy_within(start..*end, filled);
                self.places.copy_within(start..*end, filled);
                filled += *end - start;
            }
            start = std::mem::replace(end, filled);
        }
        terms.truncate(filled);
        self.places.truncate(filled);
    }

    /// The segment that holds `token`.
    pub fn segment_of(&self, token: usize) -> usize {
        self.encoded.offsets.partition_point(|&start| start <= token) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoded::tests::side;

    fn gaps(places: &[Place]) -> Vec<Gap> {
        places.iter().map(|place| place.gap).collect()
    }

    #[test]
    fn punctuation_and_dropped_words_part_a_phrase_and_a_hyphen_does_not() {
        let (text, spans) = ("a b-1, c d e", [0..1, 2..3, 4..5, 7..8, 9..10, 11..12]);
        let places = Vec::from_iter(Place::all(text, &spans, true));
        assert_eq!(gaps(&places), [Gap::Start, Gap::Space, Gap::Tie, Gap::Break, Gap::Space, Gap::Space]);
        assert!(Place::all(text, &spans, false).all(|place| place.gap.parts() && place.bytes().is_empty()));

        let mut written = WrittenSide { encoded: side(&["a b 1 c d e"]), places };
        written.retain(&[false, true, true, true, false, true]);
        assert_eq!(gaps(&written.places), [Gap::Start, Gap::Tie, Gap::Break, Gap::Break]);
    }
}

//! [`Spelling::apply`] at speed: ASCII in bulk, and other text through a memo of single characters.

use icu_normalizer::ComposingNormalizer;

use crate::offsets::Offsets;
use crate::spelling::{Case, Spelling};
use crate::split::is_mark;
use crate::variants::IN_SEQUENCES;

/// A text is taken in pieces of about this many bytes, so that a hard character slows only its own.
const PIECE: usize = 96;

const MEMO_BITS: u32 = 12;

/// What the rules make of one character.
#[derive(Clone, Copy)]
enum Image {
    /// This character, wherever it stands.
    Fixed(char),
    /// This character, unless it composes or changes places with a neighbour.
    Combining(char),
    /// Something that depends on its neighbours, or is not one character.
    Contextual,
}

pub(crate) struct Normalizer {
    spelling: Spelling,
    /// A direct-mapped cache, which stays empty while the text is ASCII.
    memo: Vec<(char, Image)>,
    normal: String,
    /// Those of the last text, if they are wanted.
    offsets: Option<Offsets>,
}

impl Normalizer {
    pub fn new(spelling: Spelling, with_offsets: bool) -> Self {
        Self {
            spelling,
            memo: Vec::new(),
            normal: String::new(),
            offsets: with_offsets.then(Offsets::default),
        }
    }

    /// The same as [`Spelling::apply`], with the way back to `text` if that was asked for.
    pub fn normalize(&mut self, text: &str) -> (&str, Option<&Offsets>) {
        self.normal.clear();
        if let Some(offsets) = &mut self.offsets {
            offsets.clear();
        }
        if text.is_ascii() && !self.spelling.turkic {
            self.normal.push_str(text);
            self.case_ascii(0);
            return (&self.normal, self.offsets.as_ref());
        }
        self.memo.resize(1 << MEMO_BITS, ('\0', Image::Fixed('\0')));
        let mut from = 0;
        while from < text.len() {
            // No rule looks across a space.
            let space = text.as_bytes().iter().skip(from + PIECE).position(|&byte| byte == b' ');
            let piece = &text[from..space.map_or(text.len(), |space| from + PIECE + space)];
            let start = self.normal.len();
            if !self.push_images(piece, from) {
                self.normal.truncate(start);
                self.normal.push_str(&self.spelling.apply(piece));
                self.trace(piece, from, start);
            }
            from += piece.len();
        }
        (&self.normal, self.offsets.as_ref())
    }

    /// Finds the edits that made the normal text from `start` on of the `piece` at the byte `from`. A character
    /// is taken together with those after it that may change it.
    fn trace(&mut self, piece: &str, from: usize, start: usize) {
        let Some(mut offsets) = self.offsets.take() else { return };
        offsets.truncate(from);
        let mut end = start;
        let mut characters = piece.char_indices().peekable();
        while let Some((first, c)) = characters.next() {
            let mut last = c;
            while let Some((_, next)) = characters.next_if(|&(_, next)| self.attaches(last, next)) {
                last = next;
            }
            let cluster = &piece[first..characters.peek().map_or(piece.len(), |next| next.0)];
            let length = match self.image(c) {
                Image::Fixed(image) if cluster.len() == c.len_utf8() => image.len_utf8(),
                _ => self.spelling.apply(cluster).len(),
            };
            if length != 1 || cluster.len() != 1 {
                offsets.push(end..end + length, from + first..from + first + cluster.len());
            }
            end += length;
        }
        // Should a rule ever look further than that, the whole piece is one edit.
        if end != self.normal.len() {
            offsets.truncate(from);
            offsets.push(start..self.normal.len(), from..from + piece.len());
        }
        self.offsets = Some(offsets);
    }

    /// Whether `next` may change or join what stands before it, which ends in `last`.
    fn attaches(&mut self, last: char, next: char) -> bool {
        match self.image(next) {
            Image::Fixed(_) => matches!(last, '\u{e4d}' | '\u{ecd}'),
            // A Hangul syllable begins with its consonant.
            Image::Combining(image) => is_mark(image) || ('\u{1160}'..='\u{11ff}').contains(&image),
            Image::Contextual => {
                is_mark(next) || self.spelling.apply(next.encode_utf8(&mut [0; 4])).is_empty()
            }
        }
    }

    #[inline]
    fn image(&mut self, c: char) -> Image {
        let slot = &mut self.memo[(u32::from(c).wrapping_mul(0x9e37_79b9) >> (32 - MEMO_BITS)) as usize];
        if slot.0 != c {
            *slot = (c, image(self.spelling, c));
        }
        slot.1
    }

    /// Gives the ASCII letters from `start` on their case.
    fn case_ascii(&mut self, start: usize) {
        if self.spelling.case != Case::Keep {
            self.normal[start..].make_ascii_lowercase();
        }
    }

    /// Appends the image of each character of the `piece` at the byte `from`, and says whether that is the right result.
    fn push_images(&mut self, piece: &str, from: usize) -> bool {
        let mut combining = false;
        let mut copied = 0;
        let start = self.normal.len();
        // The only ASCII letter that a rule may single out is the Turkish `I`.
        for (at, c) in piece.char_indices().filter(|&(_, c)| !c.is_ascii() || c == 'I') {
            let image = match self.image(c) {
                Image::Fixed(image) => image,
                Image::Combining(image) => {
                    combining = true;
                    image
                }
                Image::Contextual => return false,
            };
            if image != c {
                self.normal.push_str(&piece[copied..at]);
                self.normal.push(image);
                copied = at + c.len_utf8();
                if let Some(offsets) = &mut self.offsets
                    && image.len_utf8() != c.len_utf8()
                {
                    let end = self.normal.len();
                    offsets.push(end - image.len_utf8()..end, from + at..from + copied);
                }
            }
        }
        self.normal.push_str(&piece[copied..]);
        self.case_ascii(start);
        !combining || ComposingNormalizer::new_nfc().is_normalized(&self.normal[start..])
    }
}

#[cold]
fn image(spelling: Spelling, c: char) -> Image {
    let applied = spelling.apply(c.encode_utf8(&mut [0; 4]));
    let mut images = applied.chars();
    match (images.next(), images.next()) {
        // Accents bear on `I`, `й` and the iota subscript, and a capital sigma has two lower cases.
        _ if matches!(c, '\u{300}'..='\u{36f}') => Image::Contextual,
        _ if IN_SEQUENCES.contains(&c) => Image::Contextual,
        (Some('\u{300}'..='\u{36f}'), _) => Image::Contextual,
        (Some(image @ ('σ' | 'ς')), _) if image != c => Image::Contextual,
        // Besides marks, only Hangul letters and a few characters past U+FFFF compose.
        (Some(image @ ('\u{1100}'..='\u{11ff}' | '\u{10000}'..)), None) => Image::Combining(image),
        (Some(image), None) if is_mark(image) => Image::Combining(image),
        (Some(image), None) => Image::Fixed(image),
        _ => Image::Contextual,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::variants::Variants;

    fn texts() -> impl Strategy<Value = String> {
        let piece = prop_oneof![
            "[ -~]{0,120}",
            "[A-Za-zÀ-ɏ ’™ßẞİıIΣσςΑ-ωЀ-џ]{0,30}",
            "[aIiиΑΣ ᾳ\u{300}-\u{308}\u{323}\u{345}\u{ad}\u{200b}-\u{200d}]{0,6}",
            "[\u{591}-\u{6ff}]{0,6}",
            "[\u{900}-\u{dff}]{0,6}",
            "[\u{e00}-\u{fff}]{0,6}",
            "[カか\u{3099}\u{ff01}-\u{ff9f}\u{1100}-\u{11c2}가각ㄱㅏ]{0,6}",
            "\\PC{0,3}",
        ];
        prop::collection::vec(piece, 0..4).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn the_fast_paths_agree_with_the_rules(
            text in texts(),
            case in prop::sample::select(&[Case::Lower, Case::Fold, Case::Keep][..]),
            keep_accents: bool,
            turkic: bool,
            language in prop::option::of("fa|ar|ro|uz|en"),
        ) {
            let variants = language.as_deref().map(Variants::of);
            let spelling = Spelling { case, keep_accents, turkic, keep_codes: true, variants };
            prop_assert_eq!(Normalizer::new(spelling, true).normalize(&text).0.to_owned(), spelling.apply(&text));
        }
    }
}

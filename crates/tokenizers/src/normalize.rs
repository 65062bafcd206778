//! [`Spelling::apply`] at speed: ASCII in bulk, and other text through a memo of single characters.

use icu_normalizer::ComposingNormalizer;

use crate::spelling::{Case, Spelling};
use crate::split::is_mark;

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
}

impl Normalizer {
    pub fn new(spelling: Spelling) -> Self {
        Self { spelling, memo: Vec::new(), normal: String::new() }
    }

    /// The same as [`Spelling::apply`].
    pub fn normalize(&mut self, mut text: &str) -> &str {
        self.normal.clear();
        if text.is_ascii() && !self.spelling.turkic {
            self.normal.push_str(text);
            self.case_ascii(0);
            return &self.normal;
        }
        self.memo.resize(1 << MEMO_BITS, ('\0', Image::Fixed('\0')));
        while !text.is_empty() {
            // No rule looks across a space.
            let space = text.as_bytes().iter().skip(PIECE).position(|&byte| byte == b' ');
            let (piece, rest) = text.split_at(space.map_or(text.len(), |space| PIECE + space));
            let start = self.normal.len();
            if !self.push_images(piece) {
                self.normal.truncate(start);
                self.normal.push_str(&self.spelling.apply(piece));
            }
            text = rest;
        }
        &self.normal
    }

    /// Gives the ASCII letters from `start` on their case.
    fn case_ascii(&mut self, start: usize) {
        if self.spelling.case != Case::Keep {
            self.normal[start..].make_ascii_lowercase();
        }
    }

    /// Appends the image of each character, and says whether that is the right result.
    fn push_images(&mut self, piece: &str) -> bool {
        let (mut combining, mut copied) = (false, 0);
        let start = self.normal.len();
        // The only ASCII letter that a rule may single out is the Turkish `I`.
        for (at, c) in piece.char_indices().filter(|&(_, c)| !c.is_ascii() || c == 'I') {
            let slot = &mut self.memo[(u32::from(c).wrapping_mul(0x9e37_79b9) >> (32 - MEMO_BITS)) as usize];
            if slot.0 != c {
                *slot = (c, image(self.spelling, c));
            }
            let image = match slot.1 {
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
        ) {
            let spelling = Spelling { case, keep_accents, turkic };
            prop_assert_eq!(Normalizer::new(spelling).normalize(&text).to_owned(), spelling.apply(&text));
        }
    }
}

//! What two languages share before anything is learned: numbers, names, loanwords and punctuation.

use any_ascii::any_ascii_char;

use crate::roman::{romanise, sound};

/// Something that words of two languages may have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// Its digits, without separators: `1,500` is `1.500` and `١٥٠٠`.
    Digits(String),
    /// Its transliteration.
    Letters(String),
    /// Its [`sound`].
    Sound(u32),
}

impl Key {
    /// A first guess at the share of such words that a translation keeps.
    pub fn reliability(&self) -> f32 {
        match self {
            Self::Digits(_) => 0.8,
            Self::Letters(_) => 0.6,
            Self::Sound(_) => 0.3,
        }
    }
}

/// The keys of a word: at most two.
pub(super) fn keys(word: &str) -> impl Iterator<Item = Key> + use<> {
    let letters: String = word.chars().flat_map(romanise).map(char::from).collect();
    let digits: String = letters.chars().filter(char::is_ascii_digit).collect();
    let spelled = letters.len() > digits.len();
    let loose =
        if digits.is_empty() { sound(letters.as_bytes()).map(Key::Sound) } else { Some(Key::Digits(digits)) };
    loose.into_iter().chain(spelled.then_some(Key::Letters(letters)))
}

/// The ASCII mark that stands for `character`, if that is punctuation: `.` for `。`, `"` for `«`.
pub(super) fn mark(character: char) -> Option<u8> {
    if character.is_alphanumeric() {
        return None;
    }
    match *any_ascii_char(character).as_bytes().first()? {
        b'<' | b'>' | b'[' | b']' if !character.is_ascii() => Some(b'"'),
        mark => mark.is_ascii_punctuation().then_some(mark),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share_a_key(a: &str, b: &str) -> bool {
        keys(a).any(|key| keys(b).any(|other| other == key))
    }

    #[test]
    fn names_and_numbers_meet_across_scripts() {
        for (a, b) in [("trump", "трампа"), ("london", "لندن"), ("boston", "ボストン"), ("1,500", "١٥٠٠")]
        {
            assert!(share_a_key(a, b), "{a} {b}");
        }
        for (a, b) in [("london", "paris"), ("1500", "1501"), ("sea", "so")] {
            assert!(!share_a_key(a, b), "{a} {b}");
        }
    }

    #[test]
    fn punctuation_meets_across_scripts() {
        let marks: Vec<u8> = "a «б»、「猫」。؟ <".chars().filter_map(mark).collect();
        assert_eq!(marks, b"\"\",\"\".?<");
    }
}

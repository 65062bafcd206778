//! How alike two words are by their letters alone.

use crosslsa_text::Vocabulary;
use crosslsa_text::spelling::{Key, is_han, keys, romanised};
use foldhash::{HashMap, HashSet};

/// Two forms of a word start alike for this many characters, and for this share of the longer.
const SHORTEST_STEM: usize = 3;
const LEAST_SHARE: f32 = 0.55;

/// Nothing longer is a form or a name, and to compare such words would take quadratic time.
pub const LONGEST_WORD: usize = 128;

/// Spellings of one sound, with what stands for them all.
const SOUNDS: [(&str, &str); 11] = [
    ("ph", "f"),
    ("dzh", "j"),
    ("kh", "h"),
    ("th", "t"),
    ("x", "ks"),
    ("c", "k"),
    ("q", "k"),
    ("z", "s"),
    ("w", "v"),
    ("y", "i"),
    ("j", "i"),
];

/// What every other form of `word` starts with, if it can have any.
pub fn stem(word: &str) -> Option<&str> {
    let length = word.chars().count();
    if length < SHORTEST_STEM
        || word.len() > LONGEST_WORD
        || word.contains(|c: char| c.is_numeric() || is_han(c))
    {
        return None;
    }
    let kept = SHORTEST_STEM.max((LEAST_SHARE * length as f32).ceil() as usize);
    Some(word.char_indices().nth(kept).map_or(word, |(end, _)| &word[..end]))
}

/// The share of the longer word that the two start alike for, and the rest of `word`, if they may be forms of one word.
pub fn shared_start<'a>(word: &'a str, other: &str) -> Option<(f32, &'a str)> {
    let ending = ending(word, other);
    let shared = word[..word.len() - ending.len()].chars().count();
    let share = shared as f32 / word.chars().count().max(other.chars().count()) as f32;
    (share >= LEAST_SHARE).then_some((share, ending))
}

/// `word` from its first character that `other` does not have in that place.
fn ending<'a>(word: &'a str, other: &str) -> &'a str {
    let shared = word.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    &word[shared.map(|(character, _)| character.len_utf8()).sum()..]
}

/// The endings in which the words of a language often differ, such as `s` and `ing`.
pub struct Endings(Option<HashSet<String>>);

impl Endings {
    /// For want of a vocabulary that shows them, any ending may be one.
    pub const ANY: Self = Self(None);

    /// Those that tell at least this `share` of the words of `vocabulary` from their neighbours.
    pub fn new(vocabulary: &Vocabulary, share: f32) -> Self {
        let mut counts = HashMap::<&str, f32>::default();
        for (word, next) in vocabulary.iter().zip(vocabulary.iter().skip(1)) {
            let endings = [ending(word, next), ending(next, word)];
            if word[..word.len() - endings[0].len()].chars().count() > SHORTEST_STEM {
                endings.into_iter().for_each(|ending| *counts.entry(ending).or_default() += 1.0);
            }
        }
        // Any one letter tells some words apart by chance.
        let least = |ending: &str| if ending.chars().count() == 1 { 5.0 * share } else { share };
        let usual =
            counts.into_iter().filter(|&(ending, count)| count >= least(ending) * vocabulary.len() as f32);
        Self(Some(usual.map(|(ending, _)| ending.to_owned()).collect()))
    }

    /// Whether `ending` is one of them, or none at all.
    pub fn has(&self, ending: &str) -> bool {
        ending.is_empty() || self.0.as_ref().is_none_or(|usual| usual.contains(ending))
    }
}

/// A hash of each of the [`keys`] of `word`. They are saved, so they are the same in every run.
pub fn hashes(word: &str) -> impl Iterator<Item = u32> + use<> {
    keys(word).map(|key| match key {
        Key::Digits(text) | Key::Letters(text) => crc32fast::hash(text.as_bytes()),
        Key::Sound(sound) => crc32fast::hash(&sound.to_le_bytes()),
    })
}

/// A word as it is pronounced, roughly, in any script.
pub struct Pronunciation(Vec<u8>);

impl Pronunciation {
    pub fn of(word: &str) -> Self {
        let mut letters = romanised(word);
        for (spelling, sound) in SOUNDS {
            if letters.contains(spelling) {
                letters = letters.replace(spelling, sound);
            }
        }
        let mut letters = letters.into_bytes();
        letters.dedup_by(|a, b| a == b && a.is_ascii_alphabetic());
        Self(letters)
    }

    /// From 0 to 1, by the edit distance. Numbers must be equal.
    pub fn likeness(&self, other: &Self) -> f32 {
        let digits = |word: &Self| Vec::from_iter(word.0.iter().copied().filter(u8::is_ascii_digit));
        let longer = self.0.len().max(other.0.len());
        if longer == 0 || digits(self) != digits(other) {
            return 0.0;
        }
        1.0 - strsim::generic_levenshtein(&self.0, &other.0) as f32 / longer as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_alike_across_scripts_and_numbers_only_if_equal() {
        let likeness = |a, b| Pronunciation::of(a).likeness(&Pronunciation::of(b));
        assert_eq!([likeness("philipp", "филип"), likeness("1,500", "١٥٠٠")], [1.0; 2]);
        assert_eq!([likeness("1500", "150"), likeness("", "")], [0.0; 2]);
        assert!(likeness("jackson", "джексон") > 0.8 && likeness("jackson", "лондон") < 0.5);
    }

    #[test]
    fn forms_share_most_of_their_letters() {
        assert_eq!(
            [stem("книгами"), stem("cat"), stem("ox"), stem("20190")],
            [Some("книг"), Some("cat"), None, None]
        );
        // Chinese has no endings, in whichever plane of Unicode its characters are.
        assert_eq!([stem("图书馆"), stem("\u{20000}\u{20001}\u{20002}")], [None; 2]);
        assert_eq!(
            [shared_start("walk", "walks"), shared_start("walk", "walkabout")],
            [Some((0.8, "")), None]
        );
    }

    #[test]
    fn an_ending_is_usual_if_several_words_have_it() {
        let endings =
            Endings::new(&Vocabulary::union(["bank", "banks", "boat", "boats", "tent", "tenth"]), 0.06);
        assert_eq!(["", "s", "h"].map(|ending| endings.has(ending)), [true, true, false]);
    }
}

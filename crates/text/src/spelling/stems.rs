//! Stemming for any language: a word's first few letters stand for it.

use crosslsa_kernels::bisect;
use foldhash::HashMap;

/// An unknown word is taken for a form of a known one if it starts as that does for this many
/// characters, and has no more than `LONGEST_ENDING` after them.
const SHORTEST_STEM: usize = 4;
const LONGEST_ENDING: usize = 3;

/// The characters of a word that are its stem. Four do as well for `words`, and worse for `pair`.
const STEM: usize = 5;

/// The stem of `word`. One with a digit stays whole: numbers that start alike are no forms of each other.
fn stem(word: &str, length: usize) -> &str {
    match word.char_indices().nth(length) {
        Some((end, _)) if !word.contains(char::is_numeric) => &word[..end],
        _ => word,
    }
}

/// The stem of each word of a vocabulary, as a number.
#[derive(Debug)]
pub struct Stems {
    /// For each word, from 0 in order of first appearance.
    pub of_word: Vec<u32>,
    /// How many differ.
    pub count: usize,
}

impl Stems {
    /// The stems of `words`.
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        Self::of_length(words, STEM)
    }

    /// Their stems of up to `length` characters.
    pub fn of_length<'a>(words: impl Iterator<Item = &'a str>, length: usize) -> Self {
        let mut known = HashMap::default();
        let numbers = words.map(|word| stem(word, length)).map(|stem| {
            let new = known.len() as u32;
            *known.entry(stem).or_insert(new)
        });
        Self { of_word: numbers.collect(), count: known.len() }
    }

    /// The stems of a stretch of words.
    #[inline]
    pub fn of(&self, words: &[u32]) -> impl Iterator<Item = usize> {
        words.iter().map(|&word| self.of_word[word as usize] as usize)
    }
}

/// Whether `longer` looks like `base` with affixes: it holds seven tenths of `base`, and three letters or
/// more, in one piece. With equal stems in its place, `words` falls from 0.41 to 0.39 on Russian news.
pub fn is_form_of(longer: &[char], base: &[char]) -> bool {
    let core = (7 * base.len()).div_ceil(10).max(3);
    base.len() < longer.len()
        && base
            .windows(core)
            .any(|part| longer.windows(core).any(|other| part[0] == other[0] && part == other))
}

/// The index of `word` in a sorted list, or else that of a neighbour which seems to be a form of it. With equal
/// stems in its place, `concepts` gets two senses fewer right of 313.
pub fn nearest_form<'a>(word: &str, count: usize, entry: impl Fn(usize) -> &'a str) -> Option<usize> {
    let place = |word: &str| bisect(0..count, |index| entry(index) < word);
    let low = place(word);
    if low < count && entry(low) == word {
        return Some(low);
    }
    let stem = |index: usize| {
        let other = entry(index);
        let shared = word.chars().zip(other.chars()).take_while(|(a, b)| a == b && a.is_alphabetic()).count();
        let longer = word.chars().count().max(other.chars().count());
        (shared >= SHORTEST_STEM && longer - shared <= LONGEST_ENDING).then_some((shared, index))
    };
    // A compound may stand between the word and its stem, as `household` does before `houses`.
    let stems = word.char_indices().rev().take(LONGEST_ENDING).map(|(end, _)| place(&word[..end]));
    let near = (low.saturating_sub(1)..=low).chain(stems).filter(|&index| index < count);
    near.filter_map(stem).max().map(|(_, index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_are_counted_in_letters_not_bytes() {
        let stems = Stems::new(
            ["книгами", "bookcase", "книгах", "книжка", "bookcases", "100001", "100002"].into_iter(),
        );
        assert_eq!((stems.of_word, stems.count), (vec![0, 1, 0, 2, 1, 3, 4], 5));
    }

    #[test]
    fn forms_have_prefixes_or_suffixes() {
        let is_form = |a: &str, b: &str| is_form_of(&Vec::from_iter(a.chars()), &Vec::from_iter(b.chars()));
        assert!(is_form("istrinya", "istri") && is_form("mendengarkan", "dengar"));
        assert!(!is_form("istri", "istrinya") && !is_form("dalam", "da") && !is_form("jembatan", "jalan"));
    }

    #[test]
    fn an_unknown_word_falls_back_on_another_form_and_a_number_does_not() {
        let list = ["20190", "cat", "house", "household", "walked"];
        let form = |word| nearest_form(word, list.len(), |index| list[index]).map(|index| list[index]);
        assert_eq!([form("cat"), form("houses"), form("walking")], ["cat", "house", "walked"].map(Some));
        assert_eq!([form("cats"), form("20191"), form("walkabout"), form("")], [None; 4]);
    }
}

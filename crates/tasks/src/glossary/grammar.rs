//! Which words of a language can make up a term.

use std::ops::Range;

use crosslsa_align::phrases::{Occurrences, Text};
use crosslsa_core::{Result, primary_language};
use crosslsa_text::Gap;

use crate::words::WordList;

/// The function words that may stand inside a term, as in `table of contents`. Any other makes a clause of it.
const JOINERS: [(&str, &str); 10] = [
    ("ca", "de d del dels la l"),
    ("en", "of"),
    ("es", "de del la las los"),
    ("fr", "de d du des la l à au aux en"),
    ("it", "di d del dell della dei degli delle da a"),
    ("ja", "の"),
    ("nl", "van"),
    ("pt", "de do da dos das"),
    ("ro", "de"),
    ("zh", "的"),
];

/// What the usual stop words of English lack: modal verbs, adverbs of grammar and numerals.
const ENGLISH: &str = "able according ago almost already also although always another around billion cannot could \
    earlier eight either eleven etc even ever every five following four however hundred instead later least less many \
    may might million much must neither never nine often one others otherwise per please rather really said says \
    seven several shall since six still ten therefore though thousand three thus toward towards twelve twenty two \
    unless upon via whether whose within without would yet";

/// The English words before a verb or a predicate, and the endings of participles and adverbs.
const BEFORE_VERBS: &str = "to not cannot can't couldn't don't doesn't didn't can could will would must should may \
    be been is are was were has have had when while";
const ENDINGS: [&str; 2] = ["ed", "ly"];

/// A word of the stop list that is rarer than this may still be the translation of a term.
const COMMON: f32 = 0.4;

/// What is known of the words of one side.
pub struct Grammar<'a> {
    text: &'a Text,
    /// For each word.
    pub is_function: Vec<bool>,
    joiners: Vec<u32>,
    before_verbs: Vec<u32>,
    is_english: bool,
}

impl<'a> Grammar<'a> {
    /// The function words are `stop_words` or, if there are none, those that `text` uses as such.
    pub fn new(text: &'a Text, words: &WordList, stop_words: &[String]) -> Result<Self> {
        let language = primary_language(&words.language.tag);
        let is_english = language == "en";
        let mut listed = Vec::from_iter(stop_words.iter().map(String::as_str));
        if is_english {
            listed.extend(ENGLISH.split(' '));
        }
        let mut is_function =
            if listed.is_empty() { text.function_words() } else { vec![false; words.counts.len()] };
        for terms in words.normalize(&listed)? {
            if let Some(&[word]) = words.indices(&terms).as_deref() {
                is_function[word as usize] = true;
            }
        }
        let known = |list: &str| {
            Vec::from_iter(list.split(' ').filter_map(|it| Some(words.vocabulary.index(it)? as u32)))
        };
        let joiners =
            JOINERS.iter().find(|(tag, _)| *tag == language).map(|(_, list)| known(list)).unwrap_or_default();
        let before_verbs = if is_english { known(BEFORE_VERBS) } else { Vec::new() };
        Ok(Self { text, is_function, joiners, before_verbs, is_english })
    }

    /// Whether `tokens` have the form of a term.
    pub fn is_term(&self, tokens: Range<usize>) -> bool {
        let fits = |(token, word): (usize, &u32)| {
            !self.is_function[*word as usize] || self.joiners.contains(word) || self.text.is_tied(token)
        };
        let words = self.text.words(tokens.clone());
        // A word with a number is a placeholder, as `FILE2` is, or a name that needs no translation.
        let is_numbered = matches!(words, [word] if self.spelling(*word).ends_with(char::is_numeric));
        !is_numbered && tokens.clone().zip(words).all(fits) && self.is_wordy(tokens)
    }

    /// Whether `tokens` can translate a term.
    pub fn is_translation(&self, tokens: Range<usize>) -> bool {
        let is_empty = |&word: &u32| self.is_function[word as usize] && self.text.usage(word).common > COMMON;
        !self.text.words(tokens.clone()).iter().all(is_empty) && self.is_wordy(tokens)
    }

    /// From 0 to 1, how sure it is that the phrase with these `occurrences` is no noun. Only English is judged.
    pub fn verbal(&self, occurrences: &Occurrences) -> f32 {
        let words = self.text.phrase(occurrences);
        let last = self.spelling(words[words.len() - 1]);
        if self.is_english && ENDINGS.iter().any(|ending| last.ends_with(ending)) {
            return 1.0;
        }
        let starts =
            occurrences.spans().map(|tokens| tokens.start).filter(|&start| !self.text.gap(start).parts());
        let verbal =
            starts.filter(|&start| self.before_verbs.contains(&self.text.words(start - 1..start)[0]));
        verbal.count() as f32 / occurrences.sample.len() as f32
    }

    /// The letters and digits of `words`, which are the same in a copy however it is spaced or hyphenated.
    pub fn letters(&self, words: &[u32]) -> impl Iterator<Item = char> {
        words.iter().flat_map(|&word| self.spelling(word).chars()).filter(|letter| letter.is_alphanumeric())
    }

    /// Whether `tokens` have a word of more than one letter, and no number but in a word such as `COVID-19`.
    fn is_wordy(&self, tokens: Range<usize>) -> bool {
        let is_tied =
            |token: usize| token > tokens.start && token < tokens.end && self.text.gap(token) == Gap::Tie;
        let mut has_word = false;
        for (token, &word) in tokens.clone().zip(self.text.words(tokens.clone())) {
            if self.spelling(word).contains(char::is_alphabetic) {
                has_word |=
                    self.text.usage(word).letters > 1.0 && !self.spelling(word).starts_with(char::is_numeric);
            } else if !is_tied(token) && !is_tied(token + 1) {
                return false;
            }
        }
        has_word
    }

    fn spelling(&self, word: u32) -> &'a str {
        self.text.side.encoded.vocabulary.term(word as usize)
    }
}

//! The sentences of one language, reduced to what is compared: terms, lengths and the look of each boundary.

use std::ops::Range;

use crosslsa_text::repeats::Role;
use crosslsa_text::spelling::{Stems, is_han, mark};
use crosslsa_text::{EncodedSide, length};
use foldhash::HashMap;

use super::Parameters;
use super::boundary::Boundary;

/// The terms of a sentence that are compared. The cost of a bead grows with their square.
pub(super) const MOST_TERMS: usize = 250;
/// The marks that translations tend to keep. They are the first terms of every side.
pub(super) const MARKS: &[u8] = b",.?!:;\"(-%";

/// All sentences of all documents in one language.
pub(super) struct Side {
    /// The words of each sentence, as the tokenizer gave them.
    pub words: EncodedSide,
    /// The terms that each word of that vocabulary stands for.
    pub terms_of_word: Vec<Vec<u32>>,
    /// Sentence `i` is `terms[offsets[i]..offsets[i + 1]]`.
    offsets: Vec<usize>,
    /// Stems, Han characters and punctuation.
    pub terms: Vec<u32>,
    /// For each token, one over the rate of its term in the text around it.
    pub rarity: Vec<f32>,
    /// How often each term occurs.
    pub counts: Vec<u32>,
    /// The length of each sentence.
    pub letters: Vec<f32>,
    /// What follows each sentence.
    pub boundaries: Vec<Boundary>,
}

impl Side {
    /// `words` are those of `sentences`, with the bytes of its sentence and the role that each has.
    pub fn new(
        sentences: &[&str],
        words: EncodedSide,
        spans: &[Range<usize>],
        roles: &[Role],
        parameters: &Parameters,
    ) -> Self {
        let (terms_of_word, term_count) = number_terms(&words, parameters);
        let word_letters = length::of_words(&words.vocabulary);

        let mut offsets = vec![0];
        let mut terms = Vec::new();
        let mut letters = Vec::new();
        for (index, text) in sentences.iter().enumerate() {
            let start = terms.len();
            let mut end_of_word = 0;
            let mut length = 0.0;
            for token in words.offsets[index]..words.offsets[index + 1] {
                push_marks(text.get(end_of_word..spans[token].start).unwrap_or(""), &mut terms);
                end_of_word = spans[token].end;
                // Any two texts with numbered lines agree in those.
                if roles[token] != Role::Counter {
                    terms.extend(&terms_of_word[words.terms[token] as usize]);
                    length += word_letters[words.terms[token] as usize];
                }
            }
            push_marks(&text[end_of_word..], &mut terms);
            if terms.len() > start + MOST_TERMS {
                terms.drain(start + MOST_TERMS / 2..terms.len() - MOST_TERMS / 2);
            }
            offsets.push(terms.len());
            letters.push(length);
        }

        let mut counts = vec![0; term_count];
        terms.iter().for_each(|&term| counts[term as usize] += 1);
        Self {
            rarity: rarity(&terms, &counts, parameters),
            boundaries: Boundary::of_all(sentences, &letters),
            words,
            terms_of_word,
            offsets,
            terms,
            counts,
            letters,
        }
    }

    pub fn len(&self) -> usize {
        self.letters.len()
    }

    /// The tokens of a run of sentences.
    #[inline(always)]
    pub fn tokens(&self, sentences: &Range<usize>) -> Range<usize> {
        self.offsets[sentences.start]..self.offsets[sentences.end]
    }

    /// The tokens of one sentence.
    #[inline(always)]
    pub fn tokens_of(&self, sentence: usize) -> Range<usize> {
        self.tokens(&(sentence..sentence + 1))
    }

    /// The terms of one sentence.
    #[inline(always)]
    pub fn terms_of(&self, sentence: usize) -> &[u32] {
        &self.terms[self.tokens_of(sentence)]
    }

    /// The length of a run of sentences.
    pub fn length(&self, sentences: &Range<usize>) -> f32 {
        self.letters[sentences.clone()].iter().sum()
    }
}

/// A word stands for its stem. Han characters have meanings of their own, and are far commoner than the words
/// that they make, so each is a term.
fn number_terms(words: &EncodedSide, parameters: &Parameters) -> (Vec<Vec<u32>>, usize) {
    let stems = Stems::of_length(words.vocabulary.iter(), parameters.stem);
    let mut characters = HashMap::default();
    let mut terms_of_word = Vec::new();
    for (word, stem) in words.vocabulary.iter().zip(stems.of_word) {
        let number = |character| {
            let new = (MARKS.len() + stems.count + characters.len()) as u32;
            *characters.entry(character).or_insert(new)
        };
        let terms = Vec::from_iter(word.matches(is_han).map(number));
        terms_of_word.push(if terms.is_empty() { vec![MARKS.len() as u32 + stem] } else { terms });
    }
    (terms_of_word, MARKS.len() + stems.count + characters.len())
}

/// Appends the marks that stand `between` two words. A run such as `...` counts once.
fn push_marks(between: &str, terms: &mut Vec<u32>) {
    if between == " " {
        return;
    }
    let start = terms.len();
    for mark in between.chars().filter_map(mark) {
        let mark = if mark == b'\'' { b'"' } else { mark };
        let Some(term) = MARKS.iter().position(|&other| other == mark) else { continue };
        if !terms[start..].contains(&(term as u32)) {
            terms.push(term as u32);
        }
    }
}

/// Words come in bursts, and to meet one within its burst is no surprise.
fn rarity(terms: &[u32], counts: &[u32], parameters: &Parameters) -> Vec<f32> {
    let reach = parameters.burst_tokens;
    let overall = (1.0 - parameters.burst_share) / terms.len().max(2 * reach) as f32;
    let local = parameters.burst_share / (2 * reach) as f32;
    let mut near = vec![0u32; counts.len()];
    terms.iter().take(reach).for_each(|&term| near[term as usize] += 1);
    let mut rarity = Vec::with_capacity(terms.len());
    for (at, &term) in terms.iter().enumerate() {
        if let Some(&entering) = terms.get(at + reach) {
            near[entering as usize] += 1;
        }
        if at > reach {
            near[terms[at - reach - 1] as usize] -= 1;
        }
        let rate = overall * counts[term as usize] as f32 + local * (near[term as usize] - 1) as f32;
        rarity.push(rate.recip());
    }
    rarity
}

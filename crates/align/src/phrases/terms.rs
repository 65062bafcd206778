//! The words and phrases that a side uses as units, which are the candidates for its terms.

use crosslsa_text::Gap;
use rayon::prelude::*;

use super::text::{Occurrences, Text, Usage};

/// The most tokens in a term.
const LONGEST: usize = 5;
/// A phrase is a fragment unless this share of its occurrences stand outside any one longer phrase.
const INDEPENDENT: f32 = 0.25;
/// The least [`Usage::common`] and [`Usage::shuns`] of a function word.
const COMMON: f32 = 0.45;
const SHUNNED: f32 = 1.2;

/// A word or a phrase that is no fragment of a longer one.
#[derive(Clone, Debug)]
pub struct Term {
    /// Where it stands.
    pub occurrences: Occurrences,
    /// The different contexts in its sample, on the side that has fewer: the accessor variety of Feng et al.
    /// (2004). A phrase of a formula has one, however often it occurs.
    pub variety: usize,
    /// The share of its occurrences that follow a function word, and the share that precede one or end a clause.
    pub detached: [f32; 2],
}

impl Text {
    /// For each word, whether it is common and short, and is used as an article or a preposition is, which ends no
    /// clause, or as a particle is, which begins none.
    pub fn function_words(&self) -> Vec<bool> {
        let is_function = |usage: &Usage| {
            let leads = usage.letters <= 4.0 && usage.shuns[1] > SHUNNED;
            let follows = usage.letters <= 2.0 && usage.shuns[0] > SHUNNED;
            usage.common > COMMON && (leads || follows)
        };
        self.usage.iter().map(is_function).collect()
    }

    /// The terms of `shortest` tokens or more that occur `min_count` times, in the order of their words.
    /// None begins or ends with a word that `is_function`, or in the middle of a hyphenated one.
    pub fn terms(&self, min_count: usize, shortest: usize, is_function: &[bool]) -> Vec<Term> {
        let search = |word: usize| {
            let begins =
                |start: usize| self.gap(start) != Gap::Tie && (!is_function[word] || self.is_tied(start));
            let starts = self.tokens_of(word as u32).iter().copied();
            let mut starts = Vec::from_iter(starts.filter(|&start| begins(start as usize)));
            let mut search =
                Search { text: self, min_count: min_count.max(1), shortest, is_function, found: Vec::new() };
            search.visit(&mut starts, 1);
            search.found
        };
        (0..is_function.len()).into_par_iter().flat_map_iter(search).collect()
    }
}

/// What stands on one side of the occurrences of a phrase.
#[derive(Default)]
struct Contexts {
    /// How many differ.
    variety: usize,
    /// The most that lead to the same word, other than a function word.
    nested: usize,
    /// How many are the end of a clause, and how many begin with a function word.
    ends: usize,
    function_words: usize,
}

/// The search among the phrases that begin with one word.
struct Search<'a> {
    text: &'a Text,
    min_count: usize,
    shortest: usize,
    is_function: &'a [bool],
    found: Vec<Term>,
}

impl Search<'_> {
    /// Visits the phrase of `length` tokens at `starts`, and those that continue it.
    fn visit(&mut self, starts: &mut [u32], length: usize) {
        if starts.len() < self.min_count {
            return;
        }
        let text = self.text;
        let is_function = self.is_function[self.word(starts[0] as usize + length - 1) as usize];
        let ends = |last: usize| text.gap(last + 1) != Gap::Tie && (!is_function || text.is_tied(last));
        let whole = Vec::from_iter(starts.iter().copied().filter(|&start| ends(start as usize + length - 1)));
        if length >= self.shortest && whole.len() >= self.min_count {
            self.found.extend(self.as_term(Occurrences::new(&whole, length)));
        }
        if length == LONGEST {
            return;
        }
        let continued = starts.iter().filter(|&&start| !text.gap(start as usize + length).parts());
        let mut continued =
            Vec::from_iter(continued.map(|&start| (self.word(start as usize + length), start)));
        continued.sort_unstable();
        for longer in continued.chunk_by(|a, b| a.0 == b.0) {
            let starts = &mut starts[..longer.len()];
            starts.iter_mut().zip(longer).for_each(|(start, longer)| *start = longer.1);
            self.visit(starts, length + 1);
        }
    }

    fn word(&self, token: usize) -> u32 {
        self.text.side.encoded.terms[token]
    }

    fn as_term(&self, occurrences: Occurrences) -> Option<Term> {
        let sampled = occurrences.sample.len();
        let [before, after] = [-1, 1].map(|step| self.contexts(&occurrences, step));
        // The occurrences in one longer phrase count as one.
        let free = sampled + 1 - before.nested.max(after.nested);
        if free < sampled.min(2) || (free as f32) < INDEPENDENT * sampled as f32 {
            return None;
        }
        let detached = [before.function_words, after.function_words + after.ends];
        Some(Term {
            variety: before.variety.min(after.variety),
            detached: detached.map(|count| count as f32 / sampled as f32),
            occurrences,
        })
    }

    /// What stands before the `occurrences`, for a `step` of -1, or after them.
    fn contexts(&self, occurrences: &Occurrences, step: isize) -> Contexts {
        let is_function = |token: &usize| self.is_function[self.word(*token) as usize];
        let mut contexts = Contexts { nested: 1, ..Contexts::default() };
        let mut seen = Vec::with_capacity(occurrences.sample.len());
        for span in occurrences.spans() {
            let next = self.beside(if step < 0 { span.start } else { span.end - 1 }, step);
            // A longer term may reach over a function word: `point of sale`.
            let (function, further) = match next.filter(is_function) {
                Some(function) => (next, self.beside(function, step)),
                None => (None, next),
            };
            contexts.ends += usize::from(next.is_none());
            contexts.function_words += usize::from(function.is_some());
            seen.push([further, function].map(|token| token.map(|token| self.word(token))));
        }
        seen.sort_unstable();
        contexts.variety = seen.chunk_by(|a, b| a == b).count();
        for same in seen.chunk_by(|a, b| a[0] == b[0]) {
            if same[0][0].is_some_and(|word| !self.is_function[word as usize]) {
                contexts.nested = contexts.nested.max(same.len());
            }
        }
        contexts
    }

    /// The token that is one `step` from `token`, if it is in the same clause.
    fn beside(&self, token: usize, step: isize) -> Option<usize> {
        let other = token.checked_add_signed(step)?;
        (!self.text.gap(token.max(other)).parts()).then_some(other)
    }
}

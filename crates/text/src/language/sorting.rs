//! The language of each of many short texts.
//!
//! whatlang is slow, and unsure of a single sentence. So it names only a sample, from which a naive Bayes classifier
//! learns the words of the languages that are there. The texts that it then knows least go to whatlang too.

use std::collections::BTreeMap;

use crosslsa_core::Sparse;
use rayon::prelude::*;

use super::code;
use crate::rows::{document_frequencies, entries};
use crate::{EncodedSide, length};

/// The texts that whatlang is asked about, each of the two times.
const ASKED: usize = 1000;
/// It is asked only about texts of this many letters, and about no more words of one.
const FEWEST_LETTERS: f32 = 25.0;
const MOST_WORDS: usize = 60;
/// What its word is worth where it is sure, as log odds.
const NAMED: f32 = 4.0;
/// The most words that the classifier knows, the commonest.
const VOCABULARY: usize = 50_000;
/// The share of a language's words that may as well be any other's: names, commands, quotations.
const BORROWED: f32 = 0.2;
/// Added to the words of each language, so that a few texts cannot claim the rare words that they happen to have.
const UNSEEN: f32 = 1000.0;
/// A text is given a language that leads by these log odds.
const LEAST_LEAD: f32 = 2.0;
/// Two names are taken for one language if its `COMMON` words are at least `ALIKE` as common under the other.
const COMMON: usize = 100;
const ALIKE: f32 = 0.7;
/// They are at least this share of any language. Those of a few texts are not, and show no likeness.
const LEAST_COMMON: f32 = 0.15;

/// An ISO 639-1 code, if the language is clear.
pub type Label = Option<&'static str>;

/// The language of each segment of `side`. The `expected` ones are kept apart however alike they are. One that
/// whatlang lacks, given as `None`, gets the code of the language that it resembles most.
pub fn sort(side: &EncodedSide, expected: &[Label]) -> Vec<Label> {
    let sorter = Sorter::new(side, expected);
    let letters = length::of_words(&side.vocabulary);
    let is_long = |&text: &usize| {
        side.segment(text).iter().map(|&word| letters[word as usize]).sum::<f32>() >= FEWEST_LETTERS
    };
    let long = Vec::from_iter((0..sorter.bags.rows()).filter(is_long));
    let step = long.len().div_ceil(ASKED).max(1);
    let mut named = vec![None; sorter.bags.rows()];
    sorter.ask(&Vec::from_iter(long.iter().copied().step_by(step)), &mut named);

    let first = sorter.learn(&named);
    let unasked = long.par_iter().enumerate().filter(|(place, _)| place % step != 0);
    let mut strange: Vec<(f32, usize)> = unasked.map(|(_, &text)| (first.familiarity(text), text)).collect();
    strange.par_sort_by(|a, b| a.0.total_cmp(&b.0));
    sorter.ask(&Vec::from_iter(strange.iter().take(ASKED).map(|&(_, text)| text)), &mut named);
    sorter.merge_alike(&mut named);

    let labels = sorter.learn(&named).classify(&named);
    let mut taught = named.clone();
    long.iter().for_each(|&text| taught[text] = labels[text]);
    sorter.learn(&taught).classify(&named)
}

/// How often each language occurs among `labels`, the commonest first.
pub fn census(labels: impl Iterator<Item = Label>) -> Vec<(&'static str, usize)> {
    let mut counts = BTreeMap::<_, usize>::new();
    labels.flatten().for_each(|code| *counts.entry(code).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| !count);
    counts
}

struct Sorter<'a> {
    side: &'a EncodedSide,
    expected: &'a [Label],
    bags: Sparse,
    /// For each word that the classifier knows, its place in `rates`.
    slots: Vec<Option<u32>>,
    /// The share of all words that each of those is. A word counts once in a text.
    rates: Vec<f32>,
}

impl<'a> Sorter<'a> {
    fn new(side: &'a EncodedSide, expected: &'a [Label]) -> Self {
        let bags = side.bags();
        let counts = document_frequencies(&bags);
        let is_useful =
            |&word: &usize| counts[word] > 1 && !side.vocabulary.term(word).starts_with(char::is_numeric);
        let mut words = Vec::from_iter((0..counts.len()).filter(is_useful));
        words.sort_by_key(|&word| !counts[word]);
        words.truncate(VOCABULARY);
        let mut slots = vec![None; counts.len()];
        words.iter().zip(0..).for_each(|(&word, slot)| slots[word] = Some(slot));
        let rates = words.iter().map(|&word| counts[word] as f32 / bags.nnz() as f32).collect();
        Self { side, expected, bags, slots, rates }
    }

    fn slots_of(&self, text: usize) -> impl Iterator<Item = usize> {
        entries(&self.bags, text).filter_map(|(word, _)| self.slots[word as usize]).map(|slot| slot as usize)
    }

    /// Enters in `named` what whatlang says of `texts`, where it is sure or says what was expected.
    fn ask(&self, texts: &[usize], named: &mut [Label]) {
        let name = |&text: &usize| {
            let words = self.side.segment(text).iter().map(|&word| self.side.vocabulary.term(word as usize));
            let found = whatlang::detect(&Vec::from_iter(words.take(MOST_WORDS)).join(" "))?;
            let label = code(found.lang());
            let is_expected = self.expected.contains(&label) || self.expected.contains(&None);
            if found.is_reliable() || is_expected { label } else { None }
        };
        let labels: Vec<Label> = texts.par_iter().map(name).collect();
        texts.iter().zip(labels).for_each(|(&text, label)| named[text] = label);
    }

    /// Undoes whatlang's habit of taking some texts of a language for a relative's.
    fn merge_alike(&self, named: &mut [Label]) {
        let languages = self.count(named);
        let mut kept: Vec<(&Counts, Vec<usize>, &'static str)> = Vec::new();
        let is_expected = |code| self.expected.contains(&Some(code));
        let mut homes = Vec::new();
        for language in &languages {
            let home = kept.iter().position(|(larger, common, code)| {
                language.share(common) >= ALIKE * larger.share(common).max(LEAST_COMMON)
                    && !(is_expected(code) && is_expected(language.code))
            });
            match home {
                Some(home) if is_expected(language.code) => kept[home].2 = language.code,
                Some(_) => {}
                None => kept.push((language, language.commonest(), language.code)),
            }
            homes.push(home.unwrap_or(kept.len() - 1));
        }
        for code in named.iter_mut().flatten() {
            if let Some(language) = languages.iter().position(|language| language.code == *code) {
                *code = kept[homes[language]].2;
            }
        }
    }

    /// The words of each language among `labels`, the one with the most texts first.
    fn count(&self, labels: &[Label]) -> Vec<Counts> {
        let mut languages: Vec<Counts> = Vec::new();
        for (text, label) in labels.iter().enumerate() {
            let Some(code) = *label else { continue };
            let place = languages.iter().position(|language| language.code == code).unwrap_or_else(|| {
                languages.push(Counts { code, texts: 0, total: 0, words: vec![0; self.rates.len()] });
                languages.len() - 1
            });
            let language = &mut languages[place];
            language.texts += 1;
            language.total += entries(&self.bags, text).len();
            self.slots_of(text).for_each(|slot| language.words[slot] += 1);
        }
        languages.sort_by_key(|language| !language.texts);
        languages
    }

    fn learn<'b>(&'b self, taught: &'b [Label]) -> Classifier<'b> {
        let languages = self.count(taught);
        let odds = self.rates.par_iter().enumerate().flat_map_iter(|(slot, rate)| {
            languages.iter().map(move |language| {
                let count = language.words[slot];
                [count, count.saturating_sub(1)].map(|count| {
                    let own =
                        count as f32 / (language.total as f32 + UNSEEN.min(self.bags.nnz() as f32 / 10.0));
                    ((1.0 - BORROWED) * own / rate + BORROWED).ln()
                })
            })
        });
        Classifier { sorter: self, taught, odds: odds.collect(), languages }
    }
}

/// What the texts of one language hold.
struct Counts {
    code: &'static str,
    texts: usize,
    total: usize,
    /// By slot.
    words: Vec<u32>,
}

impl Counts {
    fn commonest(&self) -> Vec<usize> {
        let mut slots = Vec::from_iter((0..self.words.len()).filter(|&slot| self.words[slot] > 1));
        slots.sort_by_key(|&slot| !self.words[slot]);
        slots.truncate(COMMON);
        slots
    }

    fn share(&self, slots: &[usize]) -> f32 {
        slots.iter().map(|&slot| self.words[slot]).sum::<u32>() as f32 / self.total as f32
    }
}

struct Classifier<'a> {
    sorter: &'a Sorter<'a>,
    taught: &'a [Label],
    languages: Vec<Counts>,
    /// For each slot and language, the log odds of the word there against anywhere. The second are for a text
    /// that the language was taught with, and leave that text out.
    odds: Vec<[f32; 2]>,
}

impl Classifier<'_> {
    /// The share of the words of `text` that were in the texts taught.
    fn familiarity(&self, text: usize) -> f32 {
        let is_known = |&slot: &usize| self.languages.iter().any(|language| language.words[slot] > 0);
        let known = self.sorter.slots_of(text).filter(is_known).count();
        (known + 1) as f32 / (entries(&self.sorter.bags, text).len() + 2) as f32
    }

    fn classify(&self, named: &[Label]) -> Vec<Label> {
        let width = self.languages.len();
        let label = |scores: &mut Vec<f32>, text: usize| {
            // A word that no other text has speaks for whatlang's verdict, whose language may have no other text.
            let strange = entries(&self.sorter.bags, text).len() - self.sorter.slots_of(text).count();
            let prior = |language: &Counts| {
                let verdict =
                    if named[text] == Some(language.code) { NAMED + 0.5 * strange as f32 } else { 0.0 };
                0.5 * (language.texts as f32).ln() + verdict
            };
            scores.clear();
            scores.extend(self.languages.iter().map(prior));
            let own = self.languages.iter().position(|language| Some(language.code) == self.taught[text]);
            let mut is_known = named[text].is_some();
            for slot in self.sorter.slots_of(text) {
                is_known = true;
                for (language, odds) in self.odds[slot * width..][..width].iter().enumerate() {
                    scores[language] += odds[usize::from(own == Some(language))];
                }
            }
            let best = (0..width).max_by(|&a, &b| scores[a].total_cmp(&scores[b]))?;
            let is_clear =
                (0..width).all(|other| other == best || scores[best] - scores[other] >= LEAST_LEAD);
            (is_known && is_clear).then_some(self.languages[best].code)
        };
        (0..named.len()).into_par_iter().map_init(Vec::new, label).collect()
    }
}

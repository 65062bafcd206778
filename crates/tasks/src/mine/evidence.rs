//! What tells a translation from another sentence on the same subject: all of it corresponds, in about the same order.

use std::collections::BTreeSet;

use crosslsa_index::search::Matching;
use crosslsa_text::length;
use crosslsa_text::spelling::{mark, romanise};

use super::winners::Winner;

/// The tokens of a text that are read. Linking them takes quadratic time.
const MOST_TOKENS: usize = 256;

/// The affinity of a link that is half sure.
const HALF_SURE: f32 = 0.15;

/// What a link loses, when links are chosen, for running from one end to the other.
const DISTANCE_LOSS: f32 = 0.7;

/// The model is half trusted to know the translations of a word that it saw this often.
const HALF_KNOWN: f32 = 10.0;

/// The marks that a translation keeps, and those that end a sentence.
const KEPT_MARKS: &[u8] = b"\"?!:();%";
const ENDS: &[u8] = b".?!:";

/// The measures of one pair of sentences.
pub struct Evidence {
    /// The share of its weight that is linked one to one, in the sentence that has less.
    coverage: f32,
    /// See [`Winner::rivals`].
    rivals: f32,
    /// The lead over them, which counts for more in long sentences.
    margin: f32,
    /// The mean distance between the ends of a link, as a share of a sentence.
    distortion: f32,
    /// The heaviest stretch of either sentence that is mostly unmatched, as a share of it.
    gap: f32,
    /// The weight of the unmatched words that the model knows well, over the root of the length.
    missing: f32,
    /// The size of the log ratio of the lengths, which counts for more in long sentences.
    lengths: f32,
    /// The numbers that only one sentence has, up to 3.
    numbers: f32,
    /// The kinds of [`KEPT_MARKS`] that only one sentence has, up to 3.
    marks: f32,
    /// 1 if they end in different marks, as a headline and a sentence do.
    ends: f32,
}

/// One token of a sentence.
struct Token {
    weight: f32,
    /// From 0 to 1: how well the model knows its word.
    known: f32,
    letters: f32,
    /// From 0 to 1: its best match, and the link that it got.
    matched: f32,
    linked: f32,
}

impl Evidence {
    /// That of a `winner`, whose source is `text`. Unless the collections both have `ends`, they are not compared.
    pub fn new(winner: &Winner, text: &str, matching: &Matching, ends: bool) -> Self {
        let mut sentences = [0, 1].map(|side| tokens(matching, side));
        let distortion = link(matching, &mut sentences);
        let count = (sentences[0].len() + sentences[1].len()) as f32;
        let [source, target] = sentences.each_ref().map(Vec::as_slice);
        let letters = |tokens: &[Token]| 10.0 + tokens.iter().map(|token| token.letters).sum::<f32>();
        let missing = |token: &Token| token.weight * token.known * (1.0 - token.matched).powi(2);
        Self {
            coverage: coverage(source).min(coverage(target)),
            rivals: winner.rivals,
            margin: (winner.score - winner.rivals) * count.powf(0.25),
            distortion,
            gap: gap(source).max(gap(target)),
            missing: sentences.iter().flatten().map(missing).sum::<f32>() / count.sqrt(),
            lengths: (letters(target) / (letters(source) * matching.growth)).ln().abs() * count.sqrt(),
            numbers: numbers(text).symmetric_difference(&numbers(&matching.text)).take(3).count() as f32,
            marks: (kept_marks(text) ^ kept_marks(&matching.text)).count_ones().min(3) as f32,
            ends: f32::from(ends && end(text) != end(&matching.text)),
        }
    }

    /// The log-likelihood ratio of a translation against another mutual best match.
    ///
    /// It is a logistic regression, less its prior odds, fitted to English against German and Russian WMT news.
    pub fn log_ratio(&self) -> f32 {
        7.1 + 8.0 * self.coverage + 5.1 * self.margin
            - 28.3 * self.rivals
            - 7.9 * self.distortion
            - 5.5 * self.gap
            - 0.29 * self.missing
            - 0.55 * self.lengths
            - 0.84 * self.numbers
            - 0.89 * self.marks
            - 5.0 * self.ends
    }
}

fn tokens(matching: &Matching, side: usize) -> Vec<Token> {
    let token = |&word: &u32| {
        let word = &matching.words[side][word as usize];
        Token {
            weight: word.weight,
            known: word.count / (word.count + HALF_KNOWN),
            letters: length::letters(&word.spelling),
            matched: 0.0,
            linked: 0.0,
        }
    };
    matching.tokens[side].iter().take(MOST_TOKENS).map(token).collect()
}

/// Links the tokens one to one, the surest first (Melamed's competitive linking). Returns the distortion.
fn link(matching: &Matching, [source, target]: &mut [Vec<Token>; 2]) -> f32 {
    let place = |token: usize, count: usize| (token as f32 + 0.5) / count as f32;
    let mut candidates = Vec::new();
    for (to, &word) in matching.tokens[1][..target.len()].iter().enumerate() {
        for &(asked, affinity) in &matching.matches[word as usize] {
            let strength = (1.0 + HALF_SURE) * affinity / (affinity + HALF_SURE);
            for from in (0..source.len()).filter(|&from| matching.tokens[0][from] as usize == asked) {
                let distance = (place(from, source.len()) - place(to, target.len())).abs();
                candidates.push((
                    strength * (1.0 - DISTANCE_LOSS * distance),
                    [from, to],
                    strength,
                    distance,
                ));
            }
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut total = 0.0;
    let mut distortion = 0.0;
    for (_, [from, to], strength, distance) in candidates {
        let is_free = source[from].linked == 0.0 && target[to].linked == 0.0;
        for token in [&mut source[from], &mut target[to]] {
            token.matched = token.matched.max(strength);
            if is_free {
                token.linked = strength;
            }
        }
        if is_free {
            total += strength;
            distortion += strength * distance;
        }
    }
    distortion / f32::max(total, f32::EPSILON)
}

fn weight(tokens: &[Token]) -> f32 {
    tokens.iter().map(|token| token.weight).sum::<f32>().max(f32::EPSILON)
}

fn coverage(tokens: &[Token]) -> f32 {
    tokens.iter().map(|token| token.weight * token.linked).sum::<f32>() / weight(tokens)
}

/// The greatest sum of a run (Kadane), where a token counts for it unless it is half matched.
fn gap(tokens: &[Token]) -> f32 {
    let mut run = 0.0;
    let mut greatest = 0.0;
    for token in tokens {
        run = f32::max(0.0, run + token.weight * (1.0 - 2.0 * token.matched));
        greatest = run.max(greatest);
    }
    greatest / weight(tokens)
}

/// The numbers of `text` as their digits, so that `6,000` is `6 000` and `3.5` is `3,5`.
fn numbers(text: &str) -> BTreeSet<Vec<u8>> {
    let mut numbers = BTreeSet::new();
    let mut rest = text;
    while let Some(start) = rest.find(char::is_numeric) {
        let mut digits = Vec::new();
        rest = &rest[start..];
        loop {
            let run;
            (run, rest) = rest.split_at(rest.find(|c: char| !c.is_numeric()).unwrap_or(rest.len()));
            digits.extend(run.chars().flat_map(romanise));
            let mut after = rest.chars();
            let separator = after.next().unwrap_or_default();
            let next = after.clone().take_while(|c| c.is_numeric()).count();
            if !(matches!(separator, '.' | ',') && next > 0 || separator.is_whitespace() && next == 3) {
                break;
            }
            rest = after.as_str();
        }
        numbers.insert(digits);
    }
    numbers
}

/// A bit for each of the [`KEPT_MARKS`] that `text` has.
fn kept_marks(text: &str) -> u32 {
    let kinds =
        text.chars().filter_map(mark).filter_map(|mark| KEPT_MARKS.iter().position(|&kept| kept == mark));
    kinds.fold(0, |bits, kind| bits | 1 << kind)
}

/// The mark that ends `text`, inside any quotation marks and brackets.
fn end(text: &str) -> Option<u8> {
    text.chars().rev().take_while(|c| !c.is_alphanumeric()).filter_map(mark).find(|mark| ENDS.contains(mark))
}

/// Whether a fair share of `texts` end in a mark. Thai and some cleaned corpora have none.
pub fn marks_its_ends(texts: &[&str]) -> bool {
    5 * texts.iter().filter(|text| end(text).is_some()).count() > texts.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_read_in_any_script() {
        assert_eq!(
            [end("He left.\" "), end("他走了。"), end("«Да?»"), end("3.5")],
            [Some(b'.'), Some(b'.'), Some(b'?'), None]
        );
        assert_eq!(kept_marks("«Да?»"), kept_marks("\"Yes, sir?\""));
    }

    #[test]
    fn numbers_are_read_whatever_parts_their_digits() {
        assert_eq!(numbers("6,000 t, 3.5% in 2019, 7 May"), numbers("٧ mai 2019 : 3,5 %, 6\u{a0}000 t."));
        assert_eq!(numbers("1, 2 and 12").len(), 3);
    }

    #[test]
    fn a_gap_is_the_heaviest_unmatched_run() {
        let token = |matched| Token { weight: 1.0, known: 1.0, letters: 1.0, matched, linked: 0.0 };
        assert_eq!(gap(&[0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0].map(token)), 3.0 / 8.0);
    }
}

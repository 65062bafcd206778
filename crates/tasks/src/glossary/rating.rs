//! How much of a term a phrase is, and how likely its translation is to be right.

use crosslsa_align::phrases::{Term, Text, Translation};
use crosslsa_text::statistics::logistic;

/// The text is cut into this many parts, to see whether a term keeps to a few.
const PARTS: usize = 64;
/// A shorter term counts less.
const LETTERS: f32 = 8.0;

/// The probability that `translation` is right and whole. The weights are a logistic regression on the entries that
/// `docs/glossary.md` describes.
pub fn score(translation: &Translation) -> f32 {
    logistic(-3.8 + 2.8 * translation.probability + 4.1 * translation.covered)
}

/// A measure, for ranking only, of how much `term` of `text` is like a term of its subject.
pub fn termhood(term: &Term, text: &Text) -> f32 {
    let words = text.phrase(&term.occurrences);
    let (count, sampled) = (term.occurrences.count as f32, term.occurrences.sample.len() as f32);
    let used_freely = (term.variety as f32 * (count / sampled).sqrt()).ln_1p();

    // A noun phrase follows an article or a preposition, and can end a clause. A verb or an adjective seldom does.
    let last = text.usage(words[words.len() - 1]);
    let nominal = (0.5 + term.detached[0]) * (0.2 + term.detached[1]) * (-0.5 * last.shuns[1]).exp();

    let rarest = words.iter().map(|&word| text.tokens_of(word).len()).min().unwrap_or(0) as f32;
    let cohesive = if words.len() == 1 { 1.0 } else { 1.7 * (count / (rarest + 1.0)).powf(0.15) };
    let letters: f32 = words.iter().map(|&word| text.usage(word).letters).sum();
    used_freely * nominal * cohesive * (0.5 + topicality(term, text)) * (letters / LETTERS).min(1.0).sqrt()
}

/// From 0 for a term that is spread over the text as chance would have it, to 1 for one that keeps to one part.
fn topicality(term: &Term, text: &Text) -> f32 {
    let sample = &term.occurrences.sample;
    let part = |&token: &u32| (token as u64 * PARTS as u64 / text.partners.len() as u64) as usize;
    let parts = sample.chunk_by(|a, b| part(a) == part(b)).count() as f32;
    let sampled = sample.len() as f32;
    let by_chance = PARTS as f32 * (1.0 - (1.0 - 1.0 / PARTS as f32).powf(sampled));
    let gathered = 1.0 - (parts - 1.0) / (by_chance - 1.0).max(0.9);
    gathered.max(0.0) * (sampled - 1.0) / (sampled + 1.0)
}

//! Ranking documents for queries, in another language or the same.
//!
//! A first pass leaves a few documents for each query. Those are scored in full, and marked down for an
//! unlikely length. By default a query's answer depends on no other query, and a longer list only adds to it.

mod ranking;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crosslsa_core::{Error, Language, Result, Tokens};
use crosslsa_kernels::Hit;
use crosslsa_space::{Pipeline, Space, tokenize};

pub use self::ranking::Ranking;
use crate::Texts;
pub use crate::comparison::hubness::HUBNESS;
use crate::comparison::{Bags, Comparison, Effort, Glossary, Items, hubness};
use crate::named::named;

/// The first pass looks at every dimension, and at all but the lightest grams.
const EFFORT: Effort = Effort { dimensions: usize::MAX, grams: 64 };

/// How many documents beyond those asked for are scored in full.
const SPARE: usize = 30;

/// What a text loses for being e times as long as the other, or more. The loss stops growing there, so
/// that a short query has no preference among long documents.
const LENGTH_LOSS: f32 = 0.3;

/// Characters added to both lengths, since the ratio of two short ones says little.
const LENGTH_PRIOR: f32 = 10.0;

/// A way to score a query and a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// The latent cosine, translated and shared spellings, and the ratio of the lengths.
    #[default]
    Hybrid,
    /// The latent cosine alone.
    Lsa,
}

named!(Method, "method", { Hybrid => "hybrid", Lsa => "lsa" });

/// How to search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The most documents for each query.
    pub top: usize,
    /// How a pair is scored.
    pub method: Method,
    /// From 0 to 1: how far a document is marked down for suiting other queries. At 0, the default, the
    /// answer to a query does not depend on the others.
    pub hubness: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self { top: 10, method: Method::default(), hubness: 0.0 }
    }
}

/// Ranks `documents` for each of `queries`. `words` cuts text as the dictionary of `space` was cut.
pub fn search(
    space: &Space,
    words: &Pipeline,
    queries: Texts,
    documents: Texts,
    options: &Options,
) -> Result<Ranking> {
    hubness::check(options.hubness)?;
    if options.top == 0 {
        return Err(Error::invalid("top must be 1 or more"));
    }
    let sides = [space.features.side(&queries.language)?, space.features.side(&documents.language)?];
    ensure_a_word(words, &queries, "search for")?;
    ensure_a_word(words, &documents, "search in")?;
    let items = [
        Items { side: sides[0], texts: &queries.texts, weights: &[1.0] },
        Items { side: sides[1], texts: &documents.texts, weights: &[1.0] },
    ];
    let comparison = Comparison::latent(space, items, &words.monitor);
    let asked = Vec::from_iter(0..queries.ids.len() as u32);
    let find = |comparison: Comparison| {
        let mut lists = comparison.shortlist(&asked, options.top.saturating_add(SPARE), EFFORT)?;
        comparison.score(&mut lists).map(|()| lists)
    };
    let mut lists = match options.method {
        Method::Lsa => find(comparison)?,
        Method::Hybrid => {
            let bags = [
                Bags::new(space, words, sides[0], &queries.texts, &queries.origin)?,
                Bags::new(space, words, sides[1], &documents.texts, &documents.origin)?,
            ];
            let glossaries = Glossary::both_ways(space, sides, &[]);
            let mut lists = find(comparison.with_spellings(&bags, &glossaries))?;
            weigh_lengths(&mut lists, &bags, glossaries[0].expansion());
            lists
        }
    };
    if options.hubness > 0.0 {
        lists.iter_mut().for_each(|hits| hits.retain(|hit| hit.score > 0.0));
        hubness::correct(&mut lists, documents.ids.len(), options.hubness);
    }
    let hits: Vec<_> = lists.iter().map(|hits| rank(hits, options.top)).collect();
    if let unanswered @ 1.. = hits.iter().filter(|hits| hits.is_empty()).count() {
        let (origin, total) = (&queries.origin, hits.len());
        words.monitor.notice(format!("{origin}: {unanswered} of {total} queries are like no document"));
    }
    Ok(Ranking { queries, documents, hits })
}

/// The first `top` hits of a `shortlist`, which is in the order of the first pass.
///
/// Rank r goes to the best that is left of the first r + [`SPARE`], so no rank depends on `top`. A document
/// that comes in too late for its score gets that of the one before it.
fn rank(shortlist: &[Hit], top: usize) -> Vec<Hit> {
    // The bits of positive scores order as they do.
    let key = |hit: &Hit| (hit.score.max(0.0).to_bits(), Reverse(hit.index));
    let mut waiting = shortlist.iter().map(key);
    let mut open: BinaryHeap<_> = waiting.by_ref().take(SPARE).collect();
    let mut ranked = Vec::<Hit>::new();
    for _ in 0..top.min(shortlist.len()) {
        open.extend(waiting.next());
        let Some((bits, Reverse(index))) = open.pop() else { break };
        let score = f32::from_bits(bits).min(ranked.last().map_or(f32::INFINITY, |last| last.score));
        if score <= 0.0 {
            break;
        }
        ranked.push(Hit { index, score });
    }
    ranked
}

fn ensure_a_word(words: &Pipeline, side: &Texts, purpose: &str) -> Result<()> {
    let (language, mut tokens) = (Language::new(&side.language), Tokens::default());
    for text in &*side.texts {
        tokenize(&words.tokenizer, &language, &[text], &mut tokens)?;
        if tokens.of(0).len() > 0 {
            return Ok(());
        }
    }
    Err(Error::in_file(&side.origin, format!("there is no word or number to {purpose}")))
}

/// A translation is about `expansion` times as long as its source.
fn weigh_lengths(lists: &mut [Vec<Hit>], [queries, documents]: &[Bags; 2], expansion: f32) {
    let lengths = documents.lengths();
    for (hits, length) in lists.iter_mut().zip(queries.lengths()) {
        for hit in hits {
            let ratio = (lengths[hit.index as usize] + LENGTH_PRIOR) / (length * expansion + LENGTH_PRIOR);
            hit.score *= 1.0 - LENGTH_LOSS * ratio.ln().abs().min(1.0);
        }
    }
}

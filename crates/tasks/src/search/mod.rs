//! Ranking documents for queries, in another language or the same.
//!
//! A first pass leaves a few documents for each query. Those are scored in full, and marked down for an
//! unlikely length. By default a query's answer depends on no other query, and a longer list only adds to it.

mod ranking;
mod run;
pub mod trec;

use crosslsa_core::{Error, Result};
use crosslsa_index::hubness;
pub use crosslsa_index::hubness::HUBNESS;
use crosslsa_index::ranking::{Comparison, Effort, SPARE, rank};
use crosslsa_kernels::Hit;
use crosslsa_space::{Pipeline, Space};
use crosslsa_text::Analyzer;

pub use self::ranking::Ranking;
use crate::Texts;
use crate::comparison::{Folding, Wording, expansion, glossaries};
use crate::named::named;
use crate::texts::doubt_language;

/// The first pass looks at every dimension, and at all but the lightest grams.
const EFFORT: Effort = Effort { dimensions: usize::MAX, grams: 64 };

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
fn search(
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
        Folding { space, side: sides[0], texts: &queries.texts, weights: &[1.0] },
        Folding { space, side: sides[1], texts: &documents.texts, weights: &[1.0] },
    ];
    let comparison = Comparison::latent(items, &words.monitor);
    let asked = Vec::from_iter(0..queries.ids.len() as u32);
    let find = |comparison: Comparison| {
        let mut lists = comparison.shortlist(&asked, options.top.saturating_add(SPARE), EFFORT)?;
        comparison.score(&mut lists).map(|()| lists)
    };
    let mut lists = match options.method {
        Method::Lsa => {
            for side in [&queries, &documents] {
                doubt_language(&side.origin, &side.language, &side.texts, &words.monitor);
            }
            find(comparison)?
        }
        Method::Hybrid => {
            let wordings = [
                Wording::new(space, words, sides[0], &queries.texts, &queries.origin)?,
                Wording::new(space, words, sides[1], &documents.texts, &documents.origin)?,
            ];
            let glossaries = glossaries(space, sides, &[]);
            let mut lists =
                find(comparison.with_spellings(wordings.each_ref().map(|it| &it.bags), &glossaries))?;
            weigh_lengths(&mut lists, &wordings, expansion(space, sides));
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

fn ensure_a_word(words: &Pipeline, side: &Texts, purpose: &str) -> Result<()> {
    let analyzer = Analyzer::new(&words.tokenizer, &side.language);
    for text in &*side.texts {
        if analyzer.tokens(&[text])?.of(0).len() > 0 {
            return Ok(());
        }
    }
    Err(Error::in_file(&side.origin, format!("there is no word or number to {purpose}")))
}

/// A translation is about `expansion` times as long as its source.
fn weigh_lengths(lists: &mut [Vec<Hit>], [queries, documents]: &[Wording; 2], expansion: f32) {
    let lengths = documents.lengths();
    for (hits, length) in lists.iter_mut().zip(queries.lengths()) {
        for hit in hits {
            let ratio = (lengths[hit.index as usize] + LENGTH_PRIOR) / (length * expansion + LENGTH_PRIOR);
            hit.score *= 1.0 - LENGTH_LOSS * ratio.ln().abs().min(1.0);
        }
    }
}

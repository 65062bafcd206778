//! Ranking documents for queries, in another language or the same.
//!
//! Every search runs on an [`Index`], whether that was saved or is made for the one call. By default a query's
//! answer depends on no other query, and a longer list only adds to it.

mod indexing;
mod language;
mod ranking;
mod run;
pub mod trec;

use crosslsa_core::{Monitor, Result};
use crosslsa_index::hubness;
pub use crosslsa_index::search::{Index, Passage};
use crosslsa_kernels::Hit;

pub use self::indexing::{Addition, Clash, describe};
pub use self::ranking::{Found, Ranking};
use crate::Texts;
use crate::checks::ensure_positive;
use crate::named::named;

/// How many documents beyond those asked for the queries compete for.
const CONTESTED: usize = 30;

/// A way to score a query and a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// BM25 over translations, forms and names, with the latent cosine and the ratio of the lengths.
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
    /// Whether each hit comes with its best [`Passage`].
    pub passages: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { top: 10, method: Method::default(), hubness: 0.0, passages: false }
    }
}

impl Options {
    fn check(&self) -> Result<()> {
        ensure_positive("top", self.top)?;
        hubness::check(self.hubness)
    }
}

/// Ranks the documents of `index` for each of `queries`.
fn search(index: &Index, queries: Texts, options: &Options, monitor: &Monitor) -> Result<Ranking> {
    options.check()?;
    let side = language::side_of(index, &queries, "search for", monitor)?;
    let texts = Vec::from_iter(queries.texts.iter().map(String::as_str));
    let depth = if options.hubness > 0.0 { options.top.saturating_add(CONTESTED) } else { options.top };
    let space = index.space();
    // Without a dictionary, only the space leads from one language to another.
    let is_latent =
        options.method == Method::Lsa || (space.dictionary.is_none() && space.features.sides.len() > 1);
    let mut lists = if is_latent {
        index.nearest(side, &texts, depth, monitor)?
    } else {
        index.search(side, &texts, depth, monitor)?
    };
    if options.hubness > 0.0 {
        compete(&mut lists, index.len(), options);
    }
    report_unanswered(&queries, &lists, monitor);
    Ranking::new(index, side, queries, lists, options.passages, monitor)
}

fn compete(lists: &mut [Vec<Hit>], documents: usize, options: &Options) {
    hubness::correct(lists, documents, options.hubness);
    for hits in lists {
        hits.retain(|hit| hit.score > 0.0);
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        hits.truncate(options.top);
    }
}

fn report_unanswered(queries: &Texts, lists: &[Vec<Hit>], monitor: &Monitor) {
    let Some(first) = lists.iter().position(Vec::is_empty) else { return };
    let count = lists.iter().filter(|hits| hits.is_empty()).count();
    monitor.notice(match lists.len() {
        1 => "no document matches the query".to_owned(),
        total => format!(
            "{}: {count} of {total} queries are like no document, the first being {}",
            queries.origin, queries.ids[first]
        ),
    });
}

//! What a search finds.

use crosslsa_core::{Link, Monitor, Result, Table, row};
use crosslsa_index::search::{Index, Passage};
use crosslsa_kernels::Hit;
use rayon::prelude::*;

use crate::Texts;

/// What stands on each side of a matching word in a table, as in Markdown.
const MARK: &str = "**";

/// A document that was found for a query.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// Its number in the index.
    pub index: u32,
    /// Its id.
    pub id: String,
    /// Its language, if the documents have several.
    pub language: Option<String>,
    /// From 0 to 1.
    pub score: f32,
    /// Where it matches best, if [`Options::passages`](super::Options::passages) asked.
    pub passage: Option<Passage>,
}

/// The answer to each query.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// What was asked.
    pub queries: Texts,
    /// For each query its documents, the best first. There are none if it is like no document.
    pub hits: Vec<Vec<Found>>,
    has_languages: bool,
    has_passages: bool,
}

impl Ranking {
    /// Looks up the `lists` that `index` gave for `queries`, which are in the language `side`.
    pub(super) fn new(
        index: &Index,
        side: usize,
        queries: Texts,
        lists: Vec<Vec<Hit>>,
        has_passages: bool,
        monitor: &Monitor,
    ) -> Result<Self> {
        let has_languages = index.languages().len() > 1;
        let look_up = |query: &str, hit: Hit| {
            let document = hit.index as usize;
            let mut found = Found {
                index: hit.index,
                id: index.id(document)?.into(),
                language: None,
                score: hit.score,
                passage: None,
            };
            if has_languages {
                found.language = Some(index.language(document)?.to_owned());
            }
            if has_passages {
                monitor.step("finding passages", 0, None)?;
                found.passage = Some(index.passage(side, query, document)?);
            }
            Ok(found)
        };
        let answers = queries.texts.par_iter().zip(lists);
        let hits = answers.map(|(query, hits)| hits.into_iter().map(|hit| look_up(query, hit)).collect());
        Ok(Self { hits: hits.collect::<Result<_>>()?, queries, has_languages, has_passages })
    }

    /// Each hit, with the id of its query and its rank from 1.
    fn ranked(&self) -> impl Iterator<Item = (&String, usize, &Found)> {
        let lists = self.queries.ids.iter().zip(&self.hits);
        lists.flat_map(|(query, hits)| (1..).zip(hits).map(move |(rank, hit)| (query, rank, hit)))
    }

    /// `source target rank score`; then `language` if the documents have several, and `text` if there are passages.
    pub fn table(&self) -> Table {
        let mut columns = vec!["source", "target", "rank", "score"];
        if self.has_languages {
            columns.push("language");
        }
        if self.has_passages {
            columns.push("text");
        }
        let rows = self.ranked().map(|(query, rank, hit)| {
            let mut row = row![query, &hit.id, rank, hit.score];
            row.extend(hit.language.as_ref().map(Into::into));
            row.extend(hit.passage.as_ref().map(|passage| passage.marked(MARK, MARK).into()));
            row
        });
        Table::new(&columns, rows)
    }

    /// Each hit as a link from its query. Where the documents have several languages, an id is written as `en:id`.
    pub fn links(&self) -> Vec<Link> {
        let link = |(query, _, hit): (&String, usize, &Found)| Link {
            source: query.clone(),
            target: hit.language.as_ref().map_or_else(|| hit.id.clone(), |tag| format!("{tag}:{}", hit.id)),
            score: hit.score.into(),
        };
        self.ranked().map(link).collect()
    }
}

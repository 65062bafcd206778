//! The calls: searching an index, or documents with a model; and scoring a search.

use std::collections::HashSet;
use std::path::Path;

use crosslsa_core::{Corpus, Error, Evaluator, Link, Result, Run, Scores, Spec};
use crosslsa_space::{Space, find_language};

use super::{Index, Options, Ranking, search, trec};
use crate::{Context, Texts};

/// Less text than this uses so few terms that it pays to read only their vectors.
const LITTLE_TEXT: usize = 1 << 16;

impl Context<'_> {
    /// Ranks `documents` for each of `queries`. Each corpus has one language.
    pub fn search(
        &self,
        space: &Space,
        queries: Corpus,
        documents: Corpus,
        options: &Options,
    ) -> Result<Ranking> {
        self.search_texts(space, [Texts::read(queries)?, Texts::read(documents)?], options)
    }

    fn search_texts(
        &self,
        space: &Space,
        [queries, documents]: [Texts; 2],
        options: &Options,
    ) -> Result<Ranking> {
        // Mistakes are found before the documents are indexed.
        options.check()?;
        space.features.side(&queries.language)?;
        search(&self.index_texts(space, documents)?, queries, options, self.monitor)
    }

    /// Ranks the documents of `index` for each of `queries`, which have one language.
    pub fn search_index(&self, index: &Index, queries: Corpus, options: &Options) -> Result<Ranking> {
        search(index, Texts::read(queries)?, options, self.monitor)
    }

    /// As [`search_index`](Self::search_index) with the index at `path`, of which only a part is read.
    pub fn search_saved(&self, path: &Path, queries: Corpus, options: &Options) -> Result<Ranking> {
        let queries = Texts::read(queries)?;
        let index = if is_little([&queries]) {
            Index::open_for(path, self.registry, &queries.language, &queries.texts)?
        } else {
            self.open_index(path)?
        };
        search(&index, queries, options, self.monitor)
    }

    /// As [`search`](Self::search) with the model at `path`, of which a small search reads only a part.
    pub fn search_model(
        &self,
        path: &Path,
        queries: Corpus,
        documents: Corpus,
        options: &Options,
    ) -> Result<Ranking> {
        let sides = [Texts::read(queries)?, Texts::read(documents)?];
        let space = if is_little(&sides) {
            Space::load_for(
                path,
                self.registry,
                &sides.each_ref().map(|side| (&*side.language, &*side.texts)),
            )?
        } else {
            self.load(path)?
        };
        self.search_texts(&space, sides, options)
    }

    /// The language that a query is taken to be in: the first of the model at `path` that is not that
    /// of the `documents`, if it has another.
    pub fn query_language(&self, path: &Path, documents: &str) -> Result<String> {
        let tags = Space::languages(path)?;
        let own = find_language(tags.iter().map(String::as_str), documents)?;
        Ok(tags.get(usize::from(own == 0)).unwrap_or(&tags[own]).clone())
    }

    /// Searches as deep as `evaluator` looks, and scores the result against `relevant`. Without that, the
    /// right document for a query is its mate: the one with the same id.
    pub fn eval_search(
        &self,
        space: &Space,
        [queries, documents]: [Corpus; 2],
        relevant: Option<&trec::Qrels>,
        options: &Options,
        evaluator: &Spec,
    ) -> Result<(Scores, Run)> {
        let evaluator = self.registry.build::<dyn Evaluator>(evaluator)?;
        let sides = [Texts::read(queries)?, Texts::read(documents)?];
        let [sources, targets] = sides.each_ref().map(|side| side.ids.clone());
        let ranking = self.search_texts(space, sides, &Options { top: evaluator.depth(), ..*options })?;
        let run = Run { links: ranking.links(), sources, targets };
        let scores = match relevant {
            Some(trec::Qrels { origin, links }) => {
                let scores = evaluator.evaluate(&run, &trec::unescape(links, &run));
                scores.map_err(|cause| Error::in_file(origin, cause))?
            }
            None => evaluator.evaluate(&run, &mates(&run)?)?,
        };
        Ok((scores, run))
    }
}

fn is_little<'a>(sides: impl IntoIterator<Item = &'a Texts>) -> bool {
    sides.into_iter().flat_map(|side| &*side.texts).map(String::len).sum::<usize>() < LITTLE_TEXT
}

fn mates(run: &Run) -> Result<Vec<Link>> {
    // Line numbers fit whatever the files are, so only their ends can show that they are not aligned.
    let lines = |ids: &[String]| {
        ids.iter().try_fold(0, |before, id| id.parse().ok().filter(|&line: &u64| line > before))
    };
    if let Some((queries, documents)) = lines(&run.sources).zip(lines(&run.targets))
        && queries != documents
    {
        return Err(Error::invalid(format!(
            "there are {queries} lines of queries and {documents} of documents, so they are not mates line by \
             line; give the relevant documents as qrels"
        )));
    }
    let documents: HashSet<&String> = run.targets.iter().collect();
    if !run.sources.iter().any(|id| documents.contains(id)) {
        return Err(Error::invalid(format!(
            "no document has the id of a query, such as `{}`; give the relevant documents as qrels",
            run.sources[0]
        )));
    }
    Ok(run.sources.iter().map(|id| Link { source: id.clone(), target: id.clone(), score: 1.0 }).collect())
}

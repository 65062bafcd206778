//! `crosslsa search` and `crosslsa eval search`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use crosslsa::files::open_rows;
use crosslsa::search::{Index, Method, Options, trec};
use crosslsa::space::is_model;
use crosslsa::{Corpus, Run, Side, Spec, output};

use crate::Shell;

/// Rank the documents of an index, or of one side, for each query
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa search articles.index --query 'floods in Jakarta'
  crosslsa search articles.index en=queries.txt --top 5
  crosslsa search en-id.model id=articles/ --query 'floods in Jakarta'
  crosslsa search en-id.model en=queries.txt id=articles/ --top 5")]
pub struct Args {
    /// A file that `crosslsa index` or `crosslsa train` wrote
    #[arg(value_name = "INDEX|MODEL")]
    file: PathBuf,
    /// The queries, unless --query gives them; then, with a model, the documents
    #[arg(num_args = 0..=2, value_name = "LANG=PATH")]
    sides: Vec<Side>,
    /// Search for this text, and show the passages that match (repeatable)
    #[arg(long, value_name = "TEXT")]
    query: Vec<String>,
    /// The language of --query [default: the model's first other than those of the documents]
    #[arg(long, value_name = "LANG", requires = "query")]
    from: Option<String>,
    /// Documents for each query
    #[arg(long, value_name = "N", default_value_t = Options::default().top)]
    top: usize,
    /// Show the passages for a file of queries too
    #[arg(long)]
    passages: bool,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    let Args { file, sides, query, from, top, passages, search } = args;
    let engine = &shell.engine;
    let options = Options { top, passages: passages || !query.is_empty(), ..search.options() };
    search.check(&sides, [&file])?;
    let (queries, documents) = match (&sides[..], query.is_empty()) {
        ([], false) => (None, None),
        ([documents], false) => (None, Some(documents)),
        ([queries], true) if !is_model(&file) => (Some(queries), None),
        ([queries, documents], true) => (Some(queries), Some(documents)),
        _ => bail!(
            "give the queries, as en=QUERIES or with --query; and after a model the documents too, as id=DOCUMENTS"
        ),
    };
    let queries = match (queries, from, documents) {
        (Some(side), ..) => engine.open_side(side)?,
        (None, Some(language), _) => Corpus::from_texts([(language, query)])?,
        (None, None, Some(side)) => {
            Corpus::from_texts([(engine.query_language(&file, &side.language)?, query)])?
        }
        (None, None, None) => Corpus::from_texts([(Index::query_language_of(&file)?, query)])?,
    };
    let ranking = match documents {
        Some(side) => engine.search_model(&file, queries, engine.open_side(side)?, &options)?,
        None => engine.search_saved(&file, queries, &options)?,
    };
    search.write(|| Run { links: ranking.links(), ..Run::default() })?;
    shell.print(&ranking.table())
}

/// Score a search by precision at 1, MRR, nDCG and recall
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa eval search en-id.model en=test.en id=test.id
  crosslsa eval search en-id.model en=topics/ id=articles/ --qrels qrels.txt --run run.txt")]
pub struct EvalArgs {
    /// A file that `crosslsa train` wrote
    model: PathBuf,
    /// The queries, as LANG=PATH
    queries: Side,
    /// The documents, as LANG=PATH
    documents: Side,
    /// The relevant documents, as TREC qrels [default: the one with the query's id]
    #[arg(long, value_name = "FILE")]
    qrels: Option<PathBuf>,
    /// How to score, such as search:depth=100 (see `crosslsa list evaluator`)
    #[arg(long, value_name = "SPEC", default_value = "search")]
    evaluator: Spec,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn evaluate(args: EvalArgs, shell: &Shell) -> Result<()> {
    let EvalArgs { model, queries, documents, qrels, evaluator, search } = args;
    let engine = &shell.engine;
    let sides = [queries, documents];
    search.check(&sides, qrels.iter().chain([&model]))?;
    let relevant = qrels.map(|path| trec::read_qrels(open_rows(&path)?)).transpose()?;
    let space = engine.load(&model)?;
    let sides = [engine.open_side(&sides[0])?, engine.open_side(&sides[1])?];
    let (scores, run) =
        engine.eval_search(&space, sides, relevant.as_ref(), &search.options(), &evaluator)?;
    search.write(|| run)?;
    shell.print(&scores.table())
}

/// How to search, and where to keep the run.
#[derive(clap::Args)]
struct SearchFlags {
    /// hybrid (translated words, names and the space) or lsa (the space alone)
    #[arg(long, value_name = "METHOD", default_value_t = Options::default().method)]
    method: Method,
    /// From 0 to 1: how far a document is marked down for suiting other queries; try 0.5 where each has its own
    #[arg(long, value_name = "X", default_value_t = Options::default().hubness)]
    hubness: f32,
    /// Also write the ranking as a TREC run
    #[arg(long, value_name = "FILE")]
    run: Option<PathBuf>,
}

impl SearchFlags {
    fn options(&self) -> Options {
        Options { method: self.method, hubness: self.hubness, ..Options::default() }
    }

    fn check<'a>(&self, sides: &'a [Side], others: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let inputs: Vec<_> = sides.iter().map(|side| &side.path).chain(others).collect();
        if let Some(run) = &self.run {
            output::ensure_format(run, "a TREC run", &["txt"])?;
        }
        Ok(output::ensure_usable(self.run.as_slice(), &inputs)?)
    }

    fn write(&self, run: impl FnOnce() -> Run) -> Result<()> {
        let Some(path) = &self.run else { return Ok(()) };
        Ok(output::write(path, |out| trec::write_run(out, &run(), &format!("crosslsa-{}", self.method)))?)
    }
}

//! `crosslsa concepts` and `crosslsa eval concepts`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use crosslsa::concepts::{Contest, Files, Judgements, Method, Options, Problem, Weights};
use crosslsa::files::dictionary;
use crosslsa::{CorpusFiles, Input, Rank, Side, Spec};

use crate::Shell;

/// Link the concepts of a lexicon to the senses or words of another language
#[derive(clap::Args)]
#[command(
    after_help = "A lexicon is a WordNet directory, a WN-LMF file, an OMW tab file, or a table with the \
columns id, words, gloss and examples. With no TARGET, the concepts get words from the dictionary and the model.

Examples:
  crosslsa concepts en-id.model en=wordnet/ id=senses.tsv --dictionary en-id.tsv --sheet review.tsv
  crosslsa concepts en-id.model en=wordnet/ id=senses.tsv --concept bank --explain
  crosslsa concepts en-id.model en=wordnet/ id=senses.tsv --reviewed review.tsv --lmf id.xml
  crosslsa concepts en-id.model en=wordnet/ --dictionary en-id.tsv --min-score 0.7 --ili ili.tab --lmf id.xml"
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemFlags,
    /// hybrid, lsa (Margaretha and Manurung's), or the baselines freq and random
    #[arg(long, value_name = "METHOD", default_value_t = Options::default().method)]
    method: Method,
    /// Map only the concepts with this id or word (repeatable)
    #[arg(long = "concept", value_name = "ID|WORD")]
    only: Vec<String>,
    /// Show which words of each concept and sense the space knows, and list unmapped concepts
    #[arg(long)]
    explain: bool,
    /// Take only the links that this filled-in sheet accepts (repeatable)
    #[arg(long, value_name = "FILE", conflicts_with = "explain")]
    reviewed: Vec<PathBuf>,
    /// With --reviewed, also keep the method's links for the concepts that have no verdict
    #[arg(long, requires = "reviewed")]
    keep_unreviewed: bool,
    /// Write a review sheet, with both glosses side by side
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    sheet: Option<PathBuf>,
    /// Write the links as a wordnet in OMW tab form
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    omw: Option<PathBuf>,
    /// Write the links as a wordnet in WN-LMF
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    lmf: Option<PathBuf>,
    /// ILIs for that wordnet, where the source has none: a table of ILIs and the concepts' ids
    #[arg(long, value_name = "FILE", requires = "lmf", help_heading = "Output")]
    ili: Option<PathBuf>,
    /// The name of that wordnet
    #[arg(long, value_name = "TEXT", default_value_t = Files::default().name, help_heading = "Output")]
    name: String,
    /// Its licence
    #[arg(long, alias = "license", value_name = "TEXT", default_value_t = Files::default().licence, help_heading = "Output")]
    licence: String,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    let Args {
        problem,
        method,
        only,
        explain,
        reviewed,
        keep_unreviewed,
        sheet,
        omw,
        lmf,
        ili,
        name,
        licence,
    } = args;
    let files = Files { sheet, omw, lmf, name, licence };
    files.ensure_usable(&[problem.paths(), reviewed.clone(), Vec::from_iter(ili.clone())].concat())?;
    let options = Options { method, only, explain, ..problem.options(shell) };
    let review = Judgements::open(&reviewed, &shell.engine.monitor)?;
    problem.with(shell, ili.as_deref(), &review, |problem| {
        let mut mapping = shell.engine.concepts(problem, &options)?;
        if !reviewed.is_empty() {
            shell.engine.review(&mut mapping, &review, keep_unreviewed)?;
        }
        mapping.write(&files)?;
        shell.print(&mapping.table())
    })
}

/// Score concept mapping against gold links, or by its agreement with judges
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa eval concepts en-id.model en=wordnet/ id=senses.tsv --dictionary en-id.tsv --gold links.tsv
  crosslsa eval concepts en-id.model en=wordnet/ id=senses.tsv --judgements ana.tsv --judgements budi.tsv
  crosslsa eval concepts en-id.model en=wordnet/ --dictionary en-id.tsv --gold wn-data-ind.tab")]
pub struct EvalArgs {
    #[command(flatten)]
    problem: ProblemFlags,
    /// The right links, as source and target ids [default: the same id in both lexicons]; with no TARGET, a wordnet
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
    /// Give the precision of hybrid's links above each score; the default with no TARGET
    #[arg(long, requires = "gold", conflicts_with_all = ["judgements", "methods", "ranks", "evaluator"])]
    precision: bool,
    /// Give Fleiss' kappa with the verdicts of this filled-in review sheet (repeatable)
    #[arg(long, alias = "judgments", value_name = "FILE", conflicts_with_all = ["gold", "evaluator"])]
    judgements: Vec<PathBuf>,
    /// The methods to compare [default: random, lsa, hybrid, and freq with --corpus]
    #[arg(long = "method", value_name = "METHOD,...", value_delimiter = ',')]
    methods: Vec<Method>,
    /// Run lsa at each of these ranks, such as 10%,25%,50% [default: the model's]
    #[arg(long = "rank", value_name = "K,...", value_delimiter = ',')]
    ranks: Vec<Rank>,
    /// How to score against gold links [default: concepts, as deep as --top]
    #[arg(long, value_name = "SPEC")]
    evaluator: Option<Spec>,
}

pub fn evaluate(args: EvalArgs, shell: &Shell) -> Result<()> {
    let EvalArgs { problem: flags, gold, precision, judgements: sheets, methods, ranks, evaluator } = args;
    let engine = &shell.engine;
    let options = flags.options(shell);
    let contest = Contest { methods, ranks };
    let judgements = Judgements::open(&sheets, &engine.monitor)?;
    flags.with(shell, None, &judgements, |problem| {
        let every_link = |method| {
            let min_score = options.min_score.or(Some(0.0));
            engine.concepts(problem, &Options { method, min_score, ..options.clone() })
        };
        let table = match (&flags.target, &gold) {
            _ if !sheets.is_empty() => engine.agreement(problem, &judgements, &options, &contest)?.table(),
            (None, None) => {
                bail!("there is nothing to score against; give a wordnet of the words' language as --gold")
            }
            (None, Some(path)) => {
                ensure!(
                    contest.methods.len() < 2 && contest.ranks.is_empty() && evaluator.is_none(),
                    "with no TARGET, one --method is scored, with no --rank or --evaluator"
                );
                let wordnet = engine
                    .lexicon(&Side { language: problem.target.language.clone(), path: path.clone() })?;
                every_link(contest.methods.first().copied().unwrap_or_default())?
                    .precision_by_words(&wordnet)?
                    .table()
            }
            (Some(_), Some(path)) if precision => {
                every_link(Method::Hybrid)?.precision(&dictionary::read(path, &engine.monitor)?)?.table()
            }
            (Some(target), _) => {
                let evaluator =
                    evaluator.map_or_else(|| format!("concepts:depth={}", options.top).parse(), Ok)?;
                let links = shell.dictionary(gold.as_deref())?;
                let accuracy =
                    engine.eval_concepts(problem, links.as_deref(), &options, &contest, &evaluator);
                let origin = gold.as_ref().unwrap_or(&target.path).display();
                accuracy.with_context(|| format!("scoring against {origin}"))?.table()
            }
        };
        shell.print(&table)
    })
}

/// What is mapped, and with what.
#[derive(clap::Args)]
struct ProblemFlags {
    /// A file that `crosslsa train` wrote
    model: PathBuf,
    /// The concepts, as LANG=LEXICON
    source: Side,
    /// The senses, as LANG=LEXICON [default: the words that translate the concepts' own]
    target: Option<Side>,
    /// With no TARGET, the language of the words [default: the model's first other one]
    #[arg(long, value_name = "LANG", conflicts_with = "target")]
    to: Option<String>,
    /// Suggest the senses of these translations of a concept's words [default: the model suggests]
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// Let the model suggest senses where the dictionary has none
    #[arg(long, requires = "dictionary", requires = "target")]
    widen: bool,
    /// Senses for each concept
    #[arg(long, value_name = "N", default_value_t = Options::default().top)]
    top: usize,
    /// Leave out the links that score less; hybrid's score is a probability [default: none, or 0.5 with no TARGET]
    #[arg(long, value_name = "SCORE")]
    min_score: Option<f32>,
    /// The shares of words, gloss and examples [default: 30/60/10, or 60/30/10 for lsa and freq]
    #[arg(long, value_name = "W/G/E")]
    weights: Option<Weights>,
    /// For hybrid, from 0 to 1: how far a sense is marked down for suiting other concepts
    #[arg(long, value_name = "X", default_value_t = Options::default().hubness)]
    hubness: f32,
    /// For freq: the model's training corpus, as its sides or its one file
    #[arg(long, value_name = "CORPUS", num_args = 1..)]
    corpus: Vec<Input>,
    /// For freq: the document ids that grouped that corpus
    #[arg(long, value_name = "FILE", requires = "corpus")]
    doc_ids: Option<PathBuf>,
}

impl ProblemFlags {
    fn options(&self, shell: &Shell) -> Options {
        Options {
            weights: self.weights,
            top: self.top,
            min_score: self.min_score,
            hubness: self.hubness,
            widen: self.widen,
            seed: shell.flags.seed,
            ..Options::default()
        }
    }

    fn corpus(&self) -> CorpusFiles {
        CorpusFiles { inputs: self.corpus.clone(), doc_ids: self.doc_ids.clone(), ..CorpusFiles::default() }
    }

    fn paths(&self) -> Vec<PathBuf> {
        let named = [&self.model, &self.source.path].into_iter().chain(&self.dictionary);
        let named = named.chain(self.target.as_ref().map(|target| &target.path));
        named.cloned().chain(self.corpus().paths()).collect()
    }

    /// Reads all of the problem, and lends it to `work`. A list of words also has those that `review` names.
    fn with(
        &self,
        shell: &Shell,
        ili: Option<&Path>,
        review: &Judgements,
        work: impl FnOnce(&Problem) -> Result<()>,
    ) -> Result<()> {
        let engine = &shell.engine;
        let space = engine.load(&self.model)?;
        let mut source = engine.lexicon(&self.source)?;
        if let Some(path) = ili {
            source.add_ili(path, &engine.monitor)?;
        }
        let dictionary = shell.dictionary(self.dictionary.as_deref())?;
        let mut target = match &self.target {
            Some(side) => engine.lexicon(side)?,
            None => engine.word_list(&space, &source, self.to.as_deref(), dictionary.as_deref())?,
        };
        target.add_reviewed(review);
        let mut matrix = None;
        if !self.corpus.is_empty() {
            let languages = space.features.sides.iter().map(|side| side.language.tag.clone()).collect();
            let corpus = engine.open(&CorpusFiles { languages, ..self.corpus() })?;
            matrix = Some(engine.matrix_of(&space, corpus)?);
        }
        work(&Problem {
            dictionary: dictionary.as_deref(),
            matrix: matrix.as_ref(),
            ..Problem::new(&space, &source, &target)
        })
    }
}

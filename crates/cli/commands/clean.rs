//! `crosslsa clean`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use crosslsa::clean::{self, Cleaning, Options};
use crosslsa::{Input, Spec, output};

use crate::Shell;
use crate::flags::PairFlags;

/// Judge each row of a corpus, and keep the translations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa clean memory.tmx -o kept.tmx --rejected rejected.tsv
  crosslsa clean en=corpus.en de=corpus.de -o kept.tsv.gz --format tsv > verdicts.tsv")]
pub struct Args {
    #[command(flatten)]
    rows: Rows,
    /// Also write the rows that are kept, as a .tmx, .tsv or .jsonl corpus
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the others, each with its reason
    #[arg(long, value_name = "FILE")]
    rejected: Option<PathBuf>,
}

/// Score the verdicts on rows against labels
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crosslsa eval clean en=en.txt fr=fr.txt --gold labels.tsv")]
pub struct EvalArgs {
    #[command(flatten)]
    rows: Rows,
    /// The right verdicts, as a table with the columns segment and keep that `clean` prints
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// How to score [default: clean]
    #[arg(long, value_name = "SPEC")]
    evaluator: Option<Spec>,
}

#[derive(clap::Args)]
struct Rows {
    /// Two aligned sides as LANG=PATH, or a multilingual file
    #[arg(required = true, value_name = "CORPUS")]
    inputs: Vec<Input>,
    #[command(flatten)]
    reading: PairFlags,
    /// Start from the word translations in a model of these languages
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
}

impl Rows {
    fn clean(&self, output: Option<&Path>, rejected: Option<&Path>, shell: &Shell) -> Result<Cleaning> {
        let files = self.reading.files(&self.inputs);
        let mut inputs = files.paths();
        inputs.extend(self.model.clone());
        output::ensure_usable(&Vec::from_iter(output.into_iter().chain(rejected)), &inputs)?;
        let engine = &shell.engine;
        let model = shell.model(self.model.as_deref())?;
        Ok(engine.clean(engine.open_lines(&files)?, &Options { model: model.as_ref(), output, rejected })?)
    }
}

pub fn run(Args { rows, output, rejected }: Args, shell: &Shell) -> Result<()> {
    let cleaning = rows.clean(output.as_deref(), rejected.as_deref(), shell)?;
    shell.print_rows(&Cleaning::COLUMNS, cleaning.cells())
}

pub fn evaluate(args: EvalArgs, shell: &Shell) -> Result<()> {
    let labels = clean::read_labels(&args.gold)?;
    let cleaning = args.rows.clean(None, None, shell)?;
    let scores = shell.engine.eval_clean(&cleaning, &labels, args.evaluator.as_ref());
    shell.print(&scores.with_context(|| format!("scoring against {}", args.gold.display()))?.table())
}

//! `crosslsa pair`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use crosslsa::pair::{self, Options, Pairing};
use crosslsa::{Side, Spec, files, output};

use crate::Shell;

/// Find which documents of two unordered collections translate each other
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa pair en=pages/en ja=pages/ja
  crosslsa pair en=pages/en ja=pages/ja -o pairs.tsv && crosslsa words pairs.tsv")]
pub struct Args {
    #[command(flatten)]
    collections: Collections,
    /// Also write the paired texts, as a .tsv, .tmx or .jsonl corpus that `words` and `train` read
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Score the pairs found against a list of the right ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crosslsa eval pair en=pages/en ja=pages/ja --gold gold.tsv")]
pub struct EvalArgs {
    #[command(flatten)]
    collections: Collections,
    /// Every right pair, as a table of source and target ids
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// How to score [default: pair]
    #[arg(long, value_name = "SPEC")]
    evaluator: Option<Spec>,
}

#[derive(clap::Args)]
struct Collections {
    /// The first collection, as LANG=PATH: a file of one document a line, or a directory of documents
    source: Side,
    /// The second collection, likewise
    target: Side,
    /// Add the evidence of a space trained on these languages; it helps most with single sentences
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// How to cut text into words
    #[arg(long, value_name = "SPEC", default_value_t = Options::default().tokenizer)]
    tokenizer: Spec,
}

impl Collections {
    fn pair(&self, shell: &Shell) -> Result<Pairing> {
        let engine = &shell.engine;
        let sides = [engine.open_side(&self.source)?, engine.open_side(&self.target)?];
        let model = shell.model(self.model.as_deref())?;
        Ok(engine.pair(sides, &Options { tokenizer: self.tokenizer.clone(), model: model.as_ref() })?)
    }
}

pub fn run(Args { collections, output }: Args, shell: &Shell) -> Result<()> {
    if let Some(path) = &output {
        let Collections { source, target, model, .. } = &collections;
        let inputs: Vec<_> = [&source.path, &target.path].into_iter().chain(model).collect();
        output::ensure_usable(&[path], &inputs)?;
        pair::ensure_savable(path, [&source.language, &target.language])?;
    }
    let pairing = collections.pair(shell)?;
    if let Some(path) = &output {
        pair::save(&pairing, path)?;
    }
    shell.print(&pairing.table())
}

pub fn evaluate(args: EvalArgs, shell: &Shell) -> Result<()> {
    let gold = files::dictionary::read(&args.gold, &shell.engine.monitor)?;
    let pairing = args.collections.pair(shell)?;
    let scores = shell.engine.eval_pair(&pairing, &gold, args.evaluator.as_ref());
    shell.print(&scores.with_context(|| format!("scoring against {}", args.gold.display()))?.table())
}

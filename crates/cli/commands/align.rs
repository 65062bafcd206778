//! `crosslsa align`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use crosslsa::align::{self, Alignment, Files, Options, Segments};
use crosslsa::{CorpusFiles, Input, Spec};

use crate::Shell;
use crate::flags::PairFlags;

/// Set the sentences of documents beside their translations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa align en=novel.txt fr=roman.txt -o memory.tmx --report novel.html
  crosslsa align en=pages/en ja=pages/ja -o sentences.tsv
  crosslsa pair en=crawl/en ja=crawl/ja -o pairs.tmx && crosslsa align pairs.tmx -o memory.tmx")]
pub struct Args {
    #[command(flatten)]
    documents: Documents,
    /// Also write the confident beads, as a .tmx, .tsv or .jsonl corpus
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The least probability of a bead that is written; those below it are marked in the report
    #[arg(long, value_name = "P", default_value_t = align::CONFIDENT)]
    min_score: f32,
    /// Also write both texts side by side, as one HTML page
    #[arg(long, value_name = "HTML")]
    report: Option<PathBuf>,
}

/// Score the beads found against the right ones
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  crosslsa eval align en=en.txt fr=fr.txt --segments lines --gold gold.tsv"
)]
pub struct EvalArgs {
    #[command(flatten)]
    documents: Documents,
    /// The right beads, as a table with the columns document, source and target that `align` prints
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// How to score [default: align]
    #[arg(long, value_name = "SPEC")]
    evaluator: Option<Spec>,
}

#[derive(clap::Args)]
struct Documents {
    /// Two texts or two directories as LANG=PATH, or one multilingual file of document pairs
    #[arg(required = true, value_name = "CORPUS")]
    inputs: Vec<Input>,
    #[command(flatten)]
    reading: PairFlags,
    /// sentences (split running text) or lines (each line is a sentence already)
    #[arg(long, value_name = "KIND", default_value_t)]
    segments: Segments,
    /// Start from the word translations in a model of these languages
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// Start from a list of word translations, from the first language into the second
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
}

impl Documents {
    fn files(&self) -> CorpusFiles {
        self.reading.files(&self.inputs)
    }

    fn paths(&self) -> Vec<PathBuf> {
        let mut paths = self.files().paths();
        paths.extend(self.model.iter().chain(&self.dictionary).cloned());
        paths
    }

    fn align(&self, shell: &Shell) -> Result<Alignment> {
        let corpus = shell.engine.open_documents(&self.files())?;
        let model = shell.model(self.model.as_deref())?;
        let dictionary = shell.dictionary(self.dictionary.as_deref())?;
        let options = Options {
            segments: self.segments,
            model: model.as_ref(),
            dictionary: dictionary.as_deref().unwrap_or_default(),
            seed: shell.flags.seed,
            ..Options::default()
        };
        Ok(shell.engine.align(corpus, &options)?)
    }
}

pub fn run(Args { documents, output, min_score, report }: Args, shell: &Shell) -> Result<()> {
    let files = Files { memory: output, report, min_score };
    files.ensure_usable(&documents.paths())?;
    let alignment = documents.align(shell)?;
    files.write(&alignment)?;
    shell.print(&alignment.table())
}

pub fn evaluate(args: EvalArgs, shell: &Shell) -> Result<()> {
    let gold = align::read_gold(&args.gold)?;
    let alignment = args.documents.align(shell)?;
    let scores = shell.engine.eval_align(&alignment, &gold, args.evaluator.as_ref());
    shell.print(&scores.with_context(|| format!("scoring against {}", args.gold.display()))?.table())
}

//! `crosslsa train`.

use std::path::PathBuf;

use anyhow::Result;
use crosslsa::{Space, output, train};

use crate::Shell;
use crate::flags::{CorpusFlags, PipelineFlags};

/// Fit a space to a corpus, and save it as a model
#[derive(clap::Args)]
#[command(
    after_help = "The defaults suit `search` and `concepts`: the 25,000 most widespread character 4-grams of
each language, sublinear tf-idf and rank 400. `--tokenizer word` gives classic LSI instead:
every word, log-entropy and rank 300.

Examples:
  crosslsa train en=en.txt id=id.txt -o en-id.model
  crosslsa train memory.tmx --langs en,fr --tokenizer word -o classic.model"
)]
pub struct Args {
    #[command(flatten)]
    pub corpus: CorpusFlags,
    /// The model file to write
    #[arg(long, short, value_name = "MODEL")]
    pub output: PathBuf,
    #[command(flatten)]
    pub pipeline: PipelineFlags,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    let defaults = train::defaults_for(args.pipeline.text.tokenizer.as_ref());
    let settings = args.pipeline.over(defaults, shell)?;
    let files = args.corpus.files();
    Space::ensure_savable(&args.output)?;
    output::ensure_usable(&[&args.output], &[files.paths(), args.pipeline.text.paths()].concat())?;
    let space = shell.engine.train(shell.engine.open(&files)?, &settings)?;
    space.save(&args.output)?;
    shell.print(&train::describe(&space))
}

//! `crosslsa topics`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use crate::Shell;

/// Show the heaviest terms of each dimension of a model, in each language
#[derive(clap::Args)]
#[command(after_help = "Example:
  crosslsa train en=en.txt id=id.txt --tokenizer word --stopwords auto -o words.model
  crosslsa topics words.model --dimensions 5")]
pub struct Args {
    /// A file that `crosslsa train` wrote
    model: PathBuf,
    /// Show only the first N dimensions [default: all]
    #[arg(long, value_name = "N")]
    dimensions: Option<NonZeroUsize>,
    /// Terms for each dimension and language
    #[arg(long, value_name = "N", default_value = "10")]
    top: NonZeroUsize,
    /// Show only this language
    #[arg(long, value_name = "LANG")]
    lang: Option<String>,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    let space = shell.engine.load(&args.model)?;
    let terms = space.terms(args.lang.as_deref())?;
    if space.features.tokenizer.spec.name == "char" {
        shell
            .engine
            .monitor
            .notice("the terms are character n-grams; for words, train with --tokenizer word");
    }
    shell.print(&terms.topics(args.dimensions.map_or(space.rank(), usize::from), args.top.get()))
}

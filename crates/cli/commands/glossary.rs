//! `crosslsa glossary`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use crosslsa::glossary::{Format, Options};
use crosslsa::{Input, output, space};

use crate::Shell;
use crate::flags::PairFlags;

/// Find the terms of a parallel corpus, each with its translation and an example
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa glossary memory.tmx -o terms.tbx
  crosslsa glossary en=en.txt id=id.txt --min-count 5 --min-score 0.9 --top 500 -o terms.csv")]
pub struct Args {
    /// Aligned sides as LANG=PATH, or one multilingual file
    #[arg(required = true, value_name = "CORPUS")]
    inputs: Vec<Input>,
    #[command(flatten)]
    reading: PairFlags,
    /// The language of the terms [default: the first]
    #[arg(long, value_name = "LANG")]
    from: Option<String>,
    /// The language of their translations [default: the first other one]
    #[arg(long, value_name = "LANG")]
    to: Option<String>,
    /// Leave out the terms that occur fewer than N times
    #[arg(long, value_name = "N", default_value_t = Options::default().min_count)]
    min_count: usize,
    /// Leave out the entries that are less likely than this to be right
    #[arg(long, value_name = "P", default_value_t = Options::default().min_score)]
    min_score: f32,
    /// Keep only the first N entries [default: all]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Write a .tbx, .csv or .tsv file for a CAT tool [default: print the entries]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    let Args { inputs, reading, from, to, min_count, min_score, top, output } = args;
    let files = reading.files(&inputs);
    for path in files.paths() {
        ensure!(
            !space::is_model(&path),
            "{} is a model, which holds no text; give the corpus",
            path.display()
        );
    }
    if let Some(path) = &output {
        output::ensure_usable(&[path], &files.paths())?;
        Format::of(path)?;
    }
    let options = Options { from, to, min_count, min_score, top };
    let glossary = shell.engine.glossary(shell.engine.open(&files)?, &options)?;
    let Some(path) = output else { return shell.print(&glossary.table()) };
    glossary.save(&path)?;
    shell.print(&glossary.summary())
}

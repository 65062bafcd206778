//! `crosslsa harvest`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use crosslsa::Input;
use crosslsa::harvest::{self, Options};

use crate::Shell;

/// Make a translation memory of a pile of files in any languages
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa harvest crawl/ --langs en,id -o memory.tmx
  crosslsa harvest site.warc.gz manuals/ --langs en,ja -o memory.tsv
  crosslsa harvest en=originals/ sw=translations/ --langs en,sw -o memory.tmx")]
pub struct Args {
    /// Files and folders in any languages, or LANG=PATH where the language is known
    #[arg(required = true, value_name = "PATH")]
    inputs: Vec<Input>,
    /// The two languages to take, in order
    #[arg(long, required = true, value_name = "LANG,LANG", value_delimiter = ',')]
    langs: Vec<String>,
    /// The memory to write: .tmx, .tsv or .jsonl
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Also write the units that are rejected at the last step, each with its reason
    #[arg(long, value_name = "FILE")]
    rejected: Option<PathBuf>,
    /// Drop the units whose source has fewer words
    #[arg(long, value_name = "N", default_value_t = Options::default().min_words)]
    min_words: usize,
    /// Start from the word translations in a model of these languages
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
}

pub fn run(Args { inputs, langs, output, rejected, min_words, model }: Args, shell: &Shell) -> Result<()> {
    let [source, target] = &langs[..] else { bail!("--langs takes two languages, as in en,id") };
    let paths = Vec::from_iter(inputs.iter().map(Input::path).chain(model.as_deref()));
    harvest::ensure_savable(Some(&output), rejected.as_deref(), &paths)?;
    let model = shell.model(model.as_deref())?;
    let options = Options { model: model.as_ref(), min_words, seed: shell.flags.seed };
    let harvest = shell.engine.harvest(&inputs, [source, target], &options)?;
    harvest.save(Some(&output), rejected.as_deref())?;
    shell.print(&harvest.table())
}

//! `crosslsa export`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use crosslsa::{export, input, output};

use crate::Shell;

/// Write a model's vectors for other programs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa export en-id.model --as npy -o space
  crosslsa export en-id.model --as word2vec -o en-id.vec
  crosslsa export en-id.model --as word2vec --lang id -o id.bin")]
pub struct Args {
    /// A file that `crosslsa train` wrote
    model: PathBuf,
    /// The format
    #[arg(long = "as", value_enum, value_name = "FORMAT")]
    kind: Kind,
    /// The directory (npy) or file (word2vec) to write
    #[arg(long, short, value_name = "PATH")]
    output: PathBuf,
    /// word2vec: write one language, with no prefix such as `en:` on its keys
    #[arg(long, value_name = "LANG")]
    lang: Option<String>,
    /// word2vec: write the binary format [default: if PATH ends in .bin]
    #[arg(long)]
    binary: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A directory with u.npy, s.npy and terms.tsv
    Npy,
    /// One file of term vectors, as gensim and fastText read them
    Word2vec,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    match args.kind {
        Kind::Npy => {
            ensure!(args.lang.is_none() && !args.binary, "--lang and --binary go with --as word2vec");
            output::ensure_usable(&export::NPY_FILES.map(|name| args.output.join(name)), &[&args.model])?;
            Ok(export::npy(&shell.engine.load(&args.model)?, &args.output)?)
        }
        Kind::Word2vec => {
            output::ensure_format(&args.output, "word2vec", &["vec", "bin"])?;
            output::ensure_usable(&[&args.output], &[&args.model])?;
            let space = shell.engine.load(&args.model)?;
            let binary = args.binary || input::extension(&args.output) == "bin";
            Ok(export::word2vec(&space, &args.output, args.lang.as_deref(), binary)?)
        }
    }
}

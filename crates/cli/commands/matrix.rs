//! `crosslsa matrix`.

use std::path::PathBuf;

use anyhow::Result;
use crosslsa::{Table, export, output, row, train};

use crate::Shell;
use crate::flags::{CorpusFlags, TextFlags};

/// Write the weighted terms-by-documents matrix that `train` would decompose
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  crosslsa matrix en=en.txt id=id.txt --tokenizer word --weighting tfidf -o a.mtx --terms terms.tsv"
)]
pub struct Args {
    #[command(flatten)]
    corpus: CorpusFlags,
    /// The file to write: Matrix Market, or .npz or .npy by its name
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Also write each row's language, term and count, as TSV
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    #[command(flatten)]
    text: TextFlags,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    let defaults = train::defaults_for(args.text.tokenizer.as_ref());
    let settings = args.text.over(defaults)?;
    let files = args.corpus.files();
    let outputs: Vec<&PathBuf> = [&args.output].into_iter().chain(&args.terms).collect();
    output::ensure_usable(&outputs, &[files.paths(), args.text.paths()].concat())?;
    output::ensure_format(&args.output, "a matrix", &["mtx", "npz", "npy"])?;
    if let Some(terms) = &args.terms {
        output::ensure_format(terms, "the table of terms", &["tsv"])?;
    }

    let weighted = shell.engine.matrix(shell.engine.open(&files)?, &settings)?;
    export::matrix(&weighted, &args.output, args.terms.as_deref())?;
    let matrix = &weighted.matrix;
    shell.print(&Table::new(
        &["terms", "documents", "entries"],
        [row![matrix.rows(), matrix.cols(), matrix.nnz()]],
    ))
}

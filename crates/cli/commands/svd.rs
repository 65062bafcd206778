//! `crosslsa svd`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use crosslsa::{Decomposition, Settings, Table, export, files, output, row};

use crate::Shell;
use crate::flags::SvdFlags;

/// Compute the truncated SVD of a sparse matrix
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa svd a.mtx --rank 100 -o factors
  crosslsa svd a.npz --rank 100 --svd randomized --tol 0.05 -o factors")]
pub struct Args {
    /// A Matrix Market, .npz or .npy file
    pub matrix: PathBuf,
    /// The directory for u.npy, s.npy and vt.npy
    #[arg(long, short, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub svd: SvdFlags,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    let settings = args.svd.over(Settings::default(), shell);
    // A mistake in the flags should not wait for a large file to be read.
    shell.engine.solver(&settings)?;
    output::ensure_usable(&export::FACTOR_FILES.map(|name| args.output.join(name)), &[&args.matrix])?;
    let matrix = files::matrix::read(&args.matrix)?;

    let start = Instant::now();
    let decomposition =
        shell.engine.svd(&matrix, &settings).with_context(|| args.matrix.display().to_string())?;
    let seconds = start.elapsed().as_secs_f64();
    export::factors(&decomposition.svd, &args.output)?;
    shell.print(&summary(&decomposition, seconds))
}

/// The row that `svd` prints.
pub fn summary(Decomposition { svd, backend }: &Decomposition, seconds: f64) -> Table {
    let row = row![&backend.name, svd.values.len(), seconds, svd.error, svd.products];
    Table::new(&["backend", "rank", "seconds", "error", "products"], [row])
}

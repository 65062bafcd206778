//! `crosslsa svd`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use crosslsa::svd::TruncatedSvd;
use crosslsa::{Decomposition, Rank, Settings, Table, factors, files, output, row};

use crate::Shell;
use crate::flags::SvdFlags;

/// Compute the truncated SVD of a matrix, or the PCA of its columns
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa svd a.mtx --rank 100 -o factors
  crosslsa svd a.npz --rank 100 --svd randomized --tol 0.05 -o factors
  crosslsa svd samples.npy --center --scale --variance 0.9 -o components")]
pub struct Args {
    /// A Matrix Market, .npz or .npy file
    pub matrix: PathBuf,
    /// The directory for u.npy, s.npy and vt.npy
    #[arg(long, short, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub svd: SvdFlags,
    /// Take its mean from each column, which makes it a PCA. Writes column-means.npy
    #[arg(long)]
    pub center: bool,
    /// Divide each column by its standard deviation. Writes column-scales.npy
    #[arg(long)]
    pub scale: bool,
    /// Keep the fewest dimensions that explain this share of the variance, such as 0.9; --rank is then the most
    #[arg(long, value_name = "SHARE")]
    pub variance: Option<f64>,
    /// Start from the factors in DIR, which are those of a similar matrix
    #[arg(long, value_name = "DIR")]
    pub start: Option<PathBuf>,
    /// Also write triplet-residuals.npy: how far each triplet is from an exact one
    #[arg(long)]
    pub residuals: bool,
}

impl Args {
    /// What is to be computed. A mistake in the flags is found here, before a large file is read.
    pub fn request(&self, shell: &Shell) -> Result<TruncatedSvd> {
        let mut defaults = Settings::default();
        if self.variance.is_some() {
            defaults.rank = Rank::FULL;
        }
        let settings = self.svd.over(defaults, shell);
        let mut svd = shell
            .engine
            .truncated_svd(&settings)
            .center(self.center)
            .scale(self.scale)
            .residuals(self.residuals);
        if let Some(share) = self.variance {
            svd = svd.variance(share);
        }
        svd.validate()?;
        if let Some(directory) = &self.start {
            svd = svd.start(factors::start(directory)?);
        }
        Ok(svd)
    }

    /// Fails if an output cannot be written.
    pub fn ensure_usable(&self) -> Result<()> {
        let names = factors::FILES.iter().chain(&factors::EXTRA_FILES);
        Ok(output::ensure_usable(&Vec::from_iter(names.map(|name| self.output.join(name))), &[&self.matrix])?)
    }
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    let request = args.request(shell)?;
    args.ensure_usable()?;
    let matrix = files::matrix::read_stored(&args.matrix)?;

    let start = Instant::now();
    let decomposition =
        request.compute(factors::matrix(&matrix)).with_context(|| args.matrix.display().to_string())?;
    let seconds = start.elapsed().as_secs_f64();
    factors::write(&decomposition.svd, factors::extras(&decomposition), &args.output)?;
    shell.print(&summary(&decomposition, seconds))
}

/// The row that `svd` prints.
pub fn summary(decomposition: &Decomposition, seconds: f64) -> Table {
    let Decomposition { svd, backend, .. } = decomposition;
    let mut columns = vec!["backend", "rank", "seconds", "error", "products"];
    let mut row = row![&backend.name, svd.values.len(), seconds, svd.error, svd.products];
    if let Some(shares) = decomposition.explained_shares() {
        columns.push("variance");
        row.push(shares.iter().sum::<f64>().min(1.0).into());
    }
    Table::new(&columns, [row])
}

//! The `crosslsa-mpi` program: `svd` and `train`, with the matrix spread over the processes of an MPI job.
//!
//! The solvers are the ordinary ones. They see the other processes as a [`Team`].

mod cluster;
mod svd;
mod train;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use crosslsa::{Team, files, kernels};
use crosslsa_cli::{Shared, Shell, commands};
use mpi::Threading;

use crate::cluster::Cluster;

/// The truncated SVD and the training of crosslsa, spread over a cluster with MPI.
#[derive(Parser)]
#[command(name = "crosslsa-mpi", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: Shared,
}

const EXAMPLES: &str = "Examples:
  mpirun -n 4 crosslsa-mpi svd matrix.mtx --rank 100 -o factors
  mpirun -n 4 crosslsa-mpi train en=en.txt id=id.txt -o en-id.model";

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one value in a run")]
enum Command {
    Svd(commands::svd::Args),
    Train(commands::train::Args),
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    // Rayon may run the solver, and so its calls of MPI, on any one of its threads.
    let (_universe, _) =
        mpi::initialize_with_threading(Threading::Serialized).context("MPI did not start")?;
    let cluster = Cluster::join();
    cluster.finish(run(cli, &cluster));
    Ok(())
}

fn run(Cli { command, shared }: Cli, cluster: &Cluster) -> Result<()> {
    let shell = start(shared, cluster)?;
    match command {
        Command::Svd(args) => svd::run(args, &shell, cluster),
        Command::Train(args) => train::run(args, &shell, cluster),
    }
}

/// Every process solves the small matrices for itself, and must round them in the same way.
fn start(mut shared: Shared, cluster: &Cluster) -> Result<Shell> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = shared.threads.map_or(cores, usize::from);
    shared.threads = Some(cluster.range(threads as f64).0 as u16);
    shared.quiet |= !cluster.leads();
    let levels = (cluster as &dyn Team).deal::<u8>(&vec![kernels::simd_level(); cluster.size()]);
    if let Some(other) = levels.iter().find(|&level| *level != levels[0]) {
        let [first, other] = [&levels[0], other].map(|level| String::from_utf8_lossy(level));
        bail!(
            "the nodes differ in SIMD ({first} and {other}); set CROSSLSA_SIMD to the lower on all of them"
        );
    }
    shared.shell()
}

/// A pipe would give each process other bytes.
fn ensure_rereadable(path: &Path) -> Result<()> {
    let is_stream = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
    ensure!(
        !is_stream && !files::source::is_standard_input(path),
        "{}: every process reads the input, so it must be a file, not a pipe",
        path.display()
    );
    Ok(())
}

//! `crosslsa-mpi svd`.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Context, Result};
use crosslsa::files::matrix::{Part, read_share, write_npy, write_npy_header};
use crosslsa::output::{self, Outputs};
use crosslsa::{Dense, MatrixView, Operator, Real, Settings, Vectors, export};
use crosslsa_cli::Shell;
use crosslsa_cli::commands::svd::{Args, summary};
use mpi::traits::Equivalence;

use crate::cluster::Cluster;
use crate::operator::Sharded;

pub fn run(args: Args, shell: &Shell, cluster: &Cluster) -> Result<()> {
    let settings = crate::with_backend(args.svd.over(Settings::default(), shell));
    let (solver, monitor) = (shell.engine.solver(&settings)?, &shell.engine.monitor);
    let [u, s, vt] = export::FACTOR_FILES.map(|name| args.output.join(name));
    if cluster.leads() {
        output::ensure_usable(&[&u, &s, &vt], &[&args.matrix])?;
    }
    crate::ensure_rereadable(&args.matrix)?;
    let Part { whole, matrix } = read_share(&args.matrix, cluster)?;

    let tall = if whole.1 > whole.0 { matrix.transpose_view() } else { matrix.view() };
    let operator = Sharded::new(cluster, whole, MatrixView::Double(tall))?;
    let start = Instant::now();
    let mut decomposition = solver
        .decompose(&operator, settings.rank, monitor)
        .with_context(|| args.matrix.display().to_string())?;
    operator.gather_if_square(&mut decomposition.svd);
    let seconds = start.elapsed().as_secs_f64();

    let (svd, shape) = (&decomposition.svd, operator.shape());
    let mut outputs = Outputs::default();
    let factors = [(&u, Some(&svd.u), shape.rows, false), (&vt, svd.v.as_ref(), shape.columns, true)];
    for (path, vectors, rows, transposed) in factors {
        let file = FactorFile { cluster, rows, dealt: rows > shape.short(), transposed };
        let write = |out: &mut dyn Write| match vectors {
            Some(Vectors::Single(vectors)) => file.write(out, vectors),
            Some(Vectors::Double(vectors)) => file.write(out, vectors),
            None => Ok(()),
        };
        if cluster.leads() {
            outputs.stage(path, write)?;
        } else if file.dealt {
            write(&mut io::sink())?;
        }
    }
    monitor.notice(operator.costs());
    if !cluster.leads() {
        return Ok(());
    }
    outputs.stage(&s, |out| write_npy(out, &[svd.values.len()], &svd.values))?;
    outputs.commit()?;
    shell.print(&summary(&decomposition, seconds))
}

/// How a factor gets to its `.npy` file. The long one passes through the leader a little at a time.
struct FactorFile<'a> {
    cluster: &'a Cluster,
    rows: usize,
    /// Whether each process has only its share of the rows.
    dealt: bool,
    transposed: bool,
}

impl FactorFile<'_> {
    fn write<T: Real + Equivalence>(&self, out: &mut dyn Write, vectors: &Dense<T>) -> io::Result<()> {
        let (rows, rank) = (self.rows, vectors.columns());
        write_npy_header::<T>(out, &if self.transposed { [rank, rows] } else { [rows, rank] })?;
        let mut append = |values: &[T]| out.write_all(bytemuck::cast_slice(values));
        match (self.dealt, self.transposed) {
            (false, false) => append(vectors.values()),
            (false, true) => append(vectors.transposed().values()),
            (true, false) => self
                .cluster
                .collect((rows, rank), |row| vectors.row(row))
                .try_for_each(|piece| append(&piece)),
            (true, true) => (0..rank)
                .flat_map(|column| {
                    self.cluster.collect((rows, 1), move |row| &vectors.row(row)[column..=column])
                })
                .try_for_each(|piece| append(&piece)),
        }
    }
}

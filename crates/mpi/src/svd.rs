//! `crosslsa-mpi svd`.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use crosslsa::files::matrix::{Part, read_share, write_npy_header};
use crosslsa::output::Outputs;
use crosslsa::svd::{Matrix, set_signs};
use crosslsa::{Dense, Real, Settings, Shape, Svd, Vectors, factors};
use crosslsa_cli::Shell;
use crosslsa_cli::commands::svd::{Args, summary};
use mpi::traits::Equivalence;

use crate::cluster::Cluster;

pub fn run(args: Args, shell: &Shell, cluster: &Cluster) -> Result<()> {
    let request = args.request(shell)?;
    if cluster.leads() {
        args.ensure_usable()?;
    }
    crate::ensure_rereadable(&args.matrix)?;
    let Part { whole, matrix } = read_share(&args.matrix, cluster)?;
    cluster.ensure_same(&(whole, args.svd.over(Settings::default(), shell), args.center, args.scale));
    let shape = Shape::new(whole.0, whole.1);

    let start = Instant::now();
    let share = Matrix::from(&matrix).spread(Arc::new(*cluster), whole);
    let mut found = request.compute(share).with_context(|| args.matrix.display().to_string())?;
    gather_if_square(cluster, &mut found.svd, shape);
    let seconds = start.elapsed().as_secs_f64();

    if shape.is_wide() {
        for own in [&mut found.columns.means, &mut found.columns.scales].into_iter().flatten() {
            let all = cluster.collect((shape.columns, 1), |column| &own[column..=column]).flatten().collect();
            *own = all;
        }
    }
    let mut outputs = Outputs::default();
    let [u, _, vt] = factors::FILES.map(|name| args.output.join(name));
    let both =
        [(&u, Some(&found.svd.u), shape.rows, false), (&vt, found.svd.v.as_ref(), shape.columns, true)];
    for (path, vectors, rows, transposed) in both {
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
    shell.engine.monitor.notice(cluster.costs(matrix.nnz()));
    if !cluster.leads() {
        return Ok(());
    }
    factors::finish(outputs, &found.svd.values, factors::extras(&found), &args.output)?;
    shell.print(&summary(&found, seconds))
}

/// The signs of a square matrix depend on all of U, so the leader gathers it. It is no larger than V, which
/// every process holds.
pub fn gather_if_square(cluster: &Cluster, svd: &mut Svd, shape: Shape) {
    fn gather<T: Real + Equivalence>(cluster: &Cluster, own: &Dense<T>, rows: usize) -> Vectors {
        let rank = own.columns();
        let all: Vec<T> = cluster.collect((rows, rank), |row| own.row(row)).flatten().collect();
        Dense::new(all.len() / rank, rank, all).into()
    }
    if shape.rows == shape.columns {
        svd.u = match &svd.u {
            Vectors::Single(own) => gather(cluster, own, shape.rows),
            Vectors::Double(own) => gather(cluster, own, shape.rows),
        };
        set_signs(svd, shape);
    }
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

//! A matrix whose long side is dealt out to the processes, as the solvers see it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crosslsa::kernels::SparseOperator;
use crosslsa::space::set_signs;
use crosslsa::{Dense, MatrixView, Operator, Products, Real, Result, Row, Shape, Svd, Vectors, bench};
use mpi::traits::Equivalence;

use crate::cluster::Cluster;

/// The operator of the whole matrix, on one process's rows of M, the tall one of A and Aᵀ.
pub struct Sharded<'a> {
    cluster: Cluster,
    rows: SparseOperator<'a>,
    shape: Shape,
    magnitude: f64,
    /// How many products have been summed over the processes, and their bytes.
    traffic: [AtomicUsize; 2],
}

impl<'a> Sharded<'a> {
    /// `tall` is this process's share of the rows of M, and A has `rows` and `columns`.
    pub fn new(cluster: &Cluster, (rows, columns): (usize, usize), tall: MatrixView<'a>) -> Result<Self> {
        let share = SparseOperator::share(tall)?;
        cluster.ensure_same(&[rows, columns]);
        let mut entries = [tall.shape().entries];
        cluster.sum(&mut entries);
        Ok(Self {
            cluster: *cluster,
            shape: Shape { rows, columns, entries: entries[0] },
            magnitude: cluster.range(share.magnitude()).1,
            rows: share,
            traffic: Default::default(),
        })
    }

    /// The signs of a square matrix depend on all of U, so the leader gathers it. It is no larger than V,
    /// which every process holds.
    pub fn gather_if_square(&self, svd: &mut Svd) {
        if self.shape.rows != self.shape.columns {
            return;
        }
        svd.u = match &svd.u {
            Vectors::Single(own) => Vectors::Single(self.gather(own)),
            Vectors::Double(own) => Vectors::Double(self.gather(own)),
        };
        set_signs(svd, self.shape);
    }

    fn gather<T: Real + Equivalence>(&self, own: &Dense<T>) -> Dense<T> {
        let rank = own.columns();
        let all: Vec<T> =
            self.cluster.collect((self.shape.rows, rank), |row| own.row(row)).flatten().collect();
        Dense::new(all.len() / rank, rank, all)
    }

    /// How even the shares were, and what the job has cost so far in memory and messages.
    pub fn costs(&self) -> String {
        let mib = |bytes: f64| bytes / f64::from(1 << 20);
        let (fewest, most) = self.cluster.range(self.rows.shape().entries as f64);
        let (lowest, highest) = self.cluster.range(mib(bench::peak_memory().unwrap_or_default() as f64));
        let [sums, bytes] = self.traffic.each_ref().map(|count| count.load(Relaxed));
        format!(
            "processes: {}; threads in each: {}; entries in each: {fewest} to {most}; peak memory of each: \
             {lowest:.0} to {highest:.0} MiB; sums exchanged: {sums}, of {:.2} MiB each",
            self.cluster.share.of,
            rayon::current_num_threads(),
            mib(bytes as f64) / sums.max(1) as f64
        )
    }

    fn sum<T: Real + Equivalence>(&self, values: &mut [T]) {
        self.cluster.sum(values);
        self.traffic[0].fetch_add(1, Relaxed);
        self.traffic[1].fetch_add(size_of_val(values), Relaxed);
    }
}

impl Operator for Sharded<'_> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn magnitude(&self) -> f64 {
        self.magnitude
    }

    fn matrix(&self) -> Option<MatrixView<'_>> {
        None
    }

    fn single(&self, scale: f64) -> Box<dyn Products<f32> + '_> {
        Box::new(Summed { matrix: self, own: self.rows.single(scale) })
    }

    fn double(&self, scale: f64) -> Box<dyn Products<f64> + '_> {
        Box::new(Summed { matrix: self, own: self.rows.double(scale) })
    }
}

/// Products with this process's rows, completed by those of the others. Vectors on the short side are
/// compared first, so that processes which have rounded differently stop, rather than mix their results.
struct Summed<'a, T> {
    matrix: &'a Sharded<'a>,
    own: Box<dyn Products<T> + 'a>,
}

impl<T: Real + Equivalence> Products<T> for Summed<'_, T> {
    fn expand(&mut self, x: &Dense<T>) -> Dense<T> {
        self.matrix.cluster.ensure_same(x.values());
        self.own.expand(x)
    }

    fn contract(&mut self, y: &Dense<T>) -> Dense<T> {
        let mut product = self.own.contract(y);
        self.matrix.sum(product.values_mut());
        product
    }

    fn gram(&mut self, x: &[Row<T>], product: &mut [Row<T>]) {
        self.matrix.cluster.ensure_same(x);
        self.own.gram(x, product);
        self.matrix.sum(product.as_flattened_mut());
    }

    fn sum_shares(&mut self, values: &mut [f64]) {
        self.matrix.sum(values);
    }

    fn process(&self) -> usize {
        self.matrix.cluster.share.index
    }
}

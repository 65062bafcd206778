//! The way in: what to compute, and computing it.

use std::sync::Arc;

use crosslsa_core::{
    Dense, Error, Monitor, Operator, Rank, Registry, Result, Spec, Svd, SvdRequest, Vectors,
};

use crate::solver::Extras;
use crate::standardize::Standardize;
use crate::{Columns, Decomposition, Matrix, Solver, register};

/// The rank that is tried first for a share of the variance.
const FIRST_RANK: usize = 16;

/// A truncated SVD to be computed, A ≈ U Σ Vᵀ. With [`center`](Self::center) it is a PCA of the columns.
#[derive(Clone)]
#[must_use]
pub struct TruncatedSvd {
    rank: Rank,
    variance: Option<f64>,
    tolerance: f64,
    seed: u64,
    standardize: Standardize,
    start: Option<Arc<Dense<f64>>>,
    residuals: bool,
    backend: Option<Spec>,
    registry: Option<Registry>,
    monitor: Monitor,
}

impl TruncatedSvd {
    /// The first `rank` triplets, to a tolerance of 1e-3, by the backend that expects to be the fastest.
    pub fn new(rank: usize) -> Self {
        Self::with_rank(Rank::Count(rank))
    }

    /// As [`new`](Self::new), for a rank that may be a share of the shorter side.
    pub fn with_rank(rank: Rank) -> Self {
        Self {
            rank,
            variance: None,
            tolerance: SvdRequest::TOLERANCE,
            seed: 0,
            standardize: Standardize::default(),
            start: None,
            residuals: false,
            backend: None,
            registry: None,
            monitor: Monitor::default(),
        }
    }

    /// The fewest triplets whose σ² are at least this `share` of the total.
    pub fn explaining(share: f64) -> Self {
        Self::with_rank(Rank::FULL).variance(share)
    }

    /// Keeps the fewest triplets whose σ² are at least this `share` of the total. The rank is then the most.
    pub fn variance(self, share: f64) -> Self {
        Self { variance: Some(share), ..self }
    }

    /// The bound on the per-vector error, the largest |σᵢ² − ‖Aᵀuᵢ‖²| / σₖ₊₁². 0 asks for full precision.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The same seed, threads and instruction set give the same bytes.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether each column loses its mean.
    pub fn center(mut self, center: bool) -> Self {
        self.standardize.center = center;
        self
    }

    /// Whether each column is divided by its sample standard deviation. For an operator, finding those takes
    /// a product for each index of its shorter side, as does a rank by [`variance`](Self::variance).
    pub fn scale(mut self, scale: bool) -> Self {
        self.standardize.scale = scale;
        self
    }

    /// Vectors near the wanted ones, one a column, such as U or V of a similar matrix. They save products, and
    /// cannot spoil the result. Those for a square matrix are taken to be V.
    pub fn start(self, vectors: impl Into<Vectors>) -> Self {
        Self { start: Some(Arc::new(vectors.into().into_double())), ..self }
    }

    /// Whether to work out [`Decomposition::residuals`], which takes two more products for each triplet.
    pub fn residuals(self, residuals: bool) -> Self {
        Self { residuals, ..self }
    }

    /// The backend, such as `"lanczos:block=4".parse()?`.
    pub fn backend(self, spec: impl Into<Option<Spec>>) -> Self {
        Self { backend: spec.into(), ..self }
    }

    /// Where the backends come from, in place of the built-in ones.
    pub fn registry(self, registry: Registry) -> Self {
        Self { registry: Some(registry), ..self }
    }

    /// What follows the progress, takes the notices and may cancel.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Fails if the settings make no sense for any matrix.
    pub fn validate(&self) -> Result<()> {
        self.solver().map(drop)
    }

    /// Decomposes a sparse or dense matrix.
    pub fn compute<'a>(&self, matrix: impl Into<Matrix<'a>>) -> Result<Decomposition> {
        self.compute_matrix(matrix.into())
    }

    fn compute_matrix(&self, matrix: Matrix) -> Result<Decomposition> {
        let solver = self.solver()?;
        self.standardize(&solver).matrix(matrix, &|operator, columns| self.solve(&solver, operator, columns))
    }

    /// Decomposes a matrix that is known by its products.
    pub fn compute_operator(&self, operator: &dyn Operator) -> Result<Decomposition> {
        let solver = self.solver()?;
        self.standardize(&solver)
            .operator(operator, &|operator, columns| self.solve(&solver, operator, columns))
    }

    fn solver(&self) -> Result<Solver> {
        if let Some(share) = self.variance.filter(|&share| !(share > 0.0 && share <= 1.0)) {
            return Err(Error::invalid(format!(
                "the share of the variance must be above 0 and at most 1, not {share}"
            )));
        }
        let mut built_in = Registry::default();
        if self.registry.is_none() {
            register(&mut built_in)?;
        }
        Solver::new(
            self.registry.as_ref().unwrap_or(&built_in),
            self.backend.as_ref(),
            self.tolerance,
            self.seed,
        )
    }

    fn standardize(&self, solver: &Solver) -> Standardize {
        Standardize { measure: self.variance.is_some(), sparse: solver.is_plugin(), ..self.standardize }
    }

    fn solve(&self, solver: &Solver, matrix: &dyn Operator, columns: Columns) -> Result<Decomposition> {
        let extras = Extras { left_only: false, start: self.short_start(matrix)? };
        let run = |rank| solver.run(matrix, rank, extras.clone(), &self.monitor);
        let mut found = match self.variance.zip(columns.total_squares) {
            Some((share, total)) => {
                let short = matrix.shape().short();
                self.by_variance(share * total, self.rank.of(short).min(short), |rank| {
                    run(Rank::Count(rank))
                })?
            }
            None => run(self.rank)?,
        };
        found.columns = columns;
        found.residuals = self.residuals.then(|| residuals(matrix, &found.svd)).transpose()?;
        Ok(found)
    }

    /// Raises the rank, up to `most`, until the squares of the values reach `wanted`.
    fn by_variance(
        &self,
        wanted: f64,
        most: usize,
        run: impl Fn(usize) -> Result<Decomposition>,
    ) -> Result<Decomposition> {
        let (mut rank, mut products) = (FIRST_RANK.min(most), 0);
        loop {
            let mut found = run(rank)?;
            products += found.svd.products;
            found.svd.products = products;
            let (mut missing, mut last) = (wanted, 0.0);
            for (index, value) in found.svd.values.iter().enumerate() {
                last = value * value;
                missing -= last;
                // All of the variance is there once the values are rounding errors.
                if missing <= 1e-12 * wanted || last <= 1e-24 * wanted {
                    found.truncate(index + 1);
                    return Ok(found);
                }
            }
            if rank == most {
                if most < found.svd.u.size().0.min(found.svd.v.as_ref().map_or(0, |v| v.size().0)) {
                    self.monitor
                        .notice(format!("rank {most} explains less of the variance than was asked for"));
                }
                return Ok(found);
            }
            // No later value is above the last, so at least that many more are needed.
            rank = (rank.saturating_add((1.5 * missing / last) as usize)).max(2 * rank).min(most);
        }
    }

    /// The start vectors, on the short side.
    fn short_start(&self, matrix: &dyn Operator) -> Result<Option<Arc<Dense<f64>>>> {
        let Some(start) = self.start.as_ref().filter(|start| start.columns() > 0) else { return Ok(None) };
        let shape = matrix.shape();
        if !start.is_finite() {
            return Err(Error::invalid("the start vectors hold NaN or an infinity"));
        }
        let mut short = match start.rows() {
            rows if rows == shape.short() => (**start).clone(),
            rows if rows == shape.long() && matrix.team().is_none() => {
                matrix.contract(&(**start).clone().into())?.into_double()
            }
            rows => {
                let lengths = format!("{} or {}", shape.rows, shape.columns);
                return Err(Error::invalid(format!(
                    "the start vectors have the length {rows}, not {lengths}"
                )));
            }
        };
        let largest = short.values().iter().fold(0.0, |most: f64, value| most.max(value.abs()));
        short.values_mut().iter_mut().for_each(|value| *value /= largest);
        Ok((largest > 0.0).then(|| Arc::new(short)))
    }
}

/// See [`Decomposition::residuals`].
fn residuals(matrix: &dyn Operator, svd: &Svd) -> Result<Vec<f64>> {
    let (u, v) = (svd.u.to_double(), svd.v.as_ref().expect("V was asked for").to_double());
    let (short, long) = if matrix.shape().is_wide() { (u, v) } else { (v, u) };
    let expanded = matrix.expand(&(*short).clone().into())?.into_double();
    let mut contracted = matrix.contract(&(*long).clone().into())?.into_double();
    let squares = |product: &Dense<f64>, vectors: &Dense<f64>| {
        let mut sums = vec![0.0; svd.values.len()];
        for row in 0..vectors.rows() {
            for (column, (sum, value)) in sums.iter_mut().zip(&svd.values).enumerate() {
                *sum +=
                    ((product.row(row)[column] - value * vectors.row(row)[column]) / svd.values[0]).powi(2);
            }
        }
        sums
    };
    let mut on_long = squares(&expanded, &long);
    if let Some(team) = matrix.team() {
        team.sum(&mut on_long);
        team.sum(contracted.values_mut());
    }
    let on_short = squares(&contracted, &short);
    Ok(on_long.iter().zip(on_short).map(|(long, short)| long.max(short).sqrt() * svd.values[0]).collect())
}

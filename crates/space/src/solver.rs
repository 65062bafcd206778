//! Running an SVD backend: choosing one, and checking what goes in and what comes out.

use crosslsa_core::{
    Error, Instance, Monitor, Operator, Rank, Registry, Result, Shape, Spec, Svd, SvdBackend, SvdRequest,
    memory,
};

use crate::factors::{fault, set_signs};

/// The backends to choose from, and what to ask of them.
#[derive(Clone)]
pub struct Solver {
    backends: Vec<Instance<dyn SvdBackend>>,
    /// See [`SvdRequest::tolerance`].
    pub tolerance: f64,
    /// See [`SvdRequest::seed`].
    pub seed: u64,
}

/// Checked factors, and the backend that found them.
#[derive(Clone, Debug)]
pub struct Decomposition {
    /// With the signs of [`set_signs`].
    pub svd: Svd,
    /// The backend, with all its parameters.
    pub backend: Spec,
}

impl Solver {
    /// A solver that uses the backend `spec`, or else the one that expects to be the fastest.
    pub fn new(registry: &Registry, spec: Option<&Spec>, tolerance: f64, seed: u64) -> Result<Self> {
        if !(tolerance > 0.0 && tolerance <= 1.0) {
            return Err(Error::invalid(format!(
                "the tolerance must be above 0 and at most 1, not {tolerance}"
            )));
        }
        let backends = match spec {
            Some(spec) => vec![registry.build(spec)?],
            None => {
                let all = registry.all::<dyn SvdBackend>().iter();
                all.filter_map(|backend| backend.build(&Spec::named(&backend.description.name)).ok())
                    .collect()
            }
        };
        Ok(Self { backends, tolerance, seed })
    }

    /// All three factors of `matrix`. A rank above its shorter side is lowered, with a notice.
    pub fn decompose(&self, matrix: &dyn Operator, rank: Rank, monitor: &Monitor) -> Result<Decomposition> {
        self.run(matrix, rank, true, monitor)
    }

    /// As [`decompose`](Self::decompose), but V may be left out where that saves work.
    pub fn decompose_left(
        &self,
        matrix: &dyn Operator,
        rank: Rank,
        monitor: &Monitor,
    ) -> Result<Decomposition> {
        self.run(matrix, rank, false, monitor)
    }

    fn run(
        &self,
        matrix: &dyn Operator,
        rank: Rank,
        right_vectors: bool,
        monitor: &Monitor,
    ) -> Result<Decomposition> {
        let shape @ Shape { rows, columns, .. } = matrix.shape();
        if matrix.magnitude() == 0.0 {
            return Err(Error::invalid(format!("the {rows} x {columns} matrix has no non-zero entry")));
        }
        let asked = rank.of(shape.short());
        let rank = asked.min(shape.short());
        if rank == 0 {
            return Err(Error::invalid("the rank must be 1 or more"));
        }
        if rank < asked {
            monitor.notice(format!(
                "the rank is lowered from {asked} to {rank}, the most for a {rows} x {columns} matrix"
            ));
        }
        let whole = matrix.matrix().is_some();
        let held = if whole && (right_vectors || !shape.is_wide()) { rows + columns } else { shape.short() };
        let job = format!("rank {rank} of a {rows} x {columns} matrix");
        memory::ensure_fits(held as f64 * rank as f64 * size_of::<f32>() as f64, &job, "lower the rank")?;

        let request = SvdRequest { rank, tolerance: self.tolerance, seed: self.seed, right_vectors };
        let backend = self.choose(shape, &request)?;
        let mut svd = backend.decompose(matrix, &request, monitor)?;
        if let Some(fault) = fault(&svd, shape, &request, whole) {
            return Err(backend.fault(fault));
        }
        set_signs(&mut svd, shape);
        Ok(Decomposition { svd, backend: backend.spec.clone() })
    }

    fn choose(&self, shape: Shape, request: &SvdRequest) -> Result<&Instance<dyn SvdBackend>> {
        let cost = |backend: &Instance<dyn SvdBackend>| backend.cost(shape, request).unwrap_or(f64::INFINITY);
        let cheapest = self.backends.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
        cheapest.ok_or_else(|| Error::invalid("no SVD backend is registered"))
    }
}

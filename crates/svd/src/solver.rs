//! Running an SVD backend: choosing one, and checking what goes in and what comes out.

use std::sync::Arc;

use crosslsa_core::{
    Dense, Error, Instance, Monitor, Operator, Origin, Rank, Registry, Result, Shape, Spec, SvdBackend,
    SvdRequest, Vectors, memory,
};
use crosslsa_kernels::reorthonormalize;

use crate::Decomposition;
use crate::factors::{fault, set_signs};

/// Adds the built-in backends.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register(crosslsa_svd_dense::component())?;
    registry.register(crosslsa_svd_gram::component())?;
    registry.register(crosslsa_svd_lanczos::component())?;
    registry.register(crosslsa_svd_randomized::component())
}

/// The backends to choose from, and what to ask of them. It trusts its operators; one of your own goes to
/// [`TruncatedSvd`](crate::TruncatedSvd), which checks its products.
#[derive(Clone)]
pub struct Solver {
    backends: Vec<Instance<dyn SvdBackend>>,
    /// See [`SvdRequest::tolerance`].
    pub tolerance: f64,
    /// See [`SvdRequest::seed`].
    pub seed: u64,
}

/// What is wanted beside the rank.
#[derive(Clone, Default)]
pub(crate) struct Extras {
    pub left_only: bool,
    /// See [`SvdRequest::start`].
    pub start: Option<Arc<Dense<f64>>>,
}

impl Solver {
    /// A solver that uses the backend `spec`, or else the one that expects to be the fastest.
    pub fn new(registry: &Registry, spec: Option<&Spec>, tolerance: f64, seed: u64) -> Result<Self> {
        if !(0.0..=1.0).contains(&tolerance) {
            return Err(Error::invalid(format!("the tolerance must be from 0 to 1, not {tolerance}")));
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
        self.run(matrix, rank, Extras::default(), monitor)
    }

    /// As [`decompose`](Self::decompose), but V may be left out where that saves work.
    pub fn decompose_left(
        &self,
        matrix: &dyn Operator,
        rank: Rank,
        monitor: &Monitor,
    ) -> Result<Decomposition> {
        self.run(matrix, rank, Extras { left_only: true, start: None }, monitor)
    }

    /// Whether a plugin was asked for by name.
    pub(crate) fn is_plugin(&self) -> bool {
        self.backends.iter().all(|backend| backend.origin != Origin::BuiltIn)
    }

    pub(crate) fn run(
        &self,
        matrix: &dyn Operator,
        rank: Rank,
        extras: Extras,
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
        let team = matrix.team();
        let with_long = team.is_none() && !(extras.left_only && shape.is_wide());
        let held = if with_long { rows + columns } else { shape.short() };
        let job = format!("rank {rank} of a {rows} x {columns} matrix");
        memory::ensure_fits(held as f64 * rank as f64 * size_of::<f32>() as f64, &job, "lower the rank")?;

        let mut request = SvdRequest::new(rank);
        request.tolerance = self.tolerance;
        request.seed = self.seed;
        request.right_vectors = !extras.left_only;
        request.start = extras.start;
        let backend = self.choose(shape, &request, team.is_some())?;
        let mut svd = backend.decompose(matrix, &request, monitor)?;
        if let Some(fault) = fault(&svd, shape, &request, team.is_none()) {
            return Err(backend.fault(fault));
        }
        // The built-in backends see to this themselves, and know when they need not.
        if backend.origin != Origin::BuiltIn && team.is_none() {
            for vectors in [&mut svd.u].into_iter().chain(&mut svd.v) {
                if let Vectors::Double(vectors) = vectors {
                    reorthonormalize(vectors, None);
                }
            }
        }
        set_signs(&mut svd, shape);
        Ok(Decomposition::new(svd, backend.spec.clone(), rows))
    }

    fn choose(&self, shape: Shape, request: &SvdRequest, spread: bool) -> Result<&Instance<dyn SvdBackend>> {
        // On a cluster it is the number of products that counts, and Lanczos needs the fewest.
        let lanczos = self.backends.iter().find(|backend| spread && backend.spec.name == "lanczos");
        let cost = |backend: &Instance<dyn SvdBackend>| backend.cost(shape, request).unwrap_or(f64::INFINITY);
        let cheapest = || self.backends.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
        lanczos.or_else(cheapest).ok_or_else(|| Error::invalid("no SVD backend is registered"))
    }
}

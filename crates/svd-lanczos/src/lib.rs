//! The block Lanczos SVD backend of crosslsa.
//!
//! It builds an orthonormal basis Q of the Krylov space of the Gram matrix G, a block at a time, in which
//! T = QᵀGQ is banded. The eigenpairs of T give those of G. A full basis is restarted from its best Ritz
//! vectors, and a block that loses rank is filled up with random directions. The block
//! recurrence is Golub and Underwood's.

mod growth;
mod krylov;
mod loss;
mod plan;
mod ritz;
mod watch;

use crosslsa_core::{Component, Monitor, Operator, Parameter, Result, Shape, Svd, SvdBackend, SvdRequest};
use crosslsa_kernels::Scalar;
use crosslsa_subspace::{Accuracy, Eigenpairs, Eigensolver, Problem, is_single};

use crate::krylov::Krylov;
use crate::plan::Plan;
use crate::ritz::Ritz;
use crate::watch::Watch;

/// The `lanczos` backend.
pub fn component() -> Component<dyn SvdBackend> {
    Component::<dyn SvdBackend>::new("lanczos", "Block Lanczos with thick restarts", |arguments| {
        Ok(Box::new(Lanczos {
            block: arguments.integer("block")?,
            memory: arguments.integer("memory")?.saturating_mul(1 << 20),
            restarts: arguments.integer("restarts")?,
        }))
    })
    .parameter(Parameter::integer("block", 0, 0..=1024, "Vectors added in each step; 0 chooses from 1 to 16"))
    .parameter(Parameter::integer(
        "memory",
        2048,
        0..=1 << 30,
        "MiB for the basis before it restarts; it always gets 1.5 vectors for each triplet, and 4 blocks",
    ))
    .parameter(Parameter::integer("restarts", 2000, 0..=1_000_000, "Restarts before giving up"))
}

struct Lanczos {
    block: usize,
    memory: usize,
    restarts: usize,
}

/// How a run with one width of block ended.
enum Outcome {
    /// With this per-vector error.
    Converged(Ritz, f64),
    /// A value may have more copies than the block can see.
    TooNarrow,
}

impl Lanczos {
    fn plan(&self, shape: Shape, wanted: usize, tolerance: f64, single: bool) -> Plan {
        Plan {
            shape,
            wanted,
            tolerance,
            size: if single { size_of::<f32>() } else { size_of::<f64>() },
            memory: self.memory,
        }
    }

    fn block(&self, plan: &Plan) -> usize {
        if self.block == 0 { plan.block() } else { self.block }
    }

    fn converge<T: Scalar>(
        &self,
        problem: &mut Problem<T>,
        krylov: &mut Krylov<T>,
        plan: &Plan,
    ) -> Result<Outcome> {
        let (accuracy, mut watch, mut restarts) = (problem.accuracy, Watch::default(), 0);
        loop {
            krylov.extend(problem)?;
            if !watch.looks_converged(krylov, &accuracy) && !krylov.is_full() {
                continue;
            }
            let restarting = krylov.needs_restart();
            let ritz = if restarting { Ritz::all(krylov)? } else { Ritz::leading(krylov, accuracy.wanted)? };
            if krylov.size() == problem.dimension() {
                return Ok(Outcome::Converged(ritz, 0.0));
            }
            let distance = ritz.distance(krylov, &accuracy);
            let excess = if distance.excess > 1.0 {
                distance.excess
            } else if ritz.may_lack_copies(&accuracy, krylov.block) {
                return Ok(Outcome::TooNarrow);
            } else {
                match ritz.error(krylov, &accuracy, &distance) {
                    Ok(error) => return Ok(Outcome::Converged(ritz, error)),
                    Err(shortfall) => shortfall,
                }
            };
            watch.wait(excess);
            if restarting {
                restarts += 1;
                if restarts > self.restarts {
                    return Err(problem.not_converged(distance.error.max(excess * accuracy.tolerance)));
                }
                krylov.restart(&ritz.values, ritz.vectors.as_ref());
                krylov.enlarge(plan.capacity_in(problem.dimension(), krylov.block, restarts));
            }
        }
    }
}

impl Eigensolver for Lanczos {
    fn solve<T: Scalar>(&self, problem: &mut Problem<T>) -> Result<Eigenpairs<T>> {
        let (accuracy, dimension) = (problem.accuracy, problem.dimension());
        let plan = self.plan(problem.shape(), accuracy.wanted, accuracy.tolerance, accuracy.single);
        let mut block = self.block(&plan).min(dimension);
        loop {
            problem.set_width(block);
            if plan.forms_gram(block) {
                problem.form_gram_matrix()?;
            }
            let capacity = plan.capacity_in(dimension, block, 0);
            let mut krylov = Krylov::new(problem, block, capacity)?;
            let Outcome::Converged(mut ritz, error) = self.converge(problem, &mut krylov, &plan)? else {
                block = (4 * block).min(accuracy.wanted.next_power_of_two()).min(dimension);
                continue;
            };
            let leakage = if T::IS_SINGLE { ritz.leakage(&krylov, &accuracy) } else { 0.0 };
            ritz.values.truncate(accuracy.wanted + 1);
            let vectors = krylov.into_vectors(ritz.vectors.subcols(0, accuracy.wanted));
            let mut pairs = Eigenpairs { values: ritz.values, vectors, error };
            if leakage > accuracy.tolerance.min(1e-3) / 2.0 {
                problem.polish(&mut pairs)?;
            } else {
                pairs.error = error.max(leakage);
            }
            return Ok(pairs);
        }
    }

    fn workspace(&self, shape: Shape, accuracy: &Accuracy) -> usize {
        let plan = self.plan(shape, accuracy.wanted, accuracy.tolerance, accuracy.single);
        plan.capacity(self.block(&plan), 0).min(shape.short())
    }
}

impl SvdBackend for Lanczos {
    fn decompose(&self, matrix: &dyn Operator, request: &SvdRequest, monitor: &Monitor) -> Result<Svd> {
        crosslsa_subspace::decompose(self, matrix, request, monitor)
    }

    fn cost(&self, shape: Shape, request: &SvdRequest) -> Option<f64> {
        let plan = self.plan(shape, request.rank, request.tolerance, is_single(request));
        Some(plan.cost(self.block(&plan)))
    }
}

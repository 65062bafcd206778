//! The block Lanczos SVD backend of crosslsa.
//!
//! It builds an orthonormal basis Q of the Krylov space of the Gram matrix G, a block at a time, in which
//! T = QᵀGQ is banded. The eigenpairs of T give those of G. A full basis is restarted from its best Ritz
//! vectors, and a block that loses rank is filled up with random directions.

mod krylov;
mod loss;
mod ritz;
mod watch;

use crosslsa_core::{
    Component, Monitor, Operator, PANEL, Parameter, Result, Shape, Svd, SvdBackend, SvdRequest,
};
use crosslsa_kernels::Scalar;
use crosslsa_subspace::{Eigenpairs, Eigensolver, Problem};

use crate::krylov::Krylov;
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
    .parameter(Parameter::integer("block", PANEL, 1..=1024, "Vectors added in each step"))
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

impl Lanczos {
    /// The most vectors in a basis. Past about 4 for each wanted one, a restart is faster than going on.
    fn capacity(&self, dimension: usize, wanted: usize, block: usize, vector_bytes: usize) -> usize {
        let (least, most) = (wanted + wanted / 2 + 4 * block, 4 * wanted + 8 * block);
        (self.memory / vector_bytes).clamp(least, most).next_multiple_of(block).min(dimension)
    }

    fn converge<T: Scalar>(&self, problem: &mut Problem<T>, block: usize) -> Result<(Krylov<T>, Ritz, f64)> {
        let (dimension, wanted) = (problem.dimension(), problem.wanted);
        let capacity = self.capacity(dimension, wanted, block, problem.length() * size_of::<T>());
        let mut krylov = Krylov::new(problem, block, capacity)?;
        let (mut watch, mut restarts) = (Watch::default(), 0);
        loop {
            krylov.extend(problem)?;
            let (promising, restarting) = (watch.looks_converged(&krylov, problem), krylov.needs_restart());
            if !promising && !krylov.is_full() {
                continue;
            }
            let ritz = if restarting { Ritz::all(&krylov)? } else { Ritz::leading(&krylov, wanted)? };
            let error = ritz.error(&krylov, problem, watch.drift());
            if error <= problem.tolerance {
                return Ok((krylov, ritz, error));
            }
            watch.wait(error / problem.tolerance);
            if restarting {
                restarts += 1;
                if restarts > self.restarts {
                    return Err(problem.not_converged(error));
                }
                krylov.restart(&ritz);
            }
        }
    }
}

impl Eigensolver for Lanczos {
    fn solve<T: Scalar>(&self, problem: &mut Problem<T>) -> Result<Eigenpairs<T>> {
        let mut block = self.block.min(problem.dimension());
        loop {
            let (krylov, mut ritz, error) = self.converge(problem, block)?;
            if krylov.size() < problem.dimension() && ritz.may_lack_copies(problem, block) {
                block = (4 * block).min(problem.wanted);
                continue;
            }
            let rough = T::IS_SINGLE && ritz.is_rough(&krylov, problem);
            ritz.values.truncate(problem.wanted + 1);
            let vectors = krylov.into_vectors(ritz.vectors.subcols(0, problem.wanted));
            let mut pairs = Eigenpairs { values: ritz.values, vectors, error };
            if rough {
                problem.polish(&mut pairs)?;
            }
            return Ok(pairs);
        }
    }

    fn workspace(&self, dimension: usize, wanted: usize) -> usize {
        let usual = 3 * wanted + 8 * self.block;
        self.capacity(dimension, wanted, self.block, dimension * size_of::<f32>()).min(usual)
    }
}

impl SvdBackend for Lanczos {
    fn decompose(&self, matrix: &dyn Operator, request: &SvdRequest, monitor: &Monitor) -> Result<Svd> {
        crosslsa_subspace::decompose(self, matrix, request, monitor)
    }

    fn cost(&self, shape: Shape, request: &SvdRequest) -> Option<f64> {
        let short = shape.short() as f64;
        let digits = -request.tolerance.log10();
        let basis = ((1.8 + 0.35 * digits) * request.rank as f64 + 30.0 * digits).min(short);
        let sparse = 0.06 * shape.entries as f64 * basis;
        Some(sparse + basis * (0.012 * short * basis + 30.0 * request.rank as f64 + 6e3) + 5e4)
    }
}

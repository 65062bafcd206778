//! Choosing the precision, and solving in as many stages as the spectrum needs.

use crosslsa_core::{Monitor, Operator, Result, Svd, SvdRequest, memory};
use crosslsa_kernels::Scalar;

use crate::factors::{Factors, SINGLE_ROUNDING};
use crate::gram::Scaled;
use crate::{Eigensolver, Problem, is_single};

/// The truncated SVD of `matrix`, by `solver`.
pub fn decompose(
    solver: &impl Eigensolver,
    matrix: &dyn Operator,
    request: &SvdRequest,
    monitor: &Monitor,
) -> Result<Svd> {
    let with_long = request.right_vectors || !matrix.shape().is_wide();
    let matrix = Scaled::new(matrix);
    let (mut rough, mut spent) = (None, 0);
    if is_single(request) && matrix.fits::<f32>() {
        let mut problem = Problem::<f32>::new(matrix.clone(), request, monitor);
        ensure_fits(solver, &problem)?;
        let pairs = solver.solve(&mut problem)?;
        if problem.accuracy.single_suffices(&pairs.values, SINGLE_ROUNDING) {
            return Ok(Factors::from_eigenpairs(&mut problem, pairs, with_long)?.into_svd(&problem));
        }
        rough = Some(matrix.whole(pairs.vectors).cast());
        spent = problem.product_count;
    }

    let mut problem = Problem::<f64>::new(matrix, request, monitor);
    problem.product_count = spent;
    problem.start = rough.as_ref().or(problem.start);
    ensure_fits(solver, &problem)?;
    let mut error: f64 = 0.0;
    while problem.accuracy.wanted > 0 {
        let mut pairs = solver.solve(&mut problem)?;
        let resolved = problem.accuracy.resolved(&pairs.values);
        if resolved > 0 {
            pairs.error = pairs.error.max(problem.accuracy.rounding(&pairs.values));
            error = error.max(pairs.error);
        }
        if resolved == request.rank {
            return Ok(Factors::from_eigenpairs(&mut problem, pairs, with_long)?.into_svd(&problem));
        }
        problem.accuracy.first_value.get_or_insert(pairs.values[0]);
        // If none is resolved, the rest is the null space, of which any vectors will do.
        if resolved > 0 {
            pairs.vectors.truncate(resolved);
        }
        problem.lock(&pairs.vectors);
    }
    Ok(Factors::from_locked(&mut problem, error)?.into_svd(&problem))
}

fn ensure_fits<T: Scalar>(solver: &impl Eigensolver, problem: &Problem<T>) -> Result<()> {
    let vectors = solver.workspace(problem.shape(), &problem.accuracy) as f64;
    let basis = vectors * (problem.layout().rows * size_of::<T>()) as f64;
    let projection = 4.0 * vectors.powi(2) * size_of::<f64>() as f64;
    let job = format!("an SVD of rank {}", problem.accuracy.wanted);
    memory::ensure_fits(basis + projection, &job, "lower the rank")
}

//! Choosing the precision, and solving in as many stages as the spectrum needs.

use crosslsa_core::{Dense, Monitor, Operator, Products, Result, Svd, SvdRequest, Vectors, memory};
use crosslsa_kernels::{Block, Scalar, seeded};

use crate::factors::Factors;
use crate::{Eigensolver, Problem};

/// Tighter tolerances go straight to `f64`.
const TIGHTEST_IN_SINGLE: f64 = 1e-4;

/// The truncated SVD of `matrix`, by `solver`.
pub fn decompose(
    solver: &impl Eigensolver,
    matrix: &dyn Operator,
    request: &SvdRequest,
    monitor: &Monitor,
) -> Result<Svd> {
    // A power of two changes no digit.
    let scale = (-matrix.magnitude().log2().ceil().clamp(-1000.0, 1000.0)).exp2();
    let job = Job { matrix, request, monitor, scale };
    let mut spent = 0;
    if request.tolerance >= TIGHTEST_IN_SINGLE {
        let mut products = matrix.single(scale);
        let mut problem = job.problem(solver, &mut *products)?;
        let pairs = solver.solve(&mut problem)?;
        if single_suffices(&problem, &pairs.values) {
            let error = pairs.error;
            let factors = Factors::from_eigenpairs(&mut problem, pairs, job.needs_long_factor());
            return Ok(job.finish(factors, Vectors::Single, error, problem.product_count));
        }
        spent = problem.product_count;
    }

    let mut products = matrix.double(scale);
    let mut problem = Problem { product_count: spent, ..job.problem(solver, &mut *products)? };
    let mut error: f64 = 0.0;
    while problem.wanted > 0 {
        let mut pairs = solver.solve(&mut problem)?;
        error = error.max(pairs.error);
        let floor = problem.floor(pairs.values[0]);
        let resolved = pairs.values[..problem.wanted].partition_point(|&value| value >= floor);
        if resolved == request.rank {
            let factors = Factors::from_eigenpairs(&mut problem, pairs, job.needs_long_factor());
            return Ok(job.finish(factors, Vectors::Double, error, problem.product_count));
        }
        problem.first_value.get_or_insert(pairs.values[0]);
        // If none is resolved, the rest is the null space, of which any vectors will do.
        if resolved > 0 {
            pairs.vectors.truncate(resolved);
        }
        problem.wanted -= pairs.vectors.columns();
        problem.locked.append(pairs.vectors.view());
    }
    let factors = Factors::from_locked(&mut problem)?;
    Ok(job.finish(factors, Vectors::Double, error, problem.product_count))
}

/// Whether `f32` resolved all of `values`: none is under the floor, and no two large ones are so close that
/// rounding could have mixed their vectors by more than the tolerance.
fn single_suffices(problem: &Problem<f32>, values: &[f64]) -> bool {
    let allowed = problem.tolerance * problem.unit(values);
    let unmixed = |pair: &[f64]| {
        let rounding = 200.0 * f64::from(f32::EPSILON) * pair[0];
        rounding.min(rounding * rounding / (pair[0] - pair[1])) <= allowed
    };
    values.iter().all(|&value| value >= problem.floor(values[0])) && values.windows(2).all(unmixed)
}

struct Job<'a> {
    matrix: &'a dyn Operator,
    request: &'a SvdRequest,
    monitor: &'a Monitor,
    scale: f64,
}

impl<'a> Job<'a> {
    fn needs_long_factor(&self) -> bool {
        self.request.right_vectors || !self.matrix.shape().is_wide()
    }

    fn problem<T: Scalar>(
        &self,
        solver: &impl Eigensolver,
        products: &'a mut dyn Products<T>,
    ) -> Result<Problem<'a, T>> {
        let (short, rank) = (self.matrix.shape().short(), self.request.rank);
        let vectors = solver.workspace(short, rank) as f64;
        let bytes =
            vectors * (short * size_of::<T>()) as f64 + 4.0 * vectors.powi(2) * size_of::<f64>() as f64;
        memory::ensure_fits(bytes, &format!("an SVD of rank {rank}"), "lower the rank")?;
        Ok(Problem {
            wanted: rank,
            tolerance: self.request.tolerance,
            products,
            locked: Block::with_capacity(short, rank),
            first_value: None,
            product_count: 0,
            rng: seeded(self.request.seed),
            monitor: self.monitor,
        })
    }

    fn finish<T>(
        &self,
        factors: Factors<T>,
        wrap: impl Fn(Dense<T>) -> Vectors,
        error: f64,
        products: usize,
    ) -> Svd {
        let (short, long) = (wrap(factors.short), factors.long.map(wrap));
        let (u, v) = match long {
            Some(long) if !self.matrix.shape().is_wide() => (long, Some(short)),
            long => (short, long),
        };
        Svd { u, values: factors.values.iter().map(|value| value / self.scale).collect(), v, error, products }
    }
}

//! The randomized SVD backend of crosslsa: shifted power iteration on a block of random vectors.
//!
//! Each round multiplies an orthonormal block Q by G − αI, where G is the Gram matrix of the shorter side.
//! With α at half of the block's smallest Ritz value, the unwanted spectrum is centred on zero and fades
//! about twice as fast. The shift, the oversampling and the stop on per-vector error follow dashSVD (Feng,
//! Yu, Xie and Tang).

mod history;

use crosslsa_core::{
    Component, Monitor, Operator, PANEL, Parameter, Result, Shape, Svd, SvdBackend, SvdRequest,
};
use crosslsa_kernels::{Scalar, small, symmetric_inner};
use crosslsa_subspace::{Accuracy, Eigenpairs, Eigensolver, Problem, cost};
use faer::Mat;

use crate::history::History;

/// How far the caller's start vectors outweigh the random part of theirs. The extra vectors are all random.
const START_WEIGHT: f64 = 1e3;

/// The `randomized` backend.
pub fn component() -> Component<dyn SvdBackend> {
    Component::<dyn SvdBackend>::new(
        "randomized",
        "Shifted power iteration from random vectors",
        |arguments| {
            Ok(Box::new(Randomized {
                oversampling: arguments.real("oversampling")?,
                iterations: arguments.integer("iterations")?,
            }))
        },
    )
    .parameter(Parameter::real(
        "oversampling",
        0.5,
        0.0..=10.0,
        "Extra vectors, as a share of the rank (10 at least)",
    ))
    .parameter(Parameter::integer(
        "iterations",
        10_000,
        2..=1_000_000,
        "Power iterations before giving up",
    ))
}

struct Randomized {
    oversampling: f64,
    iterations: usize,
}

impl Randomized {
    fn width(&self, dimension: usize, wanted: usize) -> usize {
        let extra = ((self.oversampling * wanted as f64) as usize).max(10);
        (wanted + extra).next_multiple_of(PANEL).min(dimension)
    }
}

impl Eigensolver for Randomized {
    fn solve<T: Scalar>(&self, problem: &mut Problem<T>) -> Result<Eigenpairs<T>> {
        let accuracy = problem.accuracy;
        let (width, nothing) = (self.width(problem.dimension(), accuracy.wanted), problem.zeros(0));
        // The random vectors themselves have no Ritz values worth knowing, so they need not be orthonormal.
        let (mut product, mut block) =
            (problem.start_block(width, accuracy.wanted, START_WEIGHT)?, problem.zeros(width));
        problem.apply(product.view(), &mut block)?;
        let mut history = History::new(accuracy);
        history.record_step(0.0, problem.orthonormalize(&mut block, nothing.view())?.as_ref());
        loop {
            problem.apply(block.view(), &mut product)?;
            let projection = symmetric_inner(block.view(), product.view());
            let values = small::eigen(projection.as_ref(), false)?.0;
            let shift = values[width - 1].max(0.0) / 2.0;
            // What is yet to be taken from the product.
            let mut shifted = Mat::from_fn(width, width, |i, j| if i == j { shift } else { 0.0 });
            let largest_residual = || {
                product.subtract_product(block.view(), projection.as_ref());
                shifted -= &projection;
                let squares = symmetric_inner(product.view(), product.view());
                squares
                    .diagonal()
                    .column_vector()
                    .iter()
                    .fold(0.0, |most: f64, square| most.max(square.sqrt()))
            };
            let verdict =
                if width == problem.dimension() { Ok(0.0) } else { history.judge(values, largest_residual) };
            match verdict {
                Ok(error) => {
                    drop(product);
                    let (mut values, vectors) = small::eigen(projection.as_ref(), true)?;
                    block.transform(vectors.subcols(0, accuracy.wanted));
                    values.truncate(accuracy.wanted + 1);
                    return Ok(Eigenpairs { values, vectors: block, error });
                }
                Err(error) if history.rounds() >= self.iterations => return Err(problem.not_converged(error)),
                Err(_) => {}
            }
            product.subtract_product(block.view(), shifted.as_ref());
            history.record_step(shift, problem.orthonormalize(&mut product, nothing.view())?.as_ref());
            std::mem::swap(&mut block, &mut product);
        }
    }

    fn workspace(&self, shape: Shape, accuracy: &Accuracy) -> usize {
        2 * self.width(shape.short(), accuracy.wanted)
    }
}

impl SvdBackend for Randomized {
    fn decompose(&self, matrix: &dyn Operator, request: &SvdRequest, monitor: &Monitor) -> Result<Svd> {
        crosslsa_subspace::decompose(self, matrix, request, monitor)
    }

    fn cost(&self, shape: Shape, request: &SvdRequest) -> Option<f64> {
        let width = self.width(shape.short(), request.rank) as f64;
        let rounds = 2.0 + 1.0 / request.tolerance.max(1e-6).powf(0.4);
        let size = cost::number_size(request);
        let products = width / PANEL as f64 * cost::product(shape, PANEL, size);
        let dense =
            width * ((shape.short() * size) as f64 * (0.01 * width + 0.7) + width * (0.16 * width + 120.0));
        Some(rounds * (products + dense) + 2e5)
    }
}

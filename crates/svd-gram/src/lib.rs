//! The SVD backend of crosslsa for matrices with one short side: it forms the Gram matrix G of that side,
//! and solves it directly. There is no iteration, so the spectrum does not change the time.

use crosslsa_core::{Component, Monitor, Operator, PANEL, Result, Shape, Svd, SvdBackend, SvdRequest};
use crosslsa_kernels::{Block, Scalar, small, symmetric_inner};
use crosslsa_subspace::{Eigenpairs, Eigensolver, Problem};

/// The `gram` backend.
pub fn component() -> Component<dyn SvdBackend> {
    let summary = "The whole Gram matrix, solved directly: for a side of a few hundred at most";
    Component::<dyn SvdBackend>::new("gram", summary, |_| Ok(Box::new(Gram)))
}

struct Gram;

impl Eigensolver for Gram {
    fn solve<T: Scalar>(&self, problem: &mut Problem<T>) -> Result<Eigenpairs<T>> {
        let (mut basis, wanted) = (problem.whole_basis()?, problem.wanted);
        let mut product = Block::zeros(basis.rows(), basis.columns());
        problem.apply(basis.view(), &mut product)?;
        let gram = symmetric_inner(basis.view(), product.view());
        drop(product);

        let count = (wanted + 1).min(basis.columns());
        let leading = T::IS_SINGLE.then(|| small::leading_eigen(gram.as_ref(), count)).flatten();
        let (mut values, vectors) = leading.map_or_else(|| small::eigen(gram.as_ref(), true), Ok)?;
        values.truncate(count);
        basis.transform(vectors.subcols(0, wanted));
        let rough = problem.noise(values[0]) > problem.tolerance.min(1e-3) * problem.unit(&values);
        let mut pairs = Eigenpairs { values, vectors: basis, error: 0.0 };
        if T::IS_SINGLE && rough {
            problem.polish(&mut pairs)?;
        }
        Ok(pairs)
    }

    fn workspace(&self, dimension: usize, _: usize) -> usize {
        2 * dimension
    }
}

impl SvdBackend for Gram {
    fn decompose(&self, matrix: &dyn Operator, request: &SvdRequest, monitor: &Monitor) -> Result<Svd> {
        crosslsa_subspace::decompose(self, matrix, request, monitor)
    }

    fn cost(&self, shape: Shape, request: &SvdRequest) -> Option<f64> {
        let (short, rank) = (shape.short() as f64, request.rank as f64);
        let sparse = 0.04 * shape.entries as f64 * shape.short().next_multiple_of(PANEL) as f64;
        Some(sparse + short * short * (0.026 * short + 0.05 * rank + 12.0) + 1e4)
    }
}

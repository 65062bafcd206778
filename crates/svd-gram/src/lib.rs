//! The SVD backend of crosslsa for matrices with one short side: it forms the Gram matrix G of that side,
//! and solves it directly. There is no iteration, so the spectrum does not change the time.

use crosslsa_core::{Component, Monitor, Operator, PANEL, Result, Shape, Svd, SvdBackend, SvdRequest};
use crosslsa_kernels::{Scalar, small, symmetric_inner};
use crosslsa_subspace::{Accuracy, Eigenpairs, Eigensolver, Problem, cost, is_single};
use faer::Mat;

/// The `gram` backend.
pub fn component() -> Component<dyn SvdBackend> {
    let summary = "The whole Gram matrix, solved directly: for a side of a few hundred at most";
    Component::<dyn SvdBackend>::new("gram", summary, |_| Ok(Box::new(Gram)))
}

struct Gram;

impl Eigensolver for Gram {
    fn solve<T: Scalar>(&self, problem: &mut Problem<T>) -> Result<Eigenpairs<T>> {
        let (mut basis, accuracy) = (problem.whole_basis()?, problem.accuracy);
        let gram = match problem.gram_matrix()? {
            Some(gram) => Mat::from_fn(gram.rows(), gram.rows(), |i, j| gram.row(j)[i]),
            None => {
                let mut product = problem.zeros(basis.columns());
                problem.apply(basis.view(), &mut product)?;
                symmetric_inner(basis.view(), product.view())
            }
        };

        let count = (accuracy.wanted + 1).min(basis.columns());
        let leading = T::IS_SINGLE.then(|| small::leading_eigen(gram.as_ref(), count)).flatten();
        let (mut values, vectors) = leading.map_or_else(|| small::eigen(gram.as_ref(), true), Ok)?;
        values.truncate(count);
        basis.transform(vectors.subcols(0, accuracy.wanted));
        let rough = accuracy.noise(values[0]) > accuracy.tolerance.min(1e-3) * accuracy.unit(&values);
        let mut pairs = Eigenpairs { values, vectors: basis, error: 0.0 };
        if T::IS_SINGLE && rough {
            problem.polish(&mut pairs)?;
        }
        Ok(pairs)
    }

    fn workspace(&self, shape: Shape, _: &Accuracy) -> usize {
        2 * shape.short()
    }
}

impl SvdBackend for Gram {
    fn decompose(&self, matrix: &dyn Operator, request: &SvdRequest, monitor: &Monitor) -> Result<Svd> {
        crosslsa_subspace::decompose(self, matrix, request, monitor)
    }

    fn cost(&self, shape: Shape, request: &SvdRequest) -> Option<f64> {
        let (short, rank) = (shape.short() as f64, request.rank as f64);
        let size = cost::number_size(request);
        let by_products = || shape.short().div_ceil(PANEL) as f64 * cost::product(shape, PANEL, size);
        let forming = cost::gram_matrix(shape, size).unwrap_or_else(by_products);
        let leading = short * short * (0.06 * short + 0.1 * rank + 24.0);
        Some(forming + if is_single(request) { leading } else { cost::eigenpairs(short) } + 1e4)
    }
}

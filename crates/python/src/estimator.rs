//! The decomposition behind `TruncatedSVD` and `PCA`.

use crosslsa::kernels::{DenseOperator, SparseOperator, scale_columns};
use crosslsa::svd::{Centered, Entry, Moments, in_precision};
use crosslsa::{Dense, Engine, Operator, Result, Vectors};
use numpy::{Element, IntoPyArray};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::matrix::{Layout, Stored, View, to_numpy};
use crate::svd::Request;

/// The scores if they are wanted, the singular values, V, the means of the columns, and the sum of the squares of
/// the deviations from those. The scores and V have the precision of the matrix. `None` as for `svds`.
#[pyfunction]
#[pyo3(signature = (matrix, scores, **options))]
pub fn fit<'py>(
    py: Python<'py>,
    matrix: Stored,
    scores: bool,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Option<Bound<'py, PyTuple>>> {
    match matrix {
        Stored::Double(matrix) => fit_as(py, &matrix, scores, options),
        Stored::Single(matrix) => fit_as(py, &matrix, scores, options),
    }
}

fn fit_as<'py, E: Entry + Element>(
    py: Python<'py>,
    matrix: &Layout<E>,
    scores: bool,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Option<Bound<'py, PyTuple>>> {
    let (request, job) = Request::new(options)?;
    let check = matrix.borrowed()?;
    let work = |engine: &Engine| check()?.map(|view| Fit::new(&view, request, scores, engine)).transpose();
    let Some(Fit { scores, values, v, means, squares }) = job.run(py, work)? else { return Ok(None) };
    let scores = scores.map(|scores| to_numpy(py, scores));
    (scores, values.into_pyarray(py), to_numpy(py, v), means.into_pyarray(py), squares)
        .into_pyobject(py)
        .map(Some)
}

struct Fit<E> {
    scores: Option<Dense<E>>,
    values: Vec<f64>,
    v: Dense<E>,
    means: Vec<f64>,
    squares: f64,
}

impl<E: Entry> Fit<E> {
    fn new(matrix: &View<E>, request: Request, scores: bool, engine: &Engine) -> Result<Self> {
        let found = request.on(engine).compute(matrix)?;
        drop(found.svd.u);
        let mut v = in_precision::<E>(found.svd.v.expect("V was asked for"));
        set_signs(&mut v);

        // U Σ would be as far from what `transform` gives as the tolerance allows.
        let v = Vectors::from(v);
        let scores = scores.then(|| product(matrix, found.columns.means.clone(), &v)).transpose()?;
        let (means, squares) = found.columns.means.zip(found.columns.total_squares).unwrap_or_else(|| {
            let Moments { means, squares } = match matrix {
                View::Dense(matrix) => Moments::of_dense(*matrix),
                View::Sparse(matrix) => Moments::of_sparse(matrix.view(), matrix.rows(), None),
            };
            (means, squares.iter().sum())
        });
        Ok(Self { scores: scores.map(Vectors::cast), values: found.svd.values, v: v.cast(), means, squares })
    }
}

/// Makes the entry of largest magnitude in each column positive, as scikit-learn does: with no allowance for ties.
fn set_signs<E: Entry>(v: &mut Dense<E>) {
    let mut peaks = v.row(0).to_vec();
    for row in v.values().chunks_exact(v.columns()) {
        for (peak, &value) in peaks.iter_mut().zip(row) {
            *peak = if value.abs() > peak.abs() { value } else { *peak };
        }
    }
    scale_columns(v, peaks.iter().map(|peak| peak.signum().into()));
}

/// `matrix`, less any `means`, times `v`.
fn product<E: Entry>(matrix: &View<E>, means: Option<Vec<f64>>, v: &Vectors) -> Result<Vectors> {
    match (matrix, means) {
        (View::Dense(matrix), None) => DenseOperator::new(*matrix)?.product(v),
        (View::Dense(matrix), Some(means)) => {
            DenseOperator::new(*matrix)?.standardized(means, vec![1.0; matrix.ncols()], 1.0).product(v)
        }
        (View::Sparse(matrix), None) => SparseOperator::new(E::view(matrix.view()))?.product(v),
        (View::Sparse(matrix), Some(means)) => {
            Centered::new(&SparseOperator::new(E::view(matrix.view()))?, means).product(v)
        }
    }
}

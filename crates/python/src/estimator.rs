//! The decomposition behind `TruncatedSVD` and `PCA`.

use crosslsa::kernels::{DenseOperator, SparseOperator, scale_columns};
use crosslsa::svd::faer::MatRef;
use crosslsa::svd::{Centered, Decomposition, Entry, Moments, in_precision};
use crosslsa::{Dense, Engine, Operator, Result, Vectors};
use numpy::{Element, IntoPyArray};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::matrix::{Layout, Stored, View, to_numpy};
use crate::svd::Request;

/// The fields of [`Fit`], in a dictionary. `None` if a sparse matrix must be put in order first.
#[pyfunction]
#[pyo3(signature = (matrix, **options))]
pub fn fit<'py>(
    py: Python<'py>,
    matrix: Stored,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Option<Bound<'py, PyDict>>> {
    match matrix {
        Stored::Double(matrix) => fit_as(py, &matrix, options),
        Stored::Single(matrix) => fit_as(py, &matrix, options),
    }
}

fn fit_as<'py, E: Entry + Element>(
    py: Python<'py>,
    matrix: &Layout<E>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Option<Bound<'py, PyDict>>> {
    let (request, job) = Request::new(options)?;
    let check = matrix.borrowed()?;
    let work = |engine: &Engine| check()?.map(|view| Fit::new(&view, request, engine)).transpose();
    let Some(fit) = job.run(py, work)? else { return Ok(None) };
    let fields = PyDict::new(py);
    fields.set_item("v", to_numpy(py, fit.v))?;
    fields.set_item("values", fit.values.into_pyarray(py))?;
    fields.set_item("scores", to_numpy(py, fit.scores))?;
    fields.set_item("squares", fit.squares.into_pyarray(py))?;
    fields.set_item("means", fit.means.into_pyarray(py))?;
    fields.set_item("total_squares", fit.total_squares)?;
    Ok(Some(fields))
}

struct Fit<E> {
    v: Dense<E>,
    values: Vec<f64>,
    /// The matrix that was decomposed, times V. U Σ would differ from that by as much as the tolerance allows.
    scores: Dense<E>,
    /// For each column of the scores, the sum of the squares of its deviations from its mean.
    squares: Vec<f64>,
    /// Those of the columns of the matrix.
    means: Vec<f64>,
    /// As `squares`, for all the columns of the matrix together.
    total_squares: f64,
}

impl<E: Entry> Fit<E> {
    fn new(matrix: &View<E>, request: Request, engine: &Engine) -> Result<Self> {
        let Decomposition { svd, columns, .. } = request.on(engine).compute(matrix)?;
        drop(svd.u);
        let mut v = in_precision::<E>(svd.v.expect("V was asked for"));
        set_signs(&mut v);

        let v = Vectors::from(v);
        let scores: Dense<E> = product(matrix, columns.means.clone(), &v)?.cast();
        let view = MatRef::from_row_major_slice(scores.values(), scores.rows(), scores.columns());
        let squares = Moments::of_dense(view).squares;
        let (means, total_squares) = columns.means.zip(columns.total_squares).unwrap_or_else(|| {
            let Moments { means, squares } = match matrix {
                View::Dense(matrix) => Moments::of_dense(*matrix),
                View::Sparse(matrix) => Moments::of_sparse(matrix.view(), matrix.rows(), None),
            };
            (means, squares.iter().sum())
        });
        Ok(Self { v: v.cast(), values: svd.values, scores, squares, means, total_squares })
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

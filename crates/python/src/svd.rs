//! The two decompositions behind `svds` and `TruncatedSVD`.

use crosslsa::kernels::{Scalar, multiply, other_order};
use crosslsa::{Engine, MatrixView, Settings, SparseView, Vectors};
use numpy::{Element, IntoPyArray};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::job::Job;
use crate::matrix::{Arrays, Pattern, ValueArray, in_precision, to_numpy};
use crate::options::Options;

/// U, the singular values and V. The vectors keep the precision that the solver worked in.
#[pyfunction]
#[pyo3(signature = (matrix, **options))]
pub fn svds<'py>(
    py: Python<'py>,
    matrix: Arrays,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyTuple>> {
    let call = Call::new(&matrix, options)?;
    match &matrix.values {
        ValueArray::Single(values) => call.factors(py, values.as_slice()?),
        ValueArray::Double(values) => call.factors(py, values.as_slice()?),
    }
}

/// The matrix times V, the singular values and V, all in the precision of the matrix.
#[pyfunction]
#[pyo3(signature = (matrix, **options))]
pub fn project<'py>(
    py: Python<'py>,
    matrix: Arrays,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyTuple>> {
    let call = Call::new(&matrix, options)?;
    match &matrix.values {
        ValueArray::Single(values) => call.projection(py, values.as_slice()?),
        ValueArray::Double(values) => call.projection(py, values.as_slice()?),
    }
}

/// `f32` or `f64`.
trait Value: Scalar + Element {
    fn wrap(matrix: SparseView<'_, Self>) -> MatrixView<'_>;
}

impl Value for f32 {
    fn wrap(matrix: SparseView<'_, Self>) -> MatrixView<'_> {
        MatrixView::Single(matrix)
    }
}

impl Value for f64 {
    fn wrap(matrix: SparseView<'_, Self>) -> MatrixView<'_> {
        MatrixView::Double(matrix)
    }
}

struct Call<'a> {
    job: Job,
    settings: Settings,
    pattern: Pattern<'a>,
}

impl<'a> Call<'a> {
    fn new(matrix: &'a Arrays, options: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let options = Options::new(options)?;
        let settings = options.svd(Settings::default())?;
        Ok(Self { job: Job { frames: 1, ..options.finish()? }, settings, pattern: matrix.pattern()? })
    }

    fn factors<'py, T: Value>(&self, py: Python<'py>, values: &[T]) -> PyResult<Bound<'py, PyTuple>> {
        let work =
            |engine: &Engine| self.pattern.view(values, |matrix| engine.svd(T::wrap(matrix), &self.settings));
        let svd = self.job.run(py, work)?.svd;
        let array = |vectors| match vectors {
            Vectors::Single(dense) => to_numpy(py, dense).into_any(),
            Vectors::Double(dense) => to_numpy(py, dense).into_any(),
        };
        (array(svd.u), svd.values.into_pyarray(py), svd.v.map(array)).into_pyobject(py)
    }

    fn projection<'py, T: Value>(&self, py: Python<'py>, values: &[T]) -> PyResult<Bound<'py, PyTuple>> {
        let work = |engine: &Engine| {
            self.pattern.view(values, |matrix| {
                let svd = engine.svd(T::wrap(matrix), &self.settings)?.svd;
                let (v, by_rows) = (
                    in_precision::<T>(svd.v.expect("V was asked for")),
                    matrix.is_csc().then(|| other_order(matrix)),
                );
                Ok((multiply(by_rows.as_ref().map_or(matrix, |rows| rows.view()), &v), svd.values, v))
            })
        };
        let (reduced, values, v) = self.job.run(py, work)?;
        let values = Vec::from_iter(values.into_iter().map(T::of)).into_pyarray(py);
        (to_numpy(py, reduced), values, to_numpy(py, v)).into_pyobject(py)
    }
}

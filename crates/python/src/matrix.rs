//! NumPy's and SciPy's arrays in, NumPy's arrays out.

use crosslsa::kernels::{Narrowed, faer_view, from_compressed};
use crosslsa::svd::faer::MatRef;
use crosslsa::svd::{Entry, Matrix};
use crosslsa::{Dense, Real, Result, Vectors};
use numpy::ndarray::{Array2, ArrayView2};
use numpy::{Element, IntoPyArray, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

/// A matrix as `_matrix.py` prepares it.
#[derive(FromPyObject)]
pub enum Stored<'py> {
    Double(Layout<'py, f64>),
    Single(Layout<'py, f32>),
}

#[derive(FromPyObject)]
pub enum Layout<'py, E: Element> {
    Dense(PyReadonlyArray2<'py, E>),
    Compressed {
        values: PyReadonlyArray1<'py, E>,
        by_rows: bool,
        shape: (usize, usize),
        pattern: Pattern<'py>,
    },
}

/// The offsets and the indices.
#[derive(FromPyObject)]
pub enum Pattern<'py> {
    Narrow(PyReadonlyArray1<'py, i32>, PyReadonlyArray1<'py, i32>),
    Wide(PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, i64>),
}

/// A borrowed matrix whose structure has been checked.
pub enum View<'a, E> {
    Dense(MatRef<'a, E>),
    Sparse(Narrowed<'a, E>),
}

/// Gives a view on the workers, or `None` if a sparse matrix is malformed or its indices are not in order.
type Check<'a, E> = Box<dyn FnOnce() -> Result<Option<View<'a, E>>> + Send + 'a>;

impl<E: Real + Element> Layout<'_, E> {
    pub fn borrowed(&self) -> PyResult<Check<'_, E>> {
        let (values, by_rows, shape, pattern) = match self {
            Self::Dense(array) => {
                let array = array.as_array();
                return Ok(Box::new(move || Ok(Some(View::Dense(faer_view(array))))));
            }
            Self::Compressed { values, by_rows, shape, pattern } => {
                (values.as_slice()?, *by_rows, *shape, pattern)
            }
        };
        Ok(match pattern {
            Pattern::Narrow(offsets, indices) => {
                let (offsets, indices) = (offsets.as_slice()?, indices.as_slice()?);
                Box::new(move || {
                    Ok(from_compressed(by_rows, shape, offsets, indices, values)?.map(View::Sparse))
                })
            }
            Pattern::Wide(offsets, indices) => {
                let (offsets, indices) = (offsets.as_slice()?, indices.as_slice()?);
                Box::new(move || {
                    Ok(from_compressed(by_rows, shape, offsets, indices, values)?.map(View::Sparse))
                })
            }
        })
    }
}

impl<'a, E: Entry> From<&'a View<'_, E>> for Matrix<'a> {
    fn from(view: &'a View<'_, E>) -> Self {
        match view {
            View::Dense(matrix) => (*matrix).into(),
            View::Sparse(matrix) => matrix.view().into(),
        }
    }
}

/// A copy of `array`.
pub fn from_numpy<T: Real>(array: ArrayView2<T>) -> Dense<T> {
    let values = array.as_slice().map_or_else(|| array.iter().copied().collect(), <[T]>::to_vec);
    Dense::new(array.nrows(), array.ncols(), values)
}

/// Hands the memory of `dense` to NumPy.
pub fn to_numpy<T: Real + Element>(py: Python<'_>, dense: Dense<T>) -> Bound<'_, PyArray2<T>> {
    let array = Array2::from_shape_vec((dense.rows(), dense.columns()), dense.into_values());
    array.expect("a dense matrix is full").into_pyarray(py)
}

/// [`to_numpy`], in the precision that `vectors` have.
pub fn vectors_to_numpy(py: Python<'_>, vectors: Vectors) -> Bound<'_, PyAny> {
    match vectors {
        Vectors::Single(dense) => to_numpy(py, dense).into_any(),
        Vectors::Double(dense) => to_numpy(py, dense).into_any(),
    }
}

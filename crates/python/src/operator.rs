//! A `LinearOperator`, whose products the calling thread works out.

use std::sync::Arc;

use crosslsa::{Operator, Result, Shape, Vectors};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::job::Caller;
use crate::matrix::{from_numpy, vectors_to_numpy};

/// An operator as `_operator.py` prepares it.
#[derive(FromPyObject)]
pub struct Products {
    /// A function of some vectors, and of whether the product is with the transpose.
    multiply: Py<PyAny>,
    shape: (usize, usize),
}

#[derive(FromPyObject)]
enum Product<'py> {
    Double(PyReadonlyArray2<'py, f64>),
    Single(PyReadonlyArray2<'py, f32>),
}

pub struct PythonOperator<'a> {
    products: Arc<Products>,
    caller: &'a Caller,
}

impl<'a> PythonOperator<'a> {
    pub fn new(products: Arc<Products>, caller: &'a Caller) -> Self {
        Self { products, caller }
    }

    fn multiply(&self, x: &Vectors, transposed: bool) -> Result<Vectors> {
        let products = self.products.clone();
        // The user's code gets a copy, which it may change or keep.
        let x = x.clone();
        self.caller.call(move |py| {
            let product = products.multiply.bind(py).call1((vectors_to_numpy(py, x), transposed))?;
            Ok(match product.extract()? {
                Product::Double(array) => from_numpy(array.as_array()).into(),
                Product::Single(array) => from_numpy(array.as_array()).into(),
            })
        })
    }
}

impl Operator for PythonOperator<'_> {
    fn shape(&self) -> Shape {
        let (rows, columns) = self.products.shape;
        Shape::new(rows, columns)
    }

    fn product(&self, x: &Vectors) -> Result<Vectors> {
        self.multiply(x, false)
    }

    fn transposed_product(&self, y: &Vectors) -> Result<Vectors> {
        self.multiply(y, true)
    }
}

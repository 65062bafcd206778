//! The host's matrix as an [`Operator`].

use std::sync::Arc;

use crosslsa_core::{
    Dense, Error, MatrixView, Operator, PANEL, Panel, Real, Result, Shape, SparseView, Team, Vectors,
};

use super::host::Caller;
use super::team::Processes;
use crate::{abi, raw};

pub(super) struct Matrix {
    table: abi::Operator,
    caller: Arc<Caller>,
}

// SAFETY: any thread may read the table and the entries, and its functions are run through the caller.
unsafe impl Sync for Matrix {}
// SAFETY: as above.
unsafe impl Send for Matrix {}

impl Matrix {
    pub fn new(table: abi::Operator, caller: Arc<Caller>) -> Result<Self> {
        // Such a host leaves out the entries only on a cluster, and does not say which process this is.
        if table.matrix.is_null() && table.multiply_share.is_none() {
            return Err(Error::invalid("on a cluster it needs a newer crosslsa"));
        }
        Ok(Self { table, caller })
    }

    fn view<T>(&self, matrix: &abi::Sparse) -> SparseView<'_, T> {
        let Shape { rows, columns, entries } = self.shape();
        let (outer, inner) = if matrix.by_rows { (rows, columns) } else { (columns, rows) };
        // SAFETY: the arrays are those of a matrix of this shape, and the caller has matched `T` to them.
        let (offsets, indices, values) = unsafe {
            let values = raw::slice(matrix.values.cast(), entries);
            (raw::slice(matrix.offsets, outer + 1), raw::slice(matrix.indices, entries), values)
        };
        let view = SparseView::new((outer, inner), offsets, indices, values);
        if matrix.by_rows { view } else { view.transpose_into() }
    }

    /// `result` must have the size that `product` gives for `x`, which has these `rows` and `columns`.
    fn multiply<T: Real>(
        &self,
        product: abi::Product,
        x: &[T],
        (rows, columns): (usize, usize),
        result: &mut [T],
    ) -> Result<()> {
        let multiply = self.table.multiply_share.unwrap_or(self.table.multiply);
        let precision = raw::precision::<T>();
        let x = abi::Dense { rows, columns, precision, values: x.as_ptr().cast() };
        let result = result.as_mut_ptr().cast();
        // SAFETY: the handle is live or null, the host checks the shape of `x`, and each caller sizes `result`.
        match self.caller.run(precision, move |handle| unsafe { multiply(handle, product, &x, result) }) {
            abi::OK => Ok(()),
            _ => Err(Error::invalid(format!("the host could not multiply by a {rows}x{columns} matrix"))),
        }
    }

    fn multiply_dense<T: Real>(&self, product: abi::Product, x: &Dense<T>) -> Result<Vectors> {
        let rows = if product == abi::EXPAND { self.table.share } else { self.shape().short() };
        let mut result = Dense::zeros(rows, x.columns());
        self.multiply(product, x.values(), (x.rows(), x.columns()), result.values_mut())?;
        Ok(result.into())
    }

    fn multiply_vectors(&self, product: abi::Product, x: &Vectors) -> Result<Vectors> {
        match x {
            Vectors::Single(x) => self.multiply_dense(product, x),
            Vectors::Double(x) => self.multiply_dense(product, x),
        }
    }
}

impl Operator for Matrix {
    fn shape(&self) -> Shape {
        let abi::Operator { rows, columns, entries, .. } = self.table;
        Shape { rows, columns, entries }
    }

    fn product(&self, x: &Vectors) -> Result<Vectors> {
        self.multiply_vectors(if self.shape().is_wide() { abi::CONTRACT } else { abi::EXPAND }, x)
    }

    fn transposed_product(&self, y: &Vectors) -> Result<Vectors> {
        self.multiply_vectors(if self.shape().is_wide() { abi::EXPAND } else { abi::CONTRACT }, y)
    }

    fn gram_product(&self, panel: Panel) -> Result<()> {
        let short = self.shape().short();
        let size = (short, panel.length() / short);
        if size.1 != PANEL && self.table.multiply_share.is_none() {
            return panel.in_two_steps(self);
        }
        match panel {
            Panel::Single { x, product } if x.len() == product.len() => {
                self.multiply(abi::GRAM, x, size, product)
            }
            Panel::Double { x, product } if x.len() == product.len() => {
                self.multiply(abi::GRAM, x, size, product)
            }
            _ => Err(Error::invalid("a Gram product has the size of its input")),
        }
    }

    fn magnitude(&self) -> f64 {
        self.table.magnitude
    }

    fn matrix(&self) -> Option<MatrixView<'_>> {
        // SAFETY: it is null, or valid for the whole call.
        let matrix = unsafe { self.table.matrix.as_ref() }?;
        Some(match matrix.precision {
            abi::SINGLE => MatrixView::Single(self.view(matrix)),
            _ => MatrixView::Double(self.view(matrix)),
        })
    }

    fn team(&self) -> Option<Arc<dyn Team>> {
        Some(Arc::new(Processes::of(&self.table, self.caller.clone())?))
    }
}

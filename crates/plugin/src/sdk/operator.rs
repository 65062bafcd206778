//! The host's matrix as an [`Operator`].
//!
//! The ABI allows products only on the thread that called `decompose`, and a backend runs on others. So
//! each product goes to that thread as a [`HostCall`], while the backend waits.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, Sender};

use crosslsa_core::{Dense, Error, MatrixView, Operator, Panel, Real, Result, Shape, SparseView, Vectors};

use super::svd::Host;
use crate::{abi, raw};

/// One call to the host.
pub(super) struct HostCall(Box<dyn FnOnce()>);

// SAFETY: it holds plain numbers and pointers, whose owner is blocked until it has run.
unsafe impl Send for HostCall {}

impl HostCall {
    pub fn run(self) {
        self.0();
    }
}

/// What the host's `prepare` gave.
#[derive(Clone, Copy)]
struct Handle(*mut c_void);

// SAFETY: it is only ever used on the calling thread.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

pub(super) struct Matrix {
    host: Host,
    calls: Sender<HostCall>,
    /// For `f64` and for `f32`, each once it is needed.
    handles: [OnceLock<Handle>; 2],
}

impl Matrix {
    /// The matrix, and the calls that the calling thread must run for it.
    pub fn new(host: Host) -> (Self, Receiver<HostCall>) {
        let (calls, queue) = mpsc::channel();
        (Self { host, calls, handles: Default::default() }, queue)
    }

    fn on_calling_thread<R: 'static>(&self, call: impl FnOnce(Host) -> R + 'static) -> R {
        let (host, (reply, answer)) = (self.host, mpsc::channel());
        let _ = self.calls.send(HostCall(Box::new(move || drop(reply.send(call(host))))));
        answer.recv().expect("the calling thread runs calls until the matrix is dropped")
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

    /// `result` must have the size that `product` gives for `x`, which has `columns`.
    fn multiply<T: Real>(
        &self,
        product: abi::Product,
        x: &[T],
        columns: usize,
        result: &mut [T],
    ) -> Result<()> {
        let precision = raw::precision::<T>();
        // SAFETY: the call is still running.
        let prepare =
            move |host: Host| Handle(unsafe { (host.operator.prepare)(host.call.host, 1.0, precision) });
        let Handle(handle) =
            *self.handles[usize::from(T::IS_SINGLE)].get_or_init(|| self.on_calling_thread(prepare));
        let rows = x.len().checked_div(columns).unwrap_or(0);
        let (x, result) =
            (abi::Dense { rows, columns, precision, values: x.as_ptr().cast() }, result.as_mut_ptr().cast());
        // SAFETY: the handle is live or null, the host checks the shape of `x`, and each caller sizes `result`.
        let multiply = move |host: Host| unsafe { (host.operator.multiply)(handle, product, &x, result) };
        match self.on_calling_thread(multiply) {
            abi::OK => Ok(()),
            _ => Err(Error::invalid(format!("the host could not multiply by a {rows}x{columns} matrix"))),
        }
    }

    fn multiply_vectors(&self, expands: bool, x: &Vectors) -> Result<Vectors> {
        fn by<T: Real>(matrix: &Matrix, product: abi::Product, rows: usize, x: &Dense<T>) -> Result<Vectors> {
            let mut result = Dense::zeros(rows, x.columns());
            matrix.multiply(product, x.values(), x.columns(), result.values_mut())?;
            Ok(result.into())
        }
        let (product, rows) = if expands {
            (abi::EXPAND, self.host.operator.share)
        } else {
            (abi::CONTRACT, self.shape().short())
        };
        match x {
            Vectors::Single(x) => by(self, product, rows, x),
            Vectors::Double(x) => by(self, product, rows, x),
        }
    }
}

impl Operator for Matrix {
    fn shape(&self) -> Shape {
        let abi::Operator { rows, columns, entries, .. } = *self.host.operator;
        Shape { rows, columns, entries }
    }

    fn product(&self, x: &Vectors) -> Result<Vectors> {
        self.multiply_vectors(!self.shape().is_wide(), x)
    }

    fn transposed_product(&self, y: &Vectors) -> Result<Vectors> {
        self.multiply_vectors(self.shape().is_wide(), y)
    }

    fn gram_product(&self, panel: Panel) -> Result<()> {
        let width = panel.length() / self.shape().short();
        match panel {
            Panel::Single { x, product } => self.multiply(abi::GRAM, x, width, product),
            Panel::Double { x, product } => self.multiply(abi::GRAM, x, width, product),
        }
    }

    fn magnitude(&self) -> f64 {
        self.host.operator.magnitude
    }

    fn matrix(&self) -> Option<MatrixView<'_>> {
        // SAFETY: it is null, or valid for the whole call.
        let matrix = unsafe { self.host.operator.matrix.as_ref() }?;
        Some(match matrix.precision {
            abi::SINGLE => MatrixView::Single(self.view(matrix)),
            _ => MatrixView::Double(self.view(matrix)),
        })
    }
}

impl Drop for Matrix {
    fn drop(&mut self) {
        for &Handle(handle) in self.handles.iter().filter_map(OnceLock::get) {
            // SAFETY: the handle is live or null, and is released only here.
            self.on_calling_thread(move |host| unsafe { (host.operator.release)(handle) });
        }
    }
}

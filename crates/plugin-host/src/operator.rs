//! Lending an [`Operator`] to a plugin.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{null, null_mut};

use crosslsa_core::{Dense, MatrixView, Operator, PANEL, Panel, Real, Result, SparseView};
use crosslsa_plugin::{abi, raw};

use crate::foreign;
use crate::svd::Job;

/// How many rows of the long side this process holds.
pub(crate) fn share(operator: &dyn Operator) -> Result<usize> {
    let shape = operator.shape();
    match operator.team() {
        None => Ok(shape.long()),
        Some(_) => Ok(operator.expand(&Dense::<f32>::zeros(shape.short(), 1).into())?.size().0),
    }
}

/// Calls `borrow` with the ABI's form of the job's matrix.
pub(crate) fn lend<R>(job: &Job, borrow: impl FnOnce(&abi::Operator) -> R) -> R {
    let shape = job.operator.shape();
    let with = |matrix| {
        borrow(&abi::Operator {
            size: size_of::<abi::Operator>(),
            rows: shape.rows,
            columns: shape.columns,
            entries: shape.entries,
            share: job.share,
            magnitude: job.operator.magnitude(),
            matrix,
            prepare,
            multiply,
            sum_shares,
            release,
        })
    };
    match job.operator.matrix() {
        Some(MatrixView::Single(view)) => lend_entries(view, with),
        Some(MatrixView::Double(view)) => lend_entries(view, with),
        None => with(null()),
    }
}

fn lend_entries<T: Real, R>(view: SparseView<T>, borrow: impl FnOnce(*const abi::Sparse) -> R) -> R {
    let offsets = view.proper_indptr();
    borrow(&abi::Sparse {
        by_rows: view.is_csr(),
        precision: raw::precision::<T>(),
        offsets: offsets.as_ptr(),
        indices: view.indices().as_ptr(),
        values: view.data().as_ptr().cast(),
    })
}

/// What `prepare` gives the plugin.
struct Handle<'a> {
    job: &'a Job<'a>,
    scale: f64,
    precision: abi::Precision,
}

unsafe extern "C" fn prepare(host: *const c_void, scale: f64, precision: abi::Precision) -> *mut c_void {
    // SAFETY: `host` is the job of the running call, and the ABI ends each handle's life before the call's.
    let job = unsafe { &*host.cast::<Job>() };
    if !job.is_on_its_thread() || ![abi::SINGLE, abi::DOUBLE].contains(&precision) {
        return null_mut();
    }
    Box::into_raw(Box::new(Handle { job, scale, precision })).cast()
}

unsafe extern "C" fn multiply(
    handle: *mut c_void,
    product: abi::Product,
    x: *const abi::Dense,
    result: *mut c_void,
) -> abi::Status {
    // SAFETY: the handle is null or came from `prepare`, and the ABI describes `x` and `result`.
    status(|| unsafe {
        let (handle, x) = (handle.cast::<Handle>().as_ref()?, x.as_ref()?);
        match handle.precision {
            abi::SINGLE => multiply_in::<f32>(handle, product, x, result.cast()),
            _ => multiply_in::<f64>(handle, product, x, result.cast()),
        }
    })
}

/// # Safety
/// `x` points to its own values, and `result` to room for the product.
unsafe fn multiply_in<T: Real>(
    &Handle { job, scale, .. }: &Handle,
    product: abi::Product,
    x: &abi::Dense,
    result: *mut T,
) -> Option<()> {
    let short = job.operator.shape().short();
    let (rows, result_rows) = match product {
        abi::EXPAND => (short, job.share),
        abi::CONTRACT => (job.share, short),
        abi::GRAM if (1..=PANEL).contains(&x.columns) => (short, short),
        _ => return None,
    };
    if !job.is_on_its_thread() || x.rows != rows || x.precision != raw::precision::<T>() {
        return None;
    }
    // SAFETY: as the caller vouches.
    let (values, result) = unsafe {
        let length = foreign::array(result, result_rows.checked_mul(x.columns)?, "a product").ok()?.len();
        let values = foreign::array(x.values.cast::<T>(), rows.checked_mul(x.columns)?, "a factor").ok()?;
        (values, raw::slice_mut(result, length))
    };
    if product == abi::GRAM && scale == 1.0 && job.operator.team().is_none() {
        return job.operator.gram_product(Panel::new(values, result)).ok();
    }
    let scaled = |mut x: Dense<f64>| {
        x.values_mut().iter_mut().for_each(|value| *value *= scale);
        x.into()
    };
    let mut vectors = Dense::new(rows, x.columns, values.to_vec()).cast();
    if product != abi::CONTRACT {
        vectors = job.operator.expand(&scaled(vectors)).ok()?.into_double();
    }
    if product != abi::EXPAND {
        vectors = job.operator.contract(&scaled(vectors)).ok()?.into_double();
        if let Some(team) = job.operator.team() {
            team.sum(vectors.values_mut());
        }
    }
    result.copy_from_slice(vectors.cast::<T>().values());
    Some(())
}

unsafe extern "C" fn sum_shares(handle: *mut c_void, values: *mut f64, count: usize) -> abi::Status {
    // SAFETY: the handle is null or came from `prepare`, and there are `count` values.
    status(|| unsafe {
        let values = raw::slice_mut(values, foreign::array(values, count, "the shares").ok()?.len());
        if let Some(team) = handle.cast::<Handle>().as_ref()?.job.operator.team() {
            team.sum(values);
        }
        Some(())
    })
}

unsafe extern "C" fn release(handle: *mut c_void) {
    if !handle.is_null() {
        // SAFETY: `prepare` boxed it, and the ABI releases it once.
        drop(unsafe { Box::from_raw(handle.cast::<Handle>()) });
    }
}

/// Keeps a panic of the host from unwinding through the plugin.
pub(crate) fn shielded<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}

fn status(work: impl FnOnce() -> Option<()>) -> abi::Status {
    shielded(work).map_or(abi::FAILED, |()| abi::OK)
}

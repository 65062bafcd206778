//! Lending a job's operator to a plugin. A call that breaks the ABI fails, and is left to the plugin to report.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use crosslsa_core::{MatrixView, PANEL, Real, SparseView};
use crosslsa_plugin::{abi, raw};

use crate::job::Job;
use crate::{foreign, products};

/// Calls `borrow` with the ABI's form of the job's matrix.
pub(crate) fn lend<R>(job: &Job, borrow: impl FnOnce(&abi::Operator) -> R) -> R {
    let with = |matrix| {
        borrow(&abi::Operator {
            size: size_of::<abi::Operator>(),
            rows: job.shape.rows,
            columns: job.shape.columns,
            entries: job.shape.entries,
            share: job.share,
            magnitude: job.magnitude,
            matrix,
            prepare,
            multiply: multiply::<true>,
            sum_shares,
            release,
            process: job.team.as_ref().map_or(0, |team| team.index()),
            processes: job.team.as_ref().map_or(1, |team| team.size()),
            multiply_share: Some(multiply::<false>),
            exchange: if job.team.is_some() { Some(exchange) } else { None },
        })
    };
    match job.entries {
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
    if !job.is_on_its_thread() || !scale.is_finite() || ![abi::SINGLE, abi::DOUBLE].contains(&precision) {
        return null_mut();
    }
    Box::into_raw(Box::new(Handle { job, scale, precision })).cast()
}

/// The status of `call`, which gives none if the plugin has made a mistake.
///
/// # Safety
/// `handle` is null, or came from [`prepare`] and is not yet released.
unsafe fn with_handle(handle: *mut c_void, call: impl FnOnce(&Handle) -> Option<abi::Status>) -> abi::Status {
    // SAFETY: as the caller vouches.
    let handle = unsafe { handle.cast::<Handle>().as_ref() };
    handle.filter(|handle| handle.job.is_on_its_thread()).and_then(call).unwrap_or(abi::FAILED)
}

unsafe extern "C" fn multiply<const SUMMED: bool>(
    handle: *mut c_void,
    product: abi::Product,
    x: *const abi::Dense,
    result: *mut c_void,
) -> abi::Status {
    // SAFETY: the ABI describes the handle, `x` and `result`.
    unsafe {
        with_handle(handle, |handle| match handle.precision {
            abi::SINGLE => multiply_in::<f32>(handle, product, SUMMED, x.as_ref()?, result.cast()),
            _ => multiply_in::<f64>(handle, product, SUMMED, x.as_ref()?, result.cast()),
        })
    }
}

/// # Safety
/// `x` points to its own values, and `result` to room for the product.
unsafe fn multiply_in<T: Real>(
    &Handle { job, scale, .. }: &Handle,
    product: abi::Product,
    summed: bool,
    x: &abi::Dense,
    result: *mut T,
) -> Option<abi::Status> {
    let short = job.shape.short();
    let (rows, result_rows) = match product {
        abi::EXPAND => (short, job.share),
        abi::CONTRACT => (job.share, short),
        abi::GRAM if (1..=PANEL).contains(&x.columns) => (short, short),
        _ => return None,
    };
    if x.rows != rows || x.precision != raw::precision::<T>() {
        return None;
    }
    // SAFETY: as the caller vouches.
    let (values, result) = unsafe {
        let values = foreign::array(x.values.cast::<T>(), rows.checked_mul(x.columns)?, "a factor").ok()?;
        (values, foreign::array_mut(result, result_rows.checked_mul(x.columns)?, "a product").ok()?)
    };
    Some(job.attempt(|| {
        products::scaled(job, product, scale, (values, x.columns), result)?;
        if summed && product != abi::EXPAND {
            products::sum_terms(job, result);
        }
        Ok(())
    }))
}

unsafe extern "C" fn sum_shares(handle: *mut c_void, values: *mut f64, count: usize) -> abi::Status {
    // SAFETY: the ABI describes the handle, and there are `count` values.
    unsafe {
        with_handle(handle, |Handle { job, .. }| {
            let values = foreign::array_mut(values, count, "the shares").ok()?;
            Some(job.attempt(|| {
                products::sum_terms(job, values);
                Ok(())
            }))
        })
    }
}

unsafe extern "C" fn exchange(
    handle: *mut c_void,
    sent: *const abi::Parcel,
    received: *const abi::Parcel,
) -> abi::Status {
    // SAFETY: the ABI describes the handle, and each list has a parcel for each process.
    unsafe {
        with_handle(handle, |Handle { job, .. }| {
            let team = job.team.as_ref()?;
            let (mut outgoing, mut incoming) = (Vec::new(), Vec::new());
            for parcel in foreign::array(sent, team.size(), "the parcels").ok()? {
                outgoing.push(foreign::array(parcel.bytes.cast::<u8>(), parcel.length, "a parcel").ok()?);
            }
            for parcel in foreign::array(received, team.size(), "the parcels").ok()? {
                incoming.push(foreign::array_mut(parcel.bytes.cast::<u8>(), parcel.length, "a parcel").ok()?);
            }
            Some(job.attempt(|| {
                team.exchange(&outgoing, &mut incoming);
                Ok(())
            }))
        })
    }
}

unsafe extern "C" fn release(handle: *mut c_void) {
    if !handle.is_null() {
        // SAFETY: `prepare` boxed it, and the ABI releases it once.
        drop(unsafe { Box::from_raw(handle.cast::<Handle>()) });
    }
}

//! An [`SvdBackend`] behind the ABI, with the host's monitor rebuilt on this side.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use crosslsa_core::{Dense, Error, Monitor, Observer, Result, Shape, Svd, SvdBackend, SvdRequest, Vectors};

use super::operator::Matrix;
use super::{Exported, c_string, from_host, guard, host, implementation};
use crate::{abi, raw};

impl Exported for dyn SvdBackend {
    fn link(component: &mut abi::Component) {
        static TABLE: abi::SvdBackend = abi::SvdBackend {
            size: size_of::<abi::SvdBackend>(),
            decompose: Some(decompose),
            cost: Some(cost),
        };
        component.svd = &TABLE;
    }
}

unsafe extern "C" fn cost(instance: *const c_void, call: *const abi::CostCall) -> f64 {
    let estimate = || {
        // SAFETY: the host passes a live instance, and its call.
        let (backend, call) = unsafe { (implementation::<dyn SvdBackend>(instance), from_host(call).ok()?) };
        let mut request = SvdRequest::new(call.rank);
        request.tolerance = call.tolerance;
        request.right_vectors = call.right_vectors;
        backend.cost(Shape { rows: call.rows, columns: call.columns, entries: call.entries }, &request)
    };
    catch_unwind(AssertUnwindSafe(estimate)).ok().flatten().unwrap_or(-1.0)
}

unsafe extern "C" fn decompose(
    instance: *const c_void,
    call: *const abi::DecomposeCall,
    message: &mut abi::Message,
) -> abi::Status {
    let relay = Arc::new(Relay::default());
    // SAFETY: the host passes a live instance, and a call that lasts until this function returns. Past that,
    // `relay` no longer holds it.
    let status = guard(message, || unsafe {
        let call = from_host(call)?;
        relay.connect(Some(call));
        let result = solve(implementation::<dyn SvdBackend>(instance), &call, &Monitor::new(relay.clone()));
        if let Ok(Svd { error, products, .. }) | Err(Error::NotConverged { error, products, .. }) = result {
            *call.effort = abi::Effort { error, products };
        }
        deliver(&result?, &call);
        Ok(())
    });
    relay.connect(None);
    status
}

/// # Safety
/// `call` is the one that this thread is in.
unsafe fn solve(backend: &dyn SvdBackend, call: &abi::DecomposeCall, monitor: &Monitor) -> Result<Svd> {
    // SAFETY: as the caller vouches.
    let (table, request) = unsafe { (from_host(call.matrix)?, request(call)) };
    let (caller, queue) = host::queue();
    let caller = Arc::new(caller);
    let matrix = Matrix::new(table, caller.clone())?;
    // The plugin's copy of rayon knows nothing of the host's pool, or of `--threads`. So the backend gets
    // a pool of its own, and this thread stays behind to run the host's products for it.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(call.threads).build().map_err(Error::invalid)?;
    let mut outcome = Ok(Err(Error::Cancelled));
    pool.in_place_scope(|scope| {
        scope.spawn(|_| {
            outcome = catch_unwind(AssertUnwindSafe(|| backend.decompose(&matrix, &request, monitor)));
            caller.close();
        });
        // SAFETY: as the caller vouches.
        unsafe { queue.serve(&table, call.host) };
    });
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

/// # Safety
/// `call` is the running one.
unsafe fn request(call: &abi::DecomposeCall) -> SvdRequest {
    let mut request = SvdRequest::new(call.rank);
    request.tolerance = if call.full_precision { 0.0 } else { call.tolerance };
    request.seed = call.seed;
    request.right_vectors = call.right_vectors;
    // SAFETY: the start is null, or a whole matrix of `f64`.
    request.start = unsafe {
        call.start.as_ref().map(|start| {
            let values = raw::slice(start.values.cast::<f64>(), start.rows * start.columns);
            Arc::new(Dense::new(start.rows, start.columns, values.to_vec()))
        })
    };
    request
}

fn deliver(svd: &Svd, call: &abi::DecomposeCall) {
    let lend = |vectors: &Vectors| match vectors {
        Vectors::Single(dense) => abi::Dense::from(dense),
        Vectors::Double(dense) => abi::Dense::from(dense),
    };
    let (u, v) = (lend(&svd.u), svd.v.as_ref().map(lend));
    let factors = abi::Factors {
        size: size_of::<abi::Factors>(),
        u: &u,
        values: svd.values.as_ptr(),
        value_count: svd.values.len(),
        v: v.as_ref().map_or(std::ptr::null(), std::ptr::from_ref),
    };
    // SAFETY: the factors outlive the callback, which copies them.
    unsafe { (call.deliver)(call.host, &factors) };
}

/// Passes progress on to the host. A backend may keep its monitor, so the call is taken away when it ends.
#[derive(Default)]
struct Relay {
    call: RwLock<Option<abi::DecomposeCall>>,
    cancelled: AtomicBool,
}

// SAFETY: the ABI lets any thread read the call and report progress.
unsafe impl Send for Relay {}
// SAFETY: as above.
unsafe impl Sync for Relay {}

impl Relay {
    fn connect(&self, call: Option<abi::DecomposeCall>) {
        *self.call.write().unwrap_or_else(PoisonError::into_inner) = call;
    }
}

impl Observer for Relay {
    fn progress(&self, stage: &str, done: u64, total: Option<u64>) {
        if let Some(call) = &*self.call.read().unwrap_or_else(PoisonError::into_inner) {
            let (stage, total) = (c_string(stage), total.unwrap_or(0) as usize);
            // SAFETY: the call cannot return while the lock is held.
            let status = unsafe { (call.step)(call.host, stage.as_ptr(), done as usize, total) };
            self.cancelled.fetch_or(status == abi::CANCELLED, Ordering::Relaxed);
        }
    }

    fn notice(&self, message: &str) {
        if let Some(call) = &*self.call.read().unwrap_or_else(PoisonError::into_inner) {
            // SAFETY: the call cannot return while the lock is held.
            unsafe { (call.notice)(call.host, c_string(message).as_ptr()) }
        }
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

//! An [`SvdBackend`] behind the ABI, with the host's monitor rebuilt on this side.

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use crosslsa_core::{Error, Monitor, Observer, Result, Svd, SvdBackend, SvdRequest, Vectors};

use super::operator::{HostCall, Matrix};
use super::{Exported, c_string, guard, implementation};
use crate::abi;

impl Exported for dyn SvdBackend {
    fn link(component: &mut abi::Component) {
        static TABLE: abi::SvdBackend =
            abi::SvdBackend { size: size_of::<abi::SvdBackend>(), decompose: Some(decompose) };
        component.svd = &TABLE;
    }
}

unsafe extern "C" fn decompose(
    instance: *const c_void,
    call: &abi::DecomposeCall,
    message: &mut abi::Message,
) -> abi::Status {
    // SAFETY: the host passes a live instance and a call that lasts until this function returns. Past
    // that, `relay` no longer holds it.
    let (backend, host, effort) = unsafe {
        let host = Host { call: &*std::ptr::from_ref(call), operator: &*call.matrix };
        (implementation::<dyn SvdBackend>(instance), host, &mut *call.effort)
    };
    let relay = Arc::new(Relay { host: RwLock::new(Some(host)), cancelled: AtomicBool::new(false) });
    let status = guard(message, || {
        let result = solve(backend, host, &Monitor::new(relay.clone()));
        if let Ok(Svd { error, products, .. }) | Err(Error::NotConverged { error, products, .. }) = result {
            *effort = abi::Effort { error, products };
        }
        deliver(&result?, call);
        Ok(())
    });
    *relay.host.write().unwrap_or_else(PoisonError::into_inner) = None;
    status
}

fn solve(backend: &dyn SvdBackend, host: Host, monitor: &Monitor) -> Result<Svd> {
    let abi::DecomposeCall { rank, tolerance, seed, right_vectors, threads, .. } = *host.call;
    let mut request = SvdRequest::new(rank);
    request.tolerance = tolerance;
    request.seed = seed;
    request.right_vectors = right_vectors;
    // The plugin's copy of rayon knows nothing of the host's pool, or of `--threads`. So the backend gets
    // a pool of its own, and this thread stays behind to run the host's products for it.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::invalid)?;
    let (matrix, calls) = Matrix::new(host);
    let mut result = Err(Error::Cancelled);
    pool.in_place_scope(|scope| {
        // The calls end when the matrix is dropped.
        scope.spawn(|_| result = backend.decompose(&{ matrix }, &request, monitor));
        calls.into_iter().for_each(HostCall::run);
    });
    result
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

/// The host, for the length of one call.
#[derive(Clone, Copy)]
pub(super) struct Host {
    pub call: &'static abi::DecomposeCall,
    pub operator: &'static abi::Operator,
}

// SAFETY: the ABI lets any thread read the call and report progress.
unsafe impl Send for Host {}
// SAFETY: as above.
unsafe impl Sync for Host {}

/// Passes progress on to the host. A backend may keep its monitor, so the host is taken away after the call.
struct Relay {
    host: RwLock<Option<Host>>,
    cancelled: AtomicBool,
}

impl Observer for Relay {
    fn progress(&self, stage: &str, done: u64, total: Option<u64>) {
        if let Some(Host { call, .. }) = &*self.host.read().unwrap_or_else(PoisonError::into_inner) {
            let (stage, total) = (c_string(stage), total.unwrap_or(0) as usize);
            // SAFETY: the call cannot return while the lock is held.
            let status = unsafe { (call.step)(call.host, stage.as_ptr(), done as usize, total) };
            self.cancelled.fetch_or(status == abi::CANCELLED, Ordering::Relaxed);
        }
    }

    fn notice(&self, message: &str) {
        if let Some(Host { call, .. }) = &*self.host.read().unwrap_or_else(PoisonError::into_inner) {
            // SAFETY: the call cannot return while the lock is held.
            unsafe { (call.notice)(call.host, c_string(message).as_ptr()) }
        }
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

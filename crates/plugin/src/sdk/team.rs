//! The host's processes as a [`Team`].

use std::ffi::c_void;
use std::sync::Arc;

use crosslsa_core::Team;

use super::host::Caller;
use crate::abi;

pub(super) struct Processes {
    index: usize,
    size: usize,
    sum: unsafe extern "C" fn(*mut c_void, *mut f64, usize) -> abi::Status,
    exchange: unsafe extern "C" fn(*mut c_void, *const abi::Parcel, *const abi::Parcel) -> abi::Status,
    caller: Arc<Caller>,
}

impl Processes {
    /// Those over which the matrix of `table` is spread, if it is.
    pub fn of(table: &abi::Operator, caller: Arc<Caller>) -> Option<Self> {
        let exchange = table.exchange?;
        Some(Self { index: table.process, size: table.processes, sum: table.sum_shares, exchange, caller })
    }

    /// A team's calls have no way to fail, so a panic ends the backend. The host knows the cause.
    fn run(&self, function: impl FnOnce(*mut c_void) -> abi::Status + 'static) {
        assert!(self.caller.run(abi::DOUBLE, function) == abi::OK, "the other processes cannot be reached");
    }
}

impl Team for Processes {
    fn index(&self) -> usize {
        self.index
    }

    fn size(&self) -> usize {
        self.size
    }

    fn sum(&self, values: &mut [f64]) {
        let (sum, start, count) = (self.sum, values.as_mut_ptr(), values.len());
        // SAFETY: the handle is live or null, and the values are borrowed until the call has run.
        self.run(move |handle| unsafe { sum(handle, start, count) });
    }

    fn exchange(&self, sent: &[&[u8]], received: &mut [&mut [u8]]) {
        assert!(sent.len() == self.size && received.len() == self.size, "each process has one parcel");
        let parcel = |bytes: *mut u8, length| abi::Parcel { bytes: bytes.cast(), length };
        let sent: Vec<_> = sent.iter().map(|bytes| parcel(bytes.as_ptr().cast_mut(), bytes.len())).collect();
        let received: Vec<_> =
            received.iter_mut().map(|room| parcel(room.as_mut_ptr(), room.len())).collect();
        let exchange = self.exchange;
        // SAFETY: the handle is live or null, and the parcels are borrowed until the call has run.
        self.run(move |handle| unsafe { exchange(handle, sent.as_ptr(), received.as_ptr()) });
    }
}

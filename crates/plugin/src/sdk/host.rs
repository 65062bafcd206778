//! Carrying calls to the thread that called `decompose`.
//!
//! The ABI allows the operator's functions only on that thread, and a backend runs on others. So each call
//! goes there through a queue, while the backend waits.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::mpsc::{self, Receiver, Sender};

use crate::abi;

/// One call to the host.
struct Call {
    /// That of the handle which `function` takes.
    precision: abi::Precision,
    function: Box<dyn FnOnce(*mut c_void) -> abi::Status>,
    reply: Sender<abi::Status>,
}

// SAFETY: the function holds plain numbers and pointers, whose owner is blocked until it has run.
unsafe impl Send for Call {}

/// The backend's end of the queue. A backend may keep it past the call, in its team.
pub(super) struct Caller(Sender<Option<Call>>);

/// The calling thread's end.
pub(super) struct Queue(Receiver<Option<Call>>);

pub(super) fn queue() -> (Caller, Queue) {
    let (sender, receiver) = mpsc::channel();
    (Caller(sender), Queue(receiver))
}

impl Caller {
    /// Runs `function` on the calling thread, with a handle for `precision`. It fails once the queue is closed.
    pub fn run(
        &self,
        precision: abi::Precision,
        function: impl FnOnce(*mut c_void) -> abi::Status + 'static,
    ) -> abi::Status {
        let (reply, answer) = mpsc::channel();
        let _ = self.0.send(Some(Call { precision, function: Box::new(function), reply }));
        answer.recv().unwrap_or(abi::FAILED)
    }

    /// Ends [`Queue::serve`].
    pub fn close(&self) {
        let _ = self.0.send(None);
    }
}

impl Queue {
    /// Runs the calls until the queue is closed. Each handle is prepared when it is first needed.
    ///
    /// # Safety
    /// `operator` and `host` are those of the call that this thread is in.
    pub unsafe fn serve(self, operator: &abi::Operator, host: *const c_void) {
        let mut handles = [null_mut::<c_void>(); 2];
        while let Ok(Some(Call { precision, function, reply })) = self.0.recv() {
            let handle = &mut handles[usize::from(precision == abi::SINGLE)];
            if handle.is_null() {
                // SAFETY: as the caller vouches.
                *handle = unsafe { (operator.prepare)(host, 1.0, precision) };
            }
            let _ = reply.send(function(*handle));
        }
        for handle in handles.into_iter().filter(|handle| !handle.is_null()) {
            // SAFETY: it is live, and no call is left to use it.
            unsafe { (operator.release)(handle) }
        }
    }
}

//! A [`Weighting`] behind the ABI. Nothing is copied.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crosslsa_core::{Counts, Fitted, Weighting};

use super::{Exported, from_host, guard, implementation};
use crate::{abi, raw};

impl Exported for dyn Weighting {
    fn link(component: &mut abi::Component) {
        static TABLE: abi::Weighting = abi::Weighting {
            size: size_of::<abi::Weighting>(),
            state_width: Some(state_width),
            fit: Some(fit),
            weigh: Some(weigh),
        };
        component.weighting = &TABLE;
    }
}

unsafe extern "C" fn state_width(instance: *const c_void) -> usize {
    // SAFETY: the host passes a live instance of this component.
    let weighting = unsafe { implementation::<dyn Weighting>(instance) };
    // The host refuses so wide a state.
    catch_unwind(AssertUnwindSafe(|| weighting.state_width())).unwrap_or(usize::MAX)
}

unsafe extern "C" fn fit(
    instance: *const c_void,
    call: *const abi::FitCall,
    message: &mut abi::Message,
) -> abi::Status {
    // SAFETY: the host passes a live instance, and arrays of the lengths that the call states.
    guard(message, || unsafe {
        let call = from_host(call)?;
        let lengths = raw::slice(call.lengths, call.collection.documents);
        let state = raw::slice_mut(call.state, call.state_length);
        let weighting = implementation::<dyn Weighting>(instance);
        weighting.fit(counts(&call.terms), lengths, &call.collection.into(), state)
    })
}

unsafe extern "C" fn weigh(
    instance: *const c_void,
    call: *const abi::WeighCall,
    message: &mut abi::Message,
) -> abi::Status {
    // SAFETY: the host passes a live instance, arrays of the lengths that the call states, and a weight for
    // each entry, which no one else holds.
    guard(message, || unsafe {
        let call = from_host(call)?;
        let documents = counts(&call.documents);
        let state = raw::slice(call.state, call.state_length);
        let fitted = Fitted { collection: call.collection.into(), state };
        let weights = raw::slice_mut(call.weights, documents.values.len());
        implementation::<dyn Weighting>(instance).weigh(documents, fitted, weights)
    })
}

/// # Safety
/// The arrays are as [`abi::Counts`] describes them.
unsafe fn counts(counts: &abi::Counts) -> Counts<'_> {
    // SAFETY: as the caller vouches.
    unsafe {
        let offsets = raw::slice(counts.offsets, counts.rows + 1);
        let entries = offsets[counts.rows];
        Counts {
            offsets,
            indices: raw::slice(counts.indices, entries),
            values: raw::slice(counts.values, entries),
        }
    }
}

//! A plugin's weighting as a [`Weighting`].

use std::ffi::c_void;

use crosslsa_core::{Collection, Counts, Error, Fitted, Real, Result, Weighting};
use crosslsa_plugin::abi;

use crate::foreign::first_non_finite;
use crate::instance::Instance;

/// Real schemes keep one or two numbers a term. The host allocates this many for each.
const WIDEST_STATE: usize = 256;

struct Plugged {
    instance: Instance,
    state_width: usize,
    fit: unsafe extern "C" fn(*const c_void, *const abi::FitCall, &mut abi::Message) -> abi::Status,
    weigh: unsafe extern "C" fn(*const c_void, *const abi::WeighCall, &mut abi::Message) -> abi::Status,
}

pub(crate) fn adapt(instance: Instance, table: abi::Weighting) -> Result<Box<dyn Weighting>> {
    let (fit, weigh) = (instance.function(table.fit, "fit")?, instance.function(table.weigh, "weigh")?);
    // SAFETY: the instance is live.
    let state_width = unsafe { instance.function(table.state_width, "state_width")?(instance.pointer()) };
    if state_width > WIDEST_STATE {
        return Err(
            instance.fault(format!("its state width is {state_width}, and the limit is {WIDEST_STATE}"))
        );
    }
    Ok(Box::new(Plugged { instance, state_width, fit, weigh }))
}

impl Plugged {
    /// Has `function` fill `results`. They start as NaN, so that one which it skips is caught too.
    fn fill<T: Real>(
        &self,
        name: &str,
        results: &mut [T],
        function: impl FnOnce(*mut T, &mut abi::Message) -> abi::Status,
    ) -> Result<()> {
        results.fill(T::nan());
        self.instance.call(|message| function(results.as_mut_ptr(), message))?;
        let Some(at) = first_non_finite(results) else { return Ok(()) };
        let (value, count) = (results[at], results.len());
        Err(self
            .instance
            .fault(format!("`{name}` gave {value:?}, or nothing, for result {} of {count}", at + 1)))
    }
}

impl Weighting for Plugged {
    fn state_width(&self) -> usize {
        self.state_width
    }

    fn fit(&self, terms: Counts, lengths: &[f64], collection: &Collection, state: &mut [f64]) -> Result<()> {
        let (terms, columns) = lend(terms)?;
        let state_length = state.len();
        if columns > lengths.len() || lengths.len() != collection.documents {
            return Err(Error::invalid("there must be a length for each document"));
        }
        if state_length != terms.rows * self.state_width {
            return Err(Error::invalid("the state must have room for each term, and no more"));
        }
        self.fill("fit", state, |state, message| {
            let (size, lengths, collection) =
                (size_of::<abi::FitCall>(), lengths.as_ptr(), (*collection).into());
            let call = abi::FitCall { size, terms, lengths, collection, state, state_length };
            // SAFETY: the instance is live, and each array has the length that the call states.
            unsafe { (self.fit)(self.instance.pointer(), &call, message) }
        })
    }

    fn weigh(&self, documents: Counts, fitted: Fitted, weights: &mut [f32]) -> Result<()> {
        if weights.len() != documents.values.len() {
            return Err(Error::invalid("there must be room for a weight for each count, and no more"));
        }
        let (documents, terms) = lend(documents)?;
        // A model's state may come from another build of the plugin, and C would read past its end.
        if terms * self.state_width > fitted.state.len() {
            return Err(self.instance.fault("the fitted state is too short for it; train the model again"));
        }
        self.fill("weigh", weights, |weights, message| {
            let call = abi::WeighCall {
                size: size_of::<abi::WeighCall>(),
                documents,
                collection: fitted.collection.into(),
                state: fitted.state.as_ptr(),
                state_length: fitted.state.len(),
                weights,
            };
            // SAFETY: the instance is live, and each array has the length that the call states.
            unsafe { (self.weigh)(self.instance.pointer(), &call, message) }
        })
    }
}

/// The ABI's form of `counts`, and the columns up to the last that has one. Anyone can make a [`Counts`], and C
/// takes its offsets and indices at their word.
fn lend(counts: Counts) -> Result<(abi::Counts, usize)> {
    let Counts { offsets, indices, values } = counts;
    let covered = offsets.first() == Some(&0) && offsets.last() == Some(&values.len());
    if !covered || !offsets.is_sorted() || indices.len() != values.len() {
        return Err(Error::invalid("the offsets of the counts must rise from 0 to the number of entries"));
    }
    let mut columns = 0;
    for (row, _) in counts.rows().filter(|(row, _)| !row.is_empty()) {
        // Without an early exit this runs in SIMD.
        if !row.iter().zip(&row[1..]).fold(true, |ascends, (left, right)| ascends & (left < right)) {
            return Err(Error::invalid("the columns of the counts must ascend within each row"));
        }
        columns = columns.max(row[row.len() - 1] as usize + 1);
    }
    let rows = offsets.len() - 1;
    let lent =
        abi::Counts { rows, offsets: offsets.as_ptr(), indices: indices.as_ptr(), values: values.as_ptr() };
    Ok((lent, columns))
}

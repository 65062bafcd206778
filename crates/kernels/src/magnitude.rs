//! The largest of a matrix's entries, which also tells whether all are finite.

use crosslsa_core::{Error, Real};
use rayon::prelude::*;

use crate::vectorized;

/// Values in one task.
const TASK: usize = 1 << 16;

/// The largest magnitude, which is not finite if a value is not.
pub fn magnitude<E: Real>(values: &[E]) -> f64 {
    if values.len() > TASK {
        return values.par_chunks(TASK).map(magnitude).reduce(|| 0.0, f64::max);
    }
    // Without their signs, floats are in the order of their bits, and NaN is above infinity.
    let largest = vectorized(
        #[inline(always)]
        || {
            if E::IS_SINGLE {
                let bits = bytemuck::cast_slice::<E, i32>(values).iter();
                f32::from_bits(bits.fold(0, |most, &bits| most.max(bits & i32::MAX)) as u32).into()
            } else {
                let bits = bytemuck::cast_slice::<E, i64>(values).iter();
                f64::from_bits(bits.fold(0, |most, &bits| most.max(bits & i64::MAX)) as u64)
            }
        },
    );
    if largest.is_nan() { f64::INFINITY } else { largest }
}

/// The error for an entry that is not finite.
pub(crate) fn not_finite(row: usize, column: usize, value: f64) -> Error {
    Error::invalid(format!(
        "the matrix holds {value} in row {}, column {} (counted from 1)",
        row + 1,
        column + 1
    ))
}

//! Reading a plugin's memory with every check that a pointer allows.
//!
//! A pointer that is not null and is aligned has to be taken at its word, which is why each function is
//! `unsafe`: the caller vouches that the ABI promises what it reads.

use std::ffi::{CStr, c_char};

use crosslsa_plugin::raw;
pub(crate) use crosslsa_plugin::sized::read as sized;

/// A result, or the cause of a plugin's fault, to which the caller adds the library's name.
pub(crate) type Checked<T> = Result<T, String>;

/// `length` elements at `start`.
pub(crate) unsafe fn array<'a, T>(start: *const T, length: usize, what: &str) -> Checked<&'a [T]> {
    check_array(start, length, what)?;
    // SAFETY: see the module's note.
    Ok(unsafe { raw::slice(start, length) })
}

/// [`array()`], to change.
pub(crate) unsafe fn array_mut<'a, T>(start: *mut T, length: usize, what: &str) -> Checked<&'a mut [T]> {
    check_array(start, length, what)?;
    // SAFETY: see the module's note.
    Ok(unsafe { raw::slice_mut(start, length) })
}

fn check_array<T>(start: *const T, length: usize, what: &str) -> Checked<()> {
    if length > 0 && (start.is_null() || !start.is_aligned()) {
        return Err(format!("the pointer to {what} is null or misaligned"));
    }
    if length > isize::MAX as usize / size_of::<T>() {
        return Err(format!("the length of {what}, {length}, is impossible"));
    }
    Ok(())
}

/// A string that ends in NUL.
pub(crate) unsafe fn string(start: *const c_char, what: &str) -> Checked<String> {
    if start.is_null() {
        return Err(format!("{what} is missing"));
    }
    // SAFETY: see the module's note.
    let text = unsafe { CStr::from_ptr(start) }.to_str();
    text.map(str::to_owned).map_err(|_| format!("{what} is not UTF-8"))
}

/// A function that the ABI requires.
pub(crate) fn required<F>(function: Option<F>, name: &str) -> Checked<F> {
    function.ok_or_else(|| format!("it has no `{name}` function"))
}

/// Where the first value that is NaN or infinite stands.
pub(crate) fn first_non_finite<T: crosslsa_core::Real>(values: &[T]) -> Option<usize> {
    // Without an early exit the usual case, in which all are finite, runs in SIMD.
    let all_finite = values.iter().fold(true, |finite, value| finite & value.is_finite());
    if all_finite { None } else { values.iter().position(|value| !value.is_finite()) }
}

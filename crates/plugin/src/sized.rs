//! Reading a struct that the other side may know in an older or a newer form.

use std::mem::{MaybeUninit, offset_of};

use crate::abi;

const WORD: usize = size_of::<usize>();

/// A struct of the ABI that begins with its size, and may gain fields at its end.
///
/// # Safety
/// Zero bytes are a valid value of every field past [`LEAST_SIZE`](Self::LEAST_SIZE).
pub unsafe trait Growing: Sized {
    /// Its size when the ABI's version was released.
    const LEAST_SIZE: usize;
}

/// Each struct, with its last required field. That is always a word long.
macro_rules! growing {
    ($($name:ident: $last:ident),+ $(,)?) => {$(
        // SAFETY: the later fields are numbers, flags, raw pointers and optional functions.
        unsafe impl Growing for abi::$name {
            const LEAST_SIZE: usize = offset_of!(abi::$name, $last) + WORD;
        }
    )+};
}

growing! {
    Plugin: component_count,
    Component: svd,
    Parameter: choice_count,
    Weighting: weigh,
    FitCall: state_length,
    WeighCall: weights,
    Tokenizer: tokenize,
    TokenizeCall: deliver,
    Tokens: text_count,
    SvdBackend: decompose,
    DecomposeCall: deliver,
    Operator: release,
    Factors: v,
    CostCall: rank,
}

/// A copy of the struct at `start`, which errors call `what`. Fields that the other side lacks are zero, and
/// those that this side lacks are left behind.
///
/// # Safety
/// `start` is null, or points to as many bytes as its first word says, which hold valid fields.
pub unsafe fn read<T: Growing>(start: *const T, what: &str) -> Result<T, String> {
    if start.is_null() || !start.is_aligned() {
        return Err(format!("the pointer to {what} is null or misaligned"));
    }
    // SAFETY: as the caller vouches.
    let size = unsafe { start.cast::<usize>().read() };
    if size < T::LEAST_SIZE {
        return Err(format!(
            "the size of {what} is given as {size} bytes, and must be {} or more",
            T::LEAST_SIZE
        ));
    }
    let shared = size.min(size_of::<T>()) / WORD * WORD;
    let mut copy = MaybeUninit::<T>::zeroed();
    // SAFETY: both have `shared` bytes, which cover the required fields, and the others may be zero.
    unsafe {
        copy.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(start.cast(), shared);
        Ok(copy.assume_init())
    }
}

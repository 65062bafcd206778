//! A `sprs` matrix with any types of index, as one with the kernels' types.

use std::borrow::Cow;

use bytemuck::Pod;
use crosslsa_core::{Error, Result};
use rayon::prelude::*;
use sprs::{CsMatBase, CsMatViewI, SpIndex};

use crate::zeroed;

/// A matrix that borrows its values, and its indices too if they had the right size.
pub type Narrowed<'a, E> = CsMatBase<E, u32, Cow<'a, [usize]>, Cow<'a, [u32]>, &'a [E], usize>;

/// `matrix` with indices of 32 bits. Fails if it is too large for those.
pub fn narrowed<E, I: SpIndex + Pod, P: SpIndex + Pod>(
    matrix: CsMatViewI<'_, E, I, P>,
) -> Result<Narrowed<'_, E>> {
    let (storage, (rows, columns)) = (matrix.storage(), matrix.shape());
    if rows.max(columns) > i32::MAX as usize {
        return Err(Error::Limit(format!("a sparse matrix may have at most {} rows or columns", i32::MAX)));
    }
    let (offsets, indices, values) = matrix.into_raw_storage();
    // A view of some rows of a larger matrix does not start at 0.
    let first = offsets[0].index();
    let offsets = match bytemuck::try_cast_slice(offsets) {
        Ok(offsets) if first == 0 && size_of::<P>() == size_of::<usize>() => Cow::Borrowed(offsets),
        _ => converted(offsets, |offset| offset.index() - first),
    };
    let indices = match bytemuck::try_cast_slice(indices) {
        Ok(indices) if size_of::<I>() == size_of::<u32>() => Cow::Borrowed(indices),
        _ => converted(indices, |index| index.index() as u32),
    };
    // SAFETY: these are the numbers of a valid matrix, none of which has changed.
    Ok(unsafe { Narrowed::new_unchecked(storage, (rows, columns), offsets, indices, values) })
}

fn converted<T: Copy + Sync, U: Pod + Send>(
    values: &[T],
    convert: impl Fn(T) -> U + Sync,
) -> Cow<'static, [U]> {
    const TASK_VALUES: usize = 1 << 16;
    let mut all = zeroed(values.len());
    all.par_chunks_mut(TASK_VALUES).zip(values.par_chunks(TASK_VALUES)).for_each(|(to, from)| {
        to.iter_mut().zip(from).for_each(|(to, &from)| *to = convert(from));
    });
    Cow::Owned(all)
}

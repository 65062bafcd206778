//! A compressed matrix with any types of index, as one with the kernels' types.

use std::borrow::Cow;

use bytemuck::Pod;
use crosslsa_core::{Error, Result};
use rayon::prelude::*;
use sprs::{CompressedStorage, CsMatBase, CsMatViewI, SpIndex};

use crate::{split_by_entries, vectorized, zeroed};

/// Numbers in one task.
const TASK_VALUES: usize = 1 << 16;

/// A matrix that borrows its values, and its indices too if they had the right size.
pub type Narrowed<'a, E> = CsMatBase<E, u32, Cow<'a, [usize]>, Cow<'a, [u32]>, &'a [E], usize>;

/// `matrix` with indices of 32 bits. Fails if it is too large for those.
pub fn narrowed<E, I: SpIndex + Pod, P: SpIndex + Pod>(
    matrix: CsMatViewI<'_, E, I, P>,
) -> Result<Narrowed<'_, E>> {
    let (storage, (rows, columns)) = (matrix.storage(), matrix.shape());
    ensure_indexable((rows, columns))?;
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

/// The matrix of arrays that nobody has checked, as CSR if `by_rows` and else as CSC. `None` unless they are well
/// formed and the indices rise within each row or column. Fails if it is too large for indices of 32 bits.
pub fn from_compressed<'a, E, I: Pod + Sync + Into<i64>>(
    by_rows: bool,
    (rows, columns): (usize, usize),
    offsets: &[I],
    indices: &'a [I],
    values: &'a [E],
) -> Result<Option<Narrowed<'a, E>>> {
    ensure_indexable((rows, columns))?;
    let (storage, lanes, length) = match by_rows {
        true => (CompressedStorage::CSR, rows, columns),
        false => (CompressedStorage::CSC, columns, rows),
    };
    // A negative number becomes one that is too large.
    let offsets = converted(offsets, |offset| usize::try_from(offset.into()).unwrap_or(usize::MAX));
    if offsets.len() != lanes + 1 || offsets[0] != 0 || !offsets.is_sorted() {
        return Ok(None);
    }
    let (Some(indices), Some(values)) = (indices.get(..offsets[lanes]), values.get(..offsets[lanes])) else {
        return Ok(None);
    };
    let indices = match bytemuck::try_cast_slice(indices) {
        Ok(indices) if size_of::<I>() == size_of::<u32>() => Cow::Borrowed(indices),
        _ => converted(indices, |index| u32::try_from(index.into()).unwrap_or(u32::MAX)),
    };
    if !rises_in_lanes(&offsets, &indices, length as u32) {
        return Ok(None);
    }
    // SAFETY: all that `sprs` would check has just been checked.
    Ok(Some(unsafe { Narrowed::new_unchecked(storage, (rows, columns), offsets, indices, values) }))
}

fn ensure_indexable((rows, columns): (usize, usize)) -> Result<()> {
    if rows.max(columns) > i32::MAX as usize {
        return Err(Error::Limit(format!("a sparse matrix may have at most {} rows or columns", i32::MAX)));
    }
    Ok(())
}

/// Whether the `indices` are below `length`, and rise from each of the sorted `offsets` to the next.
///
/// They do if they fall only where a lane starts. So all falls are counted in one sweep, however short the lanes.
fn rises_in_lanes(offsets: &[usize], indices: &[u32], length: u32) -> bool {
    let tasks = (indices.len() / TASK_VALUES).clamp(1, rayon::current_num_threads());
    split_by_entries(offsets, tasks).into_par_iter().all(|lanes| {
        let offsets = &offsets[lanes.start..=lanes.end];
        let first = offsets[0];
        let indices = &indices[first..offsets[lanes.len()]];
        let Some(&head) = indices.first() else { return true };
        let (falls, largest) = vectorized(
            #[inline(always)]
            || {
                let (mut falls, mut largest) = (0, head);
                for (&before, &index) in indices.iter().zip(&indices[1..]) {
                    falls += usize::from(index <= before);
                    largest = largest.max(index);
                }
                (falls, largest)
            },
        );
        let mut allowed = 0;
        for lane in offsets.windows(2) {
            let start = lane[0] - first;
            if start > 0 && lane[0] < lane[1] {
                allowed += usize::from(indices[start] <= indices[start - 1]);
            }
        }
        largest < length && falls == allowed
    })
}

fn converted<T: Copy + Sync, U: Pod + Send>(
    values: &[T],
    convert: impl Fn(T) -> U + Sync,
) -> Cow<'static, [U]> {
    let mut all = zeroed(values.len());
    all.par_chunks_mut(TASK_VALUES).zip(values.par_chunks(TASK_VALUES)).for_each(|(to, from)| {
        to.iter_mut().zip(from).for_each(|(to, &from)| *to = convert(from));
    });
    Cow::Owned(all)
}

//! Large buffers on huge pages.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use crosslsa_core::Row;

const HUGE_PAGE: usize = 2 << 20;
pub(crate) const CACHE_LINE: usize = 64;

/// `length` zeros, which take no memory until they are written.
///
/// On Linux the buffer asks for huge pages: faulting in 4 KiB at a time costs more than the products
/// that fill it, and random access to it would miss the TLB.
pub fn zeroed<T: Pod>(length: usize) -> Vec<T> {
    let mut values = bytemuck::zeroed_vec::<T>(length);
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
    if let Some(aligned) = bytes.get_mut(bytes.as_ptr().align_offset(HUGE_PAGE)..) {
        advise_huge_pages(aligned);
    }
    values
}

#[cfg(target_os = "linux")]
fn advise_huge_pages(bytes: &mut [u8]) {
    if bytes.len() >= HUGE_PAGE {
        let length = bytes.len() / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range is ours and page-aligned, and this advice changes no content.
        unsafe { libc::madvise(bytes.as_mut_ptr().cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise_huge_pages(_: &mut [u8]) {}

/// An allocation of this size always gets pages of its own from the system: glibc's largest threshold.
const FRESH: usize = 32 << 20;

/// Zeroed items, the first of which starts a cache line.
pub(crate) struct Aligned<T> {
    bytes: Vec<u8>,
    used: Range<usize>,
    items: PhantomData<T>,
}

/// Rows of a whole panel's width.
pub(crate) type Rows<T> = Aligned<Row<T>>;

impl<T: Pod> Aligned<T> {
    pub fn zeros(length: usize) -> Self {
        Self::within(length, CACHE_LINE, 0)
    }

    /// [`zeros`](Self::zeros) of which many may never be used. Memory that the allocator has had before would all
    /// be cleared now, by this thread alone.
    pub fn spare(length: usize) -> Self {
        if length * size_of::<T>() < HUGE_PAGE {
            Self::zeros(length)
        } else {
            Self::within(length, HUGE_PAGE, FRESH)
        }
    }

    fn within(length: usize, alignment: usize, least_room: usize) -> Self {
        let size = length * size_of::<T>();
        let bytes: Vec<u8> = zeroed(least_room.max(size + alignment));
        let start = bytes.as_ptr().addr().wrapping_neg() % alignment;
        Self { bytes, used: start..start + size, items: PhantomData }
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes[self.used.clone()])
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.bytes[self.used.clone()])
    }
}

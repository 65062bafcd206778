//! Fetching the memory that the next product will read, while this one runs.
//!
//! The processor's own prefetcher loses track of many short streams. Lines that are asked for in a burst stall it,
//! and leave the memory idle afterwards, so a kernel asks at an even pace.

use crate::simd::prefetch;

/// A run of memory. It is never read, so it need not be valid.
#[derive(Clone, Copy)]
pub struct Ahead {
    start: usize,
    bytes: usize,
}

impl Ahead {
    /// `length` items from `start`.
    pub(crate) fn new<T>(start: *const T, length: usize) -> Self {
        Self { start: start.addr(), bytes: length * size_of::<T>() }
    }

    /// As many items again, just after `items`.
    pub(crate) fn after<T>(items: &[T]) -> Self {
        Self::new(items.as_ptr_range().end, items.len())
    }

    /// The one at `index` of so many equal `parts`.
    pub(crate) fn part(self, index: usize, parts: usize) -> Self {
        let bytes = self.bytes.div_ceil(parts);
        Self { start: self.start + index * bytes, bytes }
    }

    #[inline(always)]
    pub(crate) fn in_steps(self, steps: usize) -> Paced {
        Paced { next: self.start, stride: self.bytes.div_ceil(steps.max(1)) }
    }
}

/// An [`Ahead`] that is being fetched.
pub(crate) struct Paced {
    next: usize,
    stride: usize,
}

impl Paced {
    #[inline(always)]
    pub fn step(&mut self) {
        prefetch(std::ptr::without_provenance::<u8>(self.next));
        self.next += self.stride;
    }
}

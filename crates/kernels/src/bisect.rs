//! Binary search over indices, for a sorted sequence that is not a slice.

use std::ops::Range;

/// The first index of `range` that is not `before`, or else its end. Those that are must all come first.
#[inline]
pub fn bisect(mut range: Range<usize>, before: impl Fn(usize) -> bool) -> usize {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        if before(middle) { range.start = middle + 1 } else { range.end = middle }
    }
    range.start
}

//! Iterators that end at their first error.

use crosslsa_core::Result;

/// The items of `next` up to its first `None` or error, after which it is not called again.
pub(crate) fn stream<T>(mut next: impl FnMut() -> Result<Option<T>>) -> impl Iterator<Item = Result<T>> {
    let mut over = false;
    std::iter::from_fn(move || {
        let item = if over { None } else { next().transpose() };
        over = !matches!(item, Some(Ok(_)));
        item
    })
}

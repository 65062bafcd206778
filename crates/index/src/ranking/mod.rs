//! The entries of two lexicons against each other: which few suit each, and how well.
//!
//! [`likeness()`] joins the words of the two languages. A [`Predictor`] then searches and weighs the entries of one
//! lexicon for those of the other.

mod evidence;
mod likeness;

use crosslsa_core::{Monitor, Result};
use crosslsa_kernels::{Hit, TopN};
use rayon::prelude::*;

pub use self::evidence::{Entries, Evidence, GLOSS, PARTS, Predictor, WORDS};
pub use self::likeness::likeness;

/// The items between two reports of progress.
const BLOCK: usize = 8192;

/// The first `top` of `hits`, in order.
pub fn best(hits: &[Hit], top: usize) -> Vec<Hit> {
    let mut best = TopN::new(top);
    hits.iter().for_each(|hit| best.offer(hit.index, hit.score));
    best.into_sorted()
}

/// What `work` makes of each index below `count`, in parallel and with reports of progress. It is lent a `scratch`.
fn map_in_blocks<S, T: Send>(
    count: usize,
    stage: &str,
    monitor: &Monitor,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> T + Sync,
) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for first in (0..count).step_by(BLOCK) {
        monitor.step(stage, first, Some(count))?;
        let block = (first..count.min(first + BLOCK)).into_par_iter().with_min_len(BLOCK / 16);
        all.par_extend(block.map_init(&scratch, &work));
    }
    Ok(all)
}

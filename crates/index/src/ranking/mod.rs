//! The entries of two lexicons against each other: which few suit each, and how well.
//!
//! [`likeness()`] joins the words of the two languages. A [`Predictor`] then searches and weighs the entries of one
//! lexicon for those of the other.

mod evidence;
mod likeness;

use crosslsa_kernels::{Hit, TopN};

pub use self::evidence::{Entries, Evidence, GLOSS, PARTS, Predictor, WORDS};
pub use self::likeness::likeness;

/// The first `top` of `hits`, in order.
pub fn best(hits: &[Hit], top: usize) -> Vec<Hit> {
    let mut best = TopN::new(top);
    hits.iter().for_each(|hit| best.offer(hit.index, hit.score));
    best.into_sorted()
}

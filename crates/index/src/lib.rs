//! Candidates and their ranking: which few of many documents suit each query.
//!
//! [`search`] is an index of words that answers queries in any language of a model, and can be saved. [`ranking`]
//! compares two given lists of short items, each of several texts. [`positional`] needs no model, and looks for the
//! same features at the same places. All keep their [`Postings`] alike.

pub mod hubness;
pub mod positional;
pub mod ranking;
pub mod search;

mod guide;
mod postings;

pub use guide::Guide;
pub use postings::Postings;

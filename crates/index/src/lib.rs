//! Candidates and their ranking: which few of many documents suit each query.
//!
//! [`ranking`] compares texts as bags of words, with what a model knows of them. [`positional`] needs no
//! model, and looks for the same features at the same places. Both keep their [`Postings`] alike.

pub mod hubness;
pub mod positional;
pub mod ranking;

mod guide;
mod postings;

pub use guide::Guide;
pub use postings::Postings;

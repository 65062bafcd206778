//! Word and concept mapping, search, and finding parallel text with crosslsa.
//!
//! Each public module is a task, built on the engines `text`, `align` and `index`. The private ones hold
//! what several tasks share.

pub mod align;
pub mod concepts;
pub mod identify;
pub mod model;
pub mod pair;
pub mod search;
pub mod words;

mod aligned;
mod comparison;
mod named;
mod stored;
mod texts;

pub use stored::StoredCorpus;
pub use texts::Texts;

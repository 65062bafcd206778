//! Word and concept mapping, search, and finding parallel text with crosslsa.
//!
//! Each public module is a task. The private ones hold what several tasks share.

pub mod concepts;
pub mod identify;
pub mod pair;
pub mod search;
pub mod words;

mod comparison;
mod named;
mod roman;
mod rows;
mod sentences;
mod statistics;
mod stems;
mod stored;
mod texts;

pub use stored::StoredCorpus;
pub use texts::Texts;

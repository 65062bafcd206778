//! Word and concept mapping, search, and finding parallel text with crosslsa.
//!
//! Each public module is all of a task: its options, its calls on [`Context`], its tables and its evaluation.
//! They are built on the engines `text`, `align` and `index`. The private ones hold what several tasks share.

pub mod align;
pub mod clean;
pub mod concepts;
pub mod glossary;
pub mod harvest;
pub mod identify;
pub mod links;
pub mod pair;
pub mod search;
pub mod train;
pub mod words;

mod aligned;
mod chance;
mod checks;
mod comparison;
mod context;
mod mine;
mod named;
mod pile;
mod stored;
mod texts;

pub use context::Context;
pub use texts::Texts;

//! Word translations: looking them up, and learning them from pairs of texts that are only probably right.
//!
//! From a corpus that is known to be parallel, [`links`](crate::links) learns far more of them.

mod glossary;
mod windows;

pub use self::glossary::{Glossary, Learnt};
pub use self::windows::{Example, FOLDS, drift, learn_in_folds};

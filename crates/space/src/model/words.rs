//! A vocabulary with its counts.

use crate::Vocabulary;

/// The words of one language.
#[derive(Clone, Debug)]
pub struct Words {
    /// Their spellings.
    pub vocabulary: Vocabulary,
    /// How often each occurred.
    pub counts: Vec<u64>,
}

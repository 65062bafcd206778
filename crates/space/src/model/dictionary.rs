//! Word translations, which a model keeps beside its space.

use std::collections::BTreeMap;

use crosslsa_core::{Instance, Sparse, Tokenizer};

use super::{Phrases, Words};

/// The translations that were learnt from a training corpus, whatever the terms of its space are.
#[derive(Clone, Debug)]
pub struct Dictionary {
    /// Cuts text into these words.
    pub tokenizer: Instance<dyn Tokenizer>,
    /// One for each side of the space.
    pub sides: Vec<Words>,
    /// By source and target side. CSR: a row for each source word and a column for each target word. A
    /// row's scores sum to less than 1.
    pub tables: BTreeMap<(usize, usize), Sparse>,
    /// By the same sides. A model from before phrases were stored has none.
    pub phrases: BTreeMap<(usize, usize), Phrases>,
}

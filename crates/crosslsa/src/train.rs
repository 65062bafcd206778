//! Training a model, and opening one.

use std::path::Path;

use crosslsa_core::{Corpus, Result};
use crosslsa_space::{Dictionary, Settings, Space, Weighted};
pub use crosslsa_tasks::train::*;

use crate::Engine;

impl Engine {
    /// Fits a space to `corpus`, with a dictionary between its languages if it has several.
    pub fn train(&self, corpus: Corpus, settings: &Settings) -> Result<Space> {
        self.context().train(corpus, settings)
    }

    /// What the aligner learns from `corpus`. Of `settings`, it heeds the stop words.
    pub fn learn_dictionary(&self, corpus: Corpus, settings: &Settings) -> Result<Dictionary> {
        self.context().learn_dictionary(corpus, settings)
    }

    /// Opens a model that [`Space::save`] wrote, and checks all of it.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Space> {
        self.context().load(path)
    }

    /// The weighted matrix behind `space`, made again from its `corpus`.
    pub fn matrix_of(&self, space: &Space, corpus: Corpus) -> Result<Weighted> {
        self.context().matrix_of(space, corpus)
    }
}

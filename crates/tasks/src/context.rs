//! What every task runs in.

use crosslsa_core::{Corpus, Monitor, Registry, Result};
use crosslsa_corpus::Side;
use crosslsa_space::{Pipeline, Settings};

/// A registry to take components from, and a monitor to report to. Each task adds its calls in its own folder.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The components.
    pub registry: &'a Registry,
    /// Follows every step.
    pub monitor: &'a Monitor,
}

impl Context<'_> {
    pub(crate) fn pipeline(&self, settings: &Settings) -> Result<Pipeline> {
        Pipeline::new(self.registry, settings, self.monitor)
    }

    pub(crate) fn open_side(&self, side: &Side) -> Result<Corpus> {
        side.open(self.registry, self.monitor)
    }
}

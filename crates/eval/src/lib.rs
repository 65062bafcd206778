//! The metrics and task evaluators of crosslsa.

mod align;
mod clean;
pub mod concepts;
mod identify;
mod links;
mod pair;
mod ranking;
mod search;
mod words;

use crosslsa_core::{Metric, Registry, Result};

pub use ranking::nothing_usable;

/// Registers the built-in evaluators.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register(words::component())?;
    registry.register(identify::component())?;
    registry.register(pair::component())?;
    registry.register(align::component())?;
    registry.register(clean::component())?;
    registry.register(concepts::component())?;
    registry.register(links::component())?;
    registry.register(search::component())
}

/// A metric of a whole run, and not of the first few answers to each source.
fn metric(name: impl Into<String>, value: f64) -> Metric {
    Metric { name: name.into(), at: None, value }
}

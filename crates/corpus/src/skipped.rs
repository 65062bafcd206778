//! Counting what a reader leaves out.

use std::fmt::Display;

use crosslsa_core::Monitor;

const EXAMPLES: usize = 3;

/// A count of items skipped for one reason, with the first few by name.
#[derive(Debug)]
pub struct Skipped {
    count: u64,
    examples: Vec<String>,
    most_examples: usize,
}

impl Default for Skipped {
    fn default() -> Self {
        Self::naming(EXAMPLES)
    }
}

impl Skipped {
    pub(crate) fn naming(most_examples: usize) -> Self {
        Self { count: 0, examples: Vec::new(), most_examples }
    }

    /// Counts the item that `name` (an id or a line) points to.
    pub fn add(&mut self, name: impl Display) {
        self.count += 1;
        if self.examples.len() < self.most_examples {
            self.examples.push(name.to_string());
        }
    }

    /// Gives the notice `ORIGIN: skipped 2 NOUNs REASON (7, 9)`, unless nothing was skipped.
    pub fn report(&self, monitor: &Monitor, origin: impl Display, noun: &str, reason: &str) {
        let Self { count, examples, .. } = self;
        if *count > 0 {
            let plural = if *count == 1 { "" } else { "s" };
            let more = if *count > examples.len() as u64 { ", ..." } else { "" };
            let examples = examples.join(", ");
            monitor.notice(format!("{origin}: skipped {count} {noun}{plural} {reason} ({examples}{more})"));
        }
    }
}

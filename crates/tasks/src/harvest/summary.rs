//! What went in and out at each step, and why.

use crosslsa_core::{Table, row};

/// One step of a harvest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Such as `pair`.
    pub name: &'static str,
    /// What it counts, such as `documents`.
    pub unit: &'static str,
    /// How many it passed on.
    pub kept: usize,
    /// How many it dropped, for each reason.
    pub dropped: Vec<(String, usize)>,
}

impl Step {
    pub(super) fn new(name: &'static str, unit: &'static str, kept: usize) -> Self {
        Self { name, unit, kept, dropped: Vec::new() }
    }

    /// Counts `count` more that it dropped for `reason`.
    pub(super) fn discard(&mut self, count: usize, reason: impl ToString) {
        let reason = reason.to_string();
        match self.dropped.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, known)) => *known += count,
            None if count > 0 => self.dropped.push((reason, count)),
            None => {}
        }
    }

    /// How many it was given.
    pub fn given(&self) -> usize {
        self.kept + self.dropped.iter().map(|(_, count)| count).sum::<usize>()
    }

    /// Why it dropped some, in a line.
    pub fn reasons(&self) -> String {
        Vec::from_iter(self.dropped.iter().map(|(reason, count)| format!("{count} {reason}"))).join("; ")
    }
}

pub(super) fn table(steps: &[Step]) -> Table {
    let rows = steps.iter().map(|step| row![step.name, step.unit, step.given(), step.kept, step.reasons()]);
    Table::new(&["step", "unit", "in", "out", "dropped"], rows)
}

//! Two runs side by side: what got slower, and what got less accurate.

use std::collections::HashMap;

use crosslsa_core::{Error, Monitor, Result, Table, row};

use crate::{Record, Results, Stage, Status};

/// Below this many seconds a difference is the scheduler's.
const LEAST_SLOWDOWN: f64 = 1e-3;
/// An error may grow by this factor, and up to this share of its tolerance, before it counts as a loss.
const ERROR_GROWTH: f64 = 2.0;
const HARMLESS_SHARE: f64 = 0.1;
/// What a task's score may lose to rounding, as with another instruction set.
const SCORE_NOISE: f64 = 0.005;

/// The outcome of [`compare`].
#[derive(Clone, Debug)]
pub struct Comparison {
    /// `case old_seconds new_seconds ratio verdict`, a row for each case of both runs.
    pub table: Table,
    /// How many cases got worse.
    pub regressions: usize,
}

/// Compares the cases that two runs share. A case is slower if its median grew by more than both runs'
/// spreads and the share `margin` of the old median together.
pub fn compare(old: &Results, new: &Results, margin: f64, monitor: &Monitor) -> Result<Comparison> {
    if !(0.0..=100.0).contains(&margin) {
        return Err(Error::invalid(format!("the margin must be from 0 to 100, not {margin}")));
    }
    let before: HashMap<&str, &Record> =
        old.cases.iter().map(|record| (record.name.as_str(), record)).collect();
    let shared: Vec<_> =
        new.cases.iter().filter_map(|new| Some((*before.get(new.name.as_str())?, new))).collect();
    if !shared.iter().any(|(old, _)| old.status == Status::Ok) {
        return Err(Error::invalid(
            "the two runs have no measured case in common; run the same plan with the same --threads",
        ));
    }
    if old.machine != new.machine {
        monitor.notice(format!("the machines differ: {} and {}", old.machine, new.machine));
    }
    for (which, results) in [("old", old), ("new", new)] {
        if let Some(doubt) = results.doubt() {
            monitor.notice(format!("the times of the {which} run are doubtful: {doubt}"));
        }
        if let alone @ 1.. = results.cases.len().saturating_sub(shared.len()) {
            monitor.notice(format!("{alone} cases are only in the {which} run"));
        }
    }
    let mut regressions = 0;
    let rows = shared.into_iter().map(|(old, new)| {
        let regression = regression(old, new, margin);
        regressions += usize::from(regression.is_some());
        let verdict = regression.unwrap_or_else(|| match (old.status, new.status) {
            (Status::Ok, _) if is_slower(new, old, margin) => "faster".to_owned(),
            (Status::Ok, _) => "same".to_owned(),
            (_, Status::Ok) => "mended".to_owned(),
            (_, status) => format!("not counted: {}", status.name()),
        });
        let ratio = old.time().zip(new.time()).map(|(old, new)| new / old).filter(|ratio| ratio.is_finite());
        row![&new.name, old.time(), new.time(), ratio, verdict]
    });
    Ok(Comparison {
        table: Table::new(&["case", "old_seconds", "new_seconds", "ratio", "verdict"], rows),
        regressions,
    })
}

/// How `new` is worse than `old`, if it is.
fn regression(old: &Record, new: &Record, margin: f64) -> Option<String> {
    if old.status != Status::Ok {
        return None;
    } else if new.status != Status::Ok {
        return Some(format!("now {}: {}", new.status.name(), new.reason.as_deref().unwrap_or_default()));
    }
    if let (Some(before), Some(after), Some(tolerance)) = (old.error(), new.error(), new.case.tolerance)
        // At full precision the error is rounding, and the status tells all.
        && tolerance != 0.0
        && after > (ERROR_GROWTH * before).clamp(HARMLESS_SHARE * tolerance.abs(), tolerance.abs())
    {
        return Some(format!("less accurate: the error rose from {before:.1e} to {after:.1e}"));
    }
    // Only the headline is sure to be a score; later figures include rates of false alarms.
    if let (Some(before), Some(after)) = (old.figures.first(), new.figures.first())
        && after.value < before.value - SCORE_NOISE
    {
        return Some(format!(
            "less accurate: {} fell from {:.3} to {:.3}",
            after.name, before.value, after.value
        ));
    }
    is_slower(old, new, margin).then(|| "slower".to_owned())
}

/// An evaluator runs only once, so nothing is known of its noise.
fn is_slower(old: &Record, new: &Record, margin: f64) -> bool {
    let noise = old.spread.unwrap_or(0.0) + new.spread.unwrap_or(0.0);
    let slower = |(old, new): (f64, f64)| new - old > (margin * old + noise).max(LEAST_SLOWDOWN);
    new.case.stage != Stage::Eval && old.time().zip(new.time()).is_some_and(slower)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Usage;
    use crate::{Accuracy, Case, Figure};

    fn record(samples: [f64; 3], error: f64, score: f64) -> Record {
        let mut record = Record::new(Case { tolerance: Some(1e-3), ..Case::default() }, false);
        samples.into_iter().for_each(|seconds| record.add_sample(Usage { seconds, ..Usage::default() }));
        record.accuracy = Some(Accuracy { error, residual: 0.0, orthogonality: 0.0, value_error: 0.0 });
        record.figures = vec![Figure { name: "mrr".to_owned(), value: score, interval: None }];
        record
    }

    #[test]
    fn only_a_change_beyond_the_noise_is_a_regression() {
        let old = record([0.98, 1.0, 1.02], 1e-5, 0.7);
        let verdict = |new: Record| regression(&old, &new, 0.2).unwrap_or_default();
        assert_eq!(verdict(record([1.1, 1.15, 1.2], 9e-5, 0.698)), "");
        assert_eq!(verdict(record([1.0, 1.5, 2.0], 1e-5, 0.7)), "");
        assert_eq!(verdict(record([1.48, 1.5, 1.52], 1e-5, 0.7)), "slower");
        assert!(verdict(record([0.5; 3], 5e-4, 0.7)).contains("the error rose"));
        let mut exact = record([0.5; 3], 5e-4, 0.7);
        exact.case.tolerance = Some(0.0);
        assert_eq!(verdict(exact), "");
        assert!(verdict(record([0.5; 3], 1e-5, 0.68)).contains("mrr fell"));
        assert!(verdict(Record { status: Status::Timeout, ..old.clone() }).starts_with("now timeout"));
    }
}

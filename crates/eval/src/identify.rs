//! The `identify` evaluator: yes-or-no verdicts against known answers.

use std::collections::HashSet;

use crosslsa_core::{Component, Error, Evaluator, Link, Metric, Result, Run, Scores};

use crate::metric;

pub(crate) fn component() -> Component<dyn Evaluator> {
    let summary = "Accuracy, recall, specificity and precision of verdicts on pairs of texts";
    Component::<dyn Evaluator>::new("identify", summary, |_| Ok(Box::new(Verdicts)))
}

/// A run links the pairs that it calls parallel; a gold link scores 0 if its pair is not.
struct Verdicts;

impl Evaluator for Verdicts {
    fn depth(&self) -> usize {
        usize::MAX
    }

    fn evaluate(&self, run: &Run, gold: &[Link]) -> Result<Scores> {
        if gold.is_empty() {
            return Err(Error::invalid("the gold list has 0 pairs of texts"));
        }
        let called: HashSet<_> = run.links.iter().map(|link| (&link.source, &link.target)).collect();
        let mut counts = [[0usize; 2]; 2];
        for link in gold {
            counts[usize::from(link.score > 0.0)]
                [usize::from(called.contains(&(&link.source, &link.target)))] += 1;
        }
        Ok(Scores { metrics: shares(counts), used: gold.len(), skipped: Vec::new() })
    }
}

/// The figures of yes-or-no verdicts, from their `counts` by the right answer and then by the one given.
pub(crate) fn shares(counts: [[usize; 2]; 2]) -> Vec<Metric> {
    let [[rejected, false_alarms], [missed, found]] = counts;
    let shares = [
        ("accuracy", found + rejected, counts.as_flattened().iter().sum()),
        ("recall", found, found + missed),
        ("specificity", rejected, rejected + false_alarms),
        ("precision", found, found + false_alarms),
    ];
    let defined = shares.into_iter().filter(|&(_, _, total)| total > 0);
    defined.map(|(name, count, total)| metric(name, count as f64 / total as f64)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(called: &[&str], gold: &[(&str, f64)]) -> Vec<(String, f64)> {
        let link = |name: &str, score| Link { source: "s".to_owned(), target: name.to_owned(), score };
        let run = Run { links: called.iter().map(|name| link(name, 1.0)).collect(), ..Run::default() };
        let gold: Vec<Link> = gold.iter().map(|&(name, score)| link(name, score)).collect();
        Verdicts
            .evaluate(&run, &gold)
            .unwrap()
            .metrics
            .into_iter()
            .map(|metric| (metric.name, metric.value))
            .collect()
    }

    #[test]
    fn each_share_has_its_own_denominator() {
        let found = values(&["a", "c", "d"], &[("a", 1.0), ("b", 1.0), ("c", 0.0), ("d", 0.0), ("e", 0.0)]);
        assert_eq!(found.iter().map(|metric| metric.1).collect::<Vec<_>>(), [0.4, 0.5, 1.0 / 3.0, 1.0 / 3.0]);
    }

    #[test]
    fn a_share_of_nothing_is_left_out() {
        assert_eq!(
            values(&[], &[("a", 0.0)]),
            [("accuracy".to_owned(), 1.0), ("specificity".to_owned(), 1.0)]
        );
    }
}

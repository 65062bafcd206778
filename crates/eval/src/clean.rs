//! The `clean` evaluator: verdicts and scores of rows against labels.

use std::collections::HashMap;

use crosslsa_core::{Component, Evaluator, Link, Result, Run, Scores};

use crate::{metric, nothing_usable};

pub(crate) fn component() -> Component<dyn Evaluator> {
    let summary = "Accuracy, recall, specificity, precision and AUC of verdicts on rows";
    Component::<dyn Evaluator>::new("clean", summary, |_| Ok(Box::new(Rows)))
}

/// A link leads from a row to `true` if it is kept, or should be, and otherwise to `false`.
struct Rows;

impl Evaluator for Rows {
    fn depth(&self) -> usize {
        1
    }

    fn evaluate(&self, run: &Run, gold: &[Link]) -> Result<Scores> {
        let verdicts: HashMap<&str, &Link> = run.links.iter().map(|link| (&*link.source, link)).collect();
        let mut counts = [[0; 2]; 2];
        let mut scores = [Vec::new(), Vec::new()];
        for label in gold {
            let Some(verdict) = verdicts.get(&*label.source) else { continue };
            let is_good = label.target == "true";
            let is_kept = if verdict.target == label.target { is_good } else { !is_good };
            counts[usize::from(is_good)][usize::from(is_kept)] += 1;
            scores[usize::from(is_good)].push(verdict.score);
        }
        let used = scores[0].len() + scores[1].len();
        let mut skipped = vec![("unknown segment".to_owned(), gold.len() - used)];
        skipped.retain(|&(_, count)| count > 0);
        if used == 0 {
            return Err(nothing_usable(&skipped));
        }
        let mut metrics = crate::identify::shares(counts);
        metrics.extend(auc(scores).map(|value| metric("auc", value)));
        Ok(Scores { metrics, used, skipped })
    }
}

/// The chance that a good row scores above a bad one, with half for a tie.
fn auc([mut bad, good]: [Vec<f64>; 2]) -> Option<f64> {
    bad.sort_unstable_by(f64::total_cmp);
    let halves = |score: &f64| bad.partition_point(|it| it < score) + bad.partition_point(|it| it <= score);
    let pairs = good.len() * bad.len();
    (pairs > 0).then(|| good.iter().map(halves).sum::<usize>() as f64 / (2 * pairs) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verdicts_are_counted_and_scores_ranked() {
        let link =
            |id: u8, keep: bool, score| Link { source: id.to_string(), target: keep.to_string(), score };
        let links = vec![link(1, true, 0.9), link(2, false, 0.4), link(3, false, 0.4), link(4, false, 0.1)];
        let gold =
            [(1, true), (2, true), (3, false), (4, false), (5, true)].map(|(id, keep)| link(id, keep, 1.0));
        let scores = Rows.evaluate(&Run { links, ..Run::default() }, &gold).unwrap();
        assert_eq!(Vec::from_iter(scores.metrics.iter().map(|it| it.value)), [0.75, 0.5, 1.0, 1.0, 0.875]);
        assert_eq!((scores.used, scores.skipped[0].1), (4, 1));
    }
}

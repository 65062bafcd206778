//! The `pair` evaluator: accepted pairs against a complete list of the right ones.

use crosslsa_core::{Component, Evaluator, Link, Result, Run, Scores};

use crate::metric;
use crate::ranking::Judge;

const JUDGE: Judge = Judge {
    unknown_source: "unknown source document",
    unknown_targets: "unknown target document",
    counts_unknown_targets: false,
};

pub(crate) fn component() -> Component<dyn Evaluator> {
    let summary = "F1, precision and recall of document pairs";
    Component::<dyn Evaluator>::new("pair", summary, |_| Ok(Box::new(Pairs)))
}

struct Pairs;

impl Evaluator for Pairs {
    fn depth(&self) -> usize {
        1
    }

    /// A pair that the gold list lacks is wrong. A source that it gives several targets needs any one.
    fn evaluate(&self, run: &Run, gold: &[Link]) -> Result<Scores> {
        let judged = JUDGE.judge(run, gold)?;
        let right: f64 = judged.queries.iter().map(|query| query.hit(1)).sum();
        let accepted = run.links.len() as f64;
        let wanted = judged.queries.len() as f64;
        Ok(judged.scores([
            metric("f1", 2.0 * right / (accepted + wanted)),
            metric("precision", right / accepted.max(1.0)),
            metric("recall", right / wanted),
        ]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links(pairs: &[(u8, u8)]) -> Vec<Link> {
        let link = |(source, target): &(u8, u8)| Link {
            source: source.to_string(),
            target: target.to_string(),
            score: 1.0,
        };
        pairs.iter().map(link).collect()
    }

    fn figures(found: &[(u8, u8)]) -> Vec<f64> {
        let ids: Vec<String> = (1..=6).map(|id| id.to_string()).collect();
        let run = Run { links: links(found), sources: ids.clone(), targets: ids };
        let scores = Pairs.evaluate(&run, &links(&[(1, 1), (2, 2), (3, 3), (4, 4), (9, 5)])).unwrap();
        assert_eq!((scores.used, scores.skipped.len()), (4, 1));
        scores.metrics.iter().map(|metric| metric.value).collect()
    }

    #[test]
    fn wrong_and_unlisted_pairs_both_lower_precision() {
        assert_eq!(figures(&[(1, 1), (2, 3), (6, 6)]), [2.0 / 7.0, 1.0 / 3.0, 0.25]);
    }

    #[test]
    fn no_pair_scores_zero() {
        assert_eq!(figures(&[]), [0.0; 3]);
    }
}

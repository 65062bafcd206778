//! The `links` evaluator: word links against people's, as Och and Ney score them.
//!
//! A gold link with a score of 1 is sure, and one with a lower score is possible: it is right to give it, and
//! no error to leave it out. `f1` is 1 less the alignment error rate.

use crosslsa_core::{Component, Evaluator, Link, Result, Run, Scores};
use foldhash::HashSet;

use crate::{metric, nothing_usable};

pub(crate) fn component() -> Component<dyn Evaluator> {
    let summary = "F1, precision and recall of word links, against sure and possible ones";
    Component::<dyn Evaluator>::new("links", summary, |_| Ok(Box::new(WordLinks)))
}

struct WordLinks;

/// The distinct links that score more than `floor`.
fn above(links: &[Link], floor: f64) -> HashSet<(&str, &str)> {
    links.iter().filter(|link| link.score > floor).map(|link| (&*link.source, &*link.target)).collect()
}

impl Evaluator for WordLinks {
    fn depth(&self) -> usize {
        usize::MAX
    }

    fn evaluate(&self, run: &Run, gold: &[Link]) -> Result<Scores> {
        let (sure, possible) = (above(gold, 1f64.next_down()), above(gold, 0.0));
        if sure.is_empty() {
            let skipped = Vec::from_iter((!gold.is_empty()).then(|| ("not sure".to_owned(), gold.len())));
            return Err(nothing_usable(&skipped));
        }
        let found = above(&run.links, f64::NEG_INFINITY);
        let [recalled, right] = [&sure, &possible].map(|gold| gold.intersection(&found).count());
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let metrics = vec![
            metric("f1", share(recalled + right, sure.len() + found.len())),
            metric("precision", share(right, found.len())),
            metric("recall", share(recalled, sure.len())),
        ];
        Ok(Scores { metrics, used: possible.len(), skipped: Vec::new() })
    }
}

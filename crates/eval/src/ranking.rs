//! What the evaluators of ranked lists share: judging a run against gold links, and the usual metrics.

use crosslsa_core::{Error, Link, Metric, Result, Run, Scores};
use foldhash::{HashMap, HashSet};

/// One source's ranked answers, judged. A relevance above 0 is a right answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    /// The relevance of each answer, in the order given. A repeated answer is kept once.
    pub answers: Vec<f64>,
    /// The relevance of each right target, the highest first. There is at least one.
    pub ideal: Vec<f64>,
}

impl Query {
    /// The number of right answers among the first `n`.
    fn hits(&self, n: usize) -> usize {
        self.answers.iter().take(n).filter(|&&relevance| relevance > 0.0).count()
    }

    /// Hits over `n`, even if there are fewer answers.
    pub fn precision(&self, n: usize) -> f64 {
        self.hits(n) as f64 / n as f64
    }

    /// Hits over right targets.
    pub fn recall(&self, n: usize) -> f64 {
        self.hits(n) as f64 / self.ideal.len() as f64
    }

    /// 1 if any of the first `n` answers is right, or else 0.
    pub fn hit(&self, n: usize) -> f64 {
        f64::from(self.hits(n) > 0)
    }

    /// One over the rank of the first right answer, or 0 if it is not among the first `n`.
    pub fn reciprocal_rank(&self, n: usize) -> f64 {
        let first = self.answers.iter().take(n).position(|&relevance| relevance > 0.0);
        first.map_or(0.0, |index| 1.0 / (index + 1) as f64)
    }

    /// Σ relevance / log₂(1 + rank) over the first `n` answers, as a share of the best possible.
    pub fn ndcg(&self, n: usize) -> f64 {
        let gain = |list: &[f64]| {
            let discounted = list.iter().take(n).zip(2..).map(|(gain, at)| gain / f64::from(at).log2());
            discounted.fold(0.0, |sum, gain| sum + gain)
        };
        gain(&self.answers) / gain(&self.ideal)
    }
}

/// How a task's gold links are matched with its runs.
#[derive(Clone, Copy, Debug)]
pub struct Judge {
    /// Why a gold source that is not in [`Run::sources`] is skipped, such as `unknown query`.
    pub unknown_source: &'static str,
    /// Why a source is skipped when none of its right targets is in [`Run::targets`].
    pub unknown_targets: &'static str,
    /// Whether a usable source's other right targets count against recall if they could not be chosen.
    pub counts_unknown_targets: bool,
}

impl Judge {
    /// Groups `gold` by source and judges the answers to each. With no usable source it fails.
    pub fn judge(&self, run: &Run, gold: &[Link]) -> Result<Judged> {
        let [sources, targets] = [&run.sources, &run.targets].map(|items| HashSet::from_iter(items.iter()));
        let lists = run.links.chunk_by(|a, b| a.source == b.source);
        let lists: HashMap<&String, &[Link]> = lists.map(|list| (&list[0].source, list)).collect();

        let mut judged = Judged::default();
        for (source, mut right) in by_source(gold) {
            right.retain(|_, relevance| *relevance > 0.0);
            let reason = if !sources.contains(source) {
                Some(self.unknown_source)
            } else if right.is_empty() {
                Some("no target is marked right")
            } else if !right.keys().any(|target| targets.contains(target)) {
                Some(self.unknown_targets)
            } else {
                None
            };
            if let Some(reason) = reason {
                judged.skip(reason);
                continue;
            }
            right.retain(|target, _| self.counts_unknown_targets || targets.contains(target));
            let mut ideal: Vec<f64> = right.values().copied().collect();
            ideal.sort_by(|a, b| b.total_cmp(a));
            let mut seen = HashSet::default();
            let list = lists.get(source).copied().unwrap_or_default();
            let answers = list.iter().filter(|link| seen.insert(&link.target));
            let answers = answers.map(|link| right.get(&link.target).copied().unwrap_or(0.0)).collect();
            judged.queries.push(Query { answers, ideal });
        }
        if judged.queries.is_empty() { Err(nothing_usable(&judged.skipped)) } else { Ok(judged) }
    }
}

/// Each source of `gold`, in order of appearance, with the highest relevance given to each target.
fn by_source(gold: &[Link]) -> Vec<(&String, HashMap<&String, f64>)> {
    let mut groups = Vec::new();
    let mut places = HashMap::default();
    for link in gold {
        let place = *places.entry(&link.source).or_insert_with(|| {
            groups.push((&link.source, HashMap::default()));
            groups.len() - 1
        });
        let relevance = groups[place].1.entry(&link.target).or_insert(link.score);
        *relevance = relevance.max(link.score);
    }
    groups
}

/// The error for gold data of which nothing can be used, with the counts of what was `skipped` and why.
pub fn nothing_usable(skipped: &[(String, usize)]) -> Error {
    let reasons: Vec<String> = skipped.iter().map(|(reason, count)| format!("{reason}: {count}")).collect();
    let reasons = if reasons.is_empty() { "it is empty".to_owned() } else { reasons.join("; ") };
    Error::invalid(format!("the gold data has no usable entry ({reasons})"))
}

/// A run against gold data. An entry is one gold source with all its targets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judged {
    /// The usable entries, in the order of the gold data.
    pub queries: Vec<Query>,
    /// How many entries were not usable, by reason.
    pub skipped: Vec<(String, usize)>,
}

impl Judged {
    fn skip(&mut self, reason: &str) {
        match self.skipped.iter_mut().find(|(other, _)| other == reason) {
            Some((_, count)) => *count += 1,
            None => self.skipped.push((reason.to_owned(), 1)),
        }
    }

    /// The mean of `measure`, such as [`Query::recall`], over the first `n` answers of each query.
    pub fn mean(&self, name: &str, n: usize, measure: impl Fn(&Query, usize) -> f64) -> Metric {
        let sum: f64 = self.queries.iter().map(|query| measure(query, n)).sum();
        Metric { name: name.to_owned(), at: Some(n), value: sum / self.queries.len() as f64 }
    }

    /// `metrics`, with the counts of the entries used and skipped.
    pub fn scores(&self, metrics: impl IntoIterator<Item = Metric>) -> Scores {
        let metrics = metrics.into_iter().collect();
        Scores { metrics, used: self.queries.len(), skipped: self.skipped.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const JUDGE: Judge =
        Judge { unknown_source: "no source", unknown_targets: "no target", counts_unknown_targets: false };

    /// Links from pairs of letters, such as `ax ay`.
    fn links(pairs: &str) -> Vec<Link> {
        let link = |pair: &str| Link { source: pair[..1].into(), target: pair[1..].into(), score: 1.0 };
        pairs.split_whitespace().map(link).collect()
    }

    fn run(pairs: &str) -> Run {
        let items = |letters: &str| letters.chars().map(String::from).collect();
        Run { links: links(pairs), sources: items("abc"), targets: items("xyz") }
    }

    #[test]
    fn the_metrics_follow_their_formulas() {
        let query = Query { answers: vec![0.0, 1.0, 2.0], ideal: vec![2.0, 1.0, 1.0] };
        assert_eq!((query.precision(2), query.precision(10), query.recall(3)), (0.5, 0.2, 2.0 / 3.0));
        assert_eq!((query.hit(1), query.hit(2)), (0.0, 1.0));
        assert_eq!((query.reciprocal_rank(1), query.reciprocal_rank(5)), (0.0, 0.5));
        let discount = 1.0 / 3f64.log2();
        assert!((query.ndcg(3) - (discount + 1.0) / (2.5 + discount)).abs() < 1e-12);
    }

    #[test]
    fn unusable_entries_are_counted_and_unanswered_ones_are_wrong() {
        let gold = links("ay dx bx ay aq cq");
        let judged = JUDGE.judge(&run("ax ax ay"), &gold).unwrap();
        assert_eq!(judged.queries[0], Query { answers: vec![0.0, 1.0], ideal: vec![1.0] });
        assert_eq!(judged.mean("mrr", 10, Query::reciprocal_rank).value, 0.25);
        assert_eq!(judged.skipped, [("no source".to_owned(), 1), ("no target".to_owned(), 1)]);

        let strict = Judge { counts_unknown_targets: true, ..JUDGE };
        assert_eq!(strict.judge(&run("ay"), &gold).unwrap().queries[0].recall(1), 0.5);
    }

    #[test]
    fn no_usable_entry_is_an_error_with_the_counts() {
        let error = JUDGE.judge(&run("ax"), &links("dx ex")).unwrap_err().to_string();
        assert_eq!(error, "the gold data has no usable entry (no source: 2)");
    }
}

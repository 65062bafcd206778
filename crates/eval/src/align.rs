//! The `align` evaluator: beads against the right ones, as Thompson and Koehn score them for Vecalign.
//!
//! Each side of a link is `DOCUMENT:1,2`, and the sources of a run are its documents. A side with no
//! `DOCUMENT:` is in one that has no name.

use crosslsa_core::{Component, Evaluator, Link, Result, Run, Scores};
use foldhash::{HashMap, HashSet};

use crate::{metric, nothing_usable};

pub(crate) fn component() -> Component<dyn Evaluator> {
    let summary = "Strict and lax F1, precision and recall of sentence beads";
    Component::<dyn Evaluator>::new("align", summary, |_| Ok(Box::new(Beads)))
}

struct Beads;

#[derive(PartialEq, Eq, Hash)]
struct Bead<'a> {
    document: &'a str,
    sentences: [Vec<&'a str>; 2],
}

impl<'a> Bead<'a> {
    fn new(link: &'a Link) -> Self {
        let [source, target] =
            [&link.source, &link.target].map(|side| side.rsplit_once(':').unwrap_or(("", side)));
        Self {
            document: source.0,
            sentences: [source.1, target.1].map(|side| side.split_terminator(',').collect()),
        }
    }

    fn is_pair(&self) -> bool {
        self.sentences.iter().all(|side| !side.is_empty())
    }
}

impl Evaluator for Beads {
    fn depth(&self) -> usize {
        1
    }

    /// Precision is over all beads of the documents that have gold ones, and recall over gold beads with two sides.
    fn evaluate(&self, run: &Run, gold: &[Link]) -> Result<Scores> {
        let documents = HashSet::from_iter(run.sources.iter().map(String::as_str).chain([""]));
        let (gold, unknown): (Vec<_>, Vec<_>) =
            gold.iter().map(Bead::new).partition(|bead| documents.contains(bead.document));
        let mut skipped = Vec::new();
        if !unknown.is_empty() {
            skipped.push(("unknown document".to_owned(), unknown.len()));
        }
        if gold.is_empty() {
            return Err(nothing_usable(&skipped));
        }
        let judged = HashSet::from_iter(gold.iter().map(|bead| bead.document));
        let found =
            Vec::from_iter(run.links.iter().map(Bead::new).filter(|bead| judged.contains(bead.document)));
        let precision = shares(found.iter(), &gold);
        let recall = shares(gold.iter().filter(|bead| bead.is_pair()), &found);

        let mut metrics = Vec::new();
        for (kind, (precision, recall)) in
            ["strict", "lax"].into_iter().zip(precision.into_iter().zip(recall))
        {
            let f1 = 2.0 * precision * recall / (precision + recall).max(f64::MIN_POSITIVE);
            for (name, value) in [("f1", f1), ("precision", precision), ("recall", recall)] {
                metrics.push(metric(format!("{kind}_{name}"), value));
            }
        }
        Ok(Scores { metrics, used: gold.len(), skipped })
    }
}

/// The share of `beads` that are among `others`, and the share that at least overlap one on both sides.
fn shares<'a>(beads: impl Iterator<Item = &'a Bead<'a>>, others: &[Bead<'a>]) -> [f64; 2] {
    let exact = HashSet::from_iter(others);
    let mut by_source = HashMap::default();
    for other in others {
        by_source.extend(other.sentences[0].iter().map(|&sentence| ((other.document, sentence), other)));
    }
    let mut all = 0;
    let mut hits = [0; 2];
    for bead in beads {
        let mut near =
            bead.sentences[0].iter().filter_map(|&sentence| by_source.get(&(bead.document, sentence)));
        let overlaps = near.any(|other| other.sentences[1].iter().any(|it| bead.sentences[1].contains(it)));
        all += 1;
        hits[0] += u32::from(exact.contains(bead));
        hits[1] += u32::from(exact.contains(bead) || overlaps);
    }
    hits.map(|hits| f64::from(hits) / f64::from(all.max(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_bead_is_wrong_strictly_and_right_laxly() {
        let links = |beads: &[(&str, &str)]| {
            Vec::from_iter(beads.iter().map(|(source, target)| Link {
                source: format!("a:b:{source}"),
                target: format!("a:b:{target}"),
                score: 1.0,
            }))
        };
        let found = links(&[("1", "1"), ("2", "2"), ("3", ""), ("", "3")]);
        let run = Run { links: found, sources: vec!["a:b".into()], targets: Vec::new() };
        let scores = Beads.evaluate(&run, &links(&[("1", "1"), ("2,3", "2"), ("", "3")])).unwrap();
        let values = Vec::from_iter(scores.metrics.iter().map(|metric| metric.value));
        assert_eq!(values, [0.5, 0.5, 0.5, 1.5 / 1.75, 0.75, 1.0]);
    }
}

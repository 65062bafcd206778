//! How many links are right above each score, which is what a threshold is chosen by.

use std::collections::{HashMap, HashSet};

use crosslsa_core::{Error, Link, Result, Table, row};

use super::problem::key;
use super::{Lexicon, Mapping, Sense, canonical_id};

/// The thresholds are the multiples of one over this.
const STEPS: u8 = 10;

/// The links that reach one score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// That score.
    pub min_score: f32,
    /// How many there are.
    pub links: usize,
    /// How many of them the gold can judge.
    pub judged: usize,
    /// How many of those are right.
    pub right: usize,
}

/// A [`Cut`] for each tenth from 0.9 down to 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Precision(pub Vec<Cut>);

impl Precision {
    /// `min_score links judged precision`.
    pub fn table(&self) -> Table {
        let rows = self.0.iter().map(|&Cut { min_score, links, judged, right }| {
            row![min_score, links, judged, (judged > 0).then(|| right as f64 / judged as f64)]
        });
        Table::new(&["min_score", "links", "judged", "precision"], rows)
    }
}

impl Mapping<'_> {
    /// Judges each link whose concept or sense `gold` names.
    pub fn precision(&self, gold: &[Link]) -> Result<Precision> {
        let ids =
            Vec::from_iter(gold.iter().map(|link| [&link.source, &link.target].map(|id| canonical_id(id))));
        let links: HashSet<[&str; 2]> = ids.iter().map(|[source, target]| [&**source, &**target]).collect();
        let [concepts, senses] =
            [0, 1].map(|end| HashSet::<&str>::from_iter(links.iter().map(|link| link[end])));
        self.source.ensure_same_build(concepts.iter().copied(), "the gold links")?;
        self.cuts("the gold links", |concept, sense| {
            let is_named = concepts.contains(&*concept.id) || senses.contains(&*sense.id);
            is_named.then(|| links.contains(&[&*concept.id, &*sense.id]))
        })
    }

    /// Judges the links of each concept that has words in `wordnet`: a right sense has one of them.
    pub fn precision_by_words(&self, wordnet: &Lexicon) -> Result<Precision> {
        let shared = self.source.shared_concepts(wordnet);
        self.source.ensure_same_build(shared.iter().map(|ids| ids.0), &wordnet.origin)?;
        let synsets: HashMap<&str, &Sense> = wordnet.senses.iter().map(|sense| (&*sense.id, sense)).collect();
        let words: HashMap<&str, HashSet<String>> = shared
            .iter()
            .map(|&(own, other)| (own, synsets[other].words.iter().map(|it| key(it)).collect()))
            .collect();
        self.cuts(&wordnet.origin, |concept, sense| {
            let right = words.get(&*concept.id).filter(|words| !words.is_empty())?;
            Some(sense.words.iter().any(|word| right.contains(&key(word))))
        })
    }

    fn cuts(&self, gold: &str, judge: impl Fn(&Sense, &Sense) -> Option<bool>) -> Result<Precision> {
        let empty =
            |step| Cut { min_score: f32::from(step) / f32::from(STEPS), links: 0, judged: 0, right: 0 };
        let mut cuts = Vec::from_iter((0..STEPS).rev().map(empty));
        for (concept, hits) in self.mapped() {
            for &hit in hits {
                let verdict = judge(concept, self.sense(hit));
                for cut in cuts.iter_mut().filter(|cut| hit.score >= cut.min_score) {
                    cut.links += 1;
                    cut.judged += usize::from(verdict.is_some());
                    cut.right += usize::from(verdict == Some(true));
                }
            }
        }
        if cuts.iter().all(|cut| cut.judged == 0) {
            return Err(Error::in_file(gold, "it has none of the concepts that were mapped"));
        }
        Ok(Precision(cuts))
    }
}

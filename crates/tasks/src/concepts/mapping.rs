//! The links that were found, as tables and under review.

use std::collections::{HashMap, HashSet};

use crosslsa_core::{Cell, Error, Link, Result, Run, Table, row};
use crosslsa_corpus::lexicon::judgements::as_text;
use crosslsa_kernels::Hit;

use super::mapper::Mapper;
use super::{Judgements, Lexicon, Outcome, Problem, Sense, Unmapped};

/// The senses of each concept.
#[derive(Clone, Debug)]
pub struct Mapping<'a> {
    /// The lexicon of the concepts.
    pub source: &'a Lexicon,
    /// The lexicon whose senses a hit is an index of.
    pub target: &'a Lexicon,
    /// The concepts that were asked for.
    pub concepts: Vec<&'a Sense>,
    /// One for each concept.
    pub outcomes: Vec<Outcome>,
    /// The context sets of each concept, and of each linked sense by its index.
    contexts: Option<(Vec<String>, HashMap<u32, String>)>,
}

/// One line of a table: a concept by its place, with a ranked hit or the reason why it has none.
type Line = (usize, Result<(usize, Hit), Unmapped>);

impl<'a> Mapping<'a> {
    pub(super) fn new(problem: &Problem<'a>, asked: &[usize], outcomes: Vec<Outcome>) -> Self {
        let concepts = asked.iter().map(|&place| &problem.source.senses[place]).collect();
        Self { source: problem.source, target: problem.target, concepts, outcomes, contexts: None }
    }

    /// Records the context sets, in the notation of the paper's Table 4.
    pub(super) fn explain(&mut self, mapper: &Mapper, asked: &[usize]) {
        let sets = |end: usize, index| {
            mapper.texts[end].context(index).map(|words| format!("{{{}}}", words.join(", "))).join(" ")
        };
        let senses =
            self.outcomes.iter().flatten().flatten().map(|hit| (hit.index, sets(1, hit.index as usize)));
        self.contexts = Some((asked.iter().map(|&index| sets(0, index)).collect(), senses.collect()));
    }

    pub(super) fn sense(&self, hit: Hit) -> &'a Sense {
        &self.target.senses[hit.index as usize]
    }

    fn lines(&self) -> impl Iterator<Item = Line> {
        self.outcomes.iter().enumerate().flat_map(|(place, outcome)| {
            let hits = (1..).zip(outcome.iter().flatten().copied()).map(Ok);
            hits.chain(outcome.as_ref().err().copied().map(Err)).map(move |line| (place, line))
        })
    }

    /// The concepts that have links, each with those.
    pub(super) fn mapped(&self) -> impl Iterator<Item = (&'a Sense, &[Hit])> {
        let all = self.concepts.iter().zip(&self.outcomes);
        all.filter_map(|(&concept, outcome)| Some((concept, outcome.as_deref().ok()?)))
    }

    /// The concepts that have no link, each with the reason.
    pub fn unmapped(&self) -> impl Iterator<Item = (&'a Sense, Unmapped)> {
        self.lines().filter_map(|(place, line)| Some((self.concepts[place], line.err()?)))
    }

    /// `source target rank score`. An explained mapping also has `source context`, `target context` and
    /// `note`, and a row for each unmapped concept.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&["source", "target", "rank", "score"], []);
        if self.contexts.is_some() {
            table.columns.extend(["source context", "target context", "note"].map(String::from));
        }
        for (place, line) in self.lines().filter(|(_, line)| line.is_ok() || self.contexts.is_some()) {
            let (rank, hit) = line.ok().unzip();
            let target = hit.map(|hit| &self.sense(hit).id);
            let mut row = row![&self.concepts[place].id, target, rank, hit.map(|hit| hit.score)];
            if let Some((concepts, senses)) = &self.contexts {
                row.extend(row![
                    &concepts[place],
                    hit.map(|hit| &senses[&hit.index]),
                    line.err().map(Unmapped::reason)
                ]);
            }
            table.rows.push(row);
        }
        table
    }

    /// Each link with both glosses side by side and an empty `verdict`, the concepts with the best links first.
    /// Once filled in, it is read as [`Judgements`]. For a list of words, `target` is the word itself.
    pub fn sheet(&self) -> Table {
        let mut mapped = Vec::from_iter(self.mapped());
        let best = |hits: &[Hit]| hits.first().map_or(0.0, |hit| hit.score);
        mapped.sort_by(|a, b| best(b.1).total_cmp(&best(a.1)));
        let sides = ["source", "source words", "source gloss", "target gloss", "target words", "target"];
        let mut sheet =
            Table::new(&[&sides[..], &["rank", "score", "verdict", "judge", "note"]].concat(), []);
        for (concept, hits) in mapped {
            for (rank, &hit) in (1usize..).zip(hits) {
                let sense = self.sense(hit);
                sheet.rows.push(row![
                    &*as_text(&concept.id),
                    concept.words.join(" | "),
                    &concept.gloss,
                    &sense.gloss,
                    (!self.target.is_word_list).then(|| sense.words.join(" | ")),
                    &*as_text(&sense.id),
                    rank,
                    hit.score,
                    Cell::Empty,
                    Cell::Empty,
                    Cell::Empty,
                ]);
            }
        }
        sheet
    }

    /// The links as an evaluator takes them.
    pub fn run(&self) -> Run {
        let links = self.lines().filter_map(|(place, line)| {
            let (_, hit) = line.ok()?;
            let source = self.concepts[place].id.clone();
            Some(Link { source, target: self.sense(hit).id.clone(), score: hit.score.into() })
        });
        Run {
            links: links.collect(),
            sources: self.concepts.iter().map(|concept| concept.id.clone()).collect(),
            targets: self.target.senses.iter().map(|sense| sense.id.clone()).collect(),
        }
    }

    /// Puts a review in place of the method. Only the concepts that were judged stay, with the senses that
    /// most of their judges accepted, and the share of those as the score.
    pub fn review(&mut self, judgements: &Judgements) -> Result<()> {
        self.amend(judgements)?;
        let judged: HashSet<&str> = judgements.votes().map(|(source, ..)| source).collect();
        let all = self.concepts.drain(..).zip(self.outcomes.drain(..));
        (self.concepts, self.outcomes) = all.filter(|(concept, _)| judged.contains(&*concept.id)).unzip();
        Ok(())
    }

    /// As [`review`](Self::review), but the concepts that nobody judged keep the method's links.
    pub fn amend(&mut self, judgements: &Judgements) -> Result<()> {
        self.source.ensure_same_build(judgements.votes().map(|(source, ..)| source), "the review")?;
        let ids: HashSet<&str> = self.source.senses.iter().map(|concept| &*concept.id).collect();
        let senses: HashMap<&str, u32> = self.target.senses.iter().map(|sense| &*sense.id).zip(0..).collect();
        let mut accepted = HashMap::<&str, Vec<Hit>>::new();
        for (source, target, [no, yes]) in judgements.votes() {
            if !ids.contains(source) || !senses.contains_key(target) {
                return Err(Error::invalid(format!(
                    "the review links `{source}` to `{target}`, and the lexicons lack one of them"
                )));
            }
            let hits = accepted.entry(source).or_default();
            if yes > no {
                hits.push(Hit { index: senses[target], score: yes as f32 / (no + yes) as f32 });
            }
        }
        for (concept, outcome) in self.concepts.iter().zip(&mut self.outcomes) {
            if let Some(mut hits) = accepted.remove(&*concept.id) {
                hits.sort_by(|a, b| b.score.total_cmp(&a.score));
                *outcome = if hits.is_empty() { Err(Unmapped::Rejected) } else { Ok(hits) };
            }
        }
        self.contexts = None;
        Ok(())
    }
}

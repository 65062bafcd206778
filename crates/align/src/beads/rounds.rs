//! Learning from the beads, and finding them again with what was learnt.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use crosslsa_core::{Monitor, Result};
use rayon::prelude::*;

use super::band::{Band, WHOLE, bands};
use super::evidence::Matcher;
use super::habits::{Boundaries, Proportions};
use super::known::{self, Known};
use super::lexicon::Lexicon;
use super::partition::{partition, without_islands};
use super::scores::{Beliefs, Scores};
use super::seeds::Seeder;
use super::side::Side;
use super::{Bead, Parameters, lattice};
use crate::lexicon::Glossary;

/// All documents, whose sentences are numbered through.
pub(super) struct Rounds<'a> {
    parameters: &'a Parameters,
    seed: u64,
    monitor: &'a Monitor,
    sides: [Side; 2],
    known: Vec<Known>,
    documents: Vec<[Range<usize>; 2]>,
}

/// What the beads of all documents teach.
struct Learnt<'a> {
    lexicon: Lexicon<'a>,
    boundaries: Boundaries,
    proportions: Proportions,
}

impl<'a> Rounds<'a> {
    pub fn new(
        sides: [Side; 2],
        documents: Vec<[Range<usize>; 2]>,
        glossary: Option<&Glossary>,
        parameters: &'a Parameters,
        seed: u64,
        monitor: &'a Monitor,
    ) -> Self {
        Self {
            known: known::pairs(&sides, glossary, parameters),
            sides,
            documents,
            parameters,
            seed,
            monitor,
        }
    }

    /// The beads of each document. Its `rough` ones are searched for unless they are given.
    pub fn align(&self, rough: Option<Vec<Vec<Bead>>>) -> Result<Vec<Vec<Bead>>> {
        let Self { parameters, monitor, .. } = *self;
        let mut beads = rough.map_or_else(|| self.rough_beads(), Ok)?;
        for round in 0..parameters.rounds {
            // Rough beads have few shapes, and lengths that agree too well, so only their words are learnt from.
            let learnt = self.learn(&beads, if round == 0 { &[] } else { &beads })?;
            let seeder =
                (round > 0).then(|| Seeder::new(&self.sides, &learnt.lexicon, self.parameters, self.seed));
            let done = AtomicUsize::new(0);
            let step = |rows: usize| {
                monitor.step("aligning", done.fetch_add(rows, Ordering::Relaxed), Some(self.sides[0].len()))
            };
            let documents = self.documents.par_iter().zip(&beads);
            let found = documents
                .map(|(sentences, beads)| self.realign(sentences, beads, &learnt, seeder.as_ref(), &step));
            let found: Vec<Vec<Bead>> = found.collect::<Result<_>>()?;
            let change = new_share(&beads, &found);
            beads = found;
            if self.firm_share(&beads) > parameters.enough {
                break;
            }
            if round > 0 && (change <= parameters.settled || !beads.iter().flatten().any(Bead::is_pair)) {
                break;
            }
        }
        for (beads, sentences) in beads.iter_mut().zip(&self.documents) {
            for (run, all) in beads.iter_mut().flat_map(|bead| bead.sentences.iter_mut().zip(sentences)) {
                *run = run.start - all.start..run.end - all.start;
            }
        }
        Ok(beads)
    }

    /// A first course for each document that is too long to be searched whole.
    fn rough_beads(&self) -> Result<Vec<Vec<Bead>>> {
        let lexicon = self.learn(&[], &[])?.lexicon;
        let seeder = Seeder::new(&self.sides, &lexicon, self.parameters, self.seed);
        let beads = |sentences: &[Range<usize>; 2]| {
            self.monitor.step("searching", 0, None)?;
            let is_long = sentences[0].len() * sentences[1].len() > WHOLE;
            Ok(if is_long { seeder.seeds(sentences, &[], None) } else { Vec::new() })
        };
        self.documents.par_iter().map(beads).collect()
    }

    /// The lexicon of some beads, and the habits of others.
    fn learn(&self, examples: &[Vec<Bead>], beads: &[Vec<Bead>]) -> Result<Learnt<'_>> {
        let Self { parameters, monitor, .. } = *self;
        monitor.step("learning", 0, None)?;
        let sides = &self.sides;
        let guess = Proportions::guess(self.ratio(&[0..sides[0].len(), 0..sides[1].len()]), parameters);
        let meetings = if beads.is_empty() { parameters.first_meetings } else { parameters.most_meetings };
        Ok(Learnt {
            lexicon: Lexicon::learn(sides, &self.known, examples.iter().flatten(), meetings, parameters),
            boundaries: Boundaries::learn(beads.iter().flatten(), sides, parameters),
            proportions: guess.updated(parameters.guess_weight, beads, sides, parameters),
        })
    }

    /// The share of the sentences that are in firm pairs, on the side where it is less.
    fn firm_share(&self, beads: &[Vec<Bead>]) -> f32 {
        let firm =
            beads.iter().flatten().filter(|bead| bead.is_pair() && bead.probability >= self.parameters.firm);
        let [source, target] = [0, 1].map(|side| {
            firm.clone().map(|bead| bead.sentences[side].len()).sum::<usize>() as f32
                / self.sides[side].len() as f32
        });
        source.min(target)
    }

    /// How much longer the second of two runs of sentences is. Lengths so unlike are those of a part and a whole.
    fn ratio(&self, sentences: &[Range<usize>; 2]) -> f32 {
        let [source, target] = [0, 1].map(|side| self.sides[side].length(&sentences[side]) + 100.0);
        if (0.5..2.0).contains(&(target / source)) { target / source } else { 1.0 }
    }

    /// The beads of one document, near its earlier `beads` and near what the `seeder` finds between them. The
    /// first round has no seeder.
    fn realign(
        &self,
        sentences: &[Range<usize>; 2],
        beads: &[Bead],
        learnt: &Learnt,
        seeder: Option<&Seeder>,
        step: &(impl Fn(usize) -> Result<()> + Sync),
    ) -> Result<Vec<Bead>> {
        let mut parameters = self.parameters.clone();
        if seeder.is_none() {
            parameters.gap_sentence = parameters.first_gap_sentence;
        }
        let parameters = &parameters;
        let mut proportions =
            learnt.proportions.updated(parameters.corpus_weight, &[beads], &self.sides, parameters);
        if seeder.is_none() {
            let is_unseeded = beads.is_empty() && sentences[0].len() * sentences[1].len() > WHOLE;
            proportions = Proportions::guess(
                if is_unseeded { self.ratio(sentences) } else { proportions.ratio },
                parameters,
            );
        }
        let mut firm =
            Vec::from_iter(beads.iter().filter(|bead| bead.is_pair() && bead.probability >= parameters.firm));
        let seeds =
            seeder.map_or_else(Vec::new, |seeder| seeder.seeds(sentences, &firm, Some(proportions.ratio)));
        firm.extend(&seeds);

        let beliefs = Beliefs::new(&self.sides, sentences, proportions, &learnt.boundaries, parameters);
        let matcher = || Matcher::new(&self.sides, &learnt.lexicon, parameters);
        let align = |matcher: &mut Matcher, band: &Band| {
            step(band.rows.len() - 1)?;
            Ok(lattice::align(band, &Scores::new(band, &beliefs, matcher), parameters))
        };
        let bands = bands(sentences, &firm, parameters.margin);
        let found = bands.par_iter().map_init(matcher, align).collect::<Result<Vec<_>>>()?.concat();
        // Before any word is known, true beads have low scores too.
        let found = if seeder.is_some() { without_islands(sentences, found) } else { found };
        Ok(partition(sentences, found.into_iter().map(|(bead, _)| bead).collect()))
    }
}

/// The share of the pairs in `after` that `before` lacks. Both are in the order of the first side.
fn new_share(before: &[Vec<Bead>], after: &[Vec<Bead>]) -> f32 {
    let [before, after] =
        [before, after].map(|beads| Vec::from_iter(beads.iter().flatten().filter(|bead| bead.is_pair())));
    let is_new = |bead: &&&Bead| {
        let place = before.binary_search_by_key(&bead.start()[0], |other| other.start()[0]);
        !place.is_ok_and(|place| before[place].sentences == bead.sentences)
    };
    let new = after.iter().filter(is_new).count() + before.len().saturating_sub(after.len());
    new as f32 / after.len().max(1) as f32
}

//! The sentence aligner. A bead is a few sentences of one text with their translation.
//!
//! ```text
//! side -> known ---> lexicon, habits ---> seeds (rough) -> band -> evidence, scores -> lattice
//!                          ^----------------------- beads ------------------------------'
//! ```
//!
//! [`Aligner`] finds the beads of pairs of documents, or rates given ones. [`Bitext`] tests whether two texts
//! have any.

mod band;
mod bitext;
mod boundary;
mod diagonal;
mod evidence;
mod habits;
mod known;
mod lattice;
mod lexicon;
mod parameters;
mod partition;
mod rough;
mod rounds;
mod rows;
mod scores;
mod seeds;
mod side;

use std::ops::Range;

use crosslsa_core::{Monitor, Result};
use crosslsa_text::{Analyzer, on_both, repeats};

pub use self::bitext::{Bitext, Sentence};
pub use self::parameters::Parameters;
use self::rounds::Rounds;
pub use self::rows::{Rating, Ratings};
use self::side::Side;
use crate::lexicon::Glossary;

/// Sentences of two texts that translate each other, or one sentence that has no counterpart.
#[derive(Clone, Debug, PartialEq)]
pub struct Bead {
    /// The sentences of each text, by index.
    pub sentences: [Range<usize>; 2],
    /// The probability that exactly these sentences make a bead.
    pub probability: f32,
}

impl Bead {
    /// Whether it has sentences on both sides.
    pub fn is_pair(&self) -> bool {
        self.sentences.iter().all(|run| !run.is_empty())
    }

    fn start(&self) -> [usize; 2] {
        self.sentences.each_ref().map(|run| run.start)
    }

    fn end(&self) -> [usize; 2] {
        self.sentences.each_ref().map(|run| run.end)
    }
}

/// Aligns sentences, and learns how from the very texts that it is given.
pub struct Aligner<'a> {
    /// They cut the sentences of each side into words.
    pub analyzers: [Analyzer; 2],
    /// Translations from the first side into the second that are known beforehand.
    pub glossary: Option<&'a Glossary<'a>>,
    /// The tuned constants.
    pub parameters: Parameters,
    /// Draws the decoys against which a rough match is tested.
    pub seed: u64,
    /// Follows the work, and may stop it.
    pub monitor: Monitor,
}

impl Aligner<'_> {
    /// One that knows no translation, and is silent.
    pub fn new(analyzers: [Analyzer; 2]) -> Self {
        Self {
            analyzers,
            glossary: None,
            parameters: Parameters::default(),
            seed: 0,
            monitor: Monitor::default(),
        }
    }

    /// The beads of each pair of `documents`, which are given as sentences with the space that follows them.
    ///
    /// Every sentence is in one bead. Beads are in the order of the first side; one that has only a sentence of
    /// the second side follows the bead of the sentence before it.
    pub fn align(&self, documents: &[[Vec<&str>; 2]]) -> Result<Vec<Vec<Bead>>> {
        self.rounds(documents)?.align(None)
    }

    /// How well the two sides of each of `rows` translate each other. That is learnt from the other rows, so give
    /// thousands at a time, each once.
    pub fn rate(&self, rows: &[[&str; 2]]) -> Result<Ratings> {
        let sides = self.sides(&[[0, 1].map(|side| rows.iter().map(|row| row[side]).collect())])?;
        rows::rate(
            &sides,
            &known::pairs(&sides, self.glossary, &self.parameters),
            &self.parameters,
            &self.monitor,
        )
    }

    fn sides(&self, documents: &[[Vec<&str>; 2]]) -> Result<[Side; 2]> {
        let [source, target] = on_both(|side| {
            let sentences = Vec::from_iter(documents.iter().flat_map(|document| &document[side]).copied());
            let located = self.analyzers[side].locate(&sentences, &self.monitor);
            located.map(|(words, spans)| {
                let roles = repeats::in_running_text(&words);
                Side::new(&sentences, words, &spans, &roles, &self.parameters)
            })
        });
        Ok([source?, target?])
    }

    fn rounds(&self, documents: &[[Vec<&str>; 2]]) -> Result<Rounds<'_>> {
        let sides = self.sides(documents)?;
        let mut ends = [0; 2];
        let sentences = |document: &[Vec<&str>; 2]| {
            [0, 1].map(|side| {
                ends[side] += document[side].len();
                ends[side] - document[side].len()..ends[side]
            })
        };
        let documents = documents.iter().map(sentences).collect();
        Ok(Rounds::new(sides, documents, self.glossary, &self.parameters, self.seed, &self.monitor))
    }
}

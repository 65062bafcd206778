//! The sentences of documents beside their translations.

mod evaluation;
mod report;
mod run;
mod split;
mod units;

use std::ops::Range;

pub use crosslsa_align::beads::{Aligner, Bead, Parameters};
use crosslsa_core::{Corpus, Error, Link, Result, Segment, Table, row};
use crosslsa_space::{Pipeline, Space};
use crosslsa_text::Analyzer;
use rayon::prelude::*;

pub use self::evaluation::read_gold;
pub use self::report::report;
pub use self::run::{ensure_score, save};
pub use self::split::Segments;
pub(crate) use self::units::Units;
use crate::checks::two_sides;
use crate::comparison::{given_pairs, known_translations};

/// A bead that is at least this probable is more likely right than wrong.
pub const CONFIDENT: f32 = 0.5;

/// How to align.
#[derive(Clone, Debug, Default)]
pub struct Options<'a> {
    /// What the units of a document are.
    pub segments: Segments,
    /// A model of the two languages, whose word translations are known from the start.
    pub model: Option<&'a Space>,
    /// Word translations from the first language into the second, likewise.
    pub dictionary: &'a [Link],
    /// Draws the decoys against which a rough match is tested.
    pub seed: u64,
    /// The aligner's tuned constants.
    pub parameters: Parameters,
}

/// A text and its translation.
#[derive(Clone, Debug)]
pub struct Document {
    /// Its id and its two texts.
    pub segment: Segment,
    /// The bytes of each sentence of each text, with the space after it.
    pub sentences: [Vec<Range<usize>>; 2],
    /// Every sentence is in one. They are in the order of the first text.
    pub beads: Vec<Bead>,
}

impl Document {
    /// The sentences of one side of a bead, on one line.
    pub fn text(&self, bead: &Bead, side: usize) -> String {
        units::one_line(self.segment.texts[side][self.bytes(bead, side)].trim())
    }

    fn bytes(&self, bead: &Bead, side: usize) -> Range<usize> {
        let sentences = &self.sentences[side][bead.sentences[side].clone()];
        sentences.first().zip(sentences.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }
}

/// All that aligning a corpus found.
#[derive(Clone, Debug)]
pub struct Alignment {
    /// The two language tags.
    pub languages: [String; 2],
    /// In the order of the corpus.
    pub documents: Vec<Document>,
}

impl Alignment {
    /// Every bead, with its document.
    pub fn beads(&self) -> impl Iterator<Item = (&Document, &Bead)> {
        self.documents.iter().flat_map(|document| document.beads.iter().map(move |bead| (document, bead)))
    }

    /// `document source target score source_text target_text`: a row for each bead.
    pub fn table(&self) -> Table {
        let row = |(document, bead): (&Document, &Bead)| {
            let [source, target] = bead.sentences.clone().map(numbers);
            let [source_text, target_text] = [0, 1].map(|side| document.text(bead, side));
            row![&document.segment.id, source, target, bead.probability, source_text, target_text]
        };
        let columns = ["document", "source", "target", "score", "source_text", "target_text"];
        Table::new(&columns, self.beads().map(row))
    }

    /// The beads with two sides and at least `min_score`, each as a segment that names its document, with its score.
    pub fn units(&self, min_score: f32) -> impl Iterator<Item = (Segment, f32)> {
        let kept = self.documents.iter().flat_map(move |document| {
            let units = Units::new(document);
            let beads =
                document.beads.iter().filter(move |bead| bead.is_pair() && bead.probability >= min_score);
            beads.map(move |bead| (units.of(bead), bead.probability))
        });
        kept.zip(1usize..).map(|((unit, score), number)| (Segment { id: number.to_string(), ..unit }, score))
    }

    /// What was found, in a sentence.
    pub fn summary(&self) -> String {
        let mut pairs = 0;
        let mut doubtful = 0;
        let mut sentences = [0; 2];
        let mut alone = [0; 2];
        for (_, bead) in self.beads() {
            pairs += usize::from(bead.is_pair());
            doubtful += usize::from(bead.is_pair() && bead.probability < CONFIDENT);
            for (side, run) in bead.sentences.iter().enumerate() {
                sentences[side] += run.len();
                alone[side] += if bead.is_pair() { 0 } else { run.len() };
            }
        }
        let [source, target] =
            [0, 1].map(|side| format!("{} of {} {}", alone[side], sentences[side], self.languages[side]));
        if pairs == 0 {
            return "no sentence has a counterpart; these do not seem to be translations".to_owned();
        }
        let noun = if pairs == 1 { "bead" } else { "beads" };
        format!(
            "{pairs} {noun}, {doubtful} scoring under {CONFIDENT}; {source} and {target} sentences have no counterpart"
        )
    }
}

/// The numbers of some sentences, from 1, between commas.
fn numbers(sentences: Range<usize>) -> String {
    Vec::from_iter(sentences.map(|index| (index + 1).to_string())).join(",")
}

/// Aligns each segment of `corpus`, a text and its translation, and learns from all of them together. `words`
/// cuts text as the model's dictionary was cut.
fn align(corpus: Corpus, words: &Pipeline, options: &Options) -> Result<Alignment> {
    let sides = two_sides(&corpus, "aligning")?;
    let languages = sides.each_ref().map(|(tag, _)| tag.clone());
    let tags = languages.each_ref().map(String::as_str);
    let given = given_pairs(words, tags, options.dictionary)?;
    let glossary = known_translations(options.model, tags, &given)?;

    let split = |segment: Segment| {
        words.monitor.step("splitting", 0, None)?;
        let sentences = [0, 1].map(|side| options.segments.split(&segment.texts[side], tags[side]));
        Ok(Document { segment, sentences, beads: Vec::new() })
    };
    let mut documents: Vec<Document> =
        corpus.collect::<Result<Vec<_>>>()?.into_par_iter().map(split).collect::<Result<_>>()?;
    for (side, (tag, origin)) in sides.iter().enumerate() {
        if !documents.iter().any(|document| document.segment.texts[side].contains(char::is_alphanumeric)) {
            return Err(Error::in_file(origin, format!("the {tag} side has no words")));
        }
    }

    let aligner = Aligner {
        analyzers: tags.map(|tag| Analyzer::new(&words.tokenizer, tag)),
        glossary: glossary.as_ref(),
        parameters: options.parameters.clone(),
        seed: options.seed,
        monitor: words.monitor.clone(),
    };
    let texts = Vec::from_iter(documents.iter().map(|Document { segment, sentences, .. }| {
        [0, 1].map(|side| {
            Vec::from_iter(sentences[side].iter().map(|bytes| &segment.texts[side][bytes.clone()]))
        })
    }));
    let beads = aligner.align(&texts)?;
    documents.iter_mut().zip(beads).for_each(|(document, beads)| document.beads = beads);
    Ok(Alignment { languages, documents })
}

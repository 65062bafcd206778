//! Which documents of two unordered collections translate each other, with no dictionary.
//!
//! ```text
//! prepare -> shared features -> index -> accept -> pairs
//!                  ^----- lexicon <--------'
//! ```
//!
//! The first features are numbers, punctuation and words that sound alike. The best pairs then teach a
//! lexicon, whose entries are features too, and so on for a few rounds. `docs/pair.md` has the method in full.

mod accept;
mod likely;
mod mixed;
mod prepare;
mod rounds;
mod run;

use crosslsa_core::{Corpus, Dense, Error, Monitor, Result, Segment, Table, row};
use crosslsa_index::Guide;
use crosslsa_kernels::normalize_rows;
use crosslsa_space::{Pipeline, Space};

use self::accept::Verdict;
pub(crate) use self::likely::likely_pairs;
use self::prepare::prepare;
use self::rounds::Rounds;
pub use self::run::{Options, ensure_savable, save};
use crate::Texts;
use crate::mine::{self, Accepted};

/// With fewer documents on a side, the weights of the features are little more than guesses.
const FEW: usize = 5;
/// The documents folded in at a time, which bounds the memory for their term weights.
const BATCH: usize = 2048;

/// Two documents that translate each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// The position of one among the source documents.
    pub source: usize,
    /// The position of the other among the target documents.
    pub target: usize,
    /// From 0 to 1: the weighted share of their content that corresponds. For sentences that were mined with a model,
    /// the probability that they are a pair.
    pub score: f32,
}

/// The outcome of pairing two sides.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// The source documents and the target documents.
    pub sides: [Texts; 2],
    /// The accepted pairs, in the order of their sources. No document is in two.
    pub pairs: Vec<Pair>,
    /// How many pairs of distinct texts were each other's best match, accepted or not.
    pub best_matches: usize,
    /// An estimate of how many of `pairs` are chance.
    pub expected_false: f32,
}

/// Pairs the documents of two sides, as cut into words by `pipeline`. A `space` adds its own evidence. Sides that
/// `are_sorted` by language may keep documents that are only partly translated.
fn find(input: [Texts; 2], are_sorted: bool, pipeline: &Pipeline, space: Option<&Space>) -> Result<Pairing> {
    let (sides, distinct) = prepare(&input, are_sorted, pipeline)?;
    if let Some(lone) = sides.iter().position(|side| side.documents.len() == 1) {
        let cause = "there is only one distinct document, and pairing learns from a collection; \
                     `identify` judges two single texts, and `search` looks one up with a model";
        return Err(Error::in_file(&input[lone].origin, cause));
    }
    let monitor = &pipeline.monitor;
    let languages = input.each_ref().map(|side| &*side.language);
    let words = sides.iter().flat_map(|side| &side.documents).map(|document| document.words.len());
    let Accepted { pairs: found, best_matches, expected_false } = match space {
        Some(space) if !are_sorted && mine::suits(space, words) => {
            let whole =
                |side: usize| Vec::from_iter(distinct[side].iter().map(|it| it.as_sentence(&input[side])));
            mine::find(space, languages, [&whole(0), &whole(1)], monitor)?
        }
        Some(space) => {
            let vectors = |side: usize| {
                let texts = Vec::from_iter(distinct[side].iter().map(|it| &it.text));
                fold(space, languages[side], &texts, monitor)
            };
            let guide = Some(Guide::new([vectors(0)?, vectors(1)?]));
            accepted(Rounds { sides: &sides, guide, monitor }.run()?)
        }
        None => accepted(Rounds { sides: &sides, guide: None, monitor }.run()?),
    };
    let mut pairs = Vec::new();
    for (documents, score) in found {
        let [sources, targets] = [0, 1].map(|side| &distinct[side][documents[side]].positions);
        pairs.extend(sources.iter().zip(targets).map(|(&source, &target)| Pair { source, target, score }));
    }
    pairs.sort_unstable_by_key(|pair| pair.source);
    Ok(Pairing { sides: input, pairs, best_matches, expected_false })
}

/// The winners that a `verdict` accepts.
fn accepted(verdict: Verdict) -> Accepted {
    let (count, expected_false) =
        if verdict.parallel { (verdict.likely, verdict.expected_false) } else { (0, 0.0) };
    let pairs =
        verdict.winners[..count].iter().map(|winner| (winner.candidate.documents, winner.candidate.score));
    Accepted { pairs: pairs.collect(), best_matches: verdict.winners.len(), expected_false }
}

/// The unit vector of each of `texts` in `space`.
fn fold(space: &Space, language: &str, texts: &[impl AsRef<str> + Sync], monitor: &Monitor) -> Result<Dense> {
    let side = space.features.side(language)?;
    let mut values = Vec::new();
    for (number, batch) in texts.chunks(BATCH).enumerate() {
        monitor.step("folding in", number * BATCH, Some(texts.len()))?;
        values.extend_from_slice(space.fold(side, batch)?.values());
    }
    let mut vectors = Dense::new(texts.len(), space.rank(), values);
    normalize_rows(&mut vectors);
    Ok(vectors)
}

impl Pairing {
    /// `source target score`, by document id.
    pub fn table(&self) -> Table {
        let [sources, targets] = &self.sides;
        let rows = self
            .pairs
            .iter()
            .map(|pair| row![&sources.ids[pair.source], &targets.ids[pair.target], pair.score]);
        Table::new(&["source", "target", "score"], rows)
    }

    /// The two texts of each pair.
    pub fn texts(&self) -> impl Iterator<Item = [&str; 2]> {
        let [sources, targets] = &self.sides;
        self.pairs.iter().map(|pair| [&*sources.texts[pair.source], &*targets.texts[pair.target]])
    }

    /// The pairs as a corpus, with their accelerators and inline codes.
    pub fn corpus(&self) -> Corpus {
        let segments = (1usize..).zip(&self.pairs).map(|(number, pair)| {
            let mut segment = Segment { id: number.to_string(), ..self.sides[0].segment(pair.source) };
            segment.extend(self.sides[1].segment(pair.target));
            Ok(segment)
        });
        let sides = self.sides.iter().map(|side| (side.language.clone(), side.origin.clone()));
        Corpus::new(sides, Vec::from_iter(segments).into_iter())
    }

    /// What was found, in a sentence.
    pub fn summary(&self) -> String {
        let [sources, targets] =
            self.sides.each_ref().map(|side| format!("{} {}", side.ids.len(), side.language));
        let reason = match (self.pairs.len(), self.best_matches) {
            (_, 0) => "they share no number, name or punctuation to start from".to_owned(),
            (0, _) if self.sides.iter().any(|side| side.ids.len() < FEW) => {
                format!(
                    "no match stands out, but with under {FEW} documents on a side a true one often does not"
                )
            }
            (0, best) => format!("the best matches ({best}) do not stand out from chance ones"),
            _ => format!("an estimated {:.1} are chance matches", self.expected_false),
        };
        let noun = if self.pairs.len() == 1 { "pair" } else { "pairs" };
        format!("{} {noun} among {sources} and {targets} documents: {reason}", self.pairs.len())
    }
}

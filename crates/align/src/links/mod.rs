//! The word aligner: it links each token to its translation, and a dictionary is counted from the links.
//!
//! Expectation-maximisation over a one-to-one model, in which a token is linked to one token of the other
//! side or to none. Each round has two passes, and neither builds a table of word pairs:
//!
//! 1. `lexical` visits all the tokens of one source word together. That word's row of counts fits in a
//!    dense array, is used to weigh its tokens' links, and is then forgotten.
//! 2. `matching` visits one segment at a time, and turns the weights into probabilities.
//!
//! The links of the last round are summed into `evidence`, from which `ranking` scores the translations.
//!
//! A token looks only inside its `band` and keeps only its best few links, so time and memory are linear
//! in the text, however it is cut into segments. Every sum is taken in text order by one thread, so the
//! result does not depend on the number of threads.

mod band;
mod chain;
mod course;
mod evidence;
mod landmarks;
mod lattice;
mod lexical;
mod matching;
mod node;
mod ranking;
mod side;

use crosslsa_core::{Error, Monitor, Result, Sparse, memory};
use crosslsa_text::EncodedSide;
use crosslsa_text::repeats::distinct_pairs;
use crosslsa_text::spelling::Stems;

use self::chain::Path;
use self::lattice::{Lattice, Stretch};
use self::lexical::Words;
use self::node::Node;
use self::side::Side;

/// More rounds than this change almost no first candidate.
const ROUNDS: usize = 3;
/// From this many target tokens on, a segment's diagonal is too poor a first guess.
const BOOK: usize = 2000;

/// Learns a dictionary from two sides of one corpus, whose segments may be sentences or whole documents.
/// A pair of segments counts once, however often it is repeated.
///
/// The result is CSR, with a row for each source term and a column for each target term. A row holds the
/// term's translations, and its scores sum to less than 1.
pub fn dictionary(source: &EncodedSide, target: &EncodedSide, monitor: &Monitor) -> Result<Sparse> {
    let distinct = distinct_pairs([source, target]);
    let [source, target] = distinct.as_ref().map_or([source, target], |sides| sides.each_ref());
    let (source, target) = rayon::join(|| Side::new(source), || Side::new(target));
    let [evidence] = evidence::gather(&link(&source, &target, monitor)?);
    Ok(ranking::rank(evidence, &source, &target))
}

/// What [`dictionary`] learns, and the dictionary from `target` to `source` that the same links give.
pub fn dictionaries(source: &EncodedSide, target: &EncodedSide, monitor: &Monitor) -> Result<[Sparse; 2]> {
    let distinct = distinct_pairs([source, target]);
    let [source, target] = distinct.as_ref().map_or([source, target], |sides| sides.each_ref());
    let (source, target) = rayon::join(|| Side::new(source), || Side::new(target));
    let [forward, backward] = evidence::gather(&link(&source, &target, monitor)?);
    Ok([ranking::rank(forward, &source, &target), ranking::rank(backward, &target, &source)])
}

/// For each source word its tokens, each with the target token at the same point of the translation.
pub fn counterparts(
    source: &EncodedSide,
    target: &EncodedSide,
    monitor: &Monitor,
) -> Result<Vec<Vec<(u32, u32)>>> {
    let (source, target) = rayon::join(|| Side::new(source), || Side::new(target));
    let lattice = link(&source, &target, monitor)?;
    let pair = |node: Node| Some((node.token, node.band.middle()?));
    let pairs = |word| lattice.of(word).filter_map(|(slot, _)| pair(slot.get())).collect();
    Ok((0..source.counts.len() as u32).map(pairs).collect())
}

fn link<'a>(source: &'a Side, target: &'a Side, monitor: &Monitor) -> Result<Lattice<'a>> {
    if source.tokens.len().max(target.tokens.len()) > u32::MAX as usize {
        return Err(Error::Limit(format!("the aligner takes at most {} tokens a side", u32::MAX)));
    }
    let bytes = source.tokens.len() * Lattice::BYTES_A_TOKEN;
    memory::ensure_fits(bytes as f64, "aligning this corpus", "use a part of it")?;

    let words = source.vocabulary.iter().chain(target.vocabulary.iter());
    let stems = Stems::new(words);
    let stems = stems.of_word.split_at(source.vocabulary.len());
    let (source_side, target_side) = ((source, stems.0), (target, stems.1));
    let (lattice, scores) =
        rayon::join(|| Lattice::new(source, target), || Words::new(source_side, target_side));
    lattice.update_segments(
        || (),
        |(), stretch| {
            for (node, token) in stretch.nodes.iter_mut().zip(stretch.source.clone()) {
                node.token = token as u32;
            }
            course::lay(stretch, &first_path(stretch, source_side, target_side), 0);
        },
    );

    let rounds = ROUNDS + band::extra_rounds(target);
    for round in 0..rounds {
        monitor.step("aligning", round, Some(rounds))?;
        scores.weigh(&lattice, round == 0);
        matching::resolve(&lattice, round);
    }
    monitor.step("aligning", rounds, Some(rounds))?;
    Ok(lattice)
}

/// A side, with the stem of each of its words.
type Stemmed<'a> = (&'a Side<'a>, &'a [u32]);

fn first_path(stretch: &Stretch, source: Stemmed, target: Stemmed) -> Path {
    if stretch.target.len() < BOOK {
        return Path::through(&[], (stretch.source.len(), stretch.target.len()));
    }
    let [source, target] =
        [(source, &stretch.source), (target, &stretch.target)].map(|((text, stems), span)| {
            Vec::from_iter(text.tokens[span.clone()].iter().map(|&word| stems[word as usize]))
        });
    landmarks::path(&source, &target)
}

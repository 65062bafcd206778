//! The word aligner: it links each token to its translation, and a dictionary is counted from the links.
//!
//! Expectation-maximisation over a one-to-one model, in which a token is linked to one token of the other
//! side or to none. Each round has two passes, and neither builds a table of word pairs:
//!
//! 1. `lexical` visits all the tokens of one source word together. That word's row of counts fits in a
//!    dense array, is used to weigh its tokens' links, and is then forgotten.
//! 2. `matching` visits one segment at a time, and turns the weights into probabilities.
//!
//! The links of the last round are summed into `evidence`, from which `ranking` scores the translations. Phrases
//! are read off their `partners`.
//!
//! Where the links themselves are wanted, late rounds follow in which `order` takes the place of `matching`,
//! and `decision` chooses among the links of the last.
//!
//! A token looks only inside its `band` and keeps only its best few links, so time and memory are linear
//! in the text, however it is cut into segments. Every sum is taken in text order by one thread, so the
//! result does not depend on the number of threads.

mod band;
mod chain;
mod course;
mod decision;
mod evidence;
mod known;
mod landmarks;
mod lattice;
mod lexical;
mod markov;
mod matching;
mod node;
mod order;
mod partners;
mod ranking;
mod side;

use std::array::from_fn;
use std::mem::take;
use std::sync::OnceLock;

use crosslsa_core::{Error, Monitor, Result, Sparse, memory};
use crosslsa_text::EncodedSide;
use crosslsa_text::spelling::{Bigrams, Stems, romanised};

use self::chain::Path;
use self::decision::Decision;
pub use self::decision::TokenLink;
use self::known::Counts;
pub use self::known::Known;
use self::lattice::{Lattice, Stretch};
use self::lexical::{Round, Words};
use self::order::{Order, Piece};
pub use self::partners::Partner;
use self::side::Side;

/// More rounds than this change almost no first candidate.
const ROUNDS: usize = 3;
/// From this many source tokens on, counts are sharp a round sooner. Below it [`token_links`] takes two late
/// rounds before it decides, and not one, and a dictionary from sentences takes the last of the `ROUNDS`.
const LARGE: usize = 200_000;
/// The characters of its stems. It must link rare words too, which gain from sharing with more forms.
const SHORT_STEM: usize = 4;
/// From this many target tokens on, a segment's diagonal is too poor a first guess.
const BOOK: usize = 2000;

/// Links two sides of one corpus, whose segments may be sentences or whole documents. Every pair of segments
/// counts, so the caller must drop repeats.
///
/// Returns as many dictionaries as there are `WAYS`, from `source` to `target` and then back, and the partner of
/// each source and each target token. A dictionary is CSR: a row holds a term's translations, and its scores sum
/// to less than 1.
pub fn learn<const WAYS: usize>(
    source: &EncodedSide,
    target: &EncodedSide,
    monitor: &Monitor,
) -> Result<([Sparse; WAYS], [Vec<Partner>; 2])> {
    let (source, target) = rayon::join(|| Side::new(source), || Side::new(target));
    let lattice = link(&source, &target, monitor)?;
    let dictionaries = count(&lattice);
    Ok((dictionaries, partners::partners(&lattice)))
}

/// The links of each segment, by source token and then by target token. A token may have several, or none.
/// What is `known` counts beside what the text itself shows.
pub fn token_links(
    source: &EncodedSide,
    target: &EncodedSide,
    known: Option<Known>,
    monitor: &Monitor,
) -> Result<Vec<Vec<TokenLink>>> {
    let (source, target) = rayon::join(|| Side::new(source), || Side::new(target));
    let counts = Counts::new([&source, &target], known);
    let stems = Stems::of_length(source.vocabulary.iter().chain(target.vocabulary.iter()), SHORT_STEM);
    let stems = stems.of_word.split_at(source.vocabulary.len());
    let sides = [(&source, stems.0), (&target, stems.1)];
    let words = Words::new(sides[0], sides[1], &counts, romanised_bigrams);
    let first = ROUNDS + band::extra_rounds(&target);
    let lattice = early_rounds(lay_out(sides)?, &words, first, monitor)?;

    let mut order = Order::new([&counts.tokens[0], &counts.tokens[1]]);
    let late_rounds = if source.tokens.len() < LARGE { 2 } else { 1 };
    for round in 0..late_rounds {
        monitor.step("linking", round, Some(late_rounds + 1))?;
        words.weigh(&lattice, Round::Late);
        order.resolve(&lattice, first + round);
    }
    monitor.step("linking", late_rounds, Some(late_rounds + 1))?;
    words.weigh(&lattice, Round::Last);
    let found = Vec::from_iter(source.spans().map(|_| OnceLock::new()));
    lattice.update_segments(
        <(Piece, Decision, Vec<TokenLink>)>::default,
        |(piece, decision, links), stretch| {
            let starts = [stretch.source.start, stretch.target.start];
            links.clear();
            order.for_each_piece(&lattice, stretch, piece, None, |piece, nodes| {
                decision.decide(piece, nodes, starts, links);
            });
            found[stretch.segment].get_or_init(|| links.clone());
        },
    );
    Ok(found.into_iter().map(|links| links.into_inner().unwrap_or_default()).collect())
}

/// The letter pairs of `word` in Latin letters, so that names meet across scripts.
fn romanised_bigrams(word: &str) -> Bigrams {
    let letters = romanised(word);
    Bigrams::of(if letters.is_empty() { word } else { &letters })
}

/// The links that a dictionary is counted from.
fn link<'a>(source: &'a Side, target: &'a Side, monitor: &Monitor) -> Result<Lattice<'a>> {
    let counts = Counts::new([source, target], None);
    let stems = Stems::new(source.vocabulary.iter().chain(target.vocabulary.iter()));
    let stems = stems.of_word.split_at(source.vocabulary.len());
    let sides = [(source, stems.0), (target, stems.1)];
    let (lattice, words) =
        rayon::join(|| lay_out(sides), || Words::new(sides[0], sides[1], &counts, Bigrams::of));
    let is_sharp = source.tokens.len() >= LARGE && course::are_sentences(target);
    let rounds = if is_sharp { ROUNDS - 1 } else { ROUNDS + band::extra_rounds(target) };
    early_rounds(lattice?, &words, rounds, monitor)
}

/// The dictionary from source to target and, if there are two `WAYS`, back.
fn count<const WAYS: usize>(lattice: &Lattice) -> [Sparse; WAYS] {
    let sides = [lattice.source, lattice.target];
    let mut evidence = if WAYS == 0 { from_fn(|_| Vec::new()) } else { evidence::gather::<WAYS>(lattice) };
    from_fn(|way| ranking::rank(take(&mut evidence[way]), sides[way], sides[1 - way]))
}

/// A lattice with its first bands, and no links.
fn lay_out<'a>(sides: [(&'a Side<'a>, &[u32]); 2]) -> Result<Lattice<'a>> {
    let [(source, _), (target, _)] = sides;
    if source.tokens.len().max(target.tokens.len()) > u32::MAX as usize {
        return Err(Error::Limit(format!("the aligner takes at most {} tokens a side", u32::MAX)));
    }
    let bytes = source.tokens.len() * Lattice::BYTES_A_TOKEN;
    memory::ensure_fits(bytes as f64, "aligning this corpus", "use a part of it")?;

    let lattice = Lattice::new(source, target);
    lattice.update_segments(
        || (),
        |(), stretch| {
            for (node, token) in stretch.nodes.iter_mut().zip(stretch.source.clone()) {
                node.token = token as u32;
            }
            course::lay(stretch, &first_path(stretch, sides[0], sides[1]), 0);
        },
    );
    Ok(lattice)
}

fn early_rounds<'a>(
    lattice: Lattice<'a>,
    words: &Words,
    rounds: usize,
    monitor: &Monitor,
) -> Result<Lattice<'a>> {
    for round in 0..rounds {
        monitor.step("aligning", round, Some(rounds))?;
        words.weigh(&lattice, if round == 0 { Round::First } else { Round::Early });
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

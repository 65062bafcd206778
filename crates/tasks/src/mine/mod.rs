//! Mining: the few sentences of two comparable collections that translate each other, found with a model.
//!
//! ```text
//! index the targets -> search for each source -> mutual best matches -> evidence -> threshold -> pairs
//! ```
//!
//! Search finds the sentence that says most nearly the same. Most such matches are two reports of one event, so
//! each is then read word by word. `docs/pair.md` has the method in full.

mod evidence;
mod threshold;
mod winners;

use std::borrow::Cow;

use crosslsa_core::{Monitor, Result};
use crosslsa_index::search::{Index, Parameters};
use crosslsa_space::Space;
use crosslsa_text::statistics::median;
use rayon::prelude::*;

use self::evidence::{Evidence, marks_its_ends};
use self::winners::{Winner, take_winners};

/// Texts are sentences if the median one has no more words than this.
const LONGEST_SENTENCE: f32 = 60.0;

/// The targets that are kept for each source.
const CANDIDATES: usize = 16;

/// The most decoys that are read.
const DECOYS: usize = 1000;

/// The matches that are read between two reports of progress.
const BATCH: usize = 4096;

/// The pairs that were found among distinct texts.
pub(crate) struct Accepted {
    /// The source and the target of each pair, with a score from 0 to 1.
    pub pairs: Vec<([usize; 2], f32)>,
    /// How many were each other's best match, accepted or not.
    pub best_matches: usize,
    /// An estimate of how many of `pairs` are wrong.
    pub expected_false: f32,
}

/// Whether texts with these numbers of `words` are better mined than paired as documents.
pub(crate) fn suits(space: &Space, words: impl Iterator<Item = usize>) -> bool {
    space.dictionary.is_some()
        && median(words.map(|count| count as f32)).is_some_and(|it| it <= LONGEST_SENTENCE)
}

/// The pairs among the distinct `texts` of two `languages`. The model must be one that [`suits`].
pub(crate) fn find(
    space: &Space,
    languages: [&str; 2],
    texts: [&[&str]; 2],
    monitor: &Monitor,
) -> Result<Accepted> {
    let dictionary = space.dictionary.as_ref().expect("the model suits mining");
    let [source, target] = [space.features.side(languages[0])?, space.features.side(languages[1])?];
    let mut index = Index::new(Cow::Borrowed(space), dictionary.tokenizer.clone(), parameters());
    index.set(target, &vec![""; texts[1].len()], texts[1], monitor)?;
    let mut lists = index.search(source, texts[0], CANDIDATES, monitor)?;
    let winners = take_winners(&mut lists, texts[1].len());
    // The next best matches show what evidence two sentences have when neither has its translation.
    let decoys = take_winners(&mut lists, texts[1].len());

    let has_ends = texts.into_iter().all(marks_its_ends);
    let weigh = |winner: &Winner| {
        let text = texts[0][winner.pair[0]];
        let matching = index.matching(source, text, winner.pair[1])?;
        Ok(Evidence::new(winner, text, &matching, has_ends).log_ratio())
    };
    let mut ratios = Vec::with_capacity(winners.len());
    for batch in winners.chunks(BATCH) {
        monitor.step("comparing", ratios.len(), Some(winners.len()))?;
        ratios.extend(batch.par_iter().map(weigh).collect::<Result<Vec<f32>>>()?);
    }
    let sample = decoys.par_iter().step_by(decoys.len().div_ceil(DECOYS).max(1));
    let decoys = sample.map(weigh).collect::<Result<Vec<f32>>>()?;
    let probabilities = threshold::probabilities(&ratios, &decoys, texts.map(<[_]>::len));
    let pairs = winners.iter().map(|winner| winner.pair).zip(probabilities);
    let pairs = Vec::from_iter(pairs.filter(|&(_, probability)| probability > 0.5));
    let expected_false = pairs.iter().map(|(_, probability)| 1.0 - probability).sum();
    Ok(Accepted { pairs, best_matches: winners.len(), expected_false })
}

/// A translation shares its rare words with its source, so a short first pass finds it.
fn parameters() -> Parameters {
    let mut parameters = Parameters::default();
    parameters.postings = 5000;
    parameters.spare = 32;
    parameters
}

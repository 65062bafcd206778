//! Pairing for `harvest`, which has sorted its documents by language, and may have very few.

use crosslsa_align::beads::Bitext;
use crosslsa_core::Result;
use crosslsa_space::{Pipeline, Space};
use crosslsa_text::{Analyzer, RunningText};

use super::prepare::prepare;
use super::rounds::Rounds;
use super::{FEW, find};
use crate::Texts;

/// The share of unrelated texts whose sentences pass for those of a translation.
const ALPHA: f64 = 0.02;
/// A shorter text cannot be tested.
const FEWEST_WORDS: usize = 20;

/// The positions of the documents that translate each other. Among few documents a true pair often does not stand
/// out, so there each best match is tested by its sentences, as `identify` does.
pub(crate) fn likely_pairs(
    input: [Texts; 2],
    pipeline: &Pipeline,
    space: Option<&Space>,
) -> Result<Vec<[usize; 2]>> {
    if input.iter().all(|side| side.ids.len() >= FEW) {
        let pairs = find(input, true, pipeline, space)?.pairs;
        return Ok(pairs.iter().map(|pair| [pair.source, pair.target]).collect());
    }
    let mut pairs = Vec::new();
    for pair in best_matches(&input, pipeline)? {
        let [source, target] = [0, 1].map(|side| {
            let analyzer = Analyzer::new(&pipeline.tokenizer, &input[side].language);
            RunningText::new(&[("", &input[side].texts[pair[side]])], &analyzer, &pipeline.monitor)
        });
        let texts = [&source?, &target?];
        if texts.iter().all(|text| text.words() >= FEWEST_WORDS)
            && Bitext::new(texts, 0).search(ALPHA).0 <= ALPHA
        {
            pairs.push(pair);
        }
    }
    if pairs.is_empty() {
        pipeline.monitor.notice("among so few documents, short translations are not told from chance; `align` takes two texts as they are");
    }
    pairs.sort_unstable();
    Ok(pairs)
}

fn best_matches(input: &[Texts; 2], pipeline: &Pipeline) -> Result<Vec<[usize; 2]>> {
    if input.iter().all(|side| side.ids.len() == 1) {
        return Ok(vec![[0, 0]]);
    }
    let (sides, distinct) = prepare(input, true, pipeline)?;
    let verdict = Rounds { sides: &sides, guide: None, monitor: &pipeline.monitor }.run()?;
    Ok(verdict.pairs().map(|pair| [0, 1].map(|side| distinct[side][pair[side]].positions[0])).collect())
}

//! From the texts of a side to the documents that are compared.

use crosslsa_align::documents::{Collection, Document, LIMIT};
use crosslsa_core::{Error, Result};
use crosslsa_space::Pipeline;
use crosslsa_text::Analyzer;
use foldhash::HashMap;
use rayon::prelude::*;

use crate::Texts;

/// One side: its distinct texts that hold a word, and for each its positions in the input.
pub(super) fn prepare(side: &Texts, pipeline: &Pipeline) -> Result<(Collection, Vec<Vec<usize>>)> {
    within_limit(side, side.texts.len(), "documents")?;
    let analyzer = Analyzer::new(&pipeline.tokenizer, &side.language);
    if let Some(shortfall) = pipeline.tokenizer.shortfall(&analyzer.language) {
        pipeline.monitor.notice(shortfall);
    }
    let copies = copies(&side.texts);
    let texts = Vec::from_iter(copies.iter().map(|copies| &side.texts[copies[0]]));
    let encoded = analyzer.encode(&texts, &pipeline.monitor)?;
    encoded.ensure_a_term(&pipeline.tokenizer.spec.name, &side.origin)?;
    within_limit(side, encoded.vocabulary.len(), "distinct words")?;
    let (kept, empty): (Vec<usize>, Vec<usize>) =
        (0..texts.len()).partition(|&at| !encoded.segment(at).is_empty());
    if let Some(&first) = empty.first() {
        let count: usize = empty.iter().map(|&at| copies[at].len()).sum();
        let (origin, id) = (&side.origin, &side.ids[copies[first][0]]);
        pipeline.monitor.notice(format!(
            "{origin}: skipped {count} of its documents without a word, the first being {id}"
        ));
    }
    let documents = kept.par_iter().map(|&at| Document::new(texts[at], encoded.segment(at))).collect();
    Ok((Collection::new(documents, encoded.vocabulary), kept.iter().map(|&at| copies[at].clone()).collect()))
}

/// The positions of each distinct text. Left apart, copies would be each other's closest rivals.
fn copies(texts: &[String]) -> Vec<Vec<usize>> {
    let (mut groups, mut known) = (Vec::<Vec<usize>>::new(), HashMap::default());
    for (position, text) in texts.iter().enumerate() {
        let group = *known.entry(text.trim()).or_insert(groups.len());
        groups.resize(groups.len().max(group + 1), Vec::new());
        groups[group].push(position);
    }
    groups
}

fn within_limit(side: &Texts, count: usize, what: &str) -> Result<()> {
    if count > LIMIT {
        return Err(Error::Limit(format!("{}: a side to pair may have {LIMIT} {what}", side.origin)));
    }
    Ok(())
}

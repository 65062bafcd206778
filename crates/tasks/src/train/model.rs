//! A model: a space, and a dictionary between its languages. They are put together here and nowhere else.

use std::collections::BTreeMap;
use std::sync::Arc;

use crosslsa_align::links;
use crosslsa_align::parting::Rows;
use crosslsa_core::{Corpus, Result};
use crosslsa_space::{Dictionary, Encoded, Pipeline, Space, Words};
use crosslsa_text::{EncodedSide, on_both};

use crate::aligned::ensure_aligned;
use crate::stored::StoredCorpus;

/// Up to this many languages, every two get a dictionary. Past it, each gets one with the first.
const ALL_PAIRS: usize = 4;

/// The space that `pipeline` fits to `corpus`, with a dictionary of the terms of `words` if it has several
/// languages.
pub fn train(corpus: Corpus, pipeline: &Pipeline, words: &Pipeline) -> Result<Space> {
    if corpus.languages().len() < 2 {
        return pipeline.train(corpus);
    }
    let text = StoredCorpus::read(corpus)?;
    let dictionary = learn_dictionary(text.corpus(), words)?;
    let counted = pipeline.count(text.corpus())?;
    drop(text);
    Ok(assemble(pipeline.fit(pipeline.weigh(counted)?)?, dictionary))
}

/// The model of a `space` and a `dictionary` that were learnt from one corpus.
pub fn assemble(mut space: Space, dictionary: Dictionary) -> Space {
    space.dictionary = Some(Arc::new(dictionary));
    space
}

/// What the word aligner learns from `corpus`, as `words` cuts it. Sides that part are an error.
pub fn learn_dictionary(corpus: Corpus, words: &Pipeline) -> Result<Dictionary> {
    let origins = corpus.sides();
    let Encoded { segments, sides, .. } = words.encode(corpus)?;
    let sources = if sides.len() <= ALL_PAIRS { sides.len() } else { 1 };
    let pairs = Vec::from_iter(
        (0..sources).flat_map(|source| (source + 1..sides.len()).map(move |target| [source, target])),
    );
    for pair in &pairs {
        let rows = on_both(|side| Rows::of_segments(&sides[pair[side]]));
        ensure_aligned(&rows, pair.map(|side| &origins[side]), &segments, &words.monitor)?;
    }
    drop(segments);
    let mut tables = BTreeMap::new();
    for [source, target] in pairs {
        let both = links::dictionaries(&sides[source], &sides[target], &words.monitor)?;
        tables.extend([(source, target), (target, source)].into_iter().zip(both));
    }
    let counted = |side: EncodedSide| Words { counts: side.counts(), vocabulary: side.vocabulary };
    Ok(Dictionary {
        tokenizer: words.tokenizer.clone(),
        sides: sides.into_iter().map(counted).collect(),
        tables,
    })
}

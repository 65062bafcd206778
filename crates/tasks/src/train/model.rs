//! A model: a space, and a dictionary between its languages. They are put together here and nowhere else.

use std::collections::BTreeMap;
use std::sync::Arc;

use crosslsa_core::{Corpus, Result};
use crosslsa_space::{Dictionary, Pipeline, Space, Words};

use crate::aligned::doubt_languages;
use crate::stored::StoredCorpus;
use crate::words::{Direction, Linked};

/// Up to this many languages, every two get a dictionary. Past it, each gets one with the first.
const ALL_PAIRS: usize = 4;

/// The space that `pipeline` fits to `corpus`, with a dictionary of the terms of `words` if it has several
/// languages.
pub fn train(corpus: Corpus, pipeline: &Pipeline, words: &Pipeline) -> Result<Space> {
    let corpus = doubt_languages(corpus, &pipeline.monitor);
    if corpus.languages().len() < 2 {
        return pipeline.train(corpus);
    }
    let text = StoredCorpus::read(corpus)?;
    let dictionary = learn(&text, words)?;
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
    learn(&StoredCorpus::read(doubt_languages(corpus, &words.monitor))?, words)
}

fn learn(corpus: &StoredCorpus, words: &Pipeline) -> Result<Dictionary> {
    let languages = corpus.sides.len();
    let sources = if languages <= ALL_PAIRS { languages } else { 1 };
    let (mut sides, mut tables, mut phrases) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for source in 0..sources {
        for target in source + 1..languages {
            let (mut linked, both) = Linked::learn::<2>(corpus, words, Direction { source, target })?;
            for (key, table) in [(source, target), (target, source)].into_iter().zip(both) {
                phrases.insert(key, linked.phrases(&table, &words.monitor)?);
                tables.insert(key, table);
                linked.reverse();
            }
            let counted = linked.words.map(|list| Words { vocabulary: list.vocabulary, counts: list.counts });
            sides.extend([source, target].into_iter().zip(counted));
        }
    }
    Ok(Dictionary {
        tokenizer: words.tokenizer.clone(),
        sides: sides.into_values().collect(),
        tables,
        phrases,
    })
}

//! What a model knows of words: their normal forms, their translations and their language.

use crosslsa_align::lexicon::{Glossary, Learnt};
use crosslsa_core::{Link, Monitor, Result};
use crosslsa_space::{Pipeline, Space};
use crosslsa_text::{Analyzer, Vocabulary};
use rayon::prelude::*;

use crate::texts::doubt_language;

/// Words in one call of a tokenizer.
const BATCH: usize = 4096;

/// The words from which the language of some texts is judged.
const SAMPLE: usize = 1000;

/// Gives a notice if the `texts` of `origin`, which have these `words`, are clearly not in the language of `side`.
pub fn doubt_side(
    space: &Space,
    side: usize,
    words: &Vocabulary,
    texts: &[String],
    origin: &str,
    monitor: &Monitor,
) {
    let tag = |side: usize| &space.features.sides[side].language.tag;
    match likelier_language(space, side, words).map(tag) {
        Some(other) => {
            monitor.notice(format!("{origin}: it is taken as {}, but its words look like {other}", tag(side)))
        }
        None => doubt_language(origin, tag(side), texts, monitor),
    }
}

/// A side of the model that has more than twice as many of `words` as `side` has.
fn likelier_language(space: &Space, side: usize, words: &Vocabulary) -> Option<usize> {
    let sides = &space.dictionary.as_ref()?.sides;
    let known = |side: usize| {
        let sample = words.iter().step_by(words.len().div_ceil(SAMPLE));
        sample.filter(|word| sides[side].vocabulary.index(word).is_some()).count()
    };
    let least = 2 * known(side) + 2;
    (0..sides.len()).find(|&other| other != side && known(other) > least)
}

/// The translations from the first of `sides` to the second, and back. The `given` pairs run the first way.
pub fn glossaries<'a>(space: &'a Space, sides: [usize; 2], given: &'a [[String; 2]]) -> [Glossary<'a>; 2] {
    [(0, 1), (1, 0)].map(|(from, to)| {
        let learnt = space.dictionary.as_deref().and_then(|dictionary| {
            let table = dictionary.tables.get(&(sides[from], sides[to]))?;
            let [source, target] = [from, to].map(|end| &dictionary.sides[sides[end]].vocabulary);
            Some(Learnt { source, table, target })
        });
        Glossary::new(learnt, given.iter().map(|pair| (&*pair[from], &*pair[to])).collect())
    })
}

/// Each of `phrases` as its tokens with spaces between them, so that `Ice_cream` meets `ice cream`.
pub fn normalize(words: &Pipeline, tag: &str, phrases: &[&str]) -> Result<Vec<String>> {
    let batches = phrases.par_chunks(BATCH).map(|phrases| {
        let spaced: Vec<String> = phrases.iter().map(|phrase| phrase.replace('_', " ")).collect();
        let texts = Vec::from_iter(spaced.iter().map(String::as_str));
        let tokens = Analyzer::new(&words.tokenizer, tag).tokens(&texts)?;
        Ok((0..phrases.len()).map(|phrase| Vec::from_iter(tokens.of(phrase)).join(" ")).collect())
    });
    Ok(batches.collect::<Result<Vec<Vec<String>>>>()?.into_iter().flatten().collect())
}

/// The pairs of a `dictionary` between the languages `tags`, each side [normalised](normalize).
pub fn given_pairs(words: &Pipeline, tags: [&str; 2], dictionary: &[Link]) -> Result<Vec<[String; 2]>> {
    let (from, to): (Vec<_>, Vec<_>) = dictionary.iter().map(|link| (&*link.source, &*link.target)).unzip();
    let pairs = normalize(words, tags[0], &from)?.into_iter().zip(normalize(words, tags[1], &to)?);
    Ok(pairs.map(<[String; 2]>::from).filter(|pair| !pair.contains(&String::new())).collect())
}

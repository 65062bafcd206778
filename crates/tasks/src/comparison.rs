//! What a model knows of words: their normal forms, their translations and their language.

use crosslsa_align::lexicon::{Glossary, Learnt};
use crosslsa_core::{Error, Link, Monitor, Result};
use crosslsa_space::{Pipeline, Space};
use crosslsa_text::{Analyzer, Vocabulary};
use rayon::prelude::*;

use crate::texts::{doubt_language, report_language};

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
        Some(other) => report_language(origin, tag(side), other, monitor),
        None => doubt_language(origin, tag(side), texts, monitor),
    }
}

/// A side of the model that has more than twice as many of `words` as `side` has.
fn likelier_language(space: &Space, side: usize, words: &Vocabulary) -> Option<usize> {
    let sides = &space.dictionary.as_ref()?.sides;
    let known = |side: usize| {
        let sample = words.iter().step_by(words.len().div_ceil(SAMPLE).max(1));
        sample.filter(|word| sides[side].vocabulary.index(word).is_some()).count()
    };
    let least = 2 * known(side) + 2;
    (0..sides.len()).find(|&other| other != side && known(other) > least)
}

/// The side of `model` whose language is `tag`.
pub fn model_side(model: &Space, tag: &str) -> Result<usize> {
    model.features.side(tag).map_err(|cause| Error::invalid(format!("the model: {cause}")))
}

/// The translations from the first of `tags` to the second, if there is a `model` or some pairs are `given`.
pub fn known_translations<'a>(
    model: Option<&'a Space>,
    tags: [&str; 2],
    given: &'a [[String; 2]],
) -> Result<Option<Glossary<'a>>> {
    let learnt = match model {
        Some(space) => learnt(space, [model_side(space, tags[0])?, model_side(space, tags[1])?]),
        None if given.is_empty() => return Ok(None),
        None => None,
    };
    Ok(Some(Glossary::new(learnt, given.iter().map(|[source, target]| (&**source, &**target)).collect())))
}

/// The translations from the first of `sides` to the second, and back. The `given` pairs run the first way.
pub fn glossaries<'a>(space: &'a Space, sides: [usize; 2], given: &'a [[String; 2]]) -> [Glossary<'a>; 2] {
    [(0, 1), (1, 0)].map(|(from, to)| {
        let pairs = given.iter().map(|pair| (&*pair[from], &*pair[to]));
        Glossary::new(learnt(space, [sides[from], sides[to]]), pairs.collect())
    })
}

fn learnt(space: &Space, [from, to]: [usize; 2]) -> Option<Learnt<'_>> {
    let dictionary = space.dictionary.as_deref()?;
    let table = dictionary.tables.get(&(from, to))?;
    let [source, target] = [from, to].map(|side| &dictionary.sides[side].vocabulary);
    Some(Learnt { source, table, target })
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

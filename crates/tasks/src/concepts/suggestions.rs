//! The senses that are worth scoring for each concept.

use crosslsa_core::{Link, Monitor, Result};
use crosslsa_corpus::lexicon::Sense;
use crosslsa_index::ranking::Predictor;
use foldhash::HashSet;
use rayon::prelude::*;

use super::lemmas::Use;
use super::members::Member;
use super::problem::key;
use super::texts::Texts;

/// How many senses the model suggests for being near a concept as a whole.
const NEAREST: usize = 20;

/// Of more senses than this, or than are asked for, a search picks so many. Otherwise a head word with very
/// many senses would cost the square of their number.
const CROWD: usize = 64;

/// Who suggests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Dictionary,
    /// The model, for the concepts that the dictionary has no sense for.
    Either,
}

/// The target lemmas whose senses are suggested for one concept.
struct Heads {
    /// Ascending.
    lemmas: Vec<u32>,
    /// Whether any other sense may be suggested too.
    is_open: bool,
}

/// For each concept its `members`, in a target that is a list of words. Of several spellings of a lemma, as in
/// `Essen` and `essen`, each gets the one that `dictionary` has for its words, or with its own capitals.
pub fn of_words(
    [source, target]: &[Texts; 2],
    members: &[Vec<Member>],
    dictionary: &[Link],
) -> Vec<Vec<u32>> {
    let pairs: HashSet<(String, &str)> =
        dictionary.iter().map(|link| (key(&link.source), &*link.target)).collect();
    let spelling = |concept: &Sense, member: &Member| {
        let all = target.lemmas.senses(member.lemma);
        let written = |usage: &Use| &*target.lexicon.senses[usage.sense as usize].id;
        let is_given =
            |usage: &&Use| concept.words.iter().any(|word| pairs.contains(&(key(word), written(usage))));
        let given = all.iter().find(is_given).unwrap_or(&all[0]);
        let name = concept.words.iter().find(|word| word.to_lowercase() == written(given));
        name.and_then(|name| all.iter().find(|usage| written(usage) == name)).unwrap_or(given).sense
    };
    let concepts = source.lexicon.senses.par_iter().zip(members);
    concepts
        .map(|(concept, members)| members.iter().map(|member| spelling(concept, member)).collect())
        .collect()
}

/// For each concept, ascending: the senses of the dictionary's translations of its words. The model suggests
/// those of its own translations and of the words as they are, and those that `predictor` finds.
pub fn of_senses(
    [source, target]: &[Texts; 2],
    members: &[Vec<Member>],
    predictor: &Predictor,
    origin: Origin,
    top: usize,
    monitor: &Monitor,
) -> Result<Vec<Vec<u32>>> {
    let heads = |(concept, members): (usize, &Vec<Member>)| {
        let is_open = origin == Origin::Either && !members.iter().any(|member| member.is_given);
        let mut lemmas =
            Vec::from_iter(members.iter().filter(|it| is_open || it.is_given).map(|it| it.lemma));
        if is_open {
            let words =
                source.lemmas.of(concept).iter().map(|it| source.lemmas.vocabulary.term(it.lemma as usize));
            lemmas.extend(words.filter_map(|word| target.lemmas.vocabulary.index(word)).map(|at| at as u32));
            lemmas.sort_unstable();
            lemmas.dedup();
        }
        Heads { lemmas, is_open }
    };
    let heads: Vec<Heads> = members.par_iter().enumerate().map(heads).collect();

    let most = CROWD.max(top);
    let count =
        |heads: &Heads| heads.lemmas.iter().map(|&lemma| target.lemmas.senses(lemma).len()).sum::<usize>();
    let depth = |concept: usize| match &heads[concept] {
        heads if count(heads) > most => most,
        heads if heads.is_open => NEAREST.max(top),
        _ => 0,
    };
    let admits = |concept: usize, sense: u32| {
        let Heads { lemmas, is_open } = &heads[concept];
        *is_open || target.lemmas.of(sense as usize).iter().any(|it| lemmas.binary_search(&it.lemma).is_ok())
    };
    let found = predictor.search(depth, admits, monitor)?;
    let lists = heads.par_iter().zip(found).map(|(heads, hits)| {
        let room = if count(heads) > most { most - hits.len() } else { most };
        let listed = heads.lemmas.iter().flat_map(|&lemma| target.lemmas.senses(lemma)).take(room);
        let mut senses = Vec::from_iter(hits.iter().map(|hit| hit.index).chain(listed.map(|it| it.sense)));
        senses.sort_unstable();
        senses.dedup();
        senses
    });
    Ok(lists.collect())
}

//! A new wordnet, and what it inherits from the lexicon of its concepts.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet, HashSetExt};

use super::{Lexicon, Sense};

/// The most missing concepts through which a broader one is sought. WordNet is 20 deep.
const CLIMB: usize = 64;

/// A new wordnet: concepts of one lexicon, with the senses of another that were linked to them.
#[derive(Clone, Debug)]
pub struct Wordnet<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its licence.
    pub licence: &'a str,
    /// The lexicon of the concepts.
    pub source: &'a Lexicon,
    /// The language of the senses.
    pub language: &'a str,
    /// Each concept with its senses and their scores, the best first.
    pub synsets: Vec<(&'a Sense, Vec<(&'a Sense, f32)>)>,
}

impl<'a> Wordnet<'a> {
    /// For each synset, the kinds and places of those that the source relates it to. Where a hypernym is
    /// missing, the nearest one above it takes its place, so that the hierarchy holds together.
    pub(super) fn relations(&self) -> Vec<BTreeSet<(&'a str, usize)>> {
        let places: HashMap<&str, usize> = self.synsets.iter().map(|synset| &*synset.0.id).zip(0..).collect();
        let all: HashMap<&str, &Sense> = self.source.senses.iter().map(|sense| (&*sense.id, sense)).collect();
        let mut relations = vec![BTreeSet::new(); self.synsets.len()];
        for (place, &(concept, _)) in self.synsets.iter().enumerate() {
            for relation in concept.relations.iter().filter(|relation| !relation.is_lexical) {
                let (mut waiting, mut missing) = (vec![&*relation.target], Vec::new());
                while let Some(id) = waiting.pop() {
                    match places.get(id) {
                        Some(&other) if other == place => {}
                        Some(&other) => {
                            relations[place].insert((&*relation.kind, other));
                            relations[other].extend(relation.reverse().map(|kind| (kind, place)));
                        }
                        None if relation.is_broader() && missing.len() < CLIMB && !missing.contains(&id) => {
                            missing.push(id);
                            let above = all.get(id).into_iter().flat_map(|sense| &sense.relations);
                            waiting.extend(above.filter(|it| it.kind == "hypernym").map(|it| &*it.target));
                        }
                        None => {}
                    }
                }
            }
        }
        relations
    }
}

/// The distinct words of `senses`, each with the score of the first that has it.
pub(super) fn members<'a>(senses: &[(&'a Sense, f32)]) -> Vec<(&'a str, f32)> {
    let mut seen = HashSet::new();
    let words =
        senses.iter().flat_map(|&(sense, score)| sense.words.iter().map(move |word| (&**word, score)));
    words.filter(|&(word, _)| seen.insert(word)).collect()
}

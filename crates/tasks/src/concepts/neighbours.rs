//! The senses that a wordnet's relations put beside each one.

use crosslsa_corpus::lexicon::{Lexicon, Relation, Sense};
use foldhash::HashMap;
use rayon::prelude::*;

/// The most neighbours of one kind. A sense such as "city" has hundreds.
const MOST: usize = 12;

/// For each sense, its broader, narrower and other neighbours. Those of one kind share a weight of 1.
pub fn neighbours(lexicon: &Lexicon) -> Vec<Vec<(u32, f32)>> {
    let places: HashMap<&str, u32> = lexicon.senses.iter().map(|sense| &*sense.id).zip(0..).collect();
    let kind = |relation: &Relation| match relation.is_broader() {
        true => 0,
        false if relation.kind.ends_with("hyponym") => 1,
        false => 2,
    };
    let of_sense = |sense: &Sense| {
        let mut kinds = [const { Vec::new() }; 3];
        for relation in sense.relations.iter().filter(|relation| relation.target != sense.id) {
            let found = &mut kinds[kind(relation)];
            if found.len() < MOST {
                found.extend(places.get(&*relation.target).copied().filter(|other| !found.contains(other)));
            }
        }
        kinds.iter().flat_map(|found| found.iter().map(|&other| (other, 1.0 / found.len() as f32))).collect()
    };
    lexicon.senses.par_iter().map(of_sense).collect()
}

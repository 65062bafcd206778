//! What is no evidence of translation, though two texts may have it in common: a formula that repeats
//! throughout, a number that counts upward, and text that was copied and not translated.

mod counters;
mod shingles;

use foldhash::HashSet;

use self::counters::mark_counters;
use self::shingles::{Shingles, roll, spelling_keys};
use crate::{EncodedSide, on_both};

/// Boilerplate is a run of this many words that occurs this many times. Shorter or rarer ones are a part of
/// what a text says. Chosen on LibreOffice's help, whose pages share many sentences.
const BOILERPLATE: Shingles = Shingles { width: 8 };
const BOILERPLATE_TIMES: usize = 4;
/// Among documents, it must also occur once for every so many.
const BOILERPLATE_DOCUMENTS: usize = 50;

/// A template has gaps, so it is known by shorter runs, in which any number stands for any other. They must
/// come back within this many words, and make up half of their neighbourhood.
const TEMPLATE: Shingles = Shingles { width: 3 };
const TEMPLATE_PERIOD: usize = 2000;
const NEIGHBOURHOOD: usize = 16;

/// No name or title that two languages share is this long.
const COPY: Shingles = Shingles { width: 8 };

/// What a token is to its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A part of what it says.
    Text,
    /// The number of a line, an article or a page, or a time that runs on.
    Counter,
    /// A part of a menu, a footer or a template.
    Formula,
    /// A part of a passage that the other side has word for word.
    Copy,
}

/// The role of each token of a collection, whose segments are distinct documents in any order.
pub fn in_documents(side: &EncodedSide) -> Vec<Role> {
    let mut roles = vec![Role::Text; side.terms.len()];
    let least = BOILERPLATE_TIMES.max(side.segments().len() / BOILERPLATE_DOCUMENTS);
    for tokens in BOILERPLATE.frequent(side, &spelling_keys(side), least) {
        roles[tokens].fill(Role::Formula);
    }
    mark_counters(side, &mut roles);
    roles
}

/// The role of each token of a running text by itself, so none is a [`Role::Copy`].
pub fn in_running_text(side: &EncodedSide) -> Vec<Role> {
    let mut roles = vec![Role::Text; side.terms.len()];
    let least = BOILERPLATE_TIMES * multiplicity(side);
    let mut keys = spelling_keys(side);
    for tokens in BOILERPLATE.frequent(side, &keys, least) {
        roles[tokens].fill(Role::Formula);
    }

    let is_number = Vec::from_iter(side.vocabulary.iter().map(is_number));
    for (key, _) in keys.iter_mut().zip(&is_number).filter(|(_, is_number)| **is_number) {
        *key = 1;
    }
    let mut covered = vec![false; roles.len()];
    for tokens in TEMPLATE.frequent(side, &keys, least.max(roles.len() / TEMPLATE_PERIOD)) {
        covered[tokens].fill(true);
    }
    // What is filled into a template is evidence, and so are its numbers.
    for at in (0..roles.len()).filter(|&at| covered[at] && !is_number[side.terms[at] as usize]) {
        let near = &covered[at.saturating_sub(NEIGHBOURHOOD)..roles.len().min(at + NEIGHBOURHOOD + 1)];
        if 2 * near.iter().filter(|&&covered| covered).count() >= near.len() {
            roles[at] = Role::Formula;
        }
    }
    mark_counters(side, &mut roles);
    roles
}

/// Marks the passages that both `sides` have. A table of numbers is none, since translation leaves it as it is.
pub(crate) fn mark_copies(sides: [&EncodedSide; 2], roles: &mut [Vec<Role>; 2]) {
    let keys = on_both(|side| spelling_keys(sides[side]));
    for (side, runs) in COPY.shared(sides, &keys).into_iter().enumerate() {
        let is_word = |term: &&u32| !is_number(sides[side].vocabulary.term(**term as usize));
        for tokens in runs {
            if 2 * sides[side].terms[tokens.clone()].iter().filter(is_word).count() > tokens.len() {
                roles[side][tokens].fill(Role::Copy);
            }
        }
    }
}

/// A hash of each segment, which is the same for the same words on any side.
pub fn fingerprints(side: &EncodedSide) -> Vec<u64> {
    let keys = spelling_keys(side);
    side.segments()
        .map(|segment| segment.iter().fold(0, |hash, &term| roll(hash, keys[term as usize])))
        .collect()
}

/// For each pair of segments of two sides, whether none before it is the same.
pub fn first_pairs(sides: [&EncodedSide; 2]) -> Vec<bool> {
    let pairs = sides[0].segments().zip(sides[1].segments());
    let mut seen = HashSet::with_capacity_and_hasher(pairs.len(), Default::default());
    pairs.map(|pair| seen.insert(pair)).collect()
}

/// How many times over the whole text is there, which is how often its rarest words occur.
fn multiplicity(side: &EncodedSide) -> usize {
    let mut counts = side.counts();
    counts.sort_unstable();
    counts.get(counts.len() / 20).map_or(1, |&count| count as usize)
}

fn is_number(word: &str) -> bool {
    word.contains(char::is_numeric)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoded::tests::side;

    /// The words of `side` that have `role`.
    fn having(role: Role, side: &EncodedSide, roles: &[Role]) -> String {
        let terms = side.terms.iter().zip(roles).filter(|(_, own)| **own == role);
        Vec::from_iter(terms.map(|(&term, _)| side.vocabulary.term(term as usize))).join(" ")
    }

    #[test]
    fn a_menu_is_a_formula_and_a_passage_quoted_twice_is_not() {
        let menu = "home news sport weather about us contact shop";
        let quote = "to be or not to be that is the question";
        let pages = ["rain", quote, "snow", &format!("hail {quote}")].map(|body| format!("{menu} {body}"));
        let side = side(&pages);
        assert_eq!(having(Role::Formula, &side, &in_documents(&side)), [menu; 4].join(" "));
    }

    #[test]
    fn numbers_that_count_are_told_from_those_between_them() {
        for step in [1, 5] {
            let lines =
                Vec::from_iter((1..=9).map(|line| format!("{} paid {}", line * step, 900 - 77 * line)));
            let side = side(&[lines.join(" then ")]);
            let expected = Vec::from_iter((1..=9).map(|line| (line * step).to_string())).join(" ");
            assert_eq!(having(Role::Counter, &side, &in_documents(&side)), expected);
        }
    }

    #[test]
    fn numbered_documents_may_come_in_any_order_and_times_at_any_pace() {
        let shuffled =
            side(&[14, 11, 18, 12, 500, 17, 13, 16, 15].map(|number| format!("article {number} says")));
        assert_eq!(having(Role::Counter, &shuffled, &in_documents(&shuffled)), "14 11 18 12 17 13 16 15");
        let cues = side(&[String::from_iter(
            (1..=9).map(|cue| format!("0 {} {} hello ", cue * 23 / 60, cue * 23 % 60)),
        )]);
        assert_eq!(having(Role::Counter, &cues, &in_running_text(&cues)).split(' ').count(), 27);
    }

    #[test]
    fn a_text_that_is_there_five_times_is_no_formula() {
        let side = side(&["the old mill stood by a slow brown river full of eels ".repeat(5)]);
        assert!(in_running_text(&side).iter().all(|&role| role == Role::Text));
    }

    #[test]
    fn a_pair_is_a_repeat_only_if_both_of_its_sides_are() {
        let sides = [side(&["a", "b", "a", "a"]), side(&["x", "y", "z", "x"])];
        assert_eq!(first_pairs(sides.each_ref()), [true, true, true, false]);
    }
}

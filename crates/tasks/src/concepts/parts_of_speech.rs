//! Parts of speech in a language that nothing is known of, from how its words begin and end.
//!
//! Items whose part of speech is roughly known vote for their cues, such as `men-` or `-are`. Naive Bayes then
//! guesses for each item from the votes of all the others.

use std::array::from_fn;

use crosslsa_corpus::lexicon::Sense;
use foldhash::HashMap;

/// WordNet's letters, in the order of [`Parts`].
const LETTERS: [char; 4] = ['n', 'v', 'a', 'r'];

/// A cue's votes are smoothed by this many that follow the prior.
const SMOOTHING: f32 = 3.0;

/// The cues of an item overlap, so each counts for this much of an independent one.
const CUE_WEIGHT: f32 = 0.6;

/// The least odds, against the prior's, that a guess gives any part of speech.
const LEAST_ODDS: f32 = 0.02;

/// The odds that a stated part of speech gives itself, of which about half of all senses have the commonest.
const STATED_ODDS: f32 = 2.0;

/// A number for each part of speech.
pub type Parts = [f32; 4];

/// The place in [`Parts`] of the part of speech of `sense`.
pub fn part_of(sense: &Sense) -> Option<usize> {
    LETTERS.iter().position(|&letter| Some(letter) == sense.part_of_speech)
}

/// What [`guess`] would give for a `sense` whose part of speech is certain.
pub fn stated(sense: &Sense) -> Option<Parts> {
    let own = part_of(sense)?;
    Some(from_fn(|part| if part == own { STATED_ODDS.ln() } else { LEAST_ODDS.ln() }))
}

/// `parts` as shares of their sum, which must be above 0.
pub fn shares(parts: Parts) -> Parts {
    let sum: f32 = parts.iter().sum();
    parts.map(|part| part / sum)
}

/// The first `count` characters of `word`.
pub fn prefix(word: &str, count: usize) -> &str {
    word.char_indices().nth(count).map_or(word, |(end, _)| &word[..end])
}

/// The last `count` characters of `word`.
pub fn suffix(word: &str, count: usize) -> &str {
    word.char_indices().nth_back(count - 1).map_or(word, |(start, _)| &word[start..])
}

/// For each item, the logarithm of how much likelier its `cues` make each part of speech.
pub fn guess<const N: usize>(cues: &[[&str; N]], votes: &[Parts]) -> Vec<Parts> {
    let mut prior = [1.0; 4];
    let mut counts: [HashMap<&str, Parts>; N] = from_fn(|_| HashMap::default());
    for (cues, votes) in cues.iter().zip(votes) {
        prior = from_fn(|part| prior[part] + votes[part]);
        for (counts, cue) in counts.iter_mut().zip(cues) {
            let sums = counts.entry(cue).or_default();
            *sums = from_fn(|part| sums[part] + votes[part]);
        }
    }
    let prior = shares(prior);
    let guess = |(cues, own): (&[&str; N], &Parts)| {
        let mut odds = prior;
        for (counts, cue) in counts.iter().zip(cues) {
            let others =
                shares(from_fn(|part| (counts[cue][part] - own[part]).max(0.0) + SMOOTHING * prior[part]));
            odds = from_fn(|part| odds[part] * (others[part] / prior[part]).powf(CUE_WEIGHT));
        }
        let posterior = shares(odds);
        from_fn(|part| (posterior[part] / prior[part] + LEAST_ODDS).ln())
    };
    cues.iter().zip(votes).map(guess).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_takes_the_part_of_speech_of_the_others_that_end_as_it_does() {
        let (noun, verb) = ([1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]);
        let words = ["amare", "cantare", "volare", "nazione", "azione", "unione", "ballare", "più"];
        let votes = [verb, verb, verb, noun, noun, noun, noun, verb];
        let guesses = guess(&words.map(|word| [suffix(word, 3)]), &votes);
        assert!(guesses[6][1] > 0.0 && guesses[6][0] < 0.0, "its own vote does not count: {guesses:?}");
        assert!(guesses[7].iter().all(|&gain| (gain - LEAST_ODDS.ln_1p()).abs() < 1e-5));
    }
}

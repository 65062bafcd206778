//! The words of a model's dictionary that stand for any word: its other forms, its parts and its other spelling.

use std::sync::OnceLock;

use crosslsa_kernels::bisect;
use crosslsa_space::Words;
use crosslsa_text::spelling::{is_han, romanised};
use foldhash::{HashMap, HashSet};

use super::Parameters;
use super::spelling::{Endings, LONGEST_WORD, shared_start, stem};

/// A form with a lower share is dropped.
const LEAST_SHARE: f32 = 0.02;

/// The characters of a part of a compound, and of what is left beside it.
const SHORTEST_PIECE: usize = 4;
const SHORTEST_REST: usize = 3;

/// The Chinese words of a dictionary by their sound, which traditional and simplified characters share.
#[derive(Default)]
pub struct Homophones {
    words: HashMap<String, Vec<usize>>,
    characters: HashSet<char>,
}

impl Homophones {
    fn new(known: &Words) -> Self {
        let mut homophones = Self::default();
        for (index, word) in known.vocabulary.iter().enumerate().filter(|(_, word)| word.starts_with(is_han))
        {
            homophones.words.entry(romanised(word)).or_default().push(index);
            homophones.characters.extend(word.chars());
        }
        homophones
    }
}

/// One language of a dictionary.
pub struct Forms<'a> {
    pub known: &'a Words,
    pub homophones: &'a OnceLock<Homophones>,
    pub endings: &'a Endings,
    pub parameters: &'a Parameters,
}

impl Forms<'_> {
    /// The known words that `word` may be a form of, with shares that sum to less than 1. A frequent word
    /// stands mostly for itself, and a rare or unknown one borrows from its neighbours.
    pub fn of(&self, word: &str) -> Vec<(u32, f32)> {
        let Parameters { own_form, piece, no_form, .. } = *self.parameters;
        let mut forms = Vec::new();
        let mut add = |(index, weight): (usize, f32)| {
            forms.push((index as u32, weight * (self.known.counts[index] as f32).sqrt()));
        };
        self.spellings(word).into_iter().for_each(|(index, share)| add((index, own_form * share)));
        self.inflections(word).for_each(&mut add);
        self.pieces(word).into_iter().for_each(|(index, share)| add((index, piece * share)));

        let total = no_form + forms.iter().map(|form| form.1).sum::<f32>();
        forms.iter_mut().for_each(|form| form.1 /= total);
        forms.retain(|form| form.1 >= LEAST_SHARE);
        forms
    }

    /// `word` itself, or else the words that differ only in Chinese characters of the same sound.
    fn spellings(&self, word: &str) -> Vec<(usize, f32)> {
        let Words { vocabulary, counts } = self.known;
        if let Some(index) = vocabulary.index(word) {
            return vec![(index, 1.0)];
        }
        if !word.starts_with(is_han) {
            return Vec::new();
        }
        let homophones = self.homophones.get_or_init(|| Homophones::new(self.known));
        // A character that the dictionary has is in the right script already.
        let fits = |&index: &usize| {
            let mut pairs = word.chars().zip(vocabulary.term(index).chars());
            pairs.all(|(own, other)| own == other || !homophones.characters.contains(&own))
        };
        let found = homophones.words.get(&romanised(word)).into_iter().flatten().copied().filter(fits);
        let total: u64 = found.clone().map(|index| counts[index]).sum();
        found.map(|index| (index, counts[index] as f32 / total.max(1) as f32)).collect()
    }

    /// The other words that differ from `word` only in their ending, if its own is a usual one.
    fn inflections(&self, word: &str) -> impl Iterator<Item = (usize, f32)> {
        let vocabulary = &self.known.vocabulary;
        let neighbours = stem(word).into_iter().flat_map(move |stem| {
            let first = bisect(0..vocabulary.len(), |index| vocabulary.term(index) < stem);
            (first..vocabulary.len()).take_while(move |&index| vocabulary.term(index).starts_with(stem))
        });
        let others = neighbours.filter(move |&index| vocabulary.term(index) != word);
        others.filter_map(move |index| {
            let (share, ending) = shared_start(word, vocabulary.term(index))?;
            self.endings.has(ending).then_some((index, share.powi(3)))
        })
    }

    /// The longest known word that `word` starts with and the longest that it ends with, by their share of it.
    fn pieces(&self, word: &str) -> Vec<(usize, f32)> {
        if word.len() > LONGEST_WORD || word.contains(char::is_numeric) {
            return Vec::new();
        }
        let (shortest, rest) =
            if word.starts_with(is_han) { (1, 1) } else { (SHORTEST_PIECE, SHORTEST_REST) };
        let starts = Vec::from_iter(word.char_indices().map(|(start, _)| start));
        let lengths = (shortest..=starts.len().saturating_sub(rest)).rev();
        let mut pieces = Vec::new();
        for is_first in [true, false] {
            for length in lengths.clone() {
                let piece =
                    if is_first { &word[..starts[length]] } else { &word[starts[starts.len() - length]..] };
                let found = self.spellings(piece);
                let part = length as f32 / starts.len() as f32;
                pieces.extend(found.iter().map(|&(index, share)| (index, part * share)));
                if !found.is_empty() {
                    break;
                }
            }
        }
        pieces
    }
}

#[cfg(test)]
mod tests {
    use crosslsa_text::Vocabulary;

    use super::*;

    fn forms(word: &str) -> Vec<String> {
        let vocabulary = Vocabulary::union(["1990", "fire", "house", "houses", "wall", "们", "我们", "门"]);
        let known = Words { counts: vec![9; vocabulary.len()], vocabulary };
        let forms = Forms {
            known: &known,
            homophones: &OnceLock::new(),
            endings: &Endings::new(&known.vocabulary, 0.02),
            parameters: &Parameters::default(),
        };
        let mut found = forms.of(word);
        assert!(found.iter().map(|form| form.1).sum::<f32>() < 1.0);
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        found.iter().map(|form| known.vocabulary.term(form.0 as usize).to_owned()).collect()
    }

    #[test]
    fn a_word_stands_for_its_forms_its_parts_and_its_other_script() {
        assert_eq!(forms("houses"), ["houses", "house"]);
        assert_eq!(forms("firewall"), ["fire", "wall"]);
        assert_eq!(forms("我們"), ["我们"]);
        assert_eq!(forms("门"), ["门"]);
        assert!(forms("19901").is_empty() && forms("housh").is_empty() && forms("").is_empty());
    }
}

//! How far each word of one language may stand for each word of another.

use crosslsa_align::lexicon::Glossary;
use crosslsa_core::{Monitor, Result, Sparse};
use crosslsa_kernels::TopN;
use crosslsa_text::rows::{entries, stack};
use crosslsa_text::{Tally, Vocabulary, on_both};
use rayon::prelude::*;

use super::map_in_blocks;
use crate::Postings;

/// Characters in a gram. Each takes 16 bits of a key.
const GRAM: usize = 4;

/// The number of distinct hashes of grams.
const BUCKETS: usize = 1 << 20;

/// A gram that more words have is an affix. It costs much and tells little.
const COMMONEST_GRAM: usize = 1000;

/// The least cosine of grams at which two words count as forms of each other.
const LEAST_COSINE: f32 = 0.2;

/// A lower likeness, before it is squared, is noise.
const LEAST_LIKENESS: f32 = 0.075;

/// The most counterparts of a word.
const WIDTH: usize = 32;

/// A number from 0 to 1 for each pair of a word of one side and a word of the other, with the first side's
/// words as rows, and then with the second's. `glossaries` translate each side's words.
///
/// A word is put through its glossary, which also gives the word itself, and each translation stands for
/// the words that are spelt like it. So inflections, cognates and names meet with no rule of any language.
pub fn likeness(
    words: [&Vocabulary; 2],
    glossaries: &[Glossary; 2],
    monitor: &Monitor,
) -> Result<[Sparse; 2]> {
    let [forward, backward] =
        on_both(|side| translate(words[side], &glossaries[side], words[1 - side], monitor));
    let one_way = [forward?, backward?];
    let [forward, backward] = on_both(|side| {
        let (own, other) = (&one_way[side], one_way[1 - side].transpose_view().to_csr());
        rows(own.rows(), own.cols(), monitor, |word, sums, row| {
            sums.add(entries(own, word).chain(entries(&other, word)));
            for (other, sum) in sums.drain().filter(|&(_, sum)| sum / 2.0 >= LEAST_LIKENESS) {
                // The weights of a glossary are roots of probabilities.
                row.offer(other, (sum / 2.0).min(1.0).powi(2));
            }
        })
    });
    Ok([forward?, backward?])
}

/// For each of `words`, those of `others` that are spelt like its translations.
fn translate(
    words: &Vocabulary,
    glossary: &Glossary,
    others: &Vocabulary,
    monitor: &Monitor,
) -> Result<Sparse> {
    let translations = (0..words.len()).into_par_iter().map(|word| {
        let mut found = Vec::new();
        glossary
            .translate(words.term(word), |translation, weight| found.push((translation.to_owned(), weight)));
        found
    });
    let translations: Vec<Vec<(String, f32)>> = translations.collect();
    let spellings = Vocabulary::union(translations.iter().flatten().map(|(translation, _)| &**translation));
    let forms = forms(&spellings, others, monitor)?;
    rows(words.len(), others.len(), monitor, |word, sums, row| {
        for (translation, weight) in &translations[word] {
            let forms = spellings.index(translation).into_iter().flat_map(|at| entries(&forms, at));
            sums.add(forms.map(|(other, cosine)| (other, weight * cosine)));
        }
        sums.drain().for_each(|(other, sum)| row.offer(other, sum));
    })
}

/// For each of `spellings`, the `words` that have most of its grams, with the cosine.
fn forms(spellings: &Vocabulary, words: &Vocabulary, monitor: &Monitor) -> Result<Sparse> {
    let mut postings = Vec::new();
    for (index, word) in (0..).zip(words.iter()) {
        let (grams, weight) = grams(word);
        postings.extend(grams.into_iter().map(|gram| (gram, (index, weight))));
    }
    let postings = Postings::new(BUCKETS, postings.iter().copied());
    rows(spellings.len(), words.len(), monitor, |spelling, sums, row| {
        let spelling = spellings.term(spelling);
        let (grams, weight) = grams(spelling);
        for holders in grams.iter().map(|&gram| postings.of(gram)).filter(|it| it.len() <= COMMONEST_GRAM) {
            sums.add(holders.iter().map(|&(word, other)| (word, weight * other)));
        }
        sums.add(words.index(spelling).map(|same| (same as u32, 1.0)));
        for (word, cosine) in sums.drain().filter(|&(_, cosine)| cosine >= LEAST_COSINE) {
            row.offer(word, cosine.min(1.0));
        }
    })
}

/// The hashes of the grams of `word`, and the weight at which they make a unit vector.
fn grams(word: &str) -> (Vec<usize>, f32) {
    let length = word.chars().count() + 2;
    let mut key = 0u64;
    let mut hashes = Vec::new();
    for (read, character) in (1..).zip(" ".chars().chain(word.chars()).chain(" ".chars())) {
        key = key << 16 | u64::from(character as u16);
        if read >= GRAM.min(length) {
            let mixed = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            hashes.push((mixed >> (u64::BITS - BUCKETS.ilog2())) as usize);
        }
    }
    hashes.sort_unstable();
    hashes.dedup();
    let weight = (hashes.len() as f32).sqrt().recip();
    (hashes, weight)
}

/// A matrix whose rows are the best of what `fill` offers. It is lent a row of zeros, and must leave it so.
fn rows(
    count: usize,
    columns: usize,
    monitor: &Monitor,
    fill: impl Fn(usize, &mut Tally, &mut TopN) + Sync,
) -> Result<Sparse> {
    let row = |sums: &mut Tally, index: usize| {
        let mut row = TopN::new(WIDTH);
        fill(index, sums, &mut row);
        let mut hits = row.into_sorted();
        hits.sort_unstable_by_key(|hit| hit.index);
        hits.shrink_to_fit();
        hits
    };
    let all = map_in_blocks(count, "comparing words", monitor, || Tally::new(columns), row)?;
    Ok(stack(all.iter().map(|hits| hits.iter().map(|hit| (hit.index, hit.score))), columns))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_meet_through_translations_and_spellings_alike_both_ways() {
        let english = Vocabulary::union(["dog", "planet", "river"]);
        let italian = Vocabulary::union(["cane", "fiume", "fiumi", "planeta"]);
        let pairs = [("dog", "cane"), ("river", "fiume")];
        let glossaries = [pairs, pairs.map(|(a, b)| (b, a))].map(|pairs| Glossary::new(None, pairs.into()));
        let [forward, backward] = likeness([&english, &italian], &glossaries, &Monitor::default()).unwrap();
        let columns = |row| Vec::from_iter(entries(&forward, row).map(|(column, _)| column));
        assert_eq!([0, 1, 2].map(columns), [vec![0], vec![3], vec![1, 2]]);
        // The only given translation of a word has the probability one half.
        assert!((forward.get(0, 0).unwrap() - 0.5).abs() < 1e-6);
        assert!(forward.get(2, 1) > forward.get(2, 2));
        assert_eq!(backward, forward.transpose_view().to_csr());
    }
}

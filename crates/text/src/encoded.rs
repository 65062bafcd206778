//! The one form of a side: its segments as sequences of terms.

use crosslsa_core::{Error, Language, Result, Sparse};
use rayon::prelude::*;

use crate::Vocabulary;

/// Segments in one task of [`EncodedSide::bags`].
const TASK: usize = 512;

/// Texts in one language, each as its terms in order.
#[derive(Clone, Debug)]
pub struct EncodedSide {
    /// The language.
    pub language: Language,
    /// Every term that occurs.
    pub vocabulary: Vocabulary,
    /// Segment `i` is `terms[offsets[i]..offsets[i + 1]]`.
    pub offsets: Vec<usize>,
    /// The term of every token.
    pub terms: Vec<u32>,
}

impl EncodedSide {
    /// Fails if the tokenizer called `tokenizer` found no term in the text of `origin`.
    pub fn ensure_a_term(&self, tokenizer: &str, origin: &str) -> Result<()> {
        if self.terms.is_empty() {
            let tag = &self.language.tag;
            let filter =
                if self.language.stop_words.is_empty() { "" } else { " once the stop words are dropped" };
            let cause =
                format!("the vocabulary is empty: `{tokenizer}` finds no term in the {tag} text{filter}");
            return Err(Error::in_file(origin, cause));
        }
        Ok(())
    }

    /// How often each term occurs.
    pub fn counts(&self) -> Vec<u64> {
        let mut counts = vec![0; self.vocabulary.len()];
        self.terms.iter().for_each(|&term| counts[term as usize] += 1);
        counts
    }

    /// The terms of the segment at `index`.
    pub fn segment(&self, index: usize) -> &[u32] {
        &self.terms[self.offsets[index]..self.offsets[index + 1]]
    }

    /// The terms of each segment.
    pub fn segments(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.offsets.windows(2).map(|ends| &self.terms[ends[0]..ends[1]])
    }

    /// Drops the tokens whose index `keep` refuses. The vocabulary stays.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let mut start = 0;
        let mut kept = 0;
        for end in &mut self.offsets[1..] {
            for token in (start..*end).filter(|&token| keep(token)) {
                self.terms[kept] = self.terms[token];
                kept += 1;
            }
            start = std::mem::replace(end, kept);
        }
        self.terms.truncate(kept);
    }

    /// CSR: how often each term (a column) occurs in each segment (a row).
    pub fn bags(&self) -> Sparse {
        let segments = Vec::from_iter(self.segments());
        let parts = segments.par_chunks(TASK).map(|segments| {
            let mut sorted = Vec::new();
            let (mut ends, mut terms, mut counts) = (Vec::new(), Vec::new(), Vec::new());
            for &segment in segments {
                segment.clone_into(&mut sorted);
                sorted.sort_unstable();
                for copies in sorted.chunk_by(|a, b| a == b) {
                    terms.push(copies[0]);
                    counts.push(copies.len() as f32);
                }
                ends.push(terms.len());
            }
            (ends, terms, counts)
        });
        let (mut offsets, mut all_terms, mut all_counts) = (vec![0], Vec::new(), Vec::new());
        for (ends, terms, counts) in parts.collect::<Vec<_>>() {
            offsets.extend(ends.iter().map(|end| all_terms.len() + end));
            all_terms.extend(terms);
            all_counts.extend(counts);
        }
        Sparse::new((segments.len(), self.vocabulary.len()), offsets, all_terms, all_counts)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// The side whose segments are `texts`, cut at spaces.
    pub fn side(texts: &[impl AsRef<str>]) -> EncodedSide {
        let vocabulary = Vocabulary::union(texts.iter().flat_map(|text| text.as_ref().split_whitespace()));
        let (mut offsets, mut terms) = (vec![0], Vec::new());
        for text in texts {
            terms.extend(text.as_ref().split_whitespace().map(|word| vocabulary.index(word).unwrap() as u32));
            offsets.push(terms.len());
        }
        EncodedSide { language: Language::default(), vocabulary, offsets, terms }
    }

    #[test]
    fn bags_count_each_term_in_each_segment() {
        let bags = side(&["b a b", "", "c"]).bags();
        assert_eq!(bags.into_raw_storage(), (vec![0, 2, 2, 3], vec![0, 1, 2], vec![1.0, 2.0, 1.0]));
    }
}

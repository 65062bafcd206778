//! Fitted vocabularies and weights, which treat new text as the training text was treated.

use std::ops::Range;

use crosslsa_core::{
    Collection, Error, Fitted, Instance, Language, Result, Sparse, Table, Tokenizer, Tokens, Weighting, row,
    same_language,
};
use crosslsa_kernels::other_order;
use rayon::prelude::*;

use crate::count::join_rows;
use crate::scan::{BATCH_BYTES, Ragged};
use crate::{Counted, Pipeline, Vocabulary, fit_weights, tokenize, weigh};

/// The way from text to weighted terms, fitted to a corpus.
#[derive(Clone, Debug)]
pub struct Features {
    /// Cuts text into tokens.
    pub tokenizer: Instance<dyn Tokenizer>,
    /// Turns counts into weights.
    pub weighting: Instance<dyn Weighting>,
    /// One for each language. Their terms, in this order, are the rows of the matrix.
    pub sides: Vec<SideFeatures>,
}

/// What was learnt of one language.
#[derive(Clone, Debug)]
pub struct SideFeatures {
    /// The language.
    pub language: Language,
    /// Its terms.
    pub vocabulary: Vocabulary,
    /// How often each term occurred.
    pub totals: Vec<u64>,
    /// See [`Fitted::collection`].
    pub collection: Collection,
    /// See [`Fitted::state`].
    pub state: Vec<f64>,
}

impl SideFeatures {
    fn fitted(&self) -> Fitted<'_> {
        Fitted { collection: self.collection, state: &self.state }
    }
}

/// The index of the one of `tags` that `wanted` names: the same tag, or else the only one of that language.
pub fn find_language<'a>(tags: impl IntoIterator<Item = &'a str>, wanted: &str) -> Result<usize> {
    let tags: Vec<&str> = tags.into_iter().collect();
    let alike: Vec<usize> = (0..tags.len()).filter(|&index| same_language(tags[index], wanted)).collect();
    let exact = tags.iter().position(|tag| tag.eq_ignore_ascii_case(wanted));
    match (exact, &alike[..]) {
        (Some(index), _) | (None, &[index]) => Ok(index),
        _ => Err(Error::unknown("language", wanted, &tags)),
    }
}

impl Features {
    /// The index of the side whose language is `tag`.
    pub fn side(&self, tag: &str) -> Result<usize> {
        find_language(self.sides.iter().map(|side| side.language.tag.as_str()), tag)
    }

    /// The number of terms in all languages.
    pub(crate) fn term_count(&self) -> usize {
        self.sides.iter().map(|side| side.vocabulary.len()).sum()
    }

    /// The rows that the terms of `side` have in the matrix, and in U.
    pub fn rows(&self, side: usize) -> Range<usize> {
        let start = self.sides[..side].iter().map(|side| side.vocabulary.len()).sum();
        start..start + self.sides[side].vocabulary.len()
    }

    /// Every row of the matrix: `language term count`.
    pub fn terms(&self) -> Table {
        let rows = self.sides.iter().flat_map(|side| {
            side.vocabulary
                .iter()
                .zip(&side.totals)
                .map(|(term, &total)| row![&side.language.tag, term, total])
        });
        Table::new(&["language", "term", "count"], rows)
    }

    /// The tokens of `texts`, known or not.
    pub fn tokenize(&self, side: usize, texts: &[&str]) -> Result<Tokens> {
        let mut tokens = Tokens::default();
        tokenize(&self.tokenizer, &self.sides[side].language, texts, &mut tokens)?;
        Ok(tokens)
    }

    /// The counts of the known terms of `texts`: CSR, a row for each text and a column for each term of `side`.
    pub fn count(&self, side: usize, texts: &[impl AsRef<str> + Sync]) -> Result<Sparse> {
        let vocabulary = &self.sides[side].vocabulary;
        let bytes: usize = texts.iter().map(|text| text.as_ref().len()).sum();
        let parts = texts.par_chunks(texts.len().div_ceil(1 + 4 * bytes / BATCH_BYTES).max(1)).map(|texts| {
            let tokens = self.tokenize(side, &texts.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
            let mut rows = Ragged::default();
            for text in 0..texts.len() {
                rows.values
                    .extend(tokens.of(text).filter_map(|term| Some((vocabulary.index(term)? as u32, 1))));
                rows.end_sorted_row();
            }
            Ok(rows)
        });
        Ok(join_rows(parts.collect::<Result<_>>()?, vocabulary.len()))
    }

    /// The weights of the known terms of `texts`, in the shape of [`count`](Self::count).
    pub fn weigh(&self, side: usize, texts: &[impl AsRef<str> + Sync]) -> Result<Sparse> {
        weigh(&self.weighting, self.count(side, texts)?, self.sides[side].fitted())
    }
}

/// A corpus as its weighted matrix.
#[derive(Clone, Debug)]
pub struct Weighted {
    /// What the rows are.
    pub features: Features,
    /// Each column's document.
    pub documents: Vec<String>,
    /// CSR: a row for each term, language after language, and a column for each document. A spelling
    /// that two languages share is two terms.
    pub matrix: Sparse,
}

impl Pipeline {
    /// Fits the weighting to each language of `counted`, and stacks the weighted matrices.
    pub fn weigh(&self, counted: Counted) -> Result<Weighted> {
        let (mut sides, mut blocks) = (Vec::new(), Vec::new());
        let languages = counted.sides.len();
        for side in counted.sides {
            self.monitor.step("weighing", sides.len(), Some(languages))?;
            let (collection, state) = match &self.peers {
                Some(peers) => peers.fit_weights(&self.weighting, &side.counts)?,
                None => fit_weights(&self.weighting, &side.counts)?,
            };
            let mut totals = vec![0; side.vocabulary.len()];
            let entries = side.counts.indices().iter().zip(side.counts.data());
            entries.for_each(|(&term, &count)| totals[term as usize] += count as u64);
            let features = SideFeatures {
                language: side.language,
                vocabulary: side.vocabulary,
                totals: self.in_all(totals),
                collection,
                state,
            };

            let weights = weigh(&self.weighting, side.counts, features.fitted())?;
            let vanished = weights
                .outer_iterator()
                .filter(|row| row.nnz() > 0 && row.data().iter().all(|&weight| weight == 0.0));
            if let [zeros @ (1..)] = self.in_all([vanished.count() as u64]) {
                let (tag, name) = (&features.language.tag, &self.weighting.spec.name);
                self.monitor.notice(format!(
                    "{name} gives every term of {zeros} {tag} documents no weight; their cosines are 0"
                ));
            }
            blocks.push(other_order(weights.view()).transpose_into());
            sides.push(features);
        }
        let features =
            Features { tokenizer: self.tokenizer.clone(), weighting: self.weighting.clone(), sides };
        let matrix =
            blocks.into_iter().reduce(stack).ok_or_else(|| Error::invalid("the corpus has no language"))?;
        Ok(Weighted { features, documents: counted.documents, matrix })
    }
}

/// The rows of `upper`, then those of `lower`.
fn stack(upper: Sparse, lower: Sparse) -> Sparse {
    let shape = (upper.rows() + lower.rows(), upper.cols());
    let (mut offsets, mut indices, mut values) = upper.into_raw_storage();
    offsets.extend(lower.proper_indptr()[1..].iter().map(|end| indices.len() + end));
    indices.extend_from_slice(lower.indices());
    values.extend_from_slice(lower.data());
    Sparse::new(shape, offsets, indices, values)
}

//! A corpus as sequences of term indices, for methods that need the order of the words.

use crosslsa_core::{Corpus, Result};
use crosslsa_text::{Analyzer, EncodedSide};
use rayon::prelude::*;

use crate::Pipeline;
use crate::scan::{Keep, number_documents};

/// Every segment of a corpus as its terms, in order.
#[derive(Clone, Debug)]
pub struct Encoded {
    /// Each segment's id.
    pub segments: Vec<String>,
    /// Each document's id.
    pub documents: Vec<String>,
    /// Each segment's document.
    pub document_of: Vec<u32>,
    /// One for each language.
    pub sides: Vec<EncodedSide>,
}

#[derive(Default)]
struct Sequence;

impl Keep for Sequence {
    type Entry = u32;
    const JOINS_SEGMENTS: bool = false;

    fn keep(&mut self, terms: impl Iterator<Item = u32>, entries: &mut Vec<u32>) {
        terms.for_each(|term| entries.push(term));
    }
}

impl Pipeline {
    /// For each of the languages `tags`, what cuts text that is in memory as this pipeline cuts a corpus.
    pub fn analyzers(&self, tags: &[String]) -> Result<Vec<Analyzer>> {
        let languages = self.stop_words.languages(tags)?.into_iter();
        Ok(languages.map(|language| Analyzer { tokenizer: self.tokenizer.clone(), language }).collect())
    }

    /// Reads `corpus` into sequences of terms.
    pub fn encode(&self, corpus: Corpus) -> Result<Encoded> {
        let (sides, batches) = self.scan::<Sequence>(corpus)?;
        let sides = sides.into_par_iter().enumerate().map(|(index, side)| {
            let mut offsets = vec![0];
            let mut terms =
                Vec::with_capacity(batches.iter().map(|batch| batch.sides[index].values.len()).sum());
            for batch in &batches {
                let (rows, renumbering) = (&batch.sides[index], &side.renumbering[batch.worker]);
                offsets.extend(rows.offsets[1..].iter().map(|end| terms.len() + end));
                terms.extend(rows.values.iter().map(|&term| renumbering[term as usize]));
            }
            EncodedSide { language: side.language, vocabulary: side.vocabulary, offsets, terms }
        });
        let sides = sides.collect();
        let (documents, document_of) = number_documents(batches.iter().flat_map(|batch| &batch.labels));
        let segments = batches.into_iter().flat_map(|batch| batch.labels).map(|label| label.id).collect();
        Ok(Encoded { segments, documents, document_of, sides })
    }
}

//! A corpus as counts of terms in documents.

use std::cmp::Reverse;

use crosslsa_core::{Corpus, Error, Language, Result, Sparse};
use crosslsa_kernels::zeroed;
use crosslsa_text::rows;
use rayon::prelude::*;

use crate::scan::{Batch, Ragged, ScannedSide, Tallied, number_documents};
use crate::{Pipeline, Vocabulary};

/// Rows of a batch in one task of putting the documents together.
const TASK_ROWS: usize = 512;

/// The terms that a language keeps when the minimum document frequency is 0. More add size, not accuracy.
const TERMS: usize = 25_000;

/// How often each term occurs in each document.
#[derive(Clone, Debug)]
pub struct Counted {
    /// Each document's id. A document with no terms keeps its place, as an empty row.
    pub documents: Vec<String>,
    /// One for each language.
    pub sides: Vec<CountedSide>,
}

/// One language of a [`Counted`] corpus.
#[derive(Clone, Debug)]
pub struct CountedSide {
    /// The language.
    pub language: Language,
    /// Its terms.
    pub vocabulary: Vocabulary,
    /// CSR: a row for each document, a column for each term.
    pub counts: Sparse,
}

impl CountedSide {
    /// This side with only the terms whose index `keep` accepts.
    pub fn filtered(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut next = 0..;
        let renumbering: Vec<Option<u32>> =
            (0..self.vocabulary.len()).map(|term| if keep(term) { next.next() } else { None }).collect();
        let vocabulary = self.vocabulary.filtered(|term| renumbering[term].is_some());
        let renumbered = |(term, count): (u32, f32)| Some((renumbering[term as usize]?, count));
        let kept = (0..self.counts.rows()).map(|row| rows::entries(&self.counts, row).filter_map(renumbered));
        let counts = rows::stack(kept, vocabulary.len());
        Self { language: self.language.clone(), vocabulary, counts }
    }
}

impl Ragged<Tallied> {
    /// Ends a row whose entries may be in any order, and repeat a term.
    pub fn end_sorted_row(&mut self) {
        let start = self.offsets[self.offsets.len() - 1];
        self.values[start..].sort_unstable_by_key(|&(term, _)| term);
        let mut end = start;
        for at in start..self.values.len() {
            let (term, count) = self.values[at];
            if end > start && self.values[end - 1].0 == term {
                self.values[end - 1].1 += count;
            } else {
                self.values[end] = (term, count);
                end += 1;
            }
        }
        self.values.truncate(end);
        self.end_row();
    }
}

/// The CSR matrix whose rows are those of `parts`.
pub(crate) fn join_rows(parts: Vec<Ragged<Tallied>>, terms: usize) -> Sparse {
    let entries = parts.iter().map(|part| part.values.len()).sum();
    let (mut offsets, mut indices, mut counts) = (vec![0], zeroed::<u32>(entries), zeroed::<f32>(entries));
    for part in parts {
        let start = offsets[offsets.len() - 1];
        offsets.extend(part.offsets[1..].iter().map(|end| start + end));
        for ((index, count), &entry) in
            indices[start..].iter_mut().zip(&mut counts[start..]).zip(&part.values)
        {
            (*index, *count) = (entry.0, entry.1 as f32);
        }
    }
    Sparse::new((offsets.len() - 1, terms), offsets, indices, counts)
}

/// One row of one batch, as a part of a document.
struct Piece {
    document: u32,
    batch: u32,
    row: u32,
}

impl Pipeline {
    /// Reads `corpus` and counts its terms. Memory follows the counts, not the text.
    pub fn count(&self, corpus: Corpus) -> Result<Counted> {
        let (sides, batches) = self.scan(corpus)?;
        let (documents, numbers) = number_documents(batches.iter().flat_map(|batch| &batch.labels));
        let rows = (0..)
            .zip(&batches)
            .flat_map(|(index, batch)| (0..batch.labels.len() as u32).map(move |row| (index, row)));
        let mut pieces: Vec<Piece> =
            rows.zip(numbers).map(|((batch, row), document)| Piece { document, batch, row }).collect();
        pieces.sort_by_key(|piece| piece.document);
        let pieces: Vec<&[Piece]> = pieces.chunk_by(|a, b| a.document == b.document).collect();

        let sides = sides
            .into_iter()
            .enumerate()
            .map(|(index, side)| self.count_side(side, index, &batches, &pieces));
        Ok(Counted { documents, sides: sides.collect::<Result<_>>()? })
    }

    fn count_side(
        &self,
        side: ScannedSide,
        index: usize,
        batches: &[Batch],
        documents: &[&[Piece]],
    ) -> Result<CountedSide> {
        let task_rows = TASK_ROWS.min(documents.len().div_ceil(4 * rayon::current_num_threads()));
        let parts = documents.par_chunks(task_rows.max(1)).map(|documents| {
            let mut rows = Ragged::default();
            for &pieces in documents {
                for piece in pieces {
                    let batch = &batches[piece.batch as usize];
                    let (entries, renumbering) =
                        (batch.sides[index].row(piece.row as usize), &side.renumbering[batch.worker]);
                    rows.values
                        .extend(entries.iter().map(|&(term, count)| (renumbering[term as usize], count)));
                }
                rows.end_sorted_row();
            }
            rows
        });
        let counts = join_rows(parts.collect(), side.vocabulary.len());
        let mut counted = CountedSide { language: side.language, vocabulary: side.vocabulary, counts };

        let frequencies = |side: &CountedSide| {
            self.in_all(Vec::from_iter(rows::document_frequencies(&side.counts).into_iter().map(u64::from)))
        };
        if self.min_df > 1 {
            let frequencies = frequencies(&counted);
            counted = counted.filtered(|term| frequencies[term] as usize >= self.min_df);
        }
        if self.min_df == 0 && counted.vocabulary.len() > TERMS {
            let frequencies = frequencies(&counted);
            let least = *frequencies.clone().select_nth_unstable_by_key(TERMS - 1, |&count| Reverse(count)).1;
            counted = counted.filtered(|term| frequencies[term] >= least);
        }
        let empty = counted.counts.outer_iterator().filter(|row| row.nnz() == 0).count();
        let [empty, total] = self.in_all([empty as u64, documents.len() as u64]);
        let tag = &counted.language.tag;
        if counted.vocabulary.is_empty() {
            let cause = format!(
                "the vocabulary is empty: no {tag} term is in {} of the {total} documents; lower min-df",
                self.min_df
            );
            return Err(Error::in_file(side.origin, cause));
        }
        if empty > 0 {
            self.monitor.notice(format!(
                "{}: {empty} of {total} {tag} documents are empty: they hold no term",
                side.origin
            ));
        }
        Ok(counted)
    }
}

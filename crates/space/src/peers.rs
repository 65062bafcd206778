//! Counting and weighing a corpus whose documents are spread over several processes.

use std::collections::HashMap;
use std::sync::Arc;

use crosslsa_core::{Collection, Corpus, Instance, Result, Sparse, Team, Weighting};

use crate::Vocabulary;
use crate::weigh::{document_lengths, fit_terms};

/// A column and the bits of a value, on their way to another process.
type Entry = [u32; 2];

const END_OF_ROW: Entry = [u32::MAX, 0];

/// Follows each term of a vocabulary. UTF-8 has no such byte.
const END_OF_TERM: u8 = 0xff;

/// A team to which the documents are dealt in turn.
///
/// With it, a pipeline's `count` and `weigh` give every process the features of the whole
/// corpus, and the counts or weights of its own documents, of which there may be none.
#[derive(Clone)]
pub struct Peers(pub Arc<dyn Team>);

impl Peers {
    /// How many of `total` items fall to this process.
    fn count(&self, total: usize) -> usize {
        total.saturating_sub(self.0.index()).div_ceil(self.0.size())
    }

    /// The segments of this process's documents. Documents count in the order in which they begin.
    pub fn deal(&self, corpus: Corpus) -> Corpus {
        let (index, of, sides) = (self.0.index(), self.0.size(), corpus.sides());
        let (mut begun, mut numbers) = (0, HashMap::new());
        let own = corpus.filter(move |segment| {
            let Ok(segment) = segment else { return true };
            let number = segment.document.clone().map_or(begun, |id| *numbers.entry(id).or_insert(begun));
            begun = begun.max(number + 1);
            number % of == index
        });
        Corpus::new(sides, own)
    }

    /// From this process's rows of a CSR matrix to its columns: all the rows, cut down to those.
    pub fn deal_columns(&self, rows: &Sparse) -> Sparse {
        let of = self.0.size();
        let mut parcels = vec![Vec::new(); of];
        for row in rows.outer_iterator() {
            for (column, value) in row.iter() {
                parcels[column % of].push([(column / of) as u32, value.to_bits()]);
            }
            parcels.iter_mut().for_each(|parcel| parcel.push(END_OF_ROW));
        }
        let parcels = self.0.deal::<Entry>(&parcels);

        let mut senders: Vec<_> =
            parcels.iter().map(|all| all.split_inclusive(|&one| one == END_OF_ROW)).collect();
        let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
        while let Some([row @ .., _]) = senders[(offsets.len() - 1) % of].next() {
            indices.extend(row.iter().map(|&[column, _]| column));
            values.extend(row.iter().map(|&[_, bits]| f32::from_bits(bits)));
            offsets.push(indices.len());
        }
        Sparse::new((offsets.len() - 1, self.count(rows.cols())), offsets, indices, values)
    }

    /// The terms that any process has met.
    pub(crate) fn unite(&self, own: &Vocabulary) -> Vocabulary {
        let own: Vec<u8> = own.iter().flat_map(|term| term.bytes().chain([END_OF_TERM])).collect();
        let lists = self.0.deal::<u8>(&vec![&own[..]; self.0.size()]);
        let terms = lists
            .iter()
            .flat_map(|list| list.split_inclusive(|&byte| byte == END_OF_TERM))
            .map(|term| str::from_utf8(&term[..term.len() - 1]).expect("a string was sent"));
        Vocabulary::union(terms)
    }

    /// What [`fit_weights`](crate::fit_weights) would return for the `counts` of all processes together. A weighting
    /// sees each term's whole row, so the terms are dealt out for this step.
    pub(crate) fn fit_weights(
        &self,
        weighting: &Instance<dyn Weighting>,
        counts: &Sparse,
    ) -> Result<(Collection, Vec<f64>)> {
        let own_terms = self.deal_columns(counts);
        let (mut lengths, mut entries) = (document_lengths(&own_terms), [own_terms.nnz() as u64]);
        self.0.sum(&mut lengths);
        self.0.sum_counts(&mut entries);
        let (collection, own) = fit_terms(weighting, &own_terms, &lengths, entries[0] as usize)?;

        let (of, width) = (self.0.size(), weighting.state_width());
        let states = self.0.deal::<f64>(&vec![&own[..]; of]);
        let state = (0..counts.cols()).flat_map(|term| &states[term % of][term / of * width..][..width]);
        Ok((collection, state.copied().collect()))
    }
}

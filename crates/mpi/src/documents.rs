//! A corpus whose documents are dealt out to the processes in turn.

use std::collections::HashMap;

use crosslsa::space::{Peers, Vocabulary, document_lengths, fit_terms};
use crosslsa::{Collection, Corpus, Instance, Result, Sparse, Weighting};

use crate::cluster::Cluster;

/// A column and the bits of a value, on their way to another process.
type Entry = [u32; 2];

const END_OF_ROW: Entry = [u32::MAX, 0];

/// Follows each term of a vocabulary. UTF-8 has no such byte.
const END_OF_TERM: u8 = 0xff;

impl Cluster {
    /// The segments of this process's documents. Documents count in the order in which they begin.
    pub fn deal(&self, corpus: Corpus) -> Corpus {
        let (share, sides) = (self.share, corpus.sides());
        let (mut begun, mut numbers) = (0, HashMap::new());
        let own = corpus.filter(move |segment| {
            let Ok(segment) = segment else { return true };
            let number = segment.document.clone().map_or(begun, |id| *numbers.entry(id).or_insert(begun));
            begun = begun.max(number + 1);
            number % share.of == share.index
        });
        Corpus::new(sides, own)
    }

    /// From this process's rows of a CSR matrix to its columns: all the rows, cut down to those.
    pub fn deal_columns(&self, rows: &Sparse) -> Sparse {
        let of = self.share.of;
        let mut parcels = vec![Vec::new(); of];
        for row in rows.outer_iterator() {
            for (column, value) in row.iter() {
                parcels[column % of].push([(column / of) as u32, value.to_bits()]);
            }
            parcels.iter_mut().for_each(|parcel| parcel.push(END_OF_ROW));
        }
        let parcels = self.exchange(|process| std::mem::take(&mut parcels[process]));

        let mut senders: Vec<_> =
            parcels.iter().map(|all| all.split_inclusive(|&one| one == END_OF_ROW)).collect();
        let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
        while let Some([row @ .., _]) = senders[(offsets.len() - 1) % of].next() {
            indices.extend(row.iter().map(|&[column, _]| column));
            values.extend(row.iter().map(|&[_, bits]| f32::from_bits(bits)));
            offsets.push(indices.len());
        }
        Sparse::new((offsets.len() - 1, self.share.count(rows.cols())), offsets, indices, values)
    }
}

impl Peers for Cluster {
    fn sum(&self, counts: &mut [u64]) {
        Cluster::sum(self, counts);
    }

    fn unite(&self, own: &Vocabulary) -> Vocabulary {
        let own: Vec<u8> = own.iter().flat_map(|term| term.bytes().chain([END_OF_TERM])).collect();
        let lists = self.exchange(|_| own.clone());
        let terms = lists
            .iter()
            .flat_map(|list| list.split_inclusive(|&byte| byte == END_OF_TERM))
            .map(|term| str::from_utf8(&term[..term.len() - 1]).expect("a string was sent"));
        Vocabulary::union(terms)
    }

    /// A weighting sees each term's whole row, so the terms are dealt out for this step.
    fn fit_weights(
        &self,
        weighting: &Instance<dyn Weighting>,
        counts: &Sparse,
    ) -> Result<(Collection, Vec<f64>)> {
        let own_terms = self.deal_columns(counts);
        let (mut lengths, mut entries) = (document_lengths(&own_terms), [own_terms.nnz()]);
        self.sum(&mut lengths);
        self.sum(&mut entries);
        let (collection, own) = fit_terms(weighting, &own_terms, &lengths, entries[0])?;

        let (states, of, width) = (self.exchange(|_| own.clone()), self.share.of, weighting.state_width());
        let state = (0..counts.cols()).flat_map(|term| &states[term % of][term / of * width..][..width]);
        Ok((collection, state.copied().collect()))
    }
}

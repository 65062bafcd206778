//! The methods that compare two words by the documents that they share.

use crosslsa_core::Sparse;
use crosslsa_kernels::{Hit, TopN, other_order};
use crosslsa_text::Tally;
use crosslsa_text::rows::entries;
use rayon::prelude::*;

/// Scores from the product of two terms-by-documents matrices, which is made a row at a time.
pub struct Cooccurrence {
    /// CSR: a row for each source word.
    source: Sparse,
    /// CSC: a row for each target word.
    target: Sparse,
    /// Without it, the products are the scores.
    information: Option<Information>,
}

impl Cooccurrence {
    /// The cosine between the rows of two CSR matrices of weights.
    pub fn cosine(mut source: Sparse, mut target: Sparse) -> Self {
        for mut row in source.outer_iterator_mut().chain(target.outer_iterator_mut()) {
            let length = row.data().iter().map(|&weight| f64::from(weight).powi(2)).sum::<f64>().sqrt();
            row.map_inplace(|&weight| if length > 0.0 { (f64::from(weight) / length) as f32 } else { 0.0 });
        }
        Self { source, target: other_order(target.view()), information: None }
    }

    /// The mutual information between the rows of two CSR matrices, whose values are ignored.
    pub fn mutual_information(mut source: Sparse, mut target: Sparse) -> Self {
        source.data_mut().fill(1.0);
        target.data_mut().fill(1.0);
        let information = Information {
            n_ln_n: (0..=source.cols()).map(|n| n as f64 * (n.max(1) as f64).ln()).collect(),
            target_frequencies: target.outer_iterator().map(|row| row.nnz()).collect(),
        };
        Self { source, target: other_order(target.view()), information: Some(information) }
    }

    /// The `top` best targets of each of `words`.
    pub fn best(&self, words: &[u32], top: usize) -> Vec<Vec<Hit>> {
        let best = |tally: &mut Tally, &word: &u32| {
            let documents = entries(&self.source, word as usize);
            let frequency = documents.len();
            for (document, weight) in documents {
                let targets = entries(&self.target, document as usize);
                tally.add(targets.map(|(target, other)| (target, weight * other)));
            }
            let mut best = TopN::new(top);
            for (target, product) in tally.drain() {
                let information = self.information.as_ref();
                best.offer(
                    target,
                    information.map_or(product, |i| i.score(product as usize, frequency, target)),
                );
            }
            best.into_sorted()
        };
        words.par_iter().map_init(|| Tally::new(self.target.rows()), best).collect()
    }
}

/// Mutual information between the events "a document holds the source word" and "it holds the target word".
struct Information {
    /// n ln n, for n up to the number of documents.
    n_ln_n: Vec<f64>,
    target_frequencies: Vec<usize>,
}

impl Information {
    /// I(source; target) / H(source), from 0 to 1. It is 0 for words that avoid each other.
    fn score(&self, both: usize, source: usize, target: u32) -> f32 {
        let (all, target) = (self.n_ln_n.len() - 1, self.target_frequencies[target as usize]);
        if both * all <= source * target {
            return 0.0;
        }
        // N times the entropy of documents that are divided into these parts.
        let entropy = |parts: &[usize]| self.n_ln_n[all] - parts.iter().map(|&n| self.n_ln_n[n]).sum::<f64>();
        let (own, other) = (entropy(&[source, all - source]), entropy(&[target, all - target]));
        let joint = entropy(&[both, source - both, target - both, all + both - source - target]);
        ((own + other - joint) / own) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(rows: &[[f32; 4]]) -> Sparse {
        crosslsa_text::rows::stack(rows.iter().map(|&row| (0..).zip(row).filter(|entry| entry.1 != 0.0)), 4)
    }

    fn scores(method: fn(Sparse, Sparse) -> Cooccurrence) -> Vec<(u32, f32)> {
        let targets =
            rows(&[[1.0, 1.0, 1.0, 1.0], [0.0, 2.0, 0.0, 0.0], [4.0, 3.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);
        let best = method(rows(&[[3.0, 4.0, 0.0, 0.0]]), targets).best(&[0], 9).remove(0);
        best.iter().map(|hit| (hit.index, (hit.score * 1e4).round() / 1e4)).collect()
    }

    #[test]
    fn cosines_are_those_worked_out() {
        assert_eq!(scores(Cooccurrence::cosine), [(2, 0.96), (1, 0.8), (0, 0.7)]);
    }

    #[test]
    fn mutual_information_is_that_worked_out() {
        // The second target: H(source) + H(target) - H(both) = 1 + 0.8113 - 1.5 bits.
        assert_eq!(scores(Cooccurrence::mutual_information), [(2, 1.0), (1, 0.3113), (0, 0.0)]);
    }
}

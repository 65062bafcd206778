//! "Mate" dimensions, from Katsnelson and Nicholas, *Identifying parallel corpora using Latent
//! Semantic Indexing*: rows of ΣVᵀ whose parts in two languages rise and fall together.

use crosslsa_core::{Corpus, Dense, Rank, Result, Sparse};
use crosslsa_kernels::SparseOperator;
use crosslsa_space::{Counted, CountedSide, Pipeline, Vocabulary};
use rayon::prelude::*;

use crate::named::named;

/// The paper calls two texts parallel when a correlation exceeds this in absolute value.
pub const MATE_THRESHOLD: f64 = 0.75;
/// Variation below this share of a text's largest coordinate is the solver's error, not a pattern.
const NEGLIGIBLE: f64 = 1e-4;
/// Two points always lie on a line.
const FEWEST_PASSAGES: usize = 3;

/// The paper's two ways of placing passages, or neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spaces {
    /// One space from the passages of all texts, in which a shared spelling is one term.
    Mixed,
    /// A space for each text.
    Separate,
    /// No space, and so no mates. The verdict, the spans and the closeness need none.
    None,
}

named!(Spaces, "kind of space", { Mixed => "mixed", Separate => "separate", None => "none" });

/// A dimension of each of two texts, and how alike their passages' coordinates are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mate {
    /// The source's dimension and the target's, counted from 1.
    pub dimensions: [usize; 2],
    /// Pearson's coefficient. Its sign is arbitrary, as the sign of a dimension is.
    pub correlation: f64,
}

/// Each side's part of ΣVᵀ.
pub(super) fn coordinates(passages: Corpus, pipeline: &Pipeline, spaces: Spaces) -> Result<Vec<Dense<f64>>> {
    let Counted { documents, sides } = pipeline.count(passages)?;
    let count = documents.len();
    let groups = if spaces == Spaces::Mixed { vec![mix(sides)] } else { sides };
    let mut coordinates = Vec::new();
    for group in groups {
        let texts = group.counts.rows() / count;
        let documents = (0..texts).flat_map(|_| documents.iter().cloned()).collect();
        let matrix = pipeline.weigh(Counted { documents, sides: vec![group] })?.matrix;
        let short = matrix.rows().min(matrix.cols());
        let rank = pipeline.rank.of(short).min(short);
        let operator = SparseOperator::new((&matrix).into())?;
        let svd = pipeline.solver.decompose(&operator, Rank::Count(rank), &pipeline.monitor)?.svd;
        let v = svd.v.expect("`decompose` returns V").into_double();
        let part = |text: usize| {
            Dense::from_fn(rank, count, |row, passage| svd.values[row] * v.row(text * count + passage)[row])
        };
        coordinates.extend((0..texts).map(part));
    }
    Ok(coordinates)
}

/// The passages of all sides one after another, over the union of their terms.
fn mix(sides: Vec<CountedSide>) -> CountedSide {
    let language = sides[0].language.clone();
    let (vocabularies, matrices): (Vec<_>, Vec<_>) =
        sides.into_iter().map(|side| (side.vocabulary, side.counts)).unzip();
    let all = Vocabulary::union(vocabularies.iter().flat_map(Vocabulary::iter));
    let (mut offsets, mut indices, mut counts) = (vec![0], Vec::new(), Vec::new());
    for (vocabulary, matrix) in vocabularies.iter().zip(matrices) {
        let renumbering = vocabulary.places_in(&all);
        let (ends, mut own_indices, own_counts) = matrix.into_raw_storage();
        own_indices.par_iter_mut().for_each(|term| *term = renumbering[*term as usize]);
        offsets.extend(ends[1..].iter().map(|end| indices.len() + end));
        // The first side's memory is taken over, not copied.
        if indices.is_empty() {
            (indices, counts) = (own_indices, own_counts);
        } else {
            indices.extend(own_indices);
            counts.extend(own_counts);
        }
    }
    CountedSide {
        language,
        counts: Sparse::new((offsets.len() - 1, all.len()), offsets, indices, counts),
        vocabulary: all,
    }
}

/// Correlates every row of `source` with every row of `target`, the strongest first.
/// A constant row, as a mixed space of two scripts has many, has no correlation and is left out.
pub(super) fn correlate(source: &Dense<f64>, target: &Dense<f64>) -> Vec<Mate> {
    let [source, target] = [source, target].map(standardise);
    let mate = |(i, a): &(usize, Vec<f64>), (j, b): &(usize, Vec<f64>)| Mate {
        dimensions: [i + 1, j + 1],
        correlation: a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>().clamp(-1.0, 1.0),
    };
    let mut mates: Vec<Mate> = source.iter().flat_map(|a| target.iter().map(move |b| mate(a, b))).collect();
    mates.sort_by(|a, b| b.correlation.abs().total_cmp(&a.correlation.abs()));
    mates
}

/// The rows that vary, with their numbers, centred and of unit length.
fn standardise(coordinates: &Dense<f64>) -> Vec<(usize, Vec<f64>)> {
    let largest = coordinates.values().iter().fold(0.0, |largest, value| value.abs().max(largest));
    let count = coordinates.columns();
    let standard = |index: usize| {
        let row = coordinates.row(index);
        let mean = row.iter().sum::<f64>() / count as f64;
        let length = row.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt();
        let varies = count >= FEWEST_PASSAGES && length > NEGLIGIBLE * largest * (count as f64).sqrt();
        varies.then(|| (index, row.iter().map(|value| (value - mean) / length).collect()))
    };
    (0..coordinates.rows()).filter_map(standard).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn correlations_are_pearsons_and_constant_rows_have_none() {
        let source = Dense::new(2, 3, vec![5.0, 5.0, 5.0, 1.0, 2.0, 3.0]);
        let target = Dense::new(3, 3, vec![1.0, 3.0, 2.0, 0.0, 0.0, 0.0, 9.0, 7.0, 5.0]);
        let mates = correlate(&source, &target);
        assert_eq!(mates.iter().map(|mate| mate.dimensions).collect::<Vec<_>>(), [[2, 3], [2, 1]]);
        assert!((mates[0].correlation + 1.0).abs() < 1e-12 && (mates[1].correlation - 0.5).abs() < 1e-12);
    }
}

//! The mean and the variance of each column, in `f64`.
//!
//! Each is found about a first guess at the mean, so a mean far above the spread costs no digits (the corrected
//! two-pass formula of Chan, Golub and LeVeque).

use std::ops::Range;

use crosslsa_core::{Dense, Operator, PANEL, Real, Result, SparseView, Team};
use crosslsa_kernels::{split_by_entries, vectorized};
use faer::MatRef;
use rayon::prelude::*;

/// The rows whose mean is the guess for a dense matrix.
const GUESS_ROWS: usize = 64;

/// The mean of each column, and the spread about it.
pub struct Moments {
    /// The mean of each column.
    pub means: Vec<f64>,
    /// The sum of the squares of each column's deviations from its mean.
    pub squares: Vec<f64>,
}

/// For each column: how many entries were seen, and the sums of their deviations from a guess and of the squares.
type Sums = Vec<[f64; 3]>;

#[inline(always)]
fn add([count, sum, squares]: &mut [f64; 3], deviation: f64) {
    *count += 1.0;
    *sum += deviation;
    *squares += deviation * deviation;
}

/// The total of what `add` makes of each of `parts`.
fn total(columns: usize, parts: Vec<Range<usize>>, add: impl Fn(Range<usize>, &mut Sums) + Sync) -> Sums {
    let of_part = |part| {
        let mut sums = vec![[0.0; 3]; columns];
        add(part, &mut sums);
        sums
    };
    let terms: Vec<Sums> = parts.into_par_iter().map(of_part).collect();
    let mut sums = vec![[0.0; 3]; columns];
    for term in &terms {
        sums.as_flattened_mut().iter_mut().zip(term.as_flattened()).for_each(|(sum, value)| *sum += value);
    }
    sums
}

/// How many threads may each have their own sums.
fn threads(entries: usize, columns: usize) -> usize {
    (entries / (8 * columns).max(1 << 14)).clamp(1, rayon::current_num_threads())
}

impl Moments {
    /// From `sums` about `guesses`. The entries of `rows` that were not seen are zeros.
    fn new(guesses: &[f64], sums: &Sums, rows: usize) -> Self {
        let rows = rows as f64;
        let of_column = |(guess, [count, sum, squares]): (&f64, &[f64; 3])| {
            let zeros = rows - count;
            let (sum, squares) = (sum - zeros * guess, squares + zeros * guess * guess);
            let (mean, squares) = (guess + sum / rows, squares - sum * sum / rows);
            // A spread within the rounding of the mean is none.
            (mean, if squares > rows * (4.0 * f64::EPSILON * mean).powi(2) { squares } else { 0.0 })
        };
        let (means, squares) = guesses.iter().zip(sums).map(of_column).unzip();
        Self { means, squares }
    }

    /// Those of a sparse matrix of `rows`, of which a `team` has the others.
    pub fn of_sparse<E: Real>(matrix: SparseView<E>, rows: usize, team: Option<&dyn Team>) -> Self {
        let (columns, offsets) = (matrix.cols(), matrix.proper_indptr());
        let about = |guesses: &[f64]| {
            let parts = split_by_entries(&offsets, threads(matrix.nnz(), columns));
            let mut sums = total(columns, parts, |lanes, sums| {
                for lane in lanes {
                    let span = offsets[lane]..offsets[lane + 1];
                    for (&index, &value) in matrix.indices()[span.clone()].iter().zip(&matrix.data()[span]) {
                        let column = if matrix.is_csr() { index as usize } else { lane };
                        add(&mut sums[column], value.into() - guesses[column]);
                    }
                }
            });
            if let Some(team) = team {
                team.sum(sums.as_flattened_mut());
            }
            Self::new(guesses, &sums, rows)
        };
        // About zero, one pass loses no more than three digits unless a mean is far above the spread.
        let first = about(&vec![0.0; columns]);
        let sound = |(mean, squares): (&f64, &f64)| rows as f64 * mean * mean <= 1e3 * squares;
        if first.means.iter().zip(&first.squares).all(sound) { first } else { about(&first.means) }
    }

    /// Those of a dense matrix.
    pub fn of_dense<E: Real>(matrix: MatRef<E>) -> Self {
        let (rows, columns) = matrix.shape();
        let sample = rows.min(GUESS_ROWS);
        let guess = |column| (0..sample).map(|row| matrix[(row * rows / sample, column)].into()).sum::<f64>();
        let guesses: Vec<f64> = (0..columns).map(|column| guess(column) / sample as f64).collect();
        let threads = threads(rows * columns, columns);
        let parts = (0..threads).map(|part| rows * part / threads..rows * (part + 1) / threads).collect();
        let sums = total(columns, parts, |part, sums| {
            let part = matrix.subrows(part.start, part.len());
            let Some(part) = part.try_as_row_major() else {
                for ((column, sums), guess) in part.col_iter().zip(sums).zip(&guesses) {
                    column.iter().for_each(|&value| add(sums, value.into() - guess));
                }
                return;
            };
            // In arrays of their own, the sums of neighbouring columns are vectorised.
            let (mut first, mut second) = (vec![0.0; columns], vec![0.0; columns]);
            vectorized(
                #[inline(always)]
                || {
                    for row in 0..part.nrows() {
                        let deviations =
                            part.row(row).as_slice().iter().zip(&guesses).map(|(&x, guess)| x.into() - guess);
                        for ((first, second), deviation) in first.iter_mut().zip(&mut second).zip(deviations)
                        {
                            *first += deviation;
                            *second += deviation * deviation;
                        }
                    }
                },
            );
            for (column, sums) in sums.iter_mut().enumerate() {
                *sums = [part.nrows() as f64, first[column], second[column]];
            }
        });
        Self::new(&guesses, &sums, rows)
    }

    /// The means alone, in one product.
    pub fn means_of(operator: &dyn Operator) -> Result<Vec<f64>> {
        let rows = operator.shape().rows;
        let sums = operator.transposed_product(&Dense::new(rows, 1, vec![1.0; rows]).into())?.into_double();
        Ok(sums.values().iter().map(|sum| sum / rows as f64).collect())
    }

    /// Those of an operator, in a product for each index of its shorter side.
    pub fn of_operator(operator: &dyn Operator) -> Result<Self> {
        let (shape, means) = (operator.shape(), Self::means_of(operator)?);
        let mut sums = vec![[0.0; 3]; shape.columns];
        for first in (0..shape.short()).step_by(PANEL) {
            let width = PANEL.min(shape.short() - first);
            let units = Dense::from_fn(shape.short(), width, |i, j| f64::from(i == first + j));
            let entries = operator.expand(&units.into())?.into_double();
            for long in 0..shape.long() {
                for (short, value) in (first..).zip(entries.row(long)) {
                    let column = if shape.is_wide() { long } else { short };
                    add(&mut sums[column], value - means[column]);
                }
            }
        }
        Ok(Self::new(&means, &sums, shape.rows))
    }
}

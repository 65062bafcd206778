//! From a matrix to the operator that is decomposed: centred and scaled if that is asked for, and never densified.

use std::sync::Arc;

use crosslsa_core::{Error, MatrixView, Operator, Real, Result, Sparse, SparseView, Team};
use crosslsa_kernels::{DenseOperator, SparseOperator, other_order};
use faer::MatRef;

use crate::input::{Entries, Stored, to_sparse};
use crate::matrix_free::Checked;
use crate::moments::Moments;
use crate::{Centered, Columns, Entry, Matrix};

/// While the means hold at most this many times the variance, taking them from a product loses no digit.
const HARMLESS_MEANS: f64 = 4.0;

/// What is to be done to the columns.
#[derive(Clone, Copy, Default)]
pub(crate) struct Standardize {
    pub center: bool,
    pub scale: bool,
    /// Whether the total of the squares is wanted even if the columns stay as they are.
    pub measure: bool,
    /// Whether the backend reads entries, which it can only of a sparse matrix.
    pub sparse: bool,
}

/// What is done with the operator.
pub(crate) type Work<'w, R> = &'w dyn Fn(&dyn Operator, Columns) -> Result<R>;

type Spread = Option<(Arc<dyn Team>, (usize, usize))>;

impl Standardize {
    fn is_needed(self) -> bool {
        self.center || self.scale || self.measure
    }

    pub fn matrix<R>(self, matrix: Matrix, work: Work<R>) -> Result<R> {
        match matrix.entries {
            Entries::Single(stored) => self.stored(stored, matrix.spread, work),
            Entries::Double(stored) => self.stored(stored, matrix.spread, work),
        }
    }

    fn stored<E: Entry, R>(self, stored: Stored<E>, spread: Spread, work: Work<R>) -> Result<R> {
        match stored {
            Stored::Sparse(matrix) => self.sparse(matrix?.view(), spread, work),
            Stored::Dense(matrix) if self.sparse || spread.is_some() => {
                self.sparse(to_sparse(matrix).view(), spread, work)
            }
            Stored::Dense(matrix) => self.dense(matrix, work),
        }
    }

    /// What is done to columns of `rows` with these `moments`. A `team` has the other columns.
    fn columns(
        self,
        Moments { means, squares }: &Moments,
        rows: usize,
        team: Option<&dyn Team>,
    ) -> Result<Columns> {
        let deviation =
            |&squares: &f64| if squares > 0.0 { (squares / (rows - 1) as f64).sqrt() } else { 1.0 };
        let scales: Option<Vec<f64>> = self.scale.then(|| squares.iter().map(deviation).collect());
        let mut total = [0.0];
        for (column, (mean, squares)) in means.iter().zip(squares).enumerate() {
            let offset = if self.center { 0.0 } else { rows as f64 * mean * mean };
            total[0] += (squares + offset) / scales.as_ref().map_or(1.0, |scales| scales[column].powi(2));
        }
        if let Some(team) = team {
            team.sum(&mut total);
        }
        if !total[0].is_finite() || !squares.iter().all(|squares| squares.is_finite()) {
            return Err(Error::invalid("the variance of a column overflows; scale the matrix down"));
        }
        if total[0] == 0.0 && self.center {
            return Err(Error::invalid("every column is constant, so nothing is left once they are centred"));
        }
        Ok(Columns { means: self.center.then(|| means.clone()), scales, total_squares: Some(total[0]) })
    }

    fn dense<E: Real, R>(self, matrix: MatRef<E>, work: Work<R>) -> Result<R> {
        let operator = DenseOperator::new(matrix)?;
        if !self.is_needed() || operator.magnitude() == 0.0 {
            return work(&operator, Columns::default());
        }
        let (rows, count) = matrix.shape();
        let columns = self.columns(&Moments::of_dense(matrix), rows, None)?;
        let shifts = columns.means.clone().unwrap_or_else(|| vec![0.0; count]);
        let factors = columns.factors().unwrap_or_else(|| vec![1.0; count]);
        // The length of an average row is about the largest entry that is not an outlier.
        let magnitude = columns.total_squares.map_or(1.0, |total| (total / rows as f64).sqrt());
        work(&operator.standardized(shifts, factors, magnitude), columns)
    }

    fn sparse<E: Entry, R>(self, matrix: SparseView<E>, spread: Spread, work: Work<R>) -> Result<R> {
        let operator = sparse_operator(E::view(matrix), &spread)?;
        if !self.is_needed() || operator.magnitude() == 0.0 {
            return work(&operator, Columns::default());
        }
        let (shape, team) = (operator.shape(), operator.team());
        let (other_rows, other_columns) =
            if shape.is_wide() { (None, team.as_deref()) } else { (team.as_deref(), None) };
        let moments = Moments::of_sparse(matrix, shape.rows, other_rows);
        let columns = self.columns(&moments, shape.rows, other_columns)?;
        let Moments { mut means, squares } = moments;
        if !self.center && !self.scale {
            return work(&operator, columns);
        }

        let mut in_means = [shape.rows as f64 * means.iter().map(|mean| mean * mean).sum::<f64>()];
        if let Some(team) = other_columns {
            team.sum(&mut in_means);
        }
        if !self.scale && columns.total_squares.is_some_and(|total| in_means[0] <= HARMLESS_MEANS * total) {
            return work(&Centered::new(&operator, means), columns);
        }

        // A mean above the spread takes a column that is over half full, so filling it at most doubles its entries.
        let factors = columns.factors().unwrap_or_else(|| vec![1.0; means.len()]);
        let mut shifts = vec![0.0; means.len()];
        for (column, mean) in means.iter_mut().enumerate() {
            if self.center && shape.rows as f64 * mean.powi(2) > squares[column] {
                shifts[column] = std::mem::take(mean);
            }
            *mean *= factors[column];
        }
        let copy = shifted(matrix, &shifts, &factors);
        let operator = sparse_operator((&copy).into(), &spread)?;
        if self.center { work(&Centered::new(&operator, means), columns) } else { work(&operator, columns) }
    }

    pub fn operator<R>(self, operator: &dyn Operator, work: Work<R>) -> Result<R> {
        let operator = Checked::new(operator)?;
        if !self.is_needed() || operator.magnitude() == 0.0 {
            return work(&operator, Columns::default());
        }
        let shape = operator.shape();
        let columns = match self.scale || self.measure {
            true => self.columns(&Moments::of_operator(&operator)?, shape.rows, None)?,
            false => Columns { means: Some(Moments::means_of(&operator)?), ..Columns::default() },
        };
        let means = columns.means.clone().unwrap_or_else(|| vec![0.0; shape.columns]);
        let centered = Centered::careful(&operator, means, columns.factors());
        work(&Checked::probed(&centered)?.0, columns)
    }
}

fn sparse_operator<'a>(matrix: MatrixView<'a>, spread: &Spread) -> Result<SparseOperator<'a>> {
    let operator = SparseOperator::new(matrix)?;
    Ok(match spread {
        Some((team, whole)) => operator.spread(team.clone(), *whole),
        None => operator,
    })
}

/// The matrix of `(entry - shift) * factor`, in which the columns with a shift are full.
fn shifted<E: Real>(matrix: SparseView<E>, shifts: &[f64], factors: &[f64]) -> Sparse<f64> {
    let by_columns = matrix.is_csr().then(|| other_order(matrix));
    let by_columns = by_columns.as_ref().map_or(matrix, Sparse::view);
    let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for ((column, &shift), factor) in by_columns.outer_iterator().zip(shifts).zip(factors) {
        if shift == 0.0 {
            indices.extend_from_slice(column.indices());
            values.extend(column.data().iter().map(|&value| value.into() * factor));
        } else {
            let start = values.len();
            indices.extend(0..matrix.rows() as u32);
            values.resize(indices.len(), -shift * factor);
            for (row, &value) in column.iter() {
                values[start + row] = (value.into() - shift) * factor;
            }
        }
        offsets.push(indices.len());
    }
    Sparse::new_csc(matrix.shape(), offsets, indices, values)
}

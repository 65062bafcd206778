//! One matrix as every kind of operator.

use crosslsa_core::{
    Dense, Monitor, Operator, Result, Sparse, Svd, SvdBackend, SvdRequest, Vectors, on_threads,
};
use crosslsa_svd::faer::MatRef;
use crosslsa_svd::{Centered, DenseOperator, SparseOperator, from_fn};

/// The processes over which a matrix is spread.
const PROCESSES: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Form {
    Double,
    Single,
    Dense,
    Centered,
    Closures,
    Spread,
}

impl Form {
    /// Those that every backend must take.
    pub const SPARSE: [Self; 2] = [Self::Double, Self::Single];

    /// Those that a backend which reads the entries may refuse.
    pub const OTHERS: [Self; 4] = [Self::Dense, Self::Centered, Self::Closures, Self::Spread];

    pub fn name(self) -> &'static str {
        match self {
            Self::Double => "f64 CSR",
            Self::Single => "f32 CSC",
            Self::Dense => "a dense matrix",
            Self::Centered => "a centred matrix",
            Self::Closures => "a matrix-free operator",
            Self::Spread => "a matrix spread over processes",
        }
    }

    /// What `backend` makes of `matrix` in this form. For [`Self::Centered`], its columns must add up to zero.
    pub fn decompose(
        self,
        backend: &dyn SvdBackend,
        matrix: &Dense<f64>,
        request: &SvdRequest,
    ) -> Result<Svd> {
        let run = |operator: &dyn Operator| backend.decompose(operator, request, &Monitor::default());
        let size @ (rows, columns) = (matrix.rows(), matrix.columns());
        let entry = |row: usize, column: usize| matrix.row(row)[column];
        match self {
            Self::Double => run(&SparseOperator::new((&sparse(size, entry)).into())?),
            Self::Single => {
                run(&SparseOperator::new((&sparse(size, entry).map(|&value| value as f32).to_csc()).into())?)
            }
            Self::Dense => {
                run(&DenseOperator::new(MatRef::from_row_major_slice(matrix.values(), rows, columns))?)
            }
            Self::Centered => {
                let means: Vec<f64> = (0..columns).map(|column| entry(0, column) / 2.0).collect();
                let shifted = sparse(size, |row, column| entry(row, column) + means[column]);
                run(&Centered::new(&SparseOperator::new((&shifted).into())?, means))
            }
            Self::Closures => {
                let transposed = matrix.transposed();
                run(&from_fn(size, |x| Ok(product(matrix, x)), |y| Ok(product(&transposed, y))))
            }
            Self::Spread => {
                let wide = columns > rows;
                let parts = on_threads(PROCESSES, |team| {
                    let own = team.run_of(team.index(), rows.max(columns));
                    let share = match wide {
                        true => sparse((rows, own.len()), |row, column| entry(row, own.start + column)),
                        false => sparse((own.len(), columns), |row, column| entry(own.start + row, column)),
                    };
                    run(&SparseOperator::new((&share).into())?.spread(team, size))
                });
                Ok(joined(parts.into_iter().collect::<Result<_>>()?, wide))
            }
        }
    }
}

fn sparse(size: (usize, usize), entry: impl Fn(usize, usize) -> f64) -> Sparse<f64> {
    crate::check::sparse(size, entry)
}

fn product(matrix: &Dense<f64>, x: &Dense<f64>) -> Dense<f64> {
    let entry = |i: usize, j: usize| (0..x.rows()).map(|at| matrix.row(i)[at] * x.row(at)[j]).sum();
    Dense::from_fn(matrix.rows(), x.columns(), entry)
}

/// The first process's factors, with the rows of the long one from all.
fn joined(mut parts: Vec<Svd>, wide: bool) -> Svd {
    let long = |part: &Svd| if wide { part.v.clone() } else { Some(part.u.clone()) };
    let values: Vec<f64> =
        parts.iter().filter_map(long).flat_map(|rows| rows.into_double().into_values()).collect();
    let first = parts.swap_remove(0);
    let rank = long(&first).map_or(1, |rows| rows.size().1.max(1));
    let long = Vectors::Double(Dense::from_fn(values.len() / rank, rank, |i, j| values[i * rank + j]));
    if wide { Svd { v: Some(long), ..first } } else { Svd { u: long, ..first } }
}

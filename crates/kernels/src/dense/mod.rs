//! The operator of a dense matrix in memory, which is never copied whole.

mod products;
mod strips;

use crosslsa_core::{Dense, Operator, PANEL, Panel, Real, Result, Shape, Team, Vectors};
use faer::{Mat, MatRef};
use ndarray::ArrayView2;
use rayon::prelude::*;

use self::products::Products;
use self::strips::{Standard, Strips, Tall};
use crate::magnitude::{magnitude, not_finite};
use crate::{Scalar, small};

/// A borrowed dense matrix, with any strides, that is known to be finite.
pub struct DenseOperator<'a> {
    matrix: Box<dyn Stored + 'a>,
    shape: Shape,
    magnitude: f64,
}

/// A matrix that can be read in either precision.
trait Stored: Strips<f32> + Strips<f64> {
    fn standardize(&mut self, standard: Standard);
}

impl<E: Real> Stored for Tall<'_, E> {
    fn standardize(&mut self, standard: Standard) {
        self.standard = Some(standard);
    }
}

/// The same matrix, as faer sees it.
pub fn faer_view<E>(array: ArrayView2<'_, E>) -> MatRef<'_, E> {
    let ((rows, columns), strides) = (array.dim(), array.strides());
    // SAFETY: both types borrow the entries at these strides from the first, for the same lifetime.
    unsafe { MatRef::from_raw_parts(array.as_ptr(), rows, columns, strides[0], strides[1]) }
}

impl<'a> DenseOperator<'a> {
    /// Fails if `matrix` holds NaN or an infinity.
    pub fn new<E: Real>(matrix: MatRef<'a, E>) -> Result<Self> {
        let magnitude = largest(matrix);
        if !magnitude.is_finite() {
            for (row, entries) in matrix.row_iter().enumerate() {
                if let Some(column) = entries.iter().position(|value| !value.is_finite()) {
                    return Err(not_finite(row, column, entries[column].into()));
                }
            }
        }
        let (rows, columns) = matrix.shape();
        let shape = Shape { rows, columns, entries: rows * columns };
        let entries = if shape.is_wide() { matrix.transpose() } else { matrix };
        Ok(Self {
            matrix: Box::new(Tall { entries, transposed: shape.is_wide(), standard: None }),
            shape,
            magnitude,
        })
    }

    /// The matrix of `(entry - shift) * factor`, with a shift and a factor for each column, whose entries have
    /// about this `magnitude`. That is worked out in `f64` as the entries are read, so a large shift costs no digits.
    pub fn standardized(mut self, shifts: Vec<f64>, factors: Vec<f64>, magnitude: f64) -> Self {
        assert!(shifts.len() == self.shape.columns && factors.len() == self.shape.columns);
        self.matrix.standardize(Standard { shifts, factors });
        Self { magnitude, ..self }
    }

    fn products<'m, T: Scalar>(&self, matrix: &'m dyn Strips<T>) -> Products<'m, T> {
        Products { matrix, rows: self.shape.long(), columns: self.shape.short() }
    }

    fn multiply(&self, transposed: bool, x: &Vectors) -> Vectors {
        let expands = transposed == self.shape.is_wide();
        assert_eq!(x.size().0, if expands { self.shape.short() } else { self.shape.long() });
        match x {
            Vectors::Single(x) if expands => self.products::<f32>(&*self.matrix).expand(x).into(),
            Vectors::Double(x) if expands => self.products::<f64>(&*self.matrix).expand(x).into(),
            Vectors::Single(y) => self.products::<f32>(&*self.matrix).contract(y).into(),
            Vectors::Double(y) => self.products::<f64>(&*self.matrix).contract(y).into(),
        }
    }
}

/// The largest magnitude, which is not finite if an entry is not.
fn largest<E: Real>(matrix: MatRef<E>) -> f64 {
    let matrix =
        if matrix.row_stride().abs() < matrix.col_stride().abs() { matrix.transpose() } else { matrix };
    let (rows, columns) = matrix.shape();
    if matrix.col_stride() == 1 && matrix.row_stride() == columns as isize && rows * columns > 0 {
        // SAFETY: at these strides the entries are one run.
        let all = unsafe { std::slice::from_raw_parts(matrix.as_ptr(), rows * columns) };
        return magnitude(all);
    }
    let of_row = |row: usize| match matrix.try_as_row_major() {
        Some(matrix) => magnitude(matrix.row(row).as_slice()),
        None => magnitude(&Vec::from_iter(matrix.row(row).iter().copied())),
    };
    (0..rows).into_par_iter().with_min_len(PANEL).map(of_row).reduce(|| 0.0, f64::max)
}

impl Operator for DenseOperator<'_> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn product(&self, x: &Vectors) -> Result<Vectors> {
        Ok(self.multiply(false, x))
    }

    fn transposed_product(&self, y: &Vectors) -> Result<Vectors> {
        Ok(self.multiply(true, y))
    }

    fn gram_product(&self, panel: Panel) -> Result<()> {
        match panel {
            Panel::Single { x, product } => self.products::<f32>(&*self.matrix).gram_product(x, product),
            Panel::Double { x, product } => self.products::<f64>(&*self.matrix).gram_product(x, product),
        }
        Ok(())
    }

    fn gram_matrix(&self, single: bool) -> Option<Dense<f64>> {
        Some(match single {
            true => self.products::<f32>(&*self.matrix).gram_matrix(),
            false => self.products::<f64>(&*self.matrix).gram_matrix(),
        })
    }

    fn magnitude(&self) -> f64 {
        self.magnitude
    }
}

/// Makes `vectors`, which are nearly orthonormal, so to the last digits. Each is changed only along those before
/// it. With a `team`, these are one process's rows.
pub fn reorthonormalize(vectors: &mut Dense<f64>, team: Option<&dyn Team>) {
    fn with_products<R>(values: &[f64], columns: usize, work: impl FnOnce(Products<f64>) -> R) -> R {
        let rows = values.len() / columns;
        let entries = MatRef::from_row_major_slice(values, rows, columns);
        work(Products { matrix: &Tall { entries, transposed: false, standard: None }, rows, columns })
    }
    let count = vectors.columns();
    // Narrow rows are taken several at a time, as one. The blocks down the diagonal then add up to the answer.
    let joined = count * (PANEL / count).max(1);
    let (body, rest) = vectors.values().split_at(vectors.values().len() / joined * joined);
    let blocks = with_products(body, joined, |products| products.gram_matrix());
    let mut gram = with_products(rest, count, |products| products.gram_matrix());
    for row in 0..joined {
        let terms = &blocks.row(row)[row / count * count..];
        gram.row_mut(row % count).iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    if let Some(team) = team {
        team.sum(gram.values_mut());
    }
    let gram = Mat::from_fn(count, count, |i, j| gram.row(i)[j]);
    if (&gram - Mat::<f64>::identity(count, count)).norm_max() <= 128.0 * f64::EPSILON {
        return;
    }
    let Some((_, inverse)) = small::cholesky(gram) else { return };
    let inverse = Dense::from_fn(count, count, |i, j| inverse[(i, j)]);
    vectors.values_mut().par_chunks_mut(count * count.max(1024)).for_each(|rows| {
        let turned = with_products(rows, count, |products| products.expand(&inverse));
        rows.copy_from_slice(turned.values());
    });
}

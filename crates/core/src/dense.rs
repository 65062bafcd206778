//! Dense matrices, and sets of vectors in either precision.

use std::borrow::Cow;

use crate::Real;

/// A dense matrix, stored row by row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dense<T = f32> {
    rows: usize,
    columns: usize,
    values: Vec<T>,
}

impl<T: Real> Dense<T> {
    /// Wraps `values`. Panics unless there are `rows * columns` of them.
    pub fn new(rows: usize, columns: usize, values: Vec<T>) -> Self {
        assert_eq!(values.len(), rows * columns, "the values do not fill the matrix");
        Self { rows, columns, values }
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self::new(rows, columns, vec![T::zero(); rows * columns])
    }

    /// The matrix whose entries are `entry(row, column)`.
    pub fn from_fn(rows: usize, columns: usize, mut entry: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        (0..rows).for_each(|row| values.extend((0..columns).map(|column| entry(row, column))));
        Self::new(rows, columns, values)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// One row, to change.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    /// All entries.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// All entries, to change.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// All entries, without a copy.
    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    /// A copy of the first `columns` columns.
    pub fn leading_columns(&self, columns: usize) -> Self {
        Self::from_fn(self.rows, columns, |row, column| self.row(row)[column])
    }

    /// A copy with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        // A strip of rows stays in cache while each of its columns is read.
        const STRIP: usize = 64;
        let mut turned = Self::zeros(self.columns, self.rows);
        for (index, strip) in self.values.chunks(STRIP * self.columns.max(1)).enumerate() {
            for column in 0..self.columns {
                let entries = strip[column..].iter().step_by(self.columns);
                turned.row_mut(column)[index * STRIP..]
                    .iter_mut()
                    .zip(entries)
                    .for_each(|(to, &from)| *to = from);
            }
        }
        turned
    }

    /// Whether no entry is NaN or an infinity.
    pub fn is_finite(&self) -> bool {
        // Without a branch for each entry, the loop is vectorised.
        self.values.chunks(1024).all(|values| values.iter().fold(true, |all, value| all & value.is_finite()))
    }

    /// A copy in another precision.
    pub fn cast<U: Real>(&self) -> Dense<U> {
        Dense::new(self.rows, self.columns, self.values.iter().map(|&value| U::of(value.into())).collect())
    }
}

/// Vectors, one a column, in either precision.
#[derive(Clone, Debug, PartialEq)]
pub enum Vectors {
    /// `f32` entries.
    Single(Dense<f32>),
    /// `f64` entries.
    Double(Dense<f64>),
}

impl Vectors {
    /// The length of each vector, and their number.
    pub fn size(&self) -> (usize, usize) {
        match self {
            Self::Single(dense) => (dense.rows, dense.columns),
            Self::Double(dense) => (dense.rows, dense.columns),
        }
    }

    /// Whether no entry is NaN or an infinity.
    pub fn is_finite(&self) -> bool {
        match self {
            Self::Single(dense) => dense.is_finite(),
            Self::Double(dense) => dense.is_finite(),
        }
    }

    /// The same numbers as `T`, copied only if they are not.
    pub fn cast<T: Real>(self) -> Dense<T> {
        let (rows, columns) = self.size();
        match self {
            Self::Single(dense) if T::IS_SINGLE => {
                Dense::new(rows, columns, bytemuck::cast_vec(dense.values))
            }
            Self::Double(dense) if !T::IS_SINGLE => {
                Dense::new(rows, columns, bytemuck::cast_vec(dense.values))
            }
            Self::Single(dense) => dense.cast(),
            Self::Double(dense) => dense.cast(),
        }
    }

    /// [`cast`](Self::cast) to `f32`.
    pub fn into_single(self) -> Dense<f32> {
        self.cast()
    }

    /// [`cast`](Self::cast) to `f64`.
    pub fn into_double(self) -> Dense<f64> {
        self.cast()
    }

    /// The same numbers as `f64`, borrowed if they are.
    pub fn to_double(&self) -> Cow<'_, Dense<f64>> {
        match self {
            Self::Single(dense) => Cow::Owned(dense.cast()),
            Self::Double(dense) => Cow::Borrowed(dense),
        }
    }
}

impl<T: Real> From<Dense<T>> for Vectors {
    fn from(Dense { rows, columns, values }: Dense<T>) -> Self {
        if T::IS_SINGLE {
            Self::Single(Dense::new(rows, columns, bytemuck::cast_vec(values)))
        } else {
            Self::Double(Dense::new(rows, columns, bytemuck::cast_vec(values)))
        }
    }
}

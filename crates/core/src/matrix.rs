//! Numbers, shapes and sparse matrices. Arithmetic on them lives in `crosslsa-kernels`.

use std::fmt::Debug;

use num_traits::{Float, NumAssign};

/// A sparse matrix, in CSR or CSC order.
pub type Sparse<T = f32> = sprs::CsMatI<T, u32, usize>;

/// A borrowed [`Sparse`]. `transpose_view` turns it at no cost.
pub type SparseView<'a, T = f32> = sprs::CsMatViewI<'a, T, u32, usize>;

/// `f32` or `f64`.
pub trait Real: Float + NumAssign + bytemuck::Pod + Default + Debug + Into<f64> + Send + Sync {
    /// Whether this is `f32`.
    const IS_SINGLE: bool = size_of::<Self>() == size_of::<f32>();

    /// The spacing of the numbers at 1.
    const EPSILON: f64 = if Self::IS_SINGLE { f32::EPSILON as f64 } else { f64::EPSILON };

    /// The nearest value to `value`.
    fn of(value: f64) -> Self;
}

impl Real for f32 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }
}

/// The size of a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// The number of stored entries, which is 0 for a matrix that is known only by its products.
    pub entries: usize,
}

impl Shape {
    /// The shape of a matrix that is known only by its products.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns, entries: 0 }
    }

    /// Whether every entry is stored.
    pub fn is_dense(&self) -> bool {
        self.rows.checked_mul(self.columns) == Some(self.entries)
    }

    /// Whether there are more columns than rows.
    pub fn is_wide(&self) -> bool {
        self.columns > self.rows
    }

    /// The smaller dimension, which bounds the rank.
    pub fn short(&self) -> usize {
        self.rows.min(self.columns)
    }

    /// The larger dimension.
    pub fn long(&self) -> usize {
        self.rows.max(self.columns)
    }
}

/// A borrowed sparse matrix of either precision.
#[derive(Clone, Copy, Debug)]
pub enum MatrixView<'a> {
    /// `f32` entries.
    Single(SparseView<'a, f32>),
    /// `f64` entries.
    Double(SparseView<'a, f64>),
}

impl MatrixView<'_> {
    /// The size of the matrix.
    pub fn shape(&self) -> Shape {
        let ((rows, columns), entries) = match self {
            Self::Single(matrix) => (matrix.shape(), matrix.nnz()),
            Self::Double(matrix) => (matrix.shape(), matrix.nnz()),
        };
        Shape { rows, columns, entries }
    }

    /// Calls `visit` with the row, column and value of each stored entry.
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize, f64)) {
        match self {
            Self::Single(m) => m.iter().for_each(|(&v, (i, j))| visit(i as usize, j as usize, v.into())),
            Self::Double(m) => m.iter().for_each(|(&v, (i, j))| visit(i as usize, j as usize, v)),
        }
    }
}

impl<'a> From<&'a Sparse<f32>> for MatrixView<'a> {
    fn from(matrix: &'a Sparse<f32>) -> Self {
        Self::Single(matrix.view())
    }
}

impl<'a> From<&'a Sparse<f64>> for MatrixView<'a> {
    fn from(matrix: &'a Sparse<f64>) -> Self {
        Self::Double(matrix.view())
    }
}

impl<'a> From<SparseView<'a, f32>> for MatrixView<'a> {
    fn from(matrix: SparseView<'a, f32>) -> Self {
        Self::Single(matrix)
    }
}

impl<'a> From<SparseView<'a, f64>> for MatrixView<'a> {
    fn from(matrix: SparseView<'a, f64>) -> Self {
        Self::Double(matrix)
    }
}

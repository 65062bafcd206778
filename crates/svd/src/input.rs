//! The kinds of matrix that can be decomposed, and the ways to them from other crates' types.

use std::ops::Deref;
use std::sync::Arc;

use bytemuck::Pod;
use crosslsa_core::{Dense, MatrixView, Real, Result, Sparse, SparseView, Team};
use crosslsa_kernels::{Narrowed, faer_view, narrowed};
use faer::{Mat, MatRef};
use ndarray::{ArrayBase, ArrayView2, Data, Ix2};
use sprs::{CsMatBase, CsMatViewI, SpIndex};

/// A borrowed matrix of `f32` or `f64`: from `sprs`, `faer` or `ndarray`, or a [`Dense`].
///
/// Its entries are not copied. Nor are sparse indices of 32 bits; wider ones are narrowed into a copy.
pub struct Matrix<'a> {
    pub(crate) entries: Entries<'a>,
    /// The other processes, and the size of the whole matrix.
    pub(crate) spread: Option<(Arc<dyn Team>, (usize, usize))>,
}

pub(crate) enum Entries<'a> {
    Single(Stored<'a, f32>),
    Double(Stored<'a, f64>),
}

pub enum Stored<'a, E> {
    Sparse(Result<Narrowed<'a, E>>),
    Dense(MatRef<'a, E>),
}

/// The entries of `dense` that are not zero.
pub(crate) fn to_sparse<E: Real>(dense: MatRef<E>) -> Sparse<E> {
    let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in dense.row_iter() {
        for (column, &value) in (0..).zip(row.iter()).filter(|(_, value)| !value.is_zero()) {
            indices.push(column);
            values.push(value);
        }
        offsets.push(indices.len());
    }
    Sparse::new(dense.shape(), offsets, indices, values)
}

impl Matrix<'_> {
    /// Makes this one process's part of a sparse matrix of `rows` and `columns`: some of its rows, or some of its
    /// columns if it is wide. The long factor then has only those.
    pub fn spread(self, team: Arc<dyn Team>, (rows, columns): (usize, usize)) -> Self {
        Self { spread: Some((team, (rows, columns))), ..self }
    }
}

/// `f32` or `f64`.
pub trait Entry: Real {
    #[doc(hidden)]
    fn matrix(stored: Stored<'_, Self>) -> Matrix<'_>;

    #[doc(hidden)]
    fn view(matrix: SparseView<'_, Self>) -> MatrixView<'_>;
}

macro_rules! entry {
    ($type:ty, $precision:ident) => {
        impl Entry for $type {
            fn matrix(stored: Stored<'_, Self>) -> Matrix<'_> {
                Matrix { entries: Entries::$precision(stored), spread: None }
            }

            fn view(matrix: SparseView<'_, Self>) -> MatrixView<'_> {
                MatrixView::$precision(matrix)
            }
        }
    };
}

entry!(f32, Single);
entry!(f64, Double);

impl<'a, E: Entry, I: SpIndex + Pod, P: SpIndex + Pod> From<CsMatViewI<'a, E, I, P>> for Matrix<'a> {
    fn from(matrix: CsMatViewI<'a, E, I, P>) -> Self {
        E::matrix(Stored::Sparse(narrowed(matrix)))
    }
}

impl<'a, E: Entry, I: SpIndex + Pod, P: SpIndex + Pod, Offsets, Indices, Values>
    From<&'a CsMatBase<E, I, Offsets, Indices, Values, P>> for Matrix<'a>
where
    Offsets: Deref<Target = [P]>,
    Indices: Deref<Target = [I]>,
    Values: Deref<Target = [E]>,
{
    fn from(matrix: &'a CsMatBase<E, I, Offsets, Indices, Values, P>) -> Self {
        matrix.view().into()
    }
}

impl<'a> From<MatrixView<'a>> for Matrix<'a> {
    fn from(matrix: MatrixView<'a>) -> Self {
        match matrix {
            MatrixView::Single(view) => view.into(),
            MatrixView::Double(view) => view.into(),
        }
    }
}

impl<'a, E: Entry> From<MatRef<'a, E>> for Matrix<'a> {
    fn from(matrix: MatRef<'a, E>) -> Self {
        E::matrix(Stored::Dense(matrix))
    }
}

impl<'a, E: Entry> From<&'a Mat<E>> for Matrix<'a> {
    fn from(matrix: &'a Mat<E>) -> Self {
        matrix.as_ref().into()
    }
}

impl<'a, E: Entry> From<ArrayView2<'a, E>> for Matrix<'a> {
    fn from(array: ArrayView2<'a, E>) -> Self {
        faer_view(array).into()
    }
}

impl<'a, E: Entry, S: Data<Elem = E>> From<&'a ArrayBase<S, Ix2, E>> for Matrix<'a> {
    fn from(array: &'a ArrayBase<S, Ix2, E>) -> Self {
        array.view().into()
    }
}

impl<'a, E: Entry> From<&'a Dense<E>> for Matrix<'a> {
    fn from(dense: &'a Dense<E>) -> Self {
        MatRef::from_row_major_slice(dense.values(), dense.rows(), dense.columns()).into()
    }
}

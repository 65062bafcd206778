//! Factorisations of small dense matrices. faer's generic code is compiled here, once.

use crosslsa_core::{Error, Result};
use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::evd::tridiag::{tridiag_in_place, tridiag_in_place_scratch};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::linalg::householder::{
    apply_block_householder_sequence_on_the_left_in_place_scratch as reflect_scratch,
    apply_block_householder_sequence_on_the_left_in_place_with_conj as reflect,
};
use faer::linalg::matmul::matmul;
use faer::linalg::svd::{ComputeSvdVectors, svd_scratch};
use faer::linalg::triangular_inverse::invert_upper_triangular;
use faer::{Accum, Conj, Mat, MatRef, Par};

use crate::Band;

/// Reflections that are applied together.
const REFLECTIONS: usize = 8;

/// Threads for a job of about `work` multiply-adds: small ones lose more to waking them than they gain.
fn threads(work: usize) -> Par {
    if work < 1 << 27 || rayon::current_num_threads() == 1 { Par::Seq } else { Par::rayon(0) }
}

fn not_finite() -> Error {
    Error::invalid("a dense factorisation failed: the matrix products are not finite")
}

/// `a b`.
pub fn product(a: MatRef<f64>, b: MatRef<f64>) -> Mat<f64> {
    let mut product = Mat::zeros(a.nrows(), b.ncols());
    matmul(&mut product, Accum::Replace, a, b, 1.0, threads(a.nrows() * a.ncols() * b.ncols()));
    product
}

/// The eigenvalues of a symmetric matrix, descending, and its eigenvectors as columns if they are
/// `wanted`. Only the lower triangle is read.
pub fn eigen(matrix: MatRef<f64>, wanted: bool) -> Result<(Vec<f64>, Mat<f64>)> {
    let size = matrix.nrows();
    let par = threads(size.pow(3));
    let compute = if wanted { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No };
    let mut memory = MemBuffer::new(self_adjoint_evd_scratch::<f64>(size, compute, par, Default::default()));
    let (mut values, mut vectors) = (Diag::zeros(size), Mat::zeros(size, if wanted { size } else { 0 }));
    let output = wanted.then_some(vectors.as_mut());
    self_adjoint_evd(matrix, values.as_mut(), output, par, MemStack::new(&mut memory), Default::default())
        .map_err(|_| not_finite())?;
    Ok((values.column_vector().iter().rev().copied().collect(), vectors.reverse_cols().to_owned()))
}

/// The first `count` pairs of [`eigen`] for a positive semidefinite `matrix`, in a fraction of the time.
/// They are those of its tridiagonal form, with the accuracy and the refusals of [`Band::eigenpairs`].
pub fn leading_eigen(matrix: MatRef<f64>, count: usize) -> Option<(Vec<f64>, Mat<f64>)> {
    let (size, below) = (matrix.nrows(), matrix.nrows().checked_sub(1).filter(|&below| below > 0)?);
    let par = threads(size.pow(3));
    let scratch = tridiag_in_place_scratch::<f64>(size, par, Default::default());
    let mut memory = MemBuffer::new(scratch.or(reflect_scratch::<f64>(below, REFLECTIONS, count)));
    let (mut reduced, mut blocks) = (matrix.to_owned(), Mat::zeros(REFLECTIONS, below));
    tridiag_in_place(reduced.as_mut(), blocks.as_mut(), par, MemStack::new(&mut memory), Default::default());

    let mut band = Band::default();
    for i in 0..size {
        let left = i.min(1);
        band.push_block(reduced.submatrix(i, i - left, 1, left), reduced.submatrix(i, i, 1, 1));
    }
    let (values, mut vectors) = band.eigenpairs(0..count, false)?;
    let (reflections, stack) = (reduced.submatrix(1, 0, below, below), MemStack::new(&mut memory));
    reflect(reflections, blocks.as_ref(), Conj::No, vectors.subrows_mut(1, below), par, stack);
    Some((values, vectors))
}

/// U, the singular values (descending) and V of the thin decomposition.
pub fn svd(matrix: MatRef<f64>) -> Result<(Mat<f64>, Vec<f64>, Mat<f64>)> {
    let (rows, columns) = matrix.shape();
    let (size, thin) = (rows.min(columns), ComputeSvdVectors::Thin);
    let par = threads(rows * columns * size);
    let mut memory = MemBuffer::new(svd_scratch::<f64>(rows, columns, thin, thin, par, Default::default()));
    let (mut u, mut values, mut v) = (Mat::zeros(rows, size), Diag::zeros(size), Mat::zeros(columns, size));
    let stack = MemStack::new(&mut memory);
    faer::linalg::svd::svd(
        matrix,
        values.as_mut(),
        Some(u.as_mut()),
        Some(v.as_mut()),
        par,
        stack,
        Default::default(),
    )
    .map_err(|_| not_finite())?;
    Ok((u, values.column_vector().iter().copied().collect(), v))
}

/// The upper triangular R with RᵀR = `matrix`, and its inverse, if `matrix` is positive definite.
pub(crate) fn cholesky(mut matrix: Mat<f64>) -> Option<(Mat<f64>, Mat<f64>)> {
    let size = matrix.nrows();
    let par = threads(size.pow(3) / 3);
    let mut memory = MemBuffer::new(cholesky_in_place_scratch::<f64>(size, par, Default::default()));
    let stack = MemStack::new(&mut memory);
    cholesky_in_place(matrix.as_mut(), Default::default(), par, stack, Default::default()).ok()?;
    let factor = Mat::from_fn(size, size, |i, j| if i <= j { matrix[(j, i)] } else { 0.0 });
    let inverse = invert_triangle(factor.as_ref());
    Some((factor, inverse))
}

/// The inverse of an upper triangular matrix. It is not finite if there is none.
pub fn invert_triangle(triangle: MatRef<f64>) -> Mat<f64> {
    let mut inverse = Mat::zeros(triangle.nrows(), triangle.ncols());
    invert_upper_triangular(inverse.as_mut(), triangle, threads(triangle.nrows().pow(3) / 3));
    inverse
}

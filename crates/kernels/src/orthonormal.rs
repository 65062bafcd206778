//! Block Gram-Schmidt with Cholesky QR, repeated only where rounding demands it.
//!
//! Where the Cholesky factorisation fails, the diagonal is raised, as in the shifted Cholesky QR of Fukaya, Kannan,
//! Nakatsukasa, Yamamoto and Yanagisawa.

use crosslsa_core::{Error, Result};
use faer::Mat;

use crate::{Block, Panels, Rng, Scalar, inner, small, symmetric_inner};

/// One pass leaves an error of about ε times the square of the amplification of a column.
const SAFE_AMPLIFICATION: f64 = 8.0;

/// Each pass gains half the digits, so a few suffice for any finite block.
const MOST_PASSES: usize = 24;

/// Removes from `block` its part in the span of the orthonormal `basis`, and returns the coefficients.
pub fn project_out<T: Scalar>(block: &mut Block<T>, basis: Panels<T>) -> Mat<f64> {
    if basis.columns == 0 {
        return Mat::zeros(0, block.columns());
    }
    let coefficients = inner(basis, block.view());
    block.subtract_product(basis, coefficients.as_ref());
    coefficients
}

/// Turns `block` into Q and returns R, where Q R is the part of `block` outside the orthonormal sets
/// `against`, which must leave it room. Q has full rank even where `block` has not: directions that are lost
/// in rounding are drawn from `rng`.
pub fn orthonormalize<T: Scalar>(
    block: &mut Block<T>,
    against: &[Panels<T>],
    rng: &mut Rng,
) -> Result<Mat<f64>> {
    let size = block.columns();
    let mut total = Mat::<f64>::identity(size, size);
    let mut replaced = vec![false; size];
    let (mut project, mut negligible) = (true, 0.0);
    for pass in 0..MOST_PASSES {
        let mut removed = vec![0.0; size];
        for &basis in if project { against } else { &[] } {
            let coefficients = project_out(block, basis);
            removed.iter_mut().zip(coefficients.col_iter()).for_each(|(sum, c)| *sum += c.squared_norm_l2());
        }
        let gram = symmetric_inner(block.view(), block.view());
        let lengths: Vec<f64> = (0..size).map(|j| gram[(j, j)].sqrt()).collect();

        if pass == 0 {
            negligible =
                T::EPSILON / 8.0 * (0..size).map(|j| gram[(j, j)] + removed[j]).fold(0.0, f64::max).sqrt();
        }
        let vanished = |j: usize| !replaced[j] && lengths[j] * total.row(j).norm_l2() <= negligible;
        let lost: Vec<usize> =
            (0..size).filter(|&j| vanished(j) || lengths[j] < T::EPSILON.powi(2)).collect();
        for &j in &lost {
            block.randomize_column(j, rng);
            total.row_mut(j).fill(0.0);
            replaced[j] = true;
        }
        if !lost.is_empty() {
            project = true;
            continue;
        }

        let Some((factor, inverse, shifted)) = factorize(&gram, &lengths, T::EPSILON) else { break };
        block.transform(inverse.as_ref());
        total = if pass == 0 { factor } else { small::product(factor.as_ref(), total.as_ref()) };
        let amplifies = |squares: &dyn Fn(usize) -> f64, limit: f64| {
            let squared = |j: usize| (0..=j).map(|i| squares(i) * inverse[(i, j)].powi(2)).sum::<f64>();
            shifted || (0..size).any(|j| squared(j) > limit * limit)
        };
        // Rounding brings back what was projected out in proportion to the amplification. The basis's own
        // error comes back in proportion to what was removed, and must shrink, or it would compound.
        project = amplifies(&|i| gram[(i, i)], 2.0 * SAFE_AMPLIFICATION) || amplifies(&|i| removed[i], 0.5);
        if !project && !amplifies(&|i| gram[(i, i)], SAFE_AMPLIFICATION) {
            return Ok(total);
        }
    }
    Err(Error::invalid("orthogonalisation failed: the matrix products are not finite"))
}

/// The Cholesky factor of `gram`, its inverse, and whether the diagonal had to be raised to get them.
fn factorize(gram: &Mat<f64>, lengths: &[f64], epsilon: f64) -> Option<(Mat<f64>, Mat<f64>, bool)> {
    let size = lengths.len();
    let shifts =
        std::iter::successors(Some(16.0 * epsilon), |shift| Some(shift * 16.0)).take_while(|&s| s < 1.0);
    [0.0].into_iter().chain(shifts).find_map(|shift| {
        let cosine = |i, j| if i == j { 1.0 + shift } else { gram[(i, j)] / (lengths[i] * lengths[j]) };
        let (factor, inverse) = small::cholesky(Mat::from_fn(size, size, cosine))?;
        // A pivot within rounding of zero says nothing about the vectors.
        (0..size).all(|j| factor[(j, j)].powi(2) > 4.0 * epsilon).then(|| {
            let factor = Mat::from_fn(size, size, |i, j| factor[(i, j)] * lengths[j]);
            (factor, Mat::from_fn(size, size, |i, j| inverse[(i, j)] / lengths[i]), shift > 0.0)
        })
    })
}

//! From vectors on the short side to singular triplets.

use crosslsa_core::{Dense, PANEL, Result, Svd, Vectors};
use crosslsa_kernels::{
    Block, Layout, Scalar, inner, leading_signs, orthonormalize, reorthonormalize, scale_columns, small,
};
use rayon::prelude::*;

use crate::accuracy::NULL;
use crate::{Eigenpairs, Problem};

/// The most that a product is off by in `f32`: that of a thousand equal terms, which all round the same way.
pub(crate) const SINGLE_ROUNDING: f64 = 200.0 * f32::EPSILON as f64;

/// M ≈ `long` diag(`values`) `short`ᵀ, for the scaled M.
pub(crate) struct Factors {
    long: Option<Vectors>,
    values: Vec<f64>,
    short: Vectors,
    error: f64,
}

impl Factors {
    /// σ = √λ and u = M v / σ, which is sound while no σ is far below the first.
    pub fn from_eigenpairs<T: Scalar>(
        problem: &mut Problem<T>,
        pairs: Eigenpairs<T>,
        with_long: bool,
    ) -> Result<Self> {
        let Eigenpairs { values: mut squares, mut vectors, mut error } = pairs;
        let (accuracy, matrix) = (problem.accuracy, problem.gram.matrix.clone());
        let unit = accuracy.unit(&squares);
        squares.truncate(accuracy.wanted);
        if !T::IS_SINGLE {
            problem.orthonormalize(&mut vectors, problem.zeros(0).view())?;
        }
        let mut short = matrix.whole(vectors);
        if T::IS_SINGLE {
            let coarse =
                squares.partition_point(|value| SINGLE_ROUNDING * value > accuracy.tolerance * unit / 2.0);
            refine(problem, &short, &mut squares[..coarse])?;
            // Products are rarely off by a third of the most.
            error = error.max(squares.get(coarse).map_or(0.0, |value| SINGLE_ROUNDING / 3.0 * value / unit));
            (1..squares.len()).for_each(|index| squares[index] = squares[index].min(squares[index - 1]));
        }
        let values: Vec<f64> = squares.iter().map(|value| value.sqrt()).collect();
        if !with_long {
            return Ok(Self { long: None, values, short: short.into(), error });
        }

        // Setting the signs now, and scaling the short factor, saves two passes over the long one.
        let factors: Vec<f64> = values.iter().map(|value| matrix.scale / value).collect();
        let signs = leading_signs(&[&short]);
        scale_columns(&mut short, signs.iter().zip(&factors).map(|(sign, factor)| sign * factor));
        let scaled = Vectors::from(short);
        let mut long = Vectors::from(matrix.operator.expand(&scaled)?.cast::<T>());
        let mut short = scaled.cast::<T>();
        scale_columns(&mut short, factors.iter().map(|factor| factor.recip()));
        problem.product_count += values.len();
        if let Vectors::Double(long) = &mut long {
            reorthonormalize(long, matrix.team.as_deref());
        }
        Ok(Self { long: Some(long), values, short: short.into(), error })
    }

    /// With M V = Q R for the locked vectors V, the SVD of R gives that of M on their span. Nothing is
    /// squared, and Q has orthonormal columns even where M V has none.
    pub fn from_locked(problem: &mut Problem<f64>, error: f64) -> Result<Self> {
        let matrix = problem.gram.matrix.clone();
        let nothing = problem.zeros(0);
        let mut locked = std::mem::replace(&mut problem.locked, nothing);
        orthonormalize(&mut locked, &[], &mut problem.rng)?;
        let short = matrix.whole(locked);
        let image = matrix.expand(short.clone())?;
        // Each process must draw other rows.
        let first_row = matrix.team.as_ref().map_or(0, |team| team.index() as u64) << 40;
        let layout =
            Layout { first_row, team: matrix.team.clone(), ..Layout::new(image.rows(), image.columns()) };
        let mut long = Block::from_dense(&layout, &image);
        orthonormalize(&mut long, &[], &mut problem.rng)?;
        let triangle = inner(long.view(), Block::from_dense(&layout, &image).view());
        drop(image);

        let (left, values, right) = small::svd(triangle.as_ref())?;
        let mut short = Block::from_dense(&Layout::new(short.rows(), short.columns()), &short);
        long.transform(left.as_ref());
        short.transform(right.as_ref());
        problem.product_count += values.len();
        let values = values.iter().map(|&value| if value < NULL * values[0] { 0.0 } else { value }).collect();
        Ok(Self { long: Some(long.to_dense().into()), values, short: short.to_dense().into(), error })
    }

    pub fn into_svd<T: Scalar>(self, problem: &Problem<T>) -> Svd {
        let (u, v) = match self.long {
            Some(long) if !problem.shape().is_wide() => (long, Some(self.short)),
            long => (self.short, long),
        };
        let values = self.values.iter().map(|value| value / problem.gram.matrix.scale).collect();
        Svd { u, values, v, error: self.error, products: problem.product_count }
    }
}

/// Overwrites `squares` with ‖M v‖² / ‖v‖² in `f64`, for the first of `vectors`. That is off only by the square
/// of a vector's error, where the solver's own value is off by the rounding of its products.
fn refine<T: Scalar>(problem: &mut Problem<T>, vectors: &Dense<T>, squares: &mut [f64]) -> Result<()> {
    let matrix = &problem.gram.matrix;
    for (panel, squares) in squares.chunks_mut(PANEL).enumerate() {
        let x =
            Dense::from_fn(vectors.rows(), squares.len(), |i, j| vectors.row(i)[panel * PANEL + j].into());
        let lengths = squared_lengths(&x);
        let mut images = squared_lengths(&matrix.expand(x)?);
        if let Some(team) = &matrix.team {
            team.sum(&mut images);
        }
        for (square, (image, length)) in squares.iter_mut().zip(images.iter().zip(lengths)) {
            *square = image / length;
        }
    }
    problem.product_count += squares.len();
    Ok(())
}

fn squared_lengths(vectors: &Dense<f64>) -> Vec<f64> {
    let count = vectors.columns();
    let of_rows = |rows: &[f64]| {
        let mut sums = vec![0.0; count];
        for row in rows.chunks_exact(count) {
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * value);
        }
        sums
    };
    let terms: Vec<Vec<f64>> = vectors.values().par_chunks(count << 14).map(of_rows).collect();
    (0..count).map(|column| terms.iter().map(|sums| sums[column]).sum()).collect()
}

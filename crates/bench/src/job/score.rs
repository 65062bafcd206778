//! Judging factors against the true singular values. No solver grades itself.

use crosslsa_core::{Dense, Error, Result, Shape};
use crosslsa_kernels::small;
use crosslsa_svd::TruncatedSvd;

use super::Job;
use super::exchange::{read_dense, read_factor, read_matrix, write_values};
use super::matrix::{Matrix, center, view};
use crate::{Accuracy, Host};

/// Errors are relative to a singular value, but to no less than this share of the first: past a matrix's
/// own rank the values are zero.
const LEAST_UNIT: f64 = 1e-4;

impl Accuracy {
    /// Scores `u`, `values` and `v`, whose triplets may be in any order, by the `truth` of `matrix`, or of what is
    /// left of it once it is `centered`.
    fn of(
        matrix: &Matrix,
        centered: bool,
        truth: &[f64],
        u: &Dense<f64>,
        values: &[f64],
        v: &Dense<f64>,
    ) -> Self {
        let rank = values.len();
        let scale = 1.0 / truth[0];
        let mut order: Vec<usize> = (0..rank).collect();
        order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
        let values: Vec<f64> = values.iter().map(|value| value * scale).collect();

        // The centred matrix is P A, where P takes its mean from a vector.
        let projected = |mut vectors: Dense<f64>| {
            if centered {
                center(&mut vectors);
            }
            vectors
        };
        let left = Image::new(matrix.transposed().product(&projected(u.clone())), scale, v, &values);
        let right = Image::new(projected(matrix.product(v)), scale, u, &values);
        let (u_gram, v_gram) = (gram(u), gram(v));
        let unit = |index: usize| (truth[index.min(truth.len() - 1)] * scale).max(LEAST_UNIT);
        let worst = |figure: &dyn Fn(usize, usize) -> f64| {
            // NaN, as from a zero vector, is the worst of all.
            order
                .iter()
                .enumerate()
                .map(|(place, &i)| figure(place, i).abs().min(f64::MAX))
                .fold(0.0, f64::max)
        };
        let off_identity = |gram: &faer::Mat<f64>, i: usize| {
            (0..rank).map(|j| (gram[(i, j)] - f64::from(i == j)).abs()).fold(0.0, f64::max)
        };
        Self {
            error: worst(&|place, i| {
                ((truth[place] * scale).powi(2) - left.squares[i] / u_gram[(i, i)]) / unit(rank).powi(2)
            }),
            residual: worst(&|place, i| (left.residuals[i] + right.residuals[i]).sqrt() / unit(place)),
            orthogonality: worst(&|_, i| off_identity(&u_gram, i).max(off_identity(&v_gram, i))),
            value_error: worst(&|place, i| {
                let truth = truth[place] * scale;
                (values[i] - truth).abs().max((right.overlaps[i] - truth).abs()) / unit(place)
            }),
        }
    }
}

/// Sums over each column of a product times `scale`, which should be `values` times the `other` vectors.
struct Image {
    squares: Vec<f64>,
    overlaps: Vec<f64>,
    residuals: Vec<f64>,
}

impl Image {
    fn new(product: Dense<f64>, scale: f64, other: &Dense<f64>, values: &[f64]) -> Self {
        let [mut squares, mut overlaps, mut residuals] = [(); 3].map(|()| vec![0.0; values.len()]);
        for row in 0..product.rows() {
            for (i, (&x, &y)) in product.row(row).iter().zip(other.row(row)).enumerate() {
                let x = x * scale;
                squares[i] += x * x;
                overlaps[i] += x * y;
                residuals[i] += (x - values[i] * y).powi(2);
            }
        }
        Self { squares, overlaps, residuals }
    }
}

fn gram(vectors: &Dense<f64>) -> faer::Mat<f64> {
    small::product(view(vectors).transpose(), view(vectors))
}

impl Job {
    /// Writes the known values of a generated matrix, or else those that a built-in backend finds at
    /// `tolerance`. A plugin is never the reference.
    pub(super) fn write_reference(&self, count: usize, tolerance: f64, host: Host) -> Result<()> {
        let values = match self.data.known_values() {
            Some(values) => values,
            None => {
                let request = TruncatedSvd::new(count).tolerance(tolerance).seed(!self.seed);
                let matrix = read_matrix(&self.work.matrix(&self.case))?;
                request
                    .center(self.data.center)
                    .monitor(host.monitor.clone())
                    .compute(matrix.input())?
                    .svd
                    .values
            }
        };
        write_values(&self.work.reference(&self.case), &values)
    }

    /// Fails if the factors are missing, misshapen or not finite.
    pub(super) fn score(&self) -> Result<Accuracy> {
        let matrix = read_matrix(&self.work.matrix(&self.case))?;
        let (rows, columns) = matrix.size();
        let rank = self.case.triplets(Shape::new(rows, columns));
        let read = |name: &str, size: (usize, usize)| {
            let dense = read_factor(&self.work.output(), name)?;
            match (dense.rows(), dense.columns()) {
                found if found != size => {
                    Err(Error::invalid(format!("the shape of {name} is {found:?}, not {size:?}")))
                }
                _ if dense.values().iter().all(|value| value.is_finite()) => Ok(dense),
                _ => Err(Error::invalid(format!("{name} holds NaN or an infinity"))),
            }
        };
        let (u, values, v) = (read("u", (rows, rank))?, read("s", (rank, 1))?, read("v", (columns, rank))?);
        Ok(Accuracy::of(
            &matrix,
            self.data.center,
            read_dense(&self.work.reference(&self.case))?.values(),
            &u,
            values.values(),
            &v,
        ))
    }
}

#[cfg(test)]
mod tests {
    use crosslsa_core::Sparse;

    use super::*;
    use crate::Status;

    /// Scores two triplets of diag(4, 3, 2).
    fn score(u: [[f64; 2]; 3], values: [f64; 2], v: [[f64; 2]; 3]) -> Accuracy {
        let truth = vec![4.0, 3.0, 2.0];
        let matrix = Matrix::Sparse(Sparse::new((3, 3), vec![0, 1, 2, 3], vec![0, 1, 2], truth.clone()));
        Accuracy::of(
            &matrix,
            false,
            &truth,
            &Dense::new(3, 2, u.concat()),
            &values,
            &Dense::new(3, 2, v.concat()),
        )
    }

    const RIGHT: [[f64; 2]; 3] = [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]];

    #[test]
    fn a_tilted_vector_has_the_error_worked_out_by_hand() {
        // ‖Aᵀu₂‖² = 9 · 0.64 + 4 · 0.36 = 7.2, and (9 − 7.2) / 4 = 0.45.
        let tilted = [[1.0, 0.0], [0.0, 0.8], [0.0, 0.6]];
        let accuracy = score(tilted, [4.0, 3.0], RIGHT);
        assert!((accuracy.error - 0.45).abs() < 1e-12 && (accuracy.value_error - 0.2).abs() < 1e-12);
        // Av₂ − 3u₂ = (0, 0.6, −1.8) and Aᵀu₂ − 3v₂ = (0, −0.6, 1.2).
        assert!((accuracy.residual - 5.4f64.sqrt() / 3.0).abs() < 1e-12);
        assert_eq!([accuracy.verdict(0.1).0, accuracy.verdict(0.5).0], [Status::Inaccurate, Status::Ok]);
    }

    #[test]
    fn full_precision_is_judged_by_the_residuals() {
        let verdict =
            |tilt: f64| score([[1.0, 0.0], [0.0, 1.0], [0.0, tilt]], [4.0, 3.0], RIGHT).verdict(0.0).0;
        assert_eq!([1e-12, 1e-6].map(verdict), [Status::Ok, Status::Inaccurate]);
    }

    #[test]
    fn a_centred_matrix_is_scored_without_its_means() {
        // Centred, the rows are (−3, −4) and (3, 4).
        let matrix = Matrix::Dense(Dense::new(2, 2, vec![1.0, 10.0, 7.0, 18.0]));
        let (half, value) = (0.5f64.sqrt(), 50f64.sqrt());
        let (u, v) = (Dense::new(2, 1, vec![-half, half]), Dense::new(2, 1, vec![0.6, 0.8]));
        let verdict =
            |centered| Accuracy::of(&matrix, centered, &[value, 0.0], &u, &[value], &v).verdict(0.0).0;
        assert_eq!([true, false].map(verdict), [Status::Ok, Status::Inaccurate]);
    }

    #[test]
    fn order_is_free_but_every_factor_must_be_right() {
        let (swapped, other) = (RIGHT.map(|[a, b]| [b, a]), [[1.0, 0.0], [0.0, 0.0], [0.0, 1.0]]);
        assert_eq!(score(swapped, [3.0, 4.0], swapped).verdict(1e-9), (Status::Ok, None));
        for wrong in [
            score(other, [4.0, 2.0], other),
            score(RIGHT, [4.0, 3.0], other),
            score(RIGHT, [4.0, 2.9], RIGHT),
            score(RIGHT, [4.0, 3.0], RIGHT.map(|[a, b]| [a, -b])),
            score(RIGHT.map(|[a, b]| [a, 1.1 * b]), [4.0, 3.0], RIGHT),
            score([[0.0; 2]; 3], [4.0, 3.0], RIGHT),
        ] {
            assert_eq!(wrong.verdict(1e-3).0, Status::Wrong, "{wrong:?}");
        }
    }
}

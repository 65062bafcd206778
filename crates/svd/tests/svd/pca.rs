//! Centring and scaling, against matrices that are centred and scaled by hand.

use crosslsa_core::on_threads;
use crosslsa_svd::ndarray::{Array2, Axis, Slice};
use crosslsa_svd::{Dense, Matrix, TruncatedSvd, from_fn};

use crate::plain::*;

/// Tall and wide, with a constant column, and with or without means a million times the spread.
fn matrices() -> Vec<Array2<f64>> {
    let mut all = Vec::new();
    for (rows, columns) in [(400, 90), (70, 300)] {
        let mut matrix = random(rows, columns, 0.3);
        matrix.column_mut(5).fill(0.25);
        all.push(matrix.clone());
        matrix.slice_axis_mut(Axis(1), Slice::new(0, None, 7)).mapv_inplace(|value| value + 2e5);
        all.push(matrix);
    }
    all
}

#[test]
fn every_kind_of_matrix_is_centred_and_scaled() {
    for matrix in matrices() {
        let compressed = sparse(&matrix);
        let product = |x: &Dense<f64>| Ok(dense(&matrix.dot(&array(x))));
        let operator = from_fn(matrix.dim(), product, |y| Ok(dense(&matrix.t().dot(&array(y)))));
        for (center, scale, tolerance) in
            [(true, false, 1e-3), (true, true, 1e-3), (true, false, 1e-7), (false, true, 1e-3)]
        {
            let expected = standardized(&matrix, center, scale);
            // Such a matrix is beyond the plain arithmetic here.
            if largest(&expected) > 1e4 {
                continue;
            }
            let svd = TruncatedSvd::new(6).center(center).scale(scale).tolerance(tolerance);
            let by_columns = matrix.t().as_standard_layout().into_owned();
            let results = [
                svd.compute(&matrix),
                svd.compute(by_columns.t()),
                svd.compute(&compressed),
                svd.compute(&compressed.to_csc()),
                svd.compute_operator(&operator),
            ];
            for found in results.map(Result::unwrap) {
                let means = found.columns.means.clone().unwrap_or_default();
                assert_eq!(means.len(), usize::from(center) * matrix.ncols());
                assert!(
                    means.iter().zip(matrix.mean_axis(Axis(0)).unwrap()).all(|(a, b)| (a - b).abs() < 1e-8)
                );
                assert_solves(&expected, &found.into_ndarray(), tolerance);
            }
        }
    }
}

#[test]
fn single_precision_data_with_a_large_mean() {
    let single = (random(3000, 40, 1.0) + 1e5).mapv(|value| value as f32);
    let expected = standardized(&single.mapv(f64::from), true, false);
    let found = TruncatedSvd::new(5).center(true).compute(&single).unwrap();
    let share = singular_values(&expected)[0].powi(2) / expected.mapv(|value| value * value).sum();
    assert!((found.explained_shares().unwrap()[0] / share - 1.0).abs() < 1e-4);
    assert_solves(&expected, &found.into_ndarray(), 1e-3);
}

#[test]
fn the_rank_is_the_least_that_explains_the_variance() {
    let matrix = random(400, 90, 0.3);
    let squares: Vec<f64> =
        singular_values(&standardized(&matrix, true, false)).iter().map(|value| value * value).collect();
    for rank in [1, 7, 40, 90] {
        let share =
            (squares[..rank].iter().sum::<f64>() - squares[rank - 1] / 2.0) / squares.iter().sum::<f64>();
        let found = TruncatedSvd::explaining(share).center(true).compute(&sparse(&matrix)).unwrap();
        assert_eq!((found.svd.values.len(), found.svd.u.size()), (rank, (400, rank)));
    }
    assert_eq!(TruncatedSvd::new(3).variance(0.99).compute(&matrix).unwrap().svd.values.len(), 3);
    assert!(TruncatedSvd::explaining(1.5).compute(&matrix).is_err());
}

#[test]
fn constant_columns_leave_nothing() {
    let matrix = Array2::from_shape_fn((50, 4), |(_, column)| 0.1 * (1 + column) as f64);
    let svd = TruncatedSvd::new(2).center(true);
    for error in [svd.compute(&matrix), svd.compute(&sparse(&matrix))].map(Result::unwrap_err) {
        assert!(error.to_string().contains("every column is constant"), "{error}");
    }
}

#[test]
fn a_matrix_that_is_spread_is_centred_and_scaled_as_a_whole() {
    for (matrix, scale) in matrices().iter().flat_map(|matrix| [(matrix, false), (matrix, true)]) {
        let truth = singular_values(&standardized(matrix, true, scale));
        let long = Axis(usize::from(matrix.ncols() > matrix.nrows()));
        for found in on_threads(3, |team| {
            let own = team.run_of(team.index(), matrix.len_of(long));
            let share = sparse(&matrix.slice_axis(long, own.into()).to_owned());
            let svd = TruncatedSvd::new(4).center(true).scale(scale).tolerance(1e-9).residuals(true);
            svd.compute(Matrix::from(&share).spread(team, matrix.dim())).unwrap()
        }) {
            assert!(
                found.svd.values.iter().zip(&truth).all(|(found, truth)| (found / truth - 1.0).abs() < 1e-8)
            );
            assert!(found.residuals.unwrap().iter().all(|residual| *residual < 1e-4 * truth[0]));
        }
    }
}

//! The other backends against the dense one, and against spectra that are known by construction.

use crosslsa::kernels::{multiply, other_order, seeded};
use crosslsa::{Dense, Engine, Error, Rank, Settings, Sparse, Svd};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;

/// The backends that square the matrix.
const SQUARING: [&str; 5] = ["gram", "lanczos", "lanczos:block=3", "lanczos:memory=0", "randomized"];

fn sparse(dense: &Dense<f64>) -> Sparse<f64> {
    let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in 0..dense.rows() {
        for (column, &value) in (0..).zip(dense.row(row)).filter(|(_, value)| **value != 0.0) {
            indices.push(column);
            values.push(value);
        }
        offsets.push(indices.len());
    }
    Sparse::new((dense.rows(), dense.columns()), offsets, indices, values)
}

fn random(rows: usize, columns: usize, density: f64, seed: u64) -> Sparse<f64> {
    let mut rng = seeded(seed);
    sparse(&Dense::from_fn(rows, columns, |i, j| {
        if i + j == 0 || rng.random_bool(density) { rng.random_range(0.1..1.0) } else { 0.0 }
    }))
}

/// The diagonal matrix of `values`, turned by plane rotations on both sides.
fn with_spectrum(rows: usize, columns: usize, values: &[f64]) -> Sparse<f64> {
    let mut rng = seeded(7);
    let mut dense =
        Dense::from_fn(
            rows,
            columns,
            |i, j| if i == j { values.get(i).copied().unwrap_or(0.0) } else { 0.0 },
        );
    for _ in 0..2 {
        for first in 0..dense.rows() {
            let (second, (sin, cos)) =
                (rng.random_range(0..dense.rows()), rng.random_range(0.0..6.0f64).sin_cos());
            for column in (0..dense.columns()).filter(|_| first != second) {
                let (a, b) = (dense.row(first)[column], dense.row(second)[column]);
                (dense.row_mut(first)[column], dense.row_mut(second)[column]) =
                    (cos * a - sin * b, sin * a + cos * b);
            }
        }
        dense = dense.transposed();
    }
    sparse(&dense)
}

fn try_solve(matrix: &Sparse<f64>, backend: &str, rank: usize, tolerance: f64) -> crosslsa::Result<Svd> {
    let settings = Settings {
        svd: Some(backend.parse().unwrap()),
        rank: Rank::Count(rank),
        tolerance,
        ..Settings::default()
    };
    Engine::default().svd(matrix, &settings).map(|decomposition| decomposition.svd)
}

fn solve(matrix: &Sparse<f64>, backend: &str, rank: usize, tolerance: f64) -> Svd {
    try_solve(matrix, backend, rank, tolerance).unwrap_or_else(|error| panic!("{backend}: {error}"))
}

/// Checks the contract of a backend against the true singular `values`, of which there are all.
fn check(matrix: &Sparse<f64>, values: &[f64], backend: &str, rank: usize, tolerance: f64) {
    let svd = solve(matrix, backend, rank, tolerance);
    let (u, v) = (svd.u.into_double(), svd.v.unwrap().into_double());
    let (captured, u, v) = (
        multiply(other_order(matrix.view()).transpose_view(), &u).transposed(),
        u.transposed(),
        v.transposed(),
    );
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let unit = values[rank.min(values.len() - 1)].powi(2);
    for i in 0..rank {
        for j in 0..=i {
            let errors = [&u, &v].map(|side| (dot(side.row(i), side.row(j)) - f64::from(i == j)).abs());
            assert!(
                errors[0].max(errors[1]) < 1e-3_f64.min(100.0 * tolerance),
                "{backend}: vectors {i} and {j}: {errors:?}"
            );
        }
        let (square, rounding) = (values[i].powi(2), 1e-12 * values[0] * (values[i] + 1e-12 * values[0]));
        let error = (dot(captured.row(i), captured.row(i)) / dot(u.row(i), u.row(i)) - square).abs();
        assert!(error <= tolerance * unit + rounding, "{backend}: vector {i} is off by {:e}", error / unit);
        let slack = 2.0 * tolerance * unit + 0.2 * tolerance * square + rounding;
        assert!(
            (svd.values[i].powi(2) - square).abs() <= slack,
            "{backend}: value {i} is {}, not {}",
            svd.values[i],
            values[i]
        );
        let triplet = dot(captured.row(i), v.row(i));
        assert!(
            (triplet - svd.values[i]).abs() <= 1e-3 * values[i] + 1e-12 * values[0],
            "{backend}: triplet {i}"
        );
    }
}

fn check_spectrum(mut values: Vec<f64>, ranks: &[usize], tolerance: f64) {
    values.sort_by(|a, b| b.total_cmp(a));
    for (rows, columns) in [(values.len() + 30, values.len()), (values.len(), values.len() + 30)] {
        let matrix = with_spectrum(rows, columns, &values);
        for (backend, &rank) in
            SQUARING.iter().flat_map(|backend| ranks.iter().map(move |rank| (backend, rank)))
        {
            check(&matrix, &values, backend, rank, tolerance);
        }
    }
}

#[test]
fn a_value_repeated_more_often_than_the_block_is_wide() {
    let tail = || (0..400).map(|i| 2.0 / (1.0 + i as f64).sqrt());
    check_spectrum([5.0; 40].into_iter().chain(tail()).collect(), &[10, 50], 1e-3);
    check_spectrum((0..40).map(|i| 5.0 + 1e-5 * i as f64).chain(tail()).collect(), &[50], 1e-3);
    check_spectrum([1.0; 40].into_iter().chain(tail()).collect(), &[60], 1e-3);
    check_spectrum([5.0; 40].into_iter().chain([2.0; 260]).collect(), &[50], 1e-3);
    check_spectrum(vec![1.0; 200], &[1, 70, 200], 1e-3);
}

#[test]
fn a_rank_below_the_one_asked_for() {
    check_spectrum(
        (0..200).map(|i| if i < 7 { 9.0 - i as f64 } else { 0.0 }).collect(),
        &[7, 8, 40, 200],
        1e-3,
    );
}

#[test]
fn steep_spectra() {
    for base in [0.9, 0.5, 0.1] {
        check_spectrum((0..200).map(|i| f64::powi(base, i)).collect(), &[3, 10, 35], 1e-3);
    }
    for first in [20.0, 150.0, 1e4, 1e9] {
        check_spectrum(
            [first].into_iter().chain((1..400).map(|i| f64::from(i).powf(-0.3))).collect(),
            &[20],
            1e-3,
        );
    }
}

#[test]
fn a_flat_spectrum_and_every_tolerance() {
    check_spectrum((0..500).map(|i| 1.0 - i as f64 / 2000.0).collect(), &[1, 30], 1e-3);
    for tolerance in [0.2, 1e-2, 1e-5, 1e-8, 1e-12] {
        check_spectrum((1..500).map(|i| f64::from(i).powf(-0.3)).collect(), &[40], tolerance);
    }
}

#[test]
fn entries_whose_squares_leave_the_range_of_floats() {
    let matrix = random(90, 70, 0.2, 1);
    let expected = solve(&matrix, "dense", 5, 1e-3).values;
    for (backend, scale) in ["dense", "gram", "lanczos", "randomized"]
        .into_iter()
        .flat_map(|name| [(name, 1e-200), (name, 1e200)])
    {
        let found = solve(&matrix.map(|value| value * scale), backend, 5, 1e-3).values;
        assert!(
            found
                .iter()
                .zip(&expected)
                .all(|(found, expected)| (found / scale / expected - 1.0).abs() < 1e-3)
        );
    }
}

#[test]
fn giving_up_is_an_error() {
    let matrix = random(700, 600, 0.02, 2);
    for backend in ["lanczos:memory=0,restarts=0", "randomized:iterations=3"] {
        assert!(
            matches!(try_solve(&matrix, backend, 20, 1e-8), Err(Error::NotConverged { .. })),
            "{backend}"
        );
    }
}

#[test]
fn every_backend_and_the_transpose_give_the_same_signs() {
    for (rows, columns) in [(150, 90), (90, 90)] {
        let matrix = with_spectrum(rows, columns, &(0..90).map(|i| 0.9f64.powi(i)).collect::<Vec<_>>());
        let reference = solve(&matrix, "dense", 8, 1e-3).u.into_double();
        for backend in ["dense", "gram", "lanczos", "randomized"] {
            let direct = solve(&matrix, backend, 8, 1e-5).u;
            let turned = solve(&matrix.clone().transpose_into(), backend, 8, 1e-5).v.unwrap();
            for found in [direct.into_double(), turned.into_double()] {
                assert!(
                    found.values().iter().zip(reference.values()).all(|(a, b)| (a - b).abs() < 1e-2),
                    "{backend}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn spectra_with_repeats_gaps_and_zeros(levels in prop::collection::vec((-6.0..0.0f64, 1..60usize, 0..3u8), 1..7), zeros in 0..40usize, share in 0.0..1.0f64) {
        let level = |&(exponent, count, spread): &(f64, usize, u8)| {
            (0..count).map(move |i| exponent.exp() * (1.0 - [0.0, 1e-6, 1e-2][usize::from(spread)] * i as f64))
        };
        let values: Vec<f64> = levels.iter().flat_map(level).chain(vec![0.0; zeros]).collect();
        let rank = 1 + (share * values.len() as f64) as usize;
        check_spectrum(values, &[rank], 1e-3);
    }

    #[test] fn random_matrices_agree_with_the_dense_backend(rows in 1..260usize, columns in 1..260usize, density in 0.0..0.5f64, share in 0.0..1.0f64, seed: u64) {
        let (matrix, short) = (random(rows, columns, density.powi(3), seed), rows.min(columns));
        let values = solve(&matrix, "dense", short, 1e-3).values;
        for backend in SQUARING {
            check(&matrix, &values, backend, 1 + (share.powi(2) * short as f64) as usize, 1e-3);
        }
    }
}

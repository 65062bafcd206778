//! The tolerance holds, and the estimate of the error is honest, on spectra that are made to break them.
//!
//! `CROSSLSA_SPECTRA` sets the number of random ones, and `CROSSLSA_SPECTRA_SEED` the first seed.

use std::f64::consts::PI;

use crosslsa_kernels::{Rng, seeded};
use crosslsa_svd::sprs::CsMat;
use crosslsa_svd::{Decomposition, Error, TruncatedSvd, Vectors};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

const FAMILIES: [&str; 11] = [
    "power law",
    "graded",
    "cluster",
    "lone value",
    "path",
    "mesh",
    "near ties",
    "copies",
    "shelf",
    "plateaus",
    "spikes",
];

/// A number whose logarithm is uniform.
fn between(low: f64, high: f64, rng: &mut Rng) -> f64 {
    rng.random_range(low.ln()..high.ln()).exp()
}

/// `size` singular values of a `family`, with their difficulty at the scale of the `tolerance` and near the `rank`.
fn spectrum(family: &str, size: usize, rank: usize, tolerance: f64, rng: &mut Rng) -> Vec<f64> {
    let exponent = between(0.1, 1.5, rng);
    let mut values: Vec<f64> = (1..=size).map(|i| (i as f64).powf(-exponent)).collect();
    let wave = |i: usize, count: usize| 2.0 - 2.0 * (PI * (i + 1) as f64 / (count + 1) as f64).cos();
    match family {
        "graded" => {
            let step = between(1e-4, 1.0, rng).powf(1.0 / rank as f64);
            values = (0..size).map(|i| step.powi(i as i32)).collect();
        }
        "cluster" => {
            let (first, step) = (rng.random_range(0..rank), tolerance * between(1e-3, 1.0, rng));
            let (top, width) = (values[first], between(3.0, 400.0, rng) as usize);
            values[first..]
                .iter_mut()
                .take(width)
                .zip(0..)
                .for_each(|(value, i)| *value = top / (1.0 + step * f64::from(i)));
        }
        "lone value" => {
            let width = *[0.0, 1e-7, 1e-5, 1e-3, 0.5].choose(rng).unwrap();
            values.fill_with(|| 1.0 - width * rng.random::<f64>());
            values[..rng.random_range(1..=rank.min(3))]
                .fill_with(|| 1.0 + tolerance * between(0.3, 30.0, rng));
        }
        "path" => values = (0..size).map(|i| wave(i, size)).collect(),
        "mesh" => {
            let side = size.isqrt() + 1;
            values = (0..size).map(|i| wave(side - 1 - i / side, side) + wave(i % side, side)).collect();
        }
        "near ties" | "copies" => {
            for _ in 0..rng.random_range(1..4) {
                let (first, count) = (rng.random_range(0..rank), between(1.0, 40.0, rng) as usize);
                let width = if family == "copies" { 0.0 } else { tolerance * between(1e-3, 10.0, rng) };
                let top = values[first];
                values[first + 1..]
                    .iter_mut()
                    .take(count)
                    .for_each(|value| *value = top / (1.0 + width * rng.random::<f64>()));
            }
        }
        "shelf" => {
            let (first, width) = (rng.random_range(0..rank), tolerance * between(1e-4, 1.0, rng));
            let (top, count) = (values[first], between(3.0, size as f64, rng) as usize);
            values[first + 1..]
                .iter_mut()
                .take(count)
                .for_each(|value| *value = top / (1.0 + width * rng.random::<f64>()));
            values[first] *= 1.0 + tolerance * between(0.3, 30.0, rng);
        }
        "plateaus" => {
            let (length, slope) = (between(2.0, 200.0, rng) as usize, tolerance * between(1e-4, 1.0, rng));
            values = (0..size).map(|i| values[i / length] / (1.0 + slope * (i % length) as f64)).collect();
        }
        "spikes" => {
            values.fill_with(|| 1.0 - rng.random::<f64>().powf(2.0 / 3.0));
            values[..rng.random_range(1..=rank)].fill_with(|| between(1.0, 100.0, rng));
        }
        _ => {}
    }
    values
}

fn diagonal(values: &[f64]) -> CsMat<f64> {
    let size = values.len();
    CsMat::new((size, size), (0..=size).collect(), (0..size).collect(), values.to_vec())
}

/// The per-vector error of the vectors and the values, beyond the rounding of `f64`. `truth` is descending.
fn error(matrix: &CsMat<f64>, truth: &[f64], found: &Decomposition) -> f64 {
    let (u, rank) = (found.svd.u.to_double(), found.svd.values.len());
    let mut images = vec![vec![0.0; rank]; matrix.cols()];
    for (value, (row, column)) in matrix.iter() {
        images[column].iter_mut().zip(u.row(row)).for_each(|(sum, entry)| *sum += value * entry);
    }
    let of_triplet = |index: usize| {
        let length: f64 = (0..u.rows()).map(|row| u.row(row)[index].powi(2)).sum();
        let captured = images.iter().map(|image| image[index].powi(2)).sum::<f64>() / length;
        let [vector, value] =
            [captured, found.svd.values[index].powi(2)].map(|square| (square - truth[index].powi(2)).abs());
        (vector.max(value) - 1e-12 * truth[0] * truth[index]) / truth[rank].powi(2)
    };
    (0..rank).map(of_triplet).fold(0.0, f64::max)
}

/// How `found` breaks the promise, if it does.
fn fault(matrix: &CsMat<f64>, truth: &[f64], found: &Decomposition, tolerance: f64) -> Option<String> {
    let (error, printed) = (error(matrix, truth, found), found.svd.error);
    if error > tolerance || error > (3.0 * printed).max(tolerance / 10.0) {
        return Some(format!("the error is {error:.1e}, and is given as {printed:.1e}"));
    }
    let Vectors::Double(u) = &found.svd.u else { return None };
    let off = crate::plain::orthonormality(&crate::plain::array(u));
    (off > 1e-13).then(|| format!("U is {off:.1e} from orthonormal"))
}

fn solve(
    matrix: &CsMat<f64>,
    backend: &str,
    rank: usize,
    tolerance: f64,
    seed: u64,
) -> crosslsa_svd::Result<Decomposition> {
    TruncatedSvd::new(rank)
        .tolerance(tolerance)
        .seed(seed)
        .backend(Some(backend.parse().unwrap()))
        .compute(matrix)
}

fn descending(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_by(|a, b| b.total_cmp(a));
    values
}

#[test]
fn random_spectra() {
    let setting = |name: &str, usual: u64| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (first, count) = (setting("CROSSLSA_SPECTRA_SEED", 0), setting("CROSSLSA_SPECTRA", 150));
    let (mut faults, mut given_up) = (Vec::new(), 0);
    for seed in first..first + count {
        let mut rng = seeded(seed);
        let family = FAMILIES[seed as usize % FAMILIES.len()];
        let backends = [
            "lanczos",
            "lanczos",
            "lanczos:block=16",
            "lanczos:block=4,memory=0",
            "randomized:iterations=500",
        ];
        let backend = *backends.choose(&mut rng).unwrap();
        let (size, rank) = (between(300.0, 4000.0, &mut rng) as usize, between(1.0, 70.0, &mut rng) as usize);
        let tolerance = *[0.1, 1e-2, 1e-3, 1e-3, 1e-4, 1e-6, 1e-9].choose(&mut rng).unwrap();
        let mut values = spectrum(family, size, rank, tolerance, &mut rng);
        values.shuffle(&mut rng);
        let matrix = diagonal(&values);
        let fault = match solve(&matrix, backend, rank, tolerance, seed) {
            Ok(found) => fault(&matrix, &descending(values), &found, tolerance),
            // Power iteration cannot finish a flat spectrum, nor can a tiny basis, and both say so.
            Err(Error::NotConverged { .. })
                if backend.contains("iterations") || backend.contains("memory") =>
            {
                given_up += 1;
                None
            }
            Err(error) => Some(error.to_string()),
        };
        let case =
            format!("seed {seed}, {family} of {size}, {backend}, rank {rank}, tolerance {tolerance:e}");
        faults.extend(fault.map(|fault| format!("{case}: {fault}")));
    }
    println!("{count} spectra: {} faults; {given_up} given up", faults.len());
    assert!(faults.is_empty() && given_up < count / 8 + 1, "{}", faults.join("\n"));
}

#[test]
fn one_value_just_above_very_many_equal_ones() {
    let mut values = vec![1.0; 50_000];
    values[777] = 1.01;
    for backend in ["lanczos", "lanczos:block=16", "randomized"] {
        let found = solve(&diagonal(&values), backend, 1, 1e-3, 0).unwrap();
        assert_eq!(fault(&diagonal(&values), &descending(values.clone()), &found, 1e-3), None, "{backend}");
    }
}

#[test]
fn a_million_rows_that_all_round_the_same_way() {
    // Each pair of columns has its own rows, all (0.3, 0.7), and so one singular value.
    let counts = [1_000_000usize, 90_000, 40_000, 30_000];
    let pairs = counts
        .iter()
        .enumerate()
        .flat_map(|(pair, &count)| std::iter::repeat_n([2 * pair, 2 * pair + 1], count));
    let (rows, columns) = (counts.iter().sum::<usize>(), 40);
    let matrix = CsMat::new(
        (rows, columns),
        (0..=rows).map(|row| 2 * row).collect(),
        pairs.flatten().collect(),
        [0.3, 0.7].repeat(rows),
    );
    let truth = counts.map(|count| (0.58 * count as f64).sqrt());
    for backend in ["gram", "lanczos", "lanczos:block=16", "randomized"] {
        let found = solve(&matrix, backend, 2, 1e-3, 0).unwrap();
        assert!(matches!(found.svd.u, Vectors::Single(_)));
        assert_eq!(fault(&matrix, &truth, &found, 1e-3), None, "{backend}");
    }
}

//! `crosslsa svd`.

use crosslsa::files::matrix::write_npy;

use crate::sandbox::Sandbox;

const BANNER: &str = "%%MatrixMarket matrix coordinate real general\n";

fn dense(sandbox: &Sandbox, name: &str) -> Vec<Vec<f64>> {
    let matrix = crosslsa::files::matrix::read(&sandbox.path(name)).unwrap().to_dense();
    matrix.outer_iter().map(|row| row.to_vec()).collect()
}

/// U Σ Vᵀ of the factors in `out`.
fn multiplied(sandbox: &Sandbox) -> Vec<f64> {
    let (u, vt) = (dense(sandbox, "out/u.npy"), dense(sandbox, "out/vt.npy"));
    let s = numbers(sandbox, "out/s.npy");
    let entry = |row: &[f64], column: usize| (0..s.len()).map(|at| row[at] * s[at] * vt[at][column]).sum();
    u.iter().flat_map(|row| (0..vt[0].len()).map(|column| entry(row, column))).collect()
}

/// The `f64` numbers of a `.npy` file.
fn numbers(sandbox: &Sandbox, name: &str) -> Vec<f64> {
    let bytes = sandbox.read(name);
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    bytes[start..].as_chunks().0.iter().map(|&number| f64::from_le_bytes(number)).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], bound: f64) {
    let near =
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < bound);
    assert!(near, "{found:?}");
}

#[test]
fn the_factors_multiply_back_to_the_matrix() {
    let (sandbox, entries) = (Sandbox::new(), [-3.0, 1.0, 0.0, 2.0, 4.0, 0.5]);
    sandbox.write("a.mtx", format!("{BANNER}3 2 5\n1 1 -3\n1 2 1\n2 2 2\n3 1 4\n3 2 0.5\n"));
    sandbox.write("array.mtx", "%%MatrixMarket matrix array real general\n3 2\n-3\n0\n4\n1\n2\n0.5\n");
    let mut array = Vec::new();
    write_npy(&mut array, &[3, 2], &entries.map(|entry| entry as f32)).unwrap();
    sandbox.write("a.npy", array);
    for file in ["a.mtx", "array.mtx", "a.npy"] {
        for backend in ["dense", "gram", "lanczos", "randomized"] {
            for (tolerance, bound) in [(1e-3, 1e-5), (0.0, 1e-14)] {
                let row = &sandbox
                    .rows(&format!("svd {file} --rank 2 --svd {backend} --tol {tolerance} -o out"))[0];
                assert_eq!(row["backend"], backend);
                assert_near(&multiplied(&sandbox), &entries, bound);
            }
        }
    }
}

#[test]
fn a_pca_writes_its_means_and_scales_and_a_later_run_takes_them_away() {
    // The columns are 1e6 + (-1, 0, 1), and 4 + 2 times the same.
    let sandbox = Sandbox::new();
    sandbox.write("a.mtx", format!("{BANNER}3 2 6\n1 1 999999\n2 1 1e6\n3 1 1000001\n1 2 2\n2 2 4\n3 2 6\n"));
    let row = &sandbox.rows("svd a.mtx --center --scale --variance 0.9 --residuals -o out")[0];
    assert!(row["rank"] == "1" && row["variance"].parse::<f64>().unwrap() > 0.9999, "{row:?}");
    assert_near(&multiplied(&sandbox), &[-1.0, -1.0, 0.0, 0.0, 1.0, 1.0], 1e-6);
    assert_near(&numbers(&sandbox, "out/column-means.npy"), &[1e6, 4.0], 1e-9);
    assert_near(&numbers(&sandbox, "out/column-scales.npy"), &[1.0, 2.0], 1e-9);
    assert_near(&numbers(&sandbox, "out/triplet-residuals.npy"), &[0.0], 1e-6);

    sandbox.rows("svd a.mtx --rank 1 --start out -o out");
    assert_eq!(std::fs::read_dir(sandbox.path("out")).unwrap().count(), 3);
    sandbox.fails("svd a.mtx --variance 90 -o out", &["share of the variance", "at most 1"]);
}

#[test]
fn two_processes_write_the_same_bytes() {
    let sandbox = Sandbox::with_demo();
    sandbox.rows("matrix en=en.txt id=id.txt --tokenizer char:n=3-4 -o a.mtx");
    for backend in ["dense", "lanczos", "randomized"] {
        let run = |seed: u64| {
            sandbox.rows(&format!("svd a.mtx --rank 20 --svd {backend} --threads 3 --seed {seed} -o out"));
            ["u", "s", "vt"].map(|name| sandbox.read(&format!("out/{name}.npy")))
        };
        assert!(run(5) == run(5), "{backend}");
        assert_eq!(run(5) == run(6), backend == "dense");
    }
}

#[test]
fn a_bad_matrix_or_rank_gets_a_clear_error_and_leaves_the_old_factors() {
    let sandbox = Sandbox::new();
    sandbox.write("out/u.npy", "old").write("zero.mtx", format!("{BANNER}4 3 1\n1 1 0\n"));
    sandbox.write("nan.mtx", format!("{BANNER}2 2 2\n1 1 1\n2 2 NaN\n"));
    sandbox.write("huge.mtx", format!("{BANNER}3000000 3000000 1\n1 1 1\n"));
    sandbox.fails("svd zero.mtx --rank 1 -o out", &["zero.mtx", "no non-zero entry"]);
    sandbox.fails("svd nan.mtx --rank 1 -o out", &["nan.mtx", "line 4", "NaN"]);
    sandbox.fails("svd huge.mtx --rank 50% -o out", &["huge.mtx", "GiB of memory", "lower the rank"]);
    sandbox.fails("svd huge.mtx --rank 1 --svd dense -o out", &["GiB of memory", "another backend"]);
    sandbox.fails("svd zero.mtx --rank 0 -o out", &["no rank"]);
    sandbox.fails("svd zero.mtx --tol 2 -o out", &["tolerance"]);
    assert_eq!(sandbox.read("out/u.npy"), b"old");
}

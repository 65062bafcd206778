//! `crosslsa svd`.

use crate::sandbox::Sandbox;

const BANNER: &str = "%%MatrixMarket matrix coordinate real general\n";

fn dense(sandbox: &Sandbox, name: &str) -> Vec<Vec<f64>> {
    let matrix = crosslsa::files::matrix::read(&sandbox.path(name)).unwrap().to_dense();
    matrix.outer_iter().map(|row| row.to_vec()).collect()
}

#[test]
fn the_factors_multiply_back_to_the_matrix() {
    let sandbox = Sandbox::new();
    sandbox.write("a.mtx", format!("{BANNER}3 2 2\n1 1 -3\n2 2 2\n"));
    for backend in ["dense", "lanczos", "randomized"] {
        let row = &sandbox.rows(&format!("svd a.mtx --rank 2 --svd {backend} -o out"))[0];
        assert!(
            row["backend"] == backend
                && ["seconds", "error", "products"].iter().all(|name| row.contains_key(*name))
        );
        let found = [dense(&sandbox, "out/u.npy").concat(), dense(&sandbox, "out/vt.npy").concat()].concat();
        let expected = [-1., 0., 0., 1., 0., 0., 1., 0., 0., 1.];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{backend}: {found:?}");
    }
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

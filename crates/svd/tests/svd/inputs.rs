//! Every kind of input, and what is asked for beside the factors.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crosslsa_svd::faer::Mat;
use crosslsa_svd::ndarray::{Array2, Axis, Slice};
use crosslsa_svd::sprs::{CsMatI, SpIndex};
use crosslsa_svd::{Dense, Error, Matrix, Result, TruncatedSvd, from_fn};

use crate::plain::*;

fn by(backend: &str, rank: usize) -> TruncatedSvd {
    TruncatedSvd::new(rank).backend(Some(backend.parse().unwrap()))
}

#[test]
fn sparse_matrices_of_any_index_type() {
    fn typed<I: SpIndex + bytemuck::Pod, P: SpIndex + bytemuck::Pod>(matrix: &Array2<f64>) {
        let typed: CsMatI<f64, I, P> = sparse(matrix).to_other_types();
        let svd = TruncatedSvd::new(4);
        assert_solves(matrix, &svd.compute(&typed).unwrap().into_ndarray(), 1e-3);
        assert_solves(matrix, &svd.compute(&typed.to_csc()).unwrap().into_ndarray(), 1e-3);
        let some_rows = svd.compute(typed.slice_outer(20..80)).unwrap().into_ndarray();
        assert_solves(&matrix.slice_axis(Axis(0), (20..80).into()).to_owned(), &some_rows, 1e-3);
    }
    let matrix = random(90, 70, 0.2);
    typed::<usize, usize>(&matrix);
    typed::<i32, i32>(&matrix);
    typed::<i64, i64>(&matrix);
    typed::<u16, u32>(&matrix);
}

#[test]
fn dense_matrices_of_any_layout() {
    let whole = random(700, 130, 1.0) - 0.1;
    let views = [
        whole.view(),
        whole.t(),
        whole.slice_axis(Axis(1), (3..40).into()),
        whole.slice_each_axis(|_| Slice::new(0, None, -2)),
        whole.slice_axis(Axis(0), (..90).into()),
    ];
    for (view, backend) in views.into_iter().flat_map(|view| BACKENDS.map(|backend| (view, backend))) {
        for tolerance in [1e-3, 0.0] {
            let found = by(backend, 18).tolerance(tolerance).compute(view).unwrap();
            assert_solves(&view.to_owned(), &found.into_ndarray(), tolerance);
        }
    }
    let single = Mat::from_fn(700, 130, |i, j| whole[[i, j]] as f32);
    let (u, s, v) = TruncatedSvd::new(3).compute(&single).unwrap().into_faer::<f32>();
    assert_eq!((u.shape(), v.shape()), ((700, 3), (130, 3)));
    assert!((f64::from(s[0]) / singular_values(&whole)[0] - 1.0).abs() < 1e-5);
}

#[test]
fn an_entry_that_is_not_finite_is_named() {
    let mut matrix = random(9, 7, 1.0);
    matrix[[4, 2]] = f64::NAN;
    let compressed = sparse(&matrix);
    for input in
        [Matrix::from(&matrix), Matrix::from(&compressed), matrix.slice_axis(Axis(1), (..3).into()).into()]
    {
        let error = TruncatedSvd::new(2).compute(input).unwrap_err().to_string();
        assert_eq!(error, "the matrix holds NaN in row 5, column 3 (counted from 1)");
    }
}

#[test]
fn an_operator_of_any_magnitude() {
    let matrix = random(150, 220, 0.3);
    for (backend, factor) in
        BACKENDS.into_iter().flat_map(|backend| [1.0, 1e-200, 1e12].map(|factor| (backend, factor)))
    {
        let product = |x: &Dense<f64>| Ok(dense(&(matrix.dot(&array(x)) * factor)));
        let operator = from_fn(matrix.dim(), product, |y| Ok(dense(&(matrix.t().dot(&array(y)) * factor))));
        let (u, s, v) = by(backend, 5).compute_operator(&operator).unwrap().into_ndarray::<f64>();
        assert_solves(&matrix, &(u, s / factor, v), 1e-3);
    }
}

#[test]
fn a_faulty_operator_is_a_clear_error() {
    type Fault = fn(Dense<f64>) -> Result<Dense<f64>>;
    let matrix = random(150, 90, 0.3);
    let faults: [(Fault, &str); 3] = [
        (|_| Err(Error::invalid("the disk is gone")), "the disk is gone"),
        (|right| Ok(Dense::from_fn(right.rows(), right.columns(), |_, _| f64::NAN)), "its product holds NaN"),
        (|right| Ok(Dense::zeros(right.rows() - 1, right.columns())), "its product is 149 x"),
    ];
    for (backend, (fault, message)) in
        BACKENDS.into_iter().flat_map(|backend| faults.map(|fault| (backend, fault)))
    {
        for sound_calls in [0, 1] {
            let calls = AtomicUsize::new(0);
            let product = |x: &Dense<f64>| {
                let right = dense(&matrix.dot(&array(x)));
                if calls.fetch_add(1, Relaxed) < sound_calls { Ok(right) } else { fault(right) }
            };
            let operator = from_fn(matrix.dim(), product, |y| Ok(dense(&matrix.t().dot(&array(y)))));
            let error = by(backend, 3).compute_operator(&operator).unwrap_err().to_string();
            assert!(error.contains(message), "{backend}: {error}");
        }
    }
    let square = random(60, 60, 0.3);
    let product = |x: &Dense<f64>| Ok(dense(&square.dot(&array(x))));
    let error = TruncatedSvd::new(3).compute_operator(&from_fn((60, 60), product, product)).unwrap_err();
    assert!(error.to_string().contains("not that of the transpose"), "{error}");
}

#[test]
fn a_good_start_saves_products_and_a_bad_one_spoils_nothing() {
    let matrix = random(500, 400, 0.05);
    let compressed = sparse(&matrix);
    for backend in ITERATIVE {
        let svd = by(backend, 6).tolerance(0.0);
        let cold = svd.compute(&compressed).unwrap().svd;
        for start in [cold.u.clone(), cold.v.clone().unwrap()] {
            let warm = svd.clone().start(start).compute(&compressed).unwrap();
            assert!(
                warm.svd.products < cold.products,
                "{backend}: {} and {}",
                warm.svd.products,
                cold.products
            );
            assert_solves(&matrix, &warm.into_ndarray(), 0.0);
        }
        let all = by(backend, 7).tolerance(0.0).compute(&compressed).unwrap().into_ndarray::<f64>().2;
        let without_the_first = dense(&all.slice_axis(Axis(1), (1..).into()).to_owned());
        assert_solves(
            &matrix,
            &svd.start(without_the_first).compute(&compressed).unwrap().into_ndarray(),
            1e-8,
        );
    }
}

#[test]
fn residuals_are_those_worked_out_from_the_factors() {
    let matrix = random(300, 400, 0.1);
    let found = by("lanczos", 5).tolerance(1e-5).residuals(true).compute(&sparse(&matrix)).unwrap();
    let residuals = found.residuals.clone().unwrap();
    let (u, s, v) = found.into_ndarray::<f64>();
    let differences = [matrix.dot(&v) - &u * &s, matrix.t().dot(&u) - &v * &s];
    for (index, residual) in residuals.iter().enumerate() {
        let lengths = differences.each_ref().map(|all| all.column(index).dot(&all.column(index)).sqrt());
        assert!((residual - lengths[0].max(lengths[1])).abs() < 1e-13);
    }
    assert!(residuals[4] > 1e-11);
}

#[test]
fn a_tolerance_of_zero_is_full_precision() {
    let matrix = random(500, 400, 0.05);
    for (backend, rank) in BACKENDS.into_iter().flat_map(|backend| [1, 2, 30].map(|rank| (backend, rank))) {
        let found = by(backend, rank).tolerance(0.0).residuals(true).compute(&sparse(&matrix)).unwrap();
        let worst =
            found.residuals.iter().flatten().fold(0.0, |most: f64, &one| most.max(one)) / found.svd.values[0];
        assert!(worst < 1e-12, "{backend}, rank {rank}: {worst:e}");
        assert_solves(&matrix, &found.into_ndarray(), 0.0);
    }
}

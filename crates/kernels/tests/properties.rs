//! Each kernel against plain loops or faer. `.ci/run` repeats these at each instruction set.

use crosslsa_core::{Dense, Operator, Panel, Sparse};
use crosslsa_kernels::*;
use faer::Mat;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;

fn config() -> ProptestConfig {
    ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

fn mat<T: Scalar>(dense: &Dense<T>) -> Mat<f64> {
    Mat::from_fn(dense.rows(), dense.columns(), |i, j| dense.row(i)[j].into())
}

fn random(rows: usize, columns: usize, seed: u64) -> Dense {
    Block::random(&Layout::new(rows, 16), columns, &mut seeded(seed)).to_dense()
}

fn gram<T: Scalar>(operator: &dyn Operator, x: &Dense<T>) -> Mat<f64> {
    let mut product = x.clone();
    operator.gram_product(Panel::new(x.values(), product.values_mut())).unwrap();
    mat(&product)
}

/// Holds the products of `operator` with `width` vectors to those of `matrix`, which has its entries.
fn check_products(operator: &dyn Operator, matrix: &Sparse, width: usize, seed: u64) {
    let (x, y) = (random(matrix.cols(), width, seed), random(matrix.rows(), width, seed).cast::<f64>());
    let product = operator.product(&x.clone().into()).unwrap().into_single();
    assert_close(mat(&product), plain_product(matrix.view(), &mat(&x)), 1e-5);
    let product = operator.transposed_product(&y.clone().into()).unwrap().into_double();
    assert_close(mat(&product), plain_product(matrix.transpose_view(), &mat(&y)), 1e-13);

    let tall = if matrix.cols() > matrix.rows() { matrix.transpose_view() } else { matrix.view() };
    let expected = |x: &Mat<f64>| plain_product(tall.transpose_view(), &plain_product(tall, x));
    let x = random(tall.cols(), 1 + width % 16, seed);
    assert_close(gram(operator, &x.cast::<f64>()), expected(&mat(&x)), 1e-13);
    assert_close(gram(operator, &x), expected(&mat(&x)), 1e-5);
    if let Some(whole) = operator.gram_matrix(false) {
        assert_close(mat(&whole), expected(&Mat::identity(tall.cols(), tall.cols())), 1e-13);
    }
}

/// Rows whose lengths fall as in text, from all columns to none.
fn zipf_matrix(rows: usize, columns: usize, seed: u64) -> Sparse {
    let (mut rng, mut offsets, mut indices) = (seeded(seed), vec![0], Vec::new());
    for row in 0..rows {
        let mut picked: Vec<u32> =
            (0..3 * columns / (1 + row * row)).map(|_| rng.random_range(0..columns as u32)).collect();
        picked.extend((0..rng.random_range(0..7)).map(|_| rng.random_range(0..columns as u32)));
        picked.sort_unstable();
        picked.dedup();
        indices.extend(picked);
        offsets.push(indices.len());
    }
    let values = indices.iter().map(|_| rng.random_range(-1.0..1.0)).collect();
    Sparse::new((rows, columns), offsets, indices, values)
}

/// `sparse * x`, entry by entry.
fn plain_product(sparse: crosslsa_core::SparseView, x: &Mat<f64>) -> Mat<f64> {
    let mut product = Mat::zeros(sparse.rows(), x.ncols());
    for (&value, (i, j)) in sparse.iter() {
        (0..x.ncols()).for_each(|c| product[(i as usize, c)] += f64::from(value) * x[(j as usize, c)]);
    }
    product
}

#[track_caller]
fn assert_close(found: Mat<f64>, expected: Mat<f64>, tolerance: f64) {
    assert_eq!(found.shape(), expected.shape());
    let error = (&found - &expected).norm_max();
    assert!(error <= tolerance * expected.norm_max().max(1.0), "off by {error}");
}

/// Two rows in three are `density` full, and the third is nearly empty.
fn crowded_matrix(rows: usize, columns: usize, density: f64) -> Sparse {
    let (mut rng, mut offsets, mut indices) = (seeded(3), vec![0], Vec::new());
    for row in 0..rows {
        indices.extend(
            (0..columns as u32).filter(|_| rng.random_bool(if row % 3 == 0 { 0.02 } else { density })),
        );
        offsets.push(indices.len());
    }
    let values = indices.iter().map(|_| rng.random_range(-1.0..1.0)).collect();
    Sparse::new((rows, columns), offsets, indices, values)
}

#[test]
fn gram_products_are_right_when_tiled_full_or_shared_among_threads() {
    for (threads, matrix) in [
        (1, zipf_matrix(30_000, 700, 1)),
        (3, zipf_matrix(30_000, 3000, 1)),
        (5, zipf_matrix(30_000, 9000, 1)),
        (1, crowded_matrix(50, 7, 1.0)),
        (2, zipf_matrix(30_000, 9000, 1).map(|_| 0.5)),
        (3, other_order(crowded_matrix(12_000, 40, 0.6).view())),
        (1, crowded_matrix(40_000, 7, 0.6)),
        (3, crowded_matrix(1000, 301, 0.5)),
    ] {
        let operator = SparseOperator::new((&matrix).into()).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for width in [1, 2, 4, 8, 16] {
            let x = random(matrix.cols(), width, 2);
            let expected = plain_product(matrix.transpose_view(), &plain_product(matrix.view(), &mat(&x)));
            assert_close(pool.install(|| gram(&operator, &x)), expected, 1e-5);
        }
    }
}

#[test]
fn long_sums_of_equal_terms_lose_no_more_than_short_ones() {
    let rows = 1 << 21;
    let values = [0.3f32, 0.7].repeat(rows);
    let sparse =
        Sparse::new((rows, 5), (0..=rows).map(|row| 2 * row).collect(), [0, 1].repeat(rows), values.clone());
    let full =
        Sparse::new((rows, 2), sparse.proper_indptr().to_vec(), sparse.indices().to_vec(), values.clone());
    let operators: [&dyn Operator; 3] = [
        &SparseOperator::new((&sparse).into()).unwrap(),
        &SparseOperator::new((&full).into()).unwrap(),
        &DenseOperator::new(faer::MatRef::from_row_major_slice(&values, rows, 2)).unwrap(),
    ];
    let assert_near =
        |sum: f64, term: f64| assert!((sum / (term * rows as f64) - 1.0).abs() < 2.5e-5, "{sum}");
    let equal = |rows: usize, columns: usize| Dense::new(rows, columns, vec![0.9f32; rows * columns]);
    for (operator, width) in operators.into_iter().flat_map(|operator| [(operator, 1), (operator, 16)]) {
        assert_near(gram(operator, &equal(operator.shape().short(), width))[(1, 0)], 0.63);
        assert_near(operator.contract(&equal(rows, 1).into()).unwrap().into_double().row(1)[0], 0.63);
    }
    let block = Block::from_dense(&Layout::new(rows, 2), &equal(rows, 2));
    assert_near(inner(block.view(), block.view())[(0, 1)], 0.81);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn sparse_products_agree_with_plain_ones(rows in 1..90usize, columns in 1..90usize, width in 1..150usize, csc: bool, seed: u64) {
        let matrix = zipf_matrix(rows, columns, seed);
        let matrix = if csc { other_order(matrix.view()) } else { matrix };
        check_products(&SparseOperator::new((&matrix).into()).unwrap(), &matrix, width, seed);
    }

    #[test]
    fn dense_products_agree_with_plain_ones(rows in 1..500usize, columns in 1..200usize, width in 1..40usize, by_rows: bool, seed: u64) {
        let matrix = crowded_matrix(rows, columns, 0.9);
        let (lanes, turned) = (matrix.to_dense(), matrix.transpose_view().to_dense());
        let view = faer_view(if by_rows { lanes.view() } else { turned.t() });
        check_products(&DenseOperator::new(view).unwrap(), &matrix, width, seed);
    }

    #[test]
    fn changing_the_order_agrees_with_sprs(rows in 1..20_000usize, columns in 1..300usize, seed: u64) {
        let matrix = zipf_matrix(rows, columns, seed);
        prop_assert!(other_order(matrix.view()) == matrix.to_other_storage());
    }

    #[test]
    fn tall_products_agree_with_faer(rows in 1..3000usize, left in 1..50usize, right in 1..50usize, width in 1..17usize, seed: u64) {
        let (a, b) = (random(rows, left, seed), random(rows, right, !seed));
        let (mut tall, mut other) = (Block::from_dense(&Layout::new(rows, width), &a), Block::from_dense(&Layout::new(rows, width), &b));
        assert_close(inner(tall.view(), other.view()), mat(&a).transpose() * mat(&b), 1e-5);
        assert_close(symmetric_inner(tall.view(), tall.view()), mat(&a).transpose() * mat(&a), 1e-5);

        let small = mat(&random(left, right, seed));
        other.subtract_product(tall.view(), small.as_ref());
        assert_close(mat(&other.to_dense()), mat(&b) - mat(&a) * &small, 1e-5);
        let small = small.subcols(0, right.min(left));
        tall.transform(small);
        assert_close(mat(&tall.to_dense()), mat(&a) * small, 1e-5);
    }

    #[test]
    fn appending_joins_the_columns(widths in prop::collection::vec(1..40usize, 1..5), panel in 1..17usize) {
        let layout = Layout::new(7, panel);
        let (all, mut joined) = (random(7, widths.iter().sum(), 0), Block::with_capacity(&layout, 160));
        for width in widths {
            let part = Dense::from_fn(7, width, |i, j| all.row(i)[joined.columns() + j]);
            joined.append(Block::from_dense(&layout, &part).view());
        }
        prop_assert_eq!(joined.to_dense(), all);
    }

    #[test]
    fn orthonormalising_survives_lost_rank(columns in 1..40usize, rank in 0..40usize, decay in 0.0..1.0f64, seed: u64) {
        let scaled = Mat::from_fn(rank, rank, |i, j| if i == j { 10f64.powf(-decay * i as f64) } else { 0.0 });
        let original = mat(&random(100, rank, seed)) * scaled * mat(&random(rank, columns, !seed));
        let mut block = Block::from_dense(&Layout::new(100, columns), &Dense::from_fn(100, columns, |i, j| original[(i, j)] as f32));
        let triangle = orthonormalize(&mut block, &[], &mut seeded(seed)).unwrap();
        let q = mat(&block.to_dense());
        assert_close(q.transpose() * &q, Mat::identity(columns, columns), 1e-4);
        assert_close(q * triangle, original, 1e-4);
    }

    #[test]
    fn band_eigenpairs_agree_with_the_dense_solver(blocks in 1..12usize, width in 1..18usize, share in 0.0..1.0f64, seed: u64) {
        let mut band = Band::default();
        for block in 0..blocks {
            let coupling = mat(&random(width, width * block.min(1), seed ^ block as u64));
            let diagonal = mat(&random(width, width, !seed ^ block as u64)) + Mat::<f64>::identity(width, width) * 3.0 * width as f64;
            band.push_block(coupling.as_ref(), diagonal.as_ref());
        }
        let (values, vectors) = small::eigen(band.to_dense().as_ref(), true).unwrap();
        let determinant: f64 = values.iter().map(|value| (value - 1.5).abs().ln()).sum();
        prop_assert!((band.log_determinants(band.size(), &[1.5])[0] - determinant).abs() < 1e-8);
        let indices = (share * 0.5 * band.size() as f64) as usize..1 + (share * band.size() as f64) as usize;
        let (found, found_vectors) = band.eigenpairs(indices.clone(), false).unwrap();
        for (column, index) in indices.enumerate() {
            prop_assert!((found[column] - values[index]).abs() < 1e-9);
            prop_assert!((found_vectors.col(column).transpose() * vectors.col(index)).abs() > 1.0 - 1e-10);
            prop_assert!((band.eigenvalue(index, 0.0, |_| 1e-6) - values[index]).abs() <= 1e-6);
        }
    }

    #[test]
    fn a_band_of_whole_panels_agrees_with_the_dense_solver(blocks in 3..9usize, count in 1..40usize, seed: u64) {
        let mut band = Band::default();
        for block in 0..blocks {
            let full = mat(&random(16, 16 * block.min(1), seed ^ block as u64));
            let triangle = Mat::from_fn(16, full.ncols(), |i, j| if i <= j { full[(i, j)] } else { 0.0 });
            let diagonal = mat(&random(16, 16, !seed ^ block as u64)) + Mat::<f64>::identity(16, 16) * 48.0;
            band.push_block(triangle.as_ref(), diagonal.as_ref());
        }
        let dense = band.to_dense();
        let (values, vectors) = small::eigen(dense.as_ref(), true).unwrap();
        for found in [band.eigenpairs(0..count, true), small::leading_eigen(dense.as_ref(), count)] {
            let (found, found_vectors) = found.unwrap();
            for index in 0..count {
                prop_assert!((found[index] - values[index]).abs() < 1e-9);
                prop_assert!((found_vectors.col(index).transpose() * vectors.col(index)).abs() > 1.0 - 1e-10);
            }
        }
    }

    #[test]
    fn nearest_agrees_with_sorting(queries in 0..40usize, items in 0..1300usize, n in 0..9usize, seed: u64) {
        // Small whole numbers make the scores exact, and ties common.
        let whole = |rows, seed| { let dense = random(rows, 5, seed); Dense::from_fn(rows, 5, |i, j| (4.0 * dense.row(i)[j]).round()) };
        let (queries, items) = (whole(queries, seed), whole(items, !seed));
        for (query, found) in nearest(&queries, &items, n).into_iter().enumerate() {
            let score = |item: usize| queries.row(query).iter().zip(items.row(item)).map(|(a, b)| a * b).sum::<f32>();
            let mut expected: Vec<Hit> = (0..items.rows()).map(|item| Hit { index: item as u32, score: score(item) }).collect();
            expected.sort_by(|a, b| b.score.partial_cmp(&a.score).unwrap());
            prop_assert_eq!(&found[..], &expected[..n.min(items.rows())]);
        }
    }
}

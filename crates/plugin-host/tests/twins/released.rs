//! Each side of the ABI beside the other's first release. `fixture/released` holds that header, which never changes.

use std::process::Command;
use std::sync::Mutex;

use crosslsa_conformance::weighting::weigh;
use crosslsa_core::*;
use crosslsa_kernels::SparseOperator;
use crosslsa_plugin_fixture as fixture;

use crate::on_a_team;

fn released<T: Kind + ?Sized>(name: &str) -> Instance<T> {
    let (directory, mut registry) = (tempfile::tempdir().unwrap(), Registry::default());
    crosslsa_plugin_host::load(&mut registry, &fixture::released(directory.path(), name)).unwrap();
    registry.build(&Spec::named(name)).unwrap()
}

/// 6 x 2, with the singular values 5 and 1 times `unit`, and (1, 0) as the first right vector.
fn matrix(unit: f64) -> Sparse<f64> {
    Sparse::new((6, 2), vec![0, 1, 2, 2, 2, 2, 3], vec![0, 1, 0], vec![3.0 * unit, unit, 4.0 * unit])
}

#[test]
fn a_released_weighting_and_tokenizer_work() {
    assert_eq!(weigh(&*released::<dyn Weighting>("faulty"), &[[2, 3]]).unwrap(), [[1.0, 1.0]]);
    let mut tokens = Tokens::with_spans();
    released::<dyn Tokenizer>("faulty").tokenize(&Language::new("fr"), &["a é"], &mut tokens).unwrap();
    assert!(tokens.of(0).eq(["a", "é"]) && tokens.spans().is_none());
}

/// Keeps the bytes of a number in the last Gram product.
struct Watched<'a>(SparseOperator<'a>, Mutex<Option<usize>>);

impl Operator for Watched<'_> {
    fn shape(&self) -> Shape {
        self.0.shape()
    }

    fn magnitude(&self) -> f64 {
        self.0.magnitude()
    }

    fn product(&self, x: &Vectors) -> Result<Vectors> {
        self.0.product(x)
    }

    fn transposed_product(&self, y: &Vectors) -> Result<Vectors> {
        self.0.transposed_product(y)
    }

    fn gram_product(&self, panel: Panel) -> Result<()> {
        *self.1.lock().unwrap() = Some(if matches!(panel, Panel::Single { .. }) { 4 } else { 8 });
        self.0.gram_product(panel)
    }
}

#[test]
fn a_released_backend_gets_fused_products_wherever_squares_fit() {
    let backend = released::<dyn SvdBackend>("power");
    let mut request = SvdRequest::new(1);
    request.tolerance = 0.0;
    let (single, double) = (Some(4), Some(8));
    let fused = [(1.0, single), (1e8, single), (1e-8, single), (1e20, double), (1e-50, double)];
    for (unit, bytes) in fused.into_iter().chain([(1e300, None), (1e-300, None)]) {
        let matrix = matrix(unit);
        let operator = Watched(SparseOperator::new((&matrix).into()).unwrap(), None.into());
        let svd = backend.decompose(&operator, &request, &Monitor::default()).unwrap();
        assert!((svd.values[0] / unit - 5.0).abs() < 1e-12, "{unit:e}: {:?}", svd.values);
        assert_eq!(operator.1.into_inner().unwrap(), bytes, "{unit:e}");
    }
    assert_eq!(backend.cost(Shape::new(6, 2), &request), None);
}

#[test]
fn a_released_backend_gets_sums_over_the_processes() {
    let matrix = matrix(1.0).map(|&value| value as f32);
    let parts = on_a_team(&*released::<dyn SvdBackend>("power"), &matrix, &SvdRequest::new(1));
    assert!(parts.iter().all(|part| (part.values[0] - 5.0).abs() < 1e-12));
    let u: Vec<f64> = parts.into_iter().flat_map(|part| part.u.into_double().into_values()).collect();
    assert!(u.len() == 6 && (u[0] - 0.6).abs() < 1e-12 && (u[5] - 0.8).abs() < 1e-12, "{u:?}");
}

#[test]
fn the_sdk_works_under_a_released_host() {
    let directory = tempfile::tempdir().unwrap();
    let output =
        Command::new(fixture::released_host(directory.path())).arg(fixture::library()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    // For a single count in a document of the mean length, BM25 is idf / (1 + k1) = 2 / 2.2.
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "weight 0.91\ntexts 1\nvalues 1.00 0.50\ntexts 1\n"
    );
}

//! The same source, built in and as a plugin, gives the same results to the bit.

mod released;

use std::sync::{Arc, Mutex};

use crosslsa_conformance::{assert_passes, suites, tokenizer::tokenize, weighting::weigh};
use crosslsa_core::*;
use crosslsa_kernels::SparseOperator;
use crosslsa_plugin_fixture as fixture;

fn plugged() -> Registry {
    let mut registry = Registry::default();
    for _ in 0..2 {
        crosslsa_plugin_host::load(&mut registry, &fixture::library()).unwrap();
    }
    registry
}

/// The built-in and its twin, with the settings of `spec`.
fn twins<T: Kind + ?Sized>(built_in: Component<T>, spec: &str) -> [Instance<T>; 2] {
    let spec: Spec = spec.parse().unwrap();
    let twin = plugged().get::<T>(&format!("twin-{}", spec.name)).unwrap().clone();
    assert_eq!(twin.description.parameters, built_in.description.parameters);
    assert_eq!(twin.description.origin, Origin::Plugin(fixture::library().canonicalize().unwrap()));
    [built_in, twin].map(|component| component.build(&spec).unwrap())
}

fn counts() -> Vec<Vec<u32>> {
    (0..90u32)
        .map(|i| (0..70).map(|j| ((i * i + 3 * j * j + i * j) % 97).saturating_sub(85)).collect())
        .collect()
}

fn matrix() -> Sparse {
    let mut matrix = Sparse::zero((90, 70));
    for (index, &count) in counts().concat().iter().enumerate().filter(|(_, count)| **count > 0) {
        matrix.insert(index / 70, index % 70, count as f32);
    }
    matrix
}

#[test]
fn twins_conform() {
    let mut checks = suites(&plugged());
    checks.retain(|check| check.subject().component.starts_with("twin-"));
    assert_passes(checks);
}

#[test]
fn weights_are_the_same() {
    let [ours, theirs] =
        twins(fixture::bm25(), "bm25:k1=0.1,b=0.3").map(|one| weigh(&*one, &counts()).unwrap());
    assert_eq!(ours, theirs);
}

#[test]
fn tokens_are_the_same() {
    let language = Language { tag: "tr".into(), stop_words: vec!["ve".into()] };
    let [ours, theirs] = twins(fixture::grams(), "char:n=2-3,across=true,case=fold")
        .map(|one| tokenize(&*one, &language, &["IRMAK ve\0göl", "", "Straße 猫"]).unwrap());
    assert_eq!(ours, theirs);
}

#[test]
fn spans_are_the_same() {
    let [ours, theirs] = twins(fixture::whitespace(), "whitespace").map(|tokenizer| {
        let mut tokens = Tokens::with_spans();
        tokenizer.tokenize(&Language::new("de"), &["Große Straße", "", "猫 ja"], &mut tokens).unwrap();
        tokens
    });
    assert!(ours.spans().is_some());
    assert_eq!(ours, theirs);
}

/// A matrix that is known only by its products.
struct Hidden<'a>(&'a dyn Operator);

impl Operator for Hidden<'_> {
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
        self.0.gram_product(panel)
    }
}

/// The default request, one for full precision, and one with a warm start.
fn requests() -> [SvdRequest; 3] {
    let mut requests = [5, 1, 5].map(SvdRequest::new);
    requests[1].tolerance = 0.0;
    requests[2].start = Some(Arc::new(Dense::from_fn(70, 2, |i, j| ((i + j) % 3) as f64)));
    requests
}

#[test]
fn factors_are_the_same() {
    let backends = twins(fixture::lanczos(), "lanczos");
    for matrix in [matrix(), matrix().transpose_into(), matrix().map(|value| value * 1e30)] {
        let whole = SparseOperator::new((&matrix).into()).unwrap();
        for operator in [&whole as &dyn Operator, &Hidden(&whole)] {
            for request in requests() {
                let [ours, theirs] = backends.each_ref().map(|backend| {
                    let svd = backend.decompose(operator, &request, &Monitor::default()).unwrap();
                    (svd, backend.cost(operator.shape(), &request).unwrap())
                });
                assert_eq!(ours, theirs);
            }
        }
    }
}

/// What each of three processes makes of its rows of `matrix`. The last has none.
fn on_a_team(backend: &dyn SvdBackend, matrix: &Sparse, request: &SvdRequest) -> Vec<Svd> {
    on_threads(3, |team| {
        let ends = [0, matrix.rows() / 3, matrix.rows(), matrix.rows()];
        let own = matrix.slice_outer(ends[team.index()]..ends[team.index() + 1]).to_owned();
        let operator = SparseOperator::new((&own).into()).unwrap().spread(team, matrix.shape());
        backend.decompose(&operator, request, &Monitor::default()).unwrap()
    })
}

#[test]
fn factors_are_the_same_on_a_team() {
    let [ours, theirs] = twins(fixture::lanczos(), "lanczos");
    for request in requests() {
        assert_eq!(on_a_team(&*ours, &matrix(), &request), on_a_team(&*theirs, &matrix(), &request));
    }
}

/// Cancels at the first step, and keeps its name.
#[derive(Default)]
struct Impatient(Mutex<Vec<String>>);

impl Observer for Impatient {
    fn progress(&self, stage: &str, _: u64, _: Option<u64>) {
        self.0.lock().unwrap().push(stage.to_owned());
    }

    fn cancelled(&self) -> bool {
        true
    }
}

#[test]
fn progress_and_cancellation_cross_the_boundary() {
    let matrix = matrix();
    let operator = SparseOperator::new((&matrix).into()).unwrap();
    let [ours, theirs] = twins(fixture::lanczos(), "lanczos").map(|backend| {
        let observer = Arc::new(Impatient::default());
        let result = backend.decompose(&operator, &SvdRequest::new(5), &Monitor::new(observer.clone()));
        assert!(matches!(result, Err(Error::Cancelled)));
        observer.0.lock().unwrap().clone()
    });
    assert_eq!(ours, theirs);
}

//! Each mistake that a plugin can make gets an error that names its library.

use std::fs;
use std::path::Path;

use crosslsa_conformance::{tokenizer::tokenize, weighting::weigh};
use crosslsa_core::*;
use crosslsa_kernels::SparseOperator;
use crosslsa_plugin_fixture as fixture;
use crosslsa_plugin_host::{libraries_in, load};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, library: &Path, cause: &str) {
    let message = result.expect_err(cause).to_string();
    let name = library.file_name().unwrap().to_str().unwrap();
    assert!(message.contains(name) && message.contains(cause), "expected {name} and `{cause}` in: {message}");
}

/// Runs `job` with each fault in turn, and returns what it gives without one.
fn each_fault<T: std::fmt::Debug>(faults: &[(&str, &str)], job: impl Fn(&Registry) -> Result<T>) -> T {
    let directory = tempfile::tempdir().unwrap();
    let run = |library: &Path| {
        let mut registry = Registry::default();
        registry.register(fixture::bm25()).unwrap();
        let loaded = load(&mut registry, library);
        assert_eq!(registry.descriptions().len(), if loaded.is_ok() { 4 } else { 1 }, "all or nothing");
        loaded.and_then(|()| job(&registry))
    };
    for (fault, cause) in faults {
        let library = fixture::faulty(directory.path(), fault);
        assert_refused(run(&library), &library, cause);
    }
    // A later release's tables are larger, which is no fault.
    run(&fixture::faulty(directory.path(), "larger-table")).unwrap()
}

fn faulty<T: Kind + ?Sized>(registry: &Registry) -> Result<Instance<T>> {
    registry.build(&Spec::named("faulty"))
}

#[test]
fn files_that_are_no_library() {
    let directory = tempfile::tempdir().unwrap();
    let whole = fs::read(fixture::faulty(directory.path(), "none")).unwrap();
    let files: [(&str, &[u8], &str); 3] = [
        ("empty.so", b"", "cannot be loaded as a shared library"),
        ("text.so", &b"not a library\n".repeat(20), "cannot be loaded as a shared library"),
        ("cut.so", &whole[..whole.len() / 3], if cfg!(target_os = "linux") { "cut short" } else { "cannot" }),
    ];
    for (name, bytes, cause) in files {
        let file = directory.path().join(name);
        fs::write(&file, bytes).unwrap();
        assert_refused(load(&mut Registry::default(), &file), &file, cause);
    }
    assert_refused(load(&mut Registry::default(), directory.path()), directory.path(), "not a file");
    // The system's loader would have found this one.
    assert_refused(
        load(&mut Registry::default(), "libc.so.6".as_ref()),
        "libc.so.6".as_ref(),
        "No such file",
    );
}

#[test]
fn faulty_tables() {
    let faults = [
        ("crosslsa_other", "lacks the symbol `crosslsa_plugin_v1`"),
        ("crosslsa_plugin_v2", "built for ABI version 2, and this crosslsa has version 1"),
        ("other-version", "built for ABI version 7"),
        ("no-table", "the plugin's table is null"),
        ("no-components", "has no components"),
        ("small-table", "given as 16 bytes"),
        ("no-name", "name is missing"),
        ("bad-name", "`two words` is no name"),
        ("taken-name", "already taken (built-in)"),
        ("two-kinds", "exactly one"),
        ("no-create", "no `create` function"),
        ("bad-domain", "unknown domain 99"),
        ("bad-default", "the default of `n`"),
    ];
    assert_eq!(
        each_fault(&faults, |registry| Ok(faulty::<dyn Weighting>(registry)?.spec.to_string())),
        "faulty:n=0"
    );
}

#[test]
fn faulty_weightings() {
    let faults = [
        ("refusal", "no licence file"),
        ("endless-message", "xxxx"),
        ("strange-status", "status -7"),
        ("no-fit", "no `fit` function"),
        ("wide-state", "state width is 1000000"),
        ("infinite-state", "`fit` gave inf"),
        ("nan-weight", "`weigh` gave NaN"),
        ("skipped-weight", "or nothing, for result 1 of 2"),
    ];
    assert_eq!(
        each_fault(&faults, |registry| weigh(&*faulty::<dyn Weighting>(registry)?, &[[2, 3]])),
        [[1.0, 1.0]]
    );
}

#[test]
fn faulty_tokenizers() {
    let faults = [
        ("not-utf8", "not UTF-8"),
        ("blank-token", "blank token"),
        ("cut-character", "cut a character"),
        ("token-out-of-range", "1..99 of 3, are out of range"),
        ("text-out-of-range", "0..99, are out of range"),
        ("stray-token", "after the end of the last text"),
        ("null-array", "the token ends is null"),
        ("extra-text", "closed 2 texts of 1"),
        ("silence", "delivered no tokens"),
        ("echo", "twice"),
    ];
    let job =
        |registry: &Registry| tokenize(&*faulty::<dyn Tokenizer>(registry)?, &Language::new("fr"), &["a é"]);
    assert_eq!(each_fault(&faults, job), [["a", "é"]]);
}

#[test]
fn faulty_spans() {
    let faults = [
        ("long-span", "2..99 of 4, is out of range"),
        ("cut-span", "2..3 of 4, is out of range or cuts a character"),
        ("backward-span", "go backwards"),
    ];
    let job = |registry: &Registry| {
        let mut tokens = Tokens::with_spans();
        faulty::<dyn Tokenizer>(registry)?.tokenize(&Language::new("fr"), &["a é"], &mut tokens)?;
        Ok(tokens)
    };
    assert_eq!(each_fault(&faults, job).spans().unwrap(), [0..1, 2..4]);
}

#[test]
fn faulty_backends() {
    let faults = [
        ("wrong-product", "status 1"),
        ("nan-error", "error estimate is NaN"),
        ("nan-value", "singular value NaN"),
        ("ascending", "do not descend"),
        ("few-values", "1 singular values, not 2"),
        ("nan-vector", "U holds NaN in row 2"),
        ("wrong-shape", "U is 1x2, not 2x2"),
        ("wrong-precision", "unknown precision 2"),
        ("no-v", "V is null"),
        ("silence", "delivered no factors"),
    ];
    let matrix = diagonal();
    let operator = SparseOperator::new((&matrix).into()).unwrap();
    let job = |registry: &Registry| {
        faulty::<dyn SvdBackend>(registry)?.decompose(&operator, &SvdRequest::new(2), &Monitor::default())
    };
    assert_eq!(each_fault(&faults, job).values, [3.0, 2.0]);
}

fn diagonal() -> Sparse {
    Sparse::new((2, 2), vec![0, 1, 2], vec![0, 1], vec![3.0, 2.0])
}

/// The component of `library` that is called `name`.
fn loaded<T: Kind + ?Sized>(library: &Path, name: &str) -> Instance<T> {
    let mut registry = Registry::default();
    load(&mut registry, library).unwrap();
    registry.build(&Spec::named(name)).unwrap()
}

fn faulty_backend(fault: &str) -> Instance<dyn SvdBackend> {
    loaded(&fixture::faulty(tempfile::tempdir().unwrap().path(), fault), "faulty")
}

#[test]
fn giving_up_is_the_same_error_as_a_built_in_gives() {
    let matrix = diagonal();
    let operator = SparseOperator::new((&matrix).into()).unwrap();
    let result =
        faulty_backend("not-converged").decompose(&operator, &SvdRequest::new(2), &Monitor::default());
    assert!(matches!(result, Err(Error::NotConverged { error: 0.5, tolerance: 1e-3, products: 2 })));
}

#[test]
fn a_cost_counts_only_if_it_is_one() {
    let cost = |fault| faulty_backend(fault).cost(Shape::new(30, 20), &SvdRequest::new(4));
    assert_eq!(["none", "no-cost", "nan-cost"].map(cost), [Some(120.0), None, None]);
}

/// An operator that says and does what it is told to.
struct Told<'a> {
    shape: Shape,
    entries: Option<&'a Sparse>,
    product: fn(&Vectors) -> Result<Vectors>,
}

impl Operator for Told<'_> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn product(&self, x: &Vectors) -> Result<Vectors> {
        (self.product)(x)
    }

    fn transposed_product(&self, y: &Vectors) -> Result<Vectors> {
        (self.product)(y)
    }

    fn matrix(&self) -> Option<MatrixView<'_>> {
        self.entries.map(MatrixView::from)
    }
}

#[test]
fn an_operators_fault_reaches_the_caller_as_its_own() {
    let matrix = diagonal();
    for backend in [faulty_backend("none"), loaded(&fixture::library(), "twin-lanczos")] {
        let error = |side, entries, product| {
            let operator = Told { shape: Shape::new(side, side), entries, product };
            backend.decompose(&operator, &SvdRequest::new(2), &Monitor::default()).unwrap_err()
        };
        let own = error(2, None, |_| Err(Error::at_line("rows.txt", 7, "no such row")));
        assert!(matches!(own, Error::Input { line: Some(7), .. }), "{own}");
        let short = error(2, None, |x| Ok(Dense::<f64>::zeros(1, x.size().1).into())).to_string();
        assert!(short.starts_with("the operator: its product is 1 x "), "{short}");
        let panic = error(2, None, |_| panic!("no product today")).to_string();
        assert!(panic.contains("no product today"), "{panic}");
        let larger = error(9, Some(&matrix), |x| Ok(x.clone())).to_string();
        assert_eq!(larger, "the operator: its shape is 9 x 9, and that of its entries 2 x 2");
    }
}

#[test]
fn the_number_of_entries_is_that_of_the_arrays() {
    let matrix = diagonal();
    let shape = Shape { rows: 2, columns: 2, entries: 1 << 30 };
    let operator = Told { shape, entries: Some(&matrix), product: |x| Ok(x.clone()) };
    let result = faulty_backend("count").decompose(&operator, &SvdRequest::new(2), &Monitor::default());
    assert_eq!(result.unwrap().products, 2);
}

#[test]
fn broken_counts_never_reach_the_plugin() {
    let weighting = loaded::<dyn Weighting>(&fixture::library(), "twin-bm25");
    let collection = Collection { documents: 2, tokens: 2.0, entries: 2 };
    let cases: [(&[usize], &[u32], &str); 6] = [
        (&[], &[0, 1], "offsets"),
        (&[1, 2], &[0, 1], "offsets"),
        (&[0, 9, 2], &[0, 1], "offsets"),
        (&[0, 1], &[0, 1], "offsets"),
        (&[0, 2], &[0], "offsets"),
        (&[0, 2], &[99, 1], "ascend"),
    ];
    let fit = |counts| weighting.fit(counts, &[1.0; 2], &collection, &mut [0.0]).unwrap_err().to_string();
    for (offsets, indices, cause) in cases {
        let counts = Counts { offsets, indices, values: &[1.0; 2] };
        let weighed = weighting.weigh(counts, Fitted { collection, state: &[1.0; 2] }, &mut [0.0; 2]);
        assert!(
            fit(counts).contains(cause) && weighed.unwrap_err().to_string().contains(cause),
            "{counts:?}"
        );
    }
    assert!(fit(Counts { offsets: &[0, 1], indices: &[2], values: &[1.0] }).contains("each document"));
}

#[test]
fn a_panic_stops_at_the_boundary() {
    let (mut registry, library) = (Registry::default(), fixture::library());
    load(&mut registry, &library).unwrap();
    let run = |place: &str| {
        weigh(&*registry.build::<dyn Weighting>(&Spec::named("panicking").with("in", place))?, &[[1]])
    };
    for place in ["create", "fit", "weigh"] {
        assert_refused(run(place), &library, &format!("asked to panic in {place}"));
    }
    assert_refused(run("fit"), &library, "fixture/src/lib.rs:");
    assert_eq!(run("drop").unwrap(), [[1.0]]);
}

#[test]
fn a_state_that_is_too_short_never_reaches_the_plugin() {
    let (mut registry, library) = (Registry::default(), fixture::library());
    load(&mut registry, &library).unwrap();
    let weighting = registry.build::<dyn Weighting>(&Spec::named("twin-bm25")).unwrap();
    let documents = Counts { offsets: &[0, 1], indices: &[1], values: &[1.0] };
    let fitted = Fitted { collection: Collection::default(), state: &[1.0] };
    assert_refused(weighting.weigh(documents, fitted, &mut [0.0]), &library, "too short");
}

#[test]
fn a_search_path_names_only_what_it_lists() {
    let directory = tempfile::tempdir().unwrap();
    let library = fixture::faulty(directory.path(), "none");
    fs::write(directory.path().join("notes.txt"), "").unwrap();
    let path = std::env::join_paths(["".as_ref(), directory.path(), &library]).unwrap();
    assert_eq!(libraries_in(&path).unwrap(), [library.clone(), library]);
    let missing = directory.path().join("missing");
    assert_refused(libraries_in(missing.as_os_str()), &missing, "CROSSLSA_PLUGIN_PATH");
}

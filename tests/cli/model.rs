//! Training, and the model file.

use std::path::Path;

use crosslsa::bench::synthetic::ZipfText;
use crosslsa::{Engine, Rank, Settings, Space, demo, train};

use crate::sandbox::Sandbox;

const TRAIN: &str = "train en=en.txt id=id.txt --doc-ids docids.txt --rank 8";

fn largest_difference(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

fn reopened(space: &Space, sandbox: &Sandbox) -> Space {
    space.save(&sandbox.path("model")).unwrap();
    Engine::default().load(sandbox.path("model")).unwrap()
}

#[test]
fn the_same_seed_gives_the_same_bytes() {
    let sandbox = Sandbox::with_demo();
    for name in ["first", "second"] {
        sandbox.rows(&format!("{TRAIN} --svd randomized --seed 7 --threads 3 -o {name}"));
    }
    assert!(sandbox.read("first") == sandbox.read("second"));
}

#[test]
fn the_word_tokenizer_brings_the_classic_settings() {
    let sandbox = Sandbox::with_demo();
    let value = |flags: &str, property: &str| {
        sandbox.rows(&format!("{TRAIN} {flags} -o model"));
        sandbox.rows("info model").into_iter().find(|row| row["property"] == property).unwrap()["value"]
            .clone()
    };
    assert!(value("", "tokenizer").starts_with("char:n=4"));
    assert!(value("--tokenizer word", "weighting").starts_with("log-entropy"));
}

#[test]
fn a_cut_foreign_or_newer_file_is_named_as_such() {
    let sandbox = Sandbox::with_demo();
    sandbox.rows(&format!("{TRAIN} -o model"));
    let model = sandbox.read("model");
    for length in [40, 500, model.len() / 2, model.len() - 1] {
        sandbox.write("cut", &model[..length]).fails("info cut", &["cut: ", "cut short"]);
    }
    sandbox.write("long", [&model[..], b"\n"].concat()).fails("info long", &["damaged"]);
    sandbox.write("empty", "").fails("info empty", &["not a crosslsa model"]);
    sandbox.fails("info en.txt", &["en.txt", "not a crosslsa model"]);

    let (mut newer, key) = (model.clone(), br#"\"format\":"#);
    newer[model.windows(key.len()).position(|bytes| bytes == key).unwrap() + key.len()] = b'9';
    sandbox.write("newer", newer).fails("info newer", &["format 9", "upgrade"]);
}

#[test]
fn one_wrong_bit_anywhere_is_found() {
    let (sandbox, engine) = (Sandbox::with_demo(), Engine::default());
    sandbox.rows(&format!("{TRAIN} -o model"));
    let model = sandbox.read("model");
    let header = (0..3000).step_by(23);
    for at in header.chain((3000..model.len()).step_by(9973)).chain([model.len() - 1]) {
        let mut damaged = model.clone();
        damaged[at] ^= 1 << (at % 7);
        assert!(engine.load(sandbox.write("damaged", damaged).path("damaged")).is_err(), "byte {at}");
    }
}

#[test]
fn a_folded_training_document_is_u_transposed_times_its_column() {
    let (sandbox, engine) = (Sandbox::new(), Engine::default());
    for svd in ["lanczos", "randomized"] {
        let settings = Settings { rank: Rank::Count(12), svd: svd.parse().ok(), ..train::defaults() };
        let space = reopened(&engine.train(demo::sentences(), &settings).unwrap(), &sandbox);
        let matrix = engine.matrix(demo::sentences(), &settings).unwrap().matrix;
        let mut expected = [0.0; 12];
        for (weight, (term, _)) in matrix.iter().filter(|&(_, (_, document))| document == 5) {
            expected.iter_mut().zip(space.u().row(term as usize)).for_each(|(sum, u)| *sum += weight * u);
        }
        let [english, indonesian] = [(0, demo::ENGLISH), (1, demo::INDONESIAN)]
            .map(|(side, text)| space.fold(side, &[text.lines().nth(5).unwrap()]).unwrap());
        let folded: Vec<f32> = english.values().iter().zip(indonesian.values()).map(|(a, b)| a + b).collect();
        assert!(expected[0].abs() > 0.01 && largest_difference(&folded, &expected) < 1e-5);
    }
}

#[test]
fn a_large_model_is_halved_unless_its_tolerance_forbids() {
    let (sandbox, engine) = (Sandbox::new(), Engine::default());
    let text = ZipfText { documents: 150, ..ZipfText::default() }.generate();
    let settings =
        Settings { tokenizer: "word".parse().unwrap(), rank: Rank::Count(100), ..train::defaults() };
    let mut space = engine.pipeline(&settings).unwrap().train(text.corpus()).unwrap();
    let error = largest_difference(reopened(&space, &sandbox).u().values(), space.u().values());
    let halved = sandbox.read("model").len();
    assert!(error > 0.0 && error <= 0.5f32.powi(11));

    space.provenance.tolerance = 1e-4;
    assert!(reopened(&space, &sandbox).u() == space.u());
    assert!(sandbox.read("model").len() - halved >= 2 * space.u().values().len());
}

#[test]
fn a_partly_read_model_folds_its_texts_as_the_whole_does() {
    let (sandbox, engine) = (Sandbox::with_demo(), Engine::default());
    sandbox.rows(&format!("{TRAIN} -o model"));
    let (path, texts) = (sandbox.path("model"), ["Air sungai itu naik".to_owned(), "zzzz".to_owned()]);
    let (whole, part) =
        (engine.load(&path).unwrap(), Space::load_for(&path, &engine.registry, &[("id", &texts)]).unwrap());
    assert!((1..20).contains(&part.u().rows()));
    assert_eq!(part.fold(1, &texts).unwrap(), whole.fold(1, &texts).unwrap());
}

/// The fixture is never written again: it stands for the models that users already have.
#[test]
fn a_model_of_format_1_opens_and_answers() {
    let sandbox = Sandbox::new();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1.model");
    sandbox.write("model", std::fs::read(fixture).unwrap()).write("id.txt", "kucing\nanjing\nburung\n");
    for method in ["hybrid", "lsa"] {
        assert_eq!(
            sandbox.rows(&format!("search model id=id.txt --query dog --method {method}"))[0]["text"],
            "**anjing**"
        );
    }
    // Its text was cut before placeholders were known, so its queries are too.
    assert!(sandbox.rows("info model").iter().any(|row| row["value"].ends_with("codes=true,variants=true")));
    assert_eq!(sandbox.rows("search model id=id.txt --query {dog}")[0]["text"], "**anjing**");
    // It has no phrases, so a phrase is mapped word by word.
    let (rows, notices) = sandbox.run("words model --word dog,cat --top 1");
    assert_eq!([&rows[0]["target"], &rows[1]["target"]], ["anjing", "kucing"]);
    assert!(notices.contains("each is mapped by itself"));
}

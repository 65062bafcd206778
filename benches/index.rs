//! The saved index and mining, at scale, on generated text.
//!
//! `cargo bench --bench index` indexes a million sentences and searches them; `-- mine` mines 100,000 a side. A
//! number sets another size. Each step runs once, and the program's own are whole processes.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crosslsa::bench::peak_memory;
use crosslsa::bench::synthetic::{LANGUAGES, ParallelText, ZipfText};
use crosslsa::{Corpus, Engine, Side, Space, pair, search, train};

const QUERIES: usize = 5000;

fn text(sentences: usize, seed: u64) -> ParallelText {
    ZipfText { documents: sentences.div_ceil(10), seed, ..ZipfText::default() }.generate()
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn peak() -> u64 {
    peak_memory().unwrap_or(0) >> 20
}

fn index(engine: &Engine, space: Space, size: usize, directory: &Path) {
    let side = Side { language: LANGUAGES[1].into(), path: directory.join("documents.txt") };
    let mut file = File::create(&side.path).unwrap();
    // A piece at a time, so that the peak memory is that of indexing.
    for (seed, first) in (1..).zip((0..size).step_by(QUERIES)) {
        writeln!(file, "{}", text(QUERIES.min(size - first), seed).sides[1].join("\n")).unwrap();
    }
    let [queries, _] = text(QUERIES.min(size), 1).sides;

    let path = directory.join("index");
    let ((), seconds) = timed(|| {
        let documents = vec![engine.open_side(&side).unwrap().into()];
        engine.index(std::borrow::Cow::Owned(space), documents).unwrap().save(&path).unwrap();
    });
    let megabytes = path.metadata().unwrap().len() >> 20;
    println!("indexing {size}: {seconds:.1} s, {megabytes} MiB; peak of the process {} MiB", peak());

    let mut times = Vec::from_iter(queries[..9].iter().map(|query| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crosslsa"));
        command.arg("search").arg(&path).args(["--query", query]);
        timed(|| assert!(command.output().unwrap().status.success())).1
    }));
    times.sort_by(f64::total_cmp);
    println!("one query from a new process: median {:.3} s", times[4]);

    let index = engine.open_index(&path).unwrap();
    let (right, seconds) = timed(|| {
        let is_right = |&(number, query): &(u32, &String)| {
            let query = Corpus::from_texts([(LANGUAGES[0], [query])]).unwrap();
            let hits = engine.search_index(&index, query, &search::Options::default()).unwrap().hits;
            hits[0].first().is_some_and(|hit| hit.index == number)
        };
        (0..).zip(&queries).filter(is_right).count()
    });
    let count = queries.len() as f64;
    println!(
        "one query at a time: {:.0} a second; first hit right {:.3}",
        count / seconds,
        right as f64 / count
    );
}

/// A twentieth of each side is translated.
fn mine(engine: &Engine, space: &Space, size: usize) {
    let shared = size / 20;
    let start = size - shared;
    let text = text(start + size, 1);
    let sides = [(0, 0), (1, start)].map(|(side, first)| {
        Corpus::from_texts([(LANGUAGES[side], &text.sides[side][first..first + size])]).unwrap()
    });
    let options = pair::Options { model: Some(space), ..pair::Options::default() };
    let (pairs, seconds) = timed(|| engine.pair(sides, &options).unwrap().pairs);
    let right = pairs.iter().filter(|pair| pair.source == pair.target + start).count();
    let f1 = 2.0 * right as f64 / (pairs.len() + shared) as f64;
    println!("mining {size} a side: {seconds:.1} s, F1 {f1:.3}; peak of the process {} MiB", peak());
}

fn main() {
    // `cargo test --benches` runs this too, without the flag.
    let is_bench = std::env::args().any(|argument| argument == "--bench");
    let size = std::env::args().find_map(|argument| argument.parse().ok()).or((!is_bench).then_some(1000));
    let engine = Engine::default();
    let space = engine.train(text(10_000, 0).sentences(), &train::defaults()).unwrap();
    if std::env::args().any(|argument| argument == "mine") {
        mine(&engine, &space, size.unwrap_or(100_000));
    } else {
        index(&engine, space, size.unwrap_or(1_000_000), tempfile::tempdir().unwrap().path());
    }
}

//! Cleaning generated sentence pairs of 20 words, of which one in ten is misaligned.
//!
//! Criterion times 2,000 rows. Then a million are run once, or as many as `CLEAN_ROWS` says, with peak memory. They
//! are generated as they are read, and the time for that is counted.

use std::time::Instant;

use criterion::Criterion;
use crosslsa::bench::peak_memory;
use crosslsa::bench::synthetic::{LANGUAGES, ZipfText};
use crosslsa::clean::{Cleaning, Options};
use crosslsa::{Corpus, Engine, Segment};

/// The rows that are generated at a time.
const PART: usize = 20_000;

fn is_misaligned(row: usize) -> bool {
    row % 10 == 3
}

fn clean(rows: usize) -> Cleaning {
    let part = move |first: usize| {
        let documents = PART.min(rows - first) / 10;
        let [sources, targets] =
            ZipfText { documents, seed: first as u64, ..ZipfText::default() }.generate().sides;
        sources.into_iter().enumerate().map(move |(row, source)| {
            let texts = vec![source, targets[row + usize::from(is_misaligned(row))].clone()];
            Ok(Segment { id: (first + row).to_string(), texts, ..Segment::default() })
        })
    };
    let sides = LANGUAGES.map(|tag| (tag.to_owned(), "generated text".to_owned()));
    let corpus = Corpus::new(sides, (0..rows).step_by(PART).flat_map(part));
    Engine::default().clean(corpus, &Options::default()).unwrap()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion.bench_function("clean/2000", |bencher| bencher.iter(|| clean(2000)));
    criterion.final_summary();

    // `cargo test` runs a benchmark once, without this flag, to see that it works.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let rows = std::env::var("CLEAN_ROWS").map_or(1_000_000, |rows| rows.parse().unwrap());
    let start = Instant::now();
    let cleaning = clean(rows);
    let seconds = start.elapsed().as_secs_f64();
    let right =
        cleaning.verdicts().enumerate().filter(|(row, (_, it))| it.keep() != is_misaligned(*row)).count();
    let memory = peak_memory().map_or("unknown".to_owned(), |bytes| format!("{} MiB", bytes >> 20));
    println!(
        "clean/{rows}: {seconds:.2} s, accuracy {:.4}, peak memory {memory}",
        right as f64 / rows as f64
    );
}

//! Aligning the sentences of a generated book and its translation, in which some are joined and some left out.
//!
//! Criterion times 10,000 words a side. Then 100,000 and 1,000,000 are run once each, with peak memory.

use std::time::Instant;

use criterion::Criterion;
use crosslsa::align::{Alignment, Options};
use crosslsa::bench::peak_memory;
use crosslsa::bench::synthetic::{LANGUAGES, ZipfText};
use crosslsa::{Corpus, Engine};

/// Two texts of about `words`. The second joins every seventh sentence to the next, and drops every fiftieth.
fn books(words: usize) -> [String; 2] {
    let [source, target] = ZipfText { documents: words / 200, ..ZipfText::default() }.generate().sides;
    let kept = target.iter().enumerate().filter(|(at, _)| at % 50 != 49);
    let target =
        kept.map(|(at, sentence)| if at % 7 == 0 { sentence.replace('.', ",") } else { sentence.clone() });
    [source.join(" "), Vec::from_iter(target).join(" ")]
}

fn align([source, target]: [String; 2]) -> Alignment {
    let corpus = Corpus::from_texts([(LANGUAGES[0], [source]), (LANGUAGES[1], [target])]).unwrap();
    Engine::default().align(corpus, &Options::default()).unwrap()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let small = books(10_000);
    criterion.bench_function("align/10000", |bencher| bencher.iter(|| align(small.clone())));
    criterion.final_summary();

    // `cargo test` runs a benchmark once, without this flag, to see that it works.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    for words in [100_000, 1_000_000] {
        let texts = books(words);
        let start = Instant::now();
        let alignment = align(texts);
        let seconds = start.elapsed().as_secs_f64();
        let memory = peak_memory().map_or("unknown".to_owned(), |bytes| format!("{} MiB", bytes >> 20));
        println!("align/{words}: {seconds:.2} s, peak memory {memory}; {}", alignment.summary());
    }
}

//! Harvesting a generated site: web pages of 200 words and a menu, in two languages, in one folder.
//!
//! Criterion times 200 pages. Then 20,000 are run once, with the units found and peak memory.

use std::collections::HashSet;
use std::fs;
use std::time::Instant;

use criterion::Criterion;
use crosslsa::bench::peak_memory;
use crosslsa::bench::synthetic::ZipfText;
use crosslsa::harvest::{Harvest, Options};
use crosslsa::{Engine, Input};
use tempfile::TempDir;

/// `text` in Greek letters, so that one of the two made-up languages is known by sight.
fn in_greek(text: &str) -> String {
    let greek = Vec::from_iter("αβςδεφγηιξκλμνοπθρστυψωχύζ".chars());
    let letter = |c: char| match c {
        'a'..='z' => greek[c as usize - 'a' as usize],
        'A'..='Z' => greek[c as usize - 'A' as usize].to_uppercase().next().unwrap(),
        other => other,
    };
    text.chars().map(letter).collect()
}

/// A folder of `pages`, and the sentence pairs in them.
fn site(pages: usize) -> (TempDir, HashSet<Vec<String>>) {
    let [sources, targets] = ZipfText { documents: pages / 2, ..ZipfText::default() }.generate().sides;
    let sides = [sources, targets.iter().map(|sentence| in_greek(sentence)).collect()];
    let folder = tempfile::tempdir().unwrap();
    for (side, sentences) in sides.iter().enumerate() {
        for (page, own) in sentences.chunks(10).enumerate() {
            let body =
                String::from_iter(own.chunks(3).map(|paragraph| format!("<p>{}</p>", paragraph.join(" "))));
            let name = format!("{:x}.html", (2 * page + side).wrapping_mul(0x9e37_79b1) as u32);
            fs::write(folder.path().join(name), format!("<div>{}</div>{body}", sentences[0])).unwrap();
        }
    }
    let [sources, targets] = sides;
    (folder, sources.into_iter().zip(targets).map(|(source, target)| vec![source, target]).collect())
}

fn harvest(folder: &TempDir) -> Harvest {
    Engine::default()
        .harvest(&[Input::File(folder.path().into())], ["qaa", "el"], &Options::default())
        .unwrap()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let (small, _) = site(200);
    criterion.bench_function("harvest/200", |bencher| bencher.iter(|| harvest(&small)));
    criterion.final_summary();

    // `cargo test` runs a benchmark once, without this flag, to see that it works.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let (folder, pairs) = site(20_000);
    let start = Instant::now();
    let Harvest { units, .. } = harvest(&folder);
    let seconds = start.elapsed().as_secs_f64();
    let right = units.iter().filter(|unit| pairs.contains(&unit.segment.texts)).count();
    let memory = peak_memory().map_or("unknown".to_owned(), |bytes| format!("{} MiB", bytes >> 20));
    println!("harvest/20000: {seconds:.2} s, {right} of {} units right, peak memory {memory}", units.len());
}

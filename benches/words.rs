//! Word mapping, from text to five candidates for every word, and from text to a glossary.
//!
//! `cargo bench --bench words` times each method on generated text. `cargo bench --bench words -- million`
//! times the default, `links` and `glossary` on 100,000 and 1,000,000 sentence pairs made from the corpora in `CROSSLSA_DATA`.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use criterion::Criterion;
use crosslsa::bench::peak_memory;
use crosslsa::bench::synthetic::{LANGUAGES, ZipfText};
use crosslsa::words::{self, Method, Options, Request, Translations};
use crosslsa::{Corpus, CorpusFiles, Engine, Input, Side};
use rand::RngExt;

fn main() -> Result<()> {
    if std::env::args().any(|argument| argument == "million") {
        return million();
    }
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let text = ZipfText { documents: 500, ..ZipfText::default() }.generate();
    for method in Method::ALL {
        criterion.bench_function(&format!("words/{method}"), |b| b.iter(|| map(text.corpus(), method)));
    }
    let documents = || Corpus::from_texts([0, 1].map(|side| (LANGUAGES[side], text.texts(side))));
    criterion.bench_function("words/align documents", |b| b.iter(|| map(documents()?, Method::Align)));
    let glossary = || Engine::default().glossary(text.corpus(), &Default::default());
    criterion.bench_function("glossary", |b| b.iter(glossary));
    criterion.final_summary();
    Ok(())
}

fn map(corpus: Corpus, method: Method) -> crosslsa::Result<Translations> {
    let options = Options { method: Some(method), ..Options::default() };
    Engine::default().words(corpus, &words::defaults(), &options, &Request::default())
}

fn million() -> Result<()> {
    let data = std::env::var_os("CROSSLSA_DATA").context("CROSSLSA_DATA is not set")?;
    let folder = tempfile::tempdir()?;
    for pairs in [100_000, 1_000_000] {
        let mut files = CorpusFiles::default();
        for language in ["en", "id"] {
            let path = folder.path().join(language);
            recombine(data.as_ref(), language, pairs, &path)?;
            files.inputs.push(Input::Side(Side { language: language.into(), path }));
        }
        let start = Instant::now();
        let found = map(Engine::default().open(&files)?, Method::Align)?;
        let (seconds, gib) = (start.elapsed().as_secs_f64(), gibibytes());
        let firsts = || found.candidates.iter().filter(|candidate| candidate.rank == 1);
        let (words, tokens) = (firsts().count(), firsts().map(|first| first.source_count).sum::<u64>());
        println!("{pairs} pairs, {tokens} source tokens, {words} source words: {seconds:.1} s, {gib:.2} GiB");
        drop(found);

        let (engine, start) = (Engine::default(), Instant::now());
        let linking = engine.links(engine.open_lines(&files)?, &Default::default())?;
        linking.save(&folder.path().join("links"), &engine.monitor)?;
        println!("  links: {:.1} s, {:.2} GiB", start.elapsed().as_secs_f64(), gibibytes());
        drop(linking);

        let start = Instant::now();
        let glossary = engine.glossary(engine.open(&files)?, &Default::default())?;
        glossary.save(&folder.path().join("terms.tbx"))?;
        let (entries, seconds) = (glossary.entries.len(), start.elapsed().as_secs_f64());
        println!("  glossary of {entries} entries: {seconds:.1} s, {:.2} GiB", gibibytes());
    }
    Ok(())
}

/// The most memory that has been in use so far.
fn gibibytes() -> f64 {
    peak_memory().unwrap_or(0) as f64 / f64::from(1 << 30)
}

/// Writes one side of `pairs` sentence pairs, each one or two public sentences. Rare words are respelled
/// on every pass through the public text, so that the vocabulary keeps growing.
fn recombine(data: &Path, language: &str, pairs: usize, path: &Path) -> Result<()> {
    let mut text = String::new();
    for corpus in ["panl", "libreoffice-help/en-id", "ntrex"] {
        text += &fs::read_to_string(data.join(corpus).join(format!("{language}.txt")))?;
    }
    let sentences: Vec<&str> = text.lines().collect();
    let mut counts = HashMap::<&str, usize>::new();
    text.split_whitespace().for_each(|word| *counts.entry(word).or_default() += 1);

    // The same seed picks the same sentences for both sides.
    let (mut rng, mut out) = (crosslsa::kernels::seeded(0), BufWriter::new(File::create(path)?));
    for pair in 0..pairs {
        let prefix = char::from(b'a' + (pair / sentences.len() % 26) as u8);
        let chosen = (0..=pair % 2).map(|_| sentences[rng.random_range(0..sentences.len())]);
        for word in chosen.flat_map(str::split_whitespace) {
            if counts[word] <= 2 { write!(out, "{prefix}{word} ") } else { write!(out, "{word} ") }?;
        }
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

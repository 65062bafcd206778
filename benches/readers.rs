//! Each reader beside its Python peer, at two sizes: `cargo bench --bench readers [FILE...]`.
//!
//! Every file is read in a process of its own, so that the peak memory is that reader's. The peers are in
//! `readers.py`, which `PYTHON` (or `python3`) runs; they read the smaller size only, matrices apart.

use std::env;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use crosslsa::bench::synthetic::{LANGUAGES, ZipfText};
use crosslsa::{CorpusFiles, Engine, Input, Side, Table, bench, files, row};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const PAIRS: usize = 20_000;
const ENTRIES: usize = 500_000;
const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/readers.py");

/// A file name, and the text before, for and after each pair. `$1` and `$2` are its sides, `$0` its number.
const TEMPLATES: [[&str; 4]; 10] = [
    ["c.txt", "", "$1\n", ""],
    ["c.pairs", "", "$1 ||| $2\n", ""],
    ["c.tsv", "qaa\tqab\n", "$1\t$2\n", ""],
    ["c.csv", "qaa,qab\n", "\"$1\",\"$2\"\n", ""],
    ["c.jsonl", "", "{\"qaa\": \"$1\", \"qab\": \"$2\"}\n", ""],
    ["c.po", "msgid \"\"\nmsgstr \"Language: qab\\n\"\n", "\n#: a.c:$0\nmsgid \"$1\"\nmsgstr \"$2\"\n", ""],
    [
        "c.xlf",
        "<xliff xmlns='urn:oasis:names:tc:xliff:document:1.2' version='1.2'>\
         <file original='c' source-language='qaa' target-language='qab'><body>\n",
        "<trans-unit id='$0'>\n  <source>$1</source>\n  <target>$2</target>\n</trans-unit>\n",
        "</body></file></xliff>\n",
    ],
    ["c.html", "<!DOCTYPE html><body>\n", "<p id='p$0' class='text'>$1 <em>$2</em></p>\n", "</body>\n"],
    ["c.md", "", "$1 *$2*\n\n", ""],
    ["c.srt", "", "$0\n00:00:01,000 --> 00:00:02,000\n$1\n<i>$2</i>\n\n", ""],
];

/// The files beside the templates. `readers.py` makes those after the first two.
const OTHERS: [&str; 13] = [
    "c.tmx", "m.mtx", "m.npz", "m.npy", "c.tsv.gz", "c.zip", "l.xml", "l.tab", "l.noun", "c.docx", "c.xlsx",
    "c.mo", "c.warc",
];

fn write_files(directory: &Path, scale: usize) -> Result<()> {
    let text = ZipfText { documents: scale * PAIRS / 10, sentences: 10, ..ZipfText::default() }.generate();
    for [name, head, pair, tail] in TEMPLATES {
        let pairs = text.sides[0].iter().zip(&text.sides[1]).enumerate();
        let body: String = pairs
            .map(|(n, (a, b))| pair.replace("$0", &n.to_string()).replace("$1", a).replace("$2", b))
            .collect();
        fs::write(directory.join(name), [head, &body, tail].concat())?;
    }
    files::write_corpus(&directory.join("c.tmx"), text.sentences())?;

    let (rows, mut random) = (scale * ENTRIES / 50, Xoshiro256PlusPlus::seed_from_u64(0));
    let mut out = BufWriter::new(File::create(directory.join("m.mtx"))?);
    writeln!(out, "%%MatrixMarket matrix coordinate real general\n{rows} 50000 {}", 50 * rows)?;
    for entry in 0..50 * rows {
        let column = entry % 50 * 1000 + random.random_range(1..=1000);
        writeln!(out, "{} {column} {}", entry / 50 + 1, random.random::<f64>())?;
    }
    out.flush()?;
    ensure!(python().arg("derive").arg(directory).status()?.success(), "{PEERS} failed");
    Ok(())
}

/// Reads the whole of `path`, and returns the number of segments, senses or entries.
fn read(engine: &Engine, path: &Path) -> Result<usize> {
    let side = Side { language: LANGUAGES[0].into(), path: path.into() };
    let (input, languages) = match &*files::source::extension(path) {
        "mtx" | "npz" | "npy" => return Ok(files::matrix::read(path)?.nnz()),
        "xml" | "tab" | "noun" => return Ok(engine.lexicon(&side)?.senses.len()),
        "txt" | "html" | "md" | "srt" | "docx" | "warc" => (Input::Side(side), Vec::new()),
        _ => (Input::File(path.into()), LANGUAGES.map(Into::into).to_vec()),
    };
    let mut corpus = engine.open(&CorpusFiles { inputs: vec![input], languages, ..Default::default() })?;
    Ok(corpus.try_fold(0, |count, segment| segment.map(|_| count + 1))?)
}

/// Prints the line that [`measure`] takes, for the best of three reads.
fn report(path: &Path) -> Result<()> {
    let (engine, mut seconds, mut count) = (Engine::default(), f64::INFINITY, 0);
    for _ in 0..3 {
        let start = Instant::now();
        count = read(&engine, path)?;
        seconds = seconds.min(start.elapsed().as_secs_f64());
    }
    println!("{count} {seconds} {} crosslsa", bench::peak_memory().unwrap_or_default());
    Ok(())
}

fn python() -> Command {
    let mut command = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
    command.arg(PEERS);
    command
}

struct Measurement {
    count: usize,
    seconds: f64,
    megabytes: u64,
    reader: String,
}

fn measure(mut command: Command, path: &Path) -> Result<Measurement> {
    let output = command.arg("read").arg(path).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let line = String::from_utf8(output.stdout)?;
    let [count, seconds, bytes, reader] =
        *line.split_whitespace().collect::<Vec<_>>().first_chunk().context("no figures")?;
    let megabytes = bytes.parse::<u64>()? / 1_000_000;
    Ok(Measurement { count: count.parse()?, seconds: seconds.parse()?, megabytes, reader: reader.into() })
}

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if let [verb, path] = &arguments[..]
        && verb == "read"
    {
        return report(path.as_ref());
    }
    let directories = [(tempfile::tempdir()?, 1), (tempfile::tempdir()?, 10)];
    directories.iter().try_for_each(|(directory, scale)| write_files(directory.path(), *scale))?;

    let mut table = Table::new(&["file", "MB", "ms", "peak MB", "peer", "peer ms", "speed-up"], []);
    let names = TEMPLATES.map(|[name, ..]| name).into_iter().chain(OTHERS);
    for name in names.filter(|name| arguments.is_empty() || arguments.iter().any(|wanted| wanted == name)) {
        for (directory, scale) in &directories {
            let path = directory.path().join(name);
            let ours = measure(Command::new(env::current_exe()?), &path)?;
            let peer =
                (*scale == 1 || name.starts_with('m')).then(|| measure(python(), &path)).transpose()?;
            let peer = peer.as_ref();
            ensure!(peer.is_none_or(|peer| peer.count == ours.count), "{name}: the counts differ");
            let tenths = |number: f64| (10.0 * number).round() / 10.0;
            table.rows.push(row![
                name,
                tenths(fs::metadata(&path)?.len() as f64 / 1e6),
                tenths(1e3 * ours.seconds),
                ours.megabytes,
                peer.map(|peer| &peer.reader),
                peer.map(|peer| tenths(1e3 * peer.seconds)),
                peer.map(|peer| tenths(peer.seconds / ours.seconds)),
            ]);
        }
    }
    Ok(table.write_tsv(&mut std::io::stdout())?)
}

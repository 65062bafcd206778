//! word2vec, TMX and TSV output.

use std::collections::HashSet;
use std::fs;

use crosslsa_core::{Corpus, Dense, Error, Segment, Sparse};
use crosslsa_corpus::{matrix, word2vec, write_corpus};

use crate::folder::{Folder, assert_has};

fn vectors(keys: &[&str], binary: bool) -> Result<Vec<u8>, Vec<u8>> {
    let keys: Vec<String> = keys.iter().map(|&key| key.into()).collect();
    let vectors = Dense::from_fn(keys.len(), 2, |_, column| [0.0, -1.5][column]);
    let mut out = Vec::new();
    if word2vec::write(&mut out, &keys, &vectors, binary).is_ok() { Ok(out) } else { Err(out) }
}

#[test]
fn every_word2vec_line_has_one_key_and_all_its_numbers() {
    let keys = ["ice cream", "ice_cream", "ice%20cream", " ", "\n", "a\u{a0}b", "a\u{2009}b", "\u{1c}", "猫"];
    let text = String::from_utf8(vectors(&keys, false).unwrap()).unwrap();
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(lines[0], ["9", "2"]);
    assert_eq!(lines[1], ["ice%20cream", "0.0", "-1.5"]);
    assert!(lines[1..].iter().all(|fields| fields.len() == 3));
    assert_eq!(lines[1..].iter().map(|fields| fields[0]).collect::<HashSet<_>>().len(), keys.len());
}

#[test]
fn binary_word2vec_is_little_endian() {
    assert_eq!(vectors(&["a"], true).unwrap(), b"1 2\na \0\0\0\0\0\0\xc0\xbf\n");
}

#[test]
fn a_bad_key_is_refused_before_a_byte_is_written() {
    assert_eq!(vectors(&["a", "a"], false), Err(Vec::new()));
    assert_eq!(vectors(&[""], true), Err(Vec::new()));
}

/// A large number has an exponent, which the field `integer` forbids.
#[test]
fn whole_counts_are_declared_real() {
    let mut text = Vec::new();
    matrix::write_market(&mut text, Sparse::new((1, 1), vec![0, 1], vec![0], vec![1e16]).view()).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(text.starts_with("%%MatrixMarket matrix coordinate real general\n"));
    assert_eq!(text.split_whitespace().last().unwrap().parse(), Ok(1e16));
}

#[test]
fn a_written_corpus_reads_back() {
    let segment = |id: &str, texts: [&str; 2]| Segment {
        id: id.into(),
        document: Some("<d>".into()),
        texts: texts.map(Into::into).to_vec(),
        ..Segment::default()
    };
    let segments = [segment("1", ["=sum", "\"a\" & <b>"]), segment("2", ["-1", "'tis \"open"])];
    let folder = Folder::new();
    for name in ["c.tsv", "c.tmx"] {
        let sides = ["en", "id"].map(|language| (language.to_owned(), String::new()));
        write_corpus(&folder.path(name), Corpus::new(sides, segments.clone().into_iter().map(Ok))).unwrap();
        assert_eq!(folder.segments(name).unwrap(), segments);
    }
    assert_has(&fs::read_to_string(folder.path("c.tsv")).unwrap(), "\n'=sum\t");
}

#[test]
fn characters_that_a_format_cannot_hold_become_spaces() {
    let folder = Folder::new();
    for (name, read) in [("c.tsv", "1:a b c|d\u{b}e"), ("c.tmx", "1:a\tb\nc|d e")] {
        let corpus = Corpus::from_texts([("en", ["a\tb\nc"]), ("id", ["d\u{b}e"])]).unwrap();
        write_corpus(&folder.path(name), corpus).unwrap();
        assert_eq!(folder.read(name), [read]);
    }
    assert_eq!(folder.notices(), "");
}

#[test]
fn a_corpus_that_fails_leaves_the_old_file() {
    let folder = Folder::new();
    let path = folder.write("c.tmx", "old");
    let failing = || Corpus::new([("en".into(), String::new())], [Err(Error::Cancelled)].into_iter());
    assert!(matches!(write_corpus(&path, failing()), Err(Error::Cancelled)));
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
    assert_has(&write_corpus(&folder.path("c.xlsx"), failing()).unwrap_err().to_string(), ".tsv or .tmx");
}

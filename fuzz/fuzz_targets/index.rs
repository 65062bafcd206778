//! A small index with some bytes changed gives an error, or an answer to a search.
#![no_main]

use std::borrow::Cow;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crosslsa::search::{Method, Options};
use crosslsa::{Corpus, Result};
use crosslsa_fuzz::{ENGINE, edited, small_space};
use tempfile::NamedTempFile;

static ORIGINAL: LazyLock<(NamedTempFile, Vec<u8>)> = LazyLock::new(|| {
    let file = NamedTempFile::new().unwrap();
    let documents = Corpus::from_texts([("id", ["teh panas", "Teh dari Jakarta. Teh panasnya?"])]).unwrap();
    ENGINE.index(Cow::Owned(small_space()), vec![documents.into()]).unwrap().save(file.path()).unwrap();
    let bytes = fs::read(&file).unwrap();
    (file, bytes)
});

fn search(path: &Path) -> Result<()> {
    let queries = || Corpus::from_texts([("en", ["hot tea", "Djakarta"])]);
    let index = ENGINE.open_index(path)?;
    for method in [Method::Hybrid, Method::Lsa] {
        ENGINE.search_index(&index, queries()?, &Options { method, passages: true, ..Options::default() })?;
    }
    ENGINE.search_saved(path, queries()?, &Options::default()).map(drop)
}

libfuzzer_sys::fuzz_target!(|edits: Vec<(u16, u8)>| {
    let (file, original) = &*ORIGINAL;
    let bytes = edited(original, &edits);
    fs::write(file, &bytes).unwrap();
    if let Err(error) = search(file.path()) {
        assert!(bytes != *original, "{error}");
    }
});

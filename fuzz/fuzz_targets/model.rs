//! A small model with some bytes changed gives an error, or a space that can be used.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use crosslsa_fuzz::{ENGINE, edited, small_space};
use tempfile::NamedTempFile;

static ORIGINAL: LazyLock<(NamedTempFile, Vec<u8>)> = LazyLock::new(|| {
    let file = NamedTempFile::new().unwrap();
    small_space().save(file.path()).unwrap();
    let bytes = fs::read(&file).unwrap();
    (file, bytes)
});

libfuzzer_sys::fuzz_target!(|edits: Vec<(u16, u8)>| {
    let (file, original) = &*ORIGINAL;
    let bytes = edited(original, &edits);
    fs::write(file, &bytes).unwrap();
    match ENGINE.load(file) {
        Ok(space) => (0..space.features.sides.len()).for_each(|side| _ = space.fold(side, &["hot teh"])),
        Err(error) => assert!(bytes != *original, "{error}"),
    }
});

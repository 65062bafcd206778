//! Dictionaries, judgements, stop words and the gold data of every task give an error or their content.
#![no_main]

use crosslsa::concepts::Judgements;
use crosslsa::files::{dictionary, open_rows};
use crosslsa::{Monitor, align, clean, identify, links, search};
use tempfile::NamedTempFile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = NamedTempFile::new().unwrap();
    let path = file.path();
    std::fs::write(path, bytes).unwrap();
    _ = dictionary::read(path, &Monitor::default());
    _ = Judgements::open(&[path], &Monitor::default());
    _ = crosslsa::stop_words(&[path.to_str().unwrap()]);
    _ = open_rows(path).and_then(search::trec::read_qrels);
    _ = align::read_gold(path);
    _ = clean::read_labels(path);
    _ = identify::read_cases(path);
    _ = links::Gold::read(path);
});

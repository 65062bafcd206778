//! A file with no telling name gives an error, or documents whose codes lie in their text.
#![no_main]

use crosslsa::Monitor;
use crosslsa::files::Collection;
use crosslsa_fuzz::ENGINE;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let directory = tempfile::tempdir().unwrap();
    for name in ["page", "page.md"] {
        std::fs::write(directory.path().join(name), bytes).unwrap();
    }
    if let Ok(collection) =
        Collection::read(&[directory.path().into()], &ENGINE.registry, &Monitor::default())
    {
        for document in collection.documents {
            assert!(document.codes.iter().all(|code| document.texts[0].get(code.range.clone()).is_some()));
        }
    }
});

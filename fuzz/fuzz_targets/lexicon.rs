//! WordNet's database, OMW, WN-LMF and tables give an error, or some senses.
#![no_main]

use crosslsa::Monitor;
use crosslsa::files::lexicon::Lexicon;
use crosslsa_fuzz::source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = source("fuzz", bytes);
    if let Ok(lexicon) = Lexicon::read(source, "en", &Monitor::default()) {
        assert!(!lexicon.senses.is_empty());
    }
});

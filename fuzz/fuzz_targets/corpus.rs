//! Every reader gives an error, or one text for each language.
#![no_main]

use crosslsa::{Monitor, Reader, Spec};
use crosslsa_fuzz::{ENGINE, source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let languages = ["en".to_owned(), "id".to_owned()];
    for component in ENGINE.registry.all::<dyn Reader>() {
        let reader = component.build(&Spec::named(&component.description.name)).unwrap();
        let source = source("fuzz", bytes);
        if let Ok(corpus) = reader.read(source, &languages[..bytes.len() % 3], &Monitor::default()) {
            let width = corpus.languages().len();
            corpus.map_while(Result::ok).for_each(|segment| assert_eq!(segment.texts.len(), width));
        }
    }
});

//! A spec that parses prints as itself, and building it cannot panic.
#![no_main]

use crosslsa::{Evaluator, Rank, Spec, SvdBackend, Tokenizer, Weighting};
use crosslsa_fuzz::ENGINE;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = text.parse::<Rank>();
    _ = text.parse::<crosslsa::concepts::Weights>();
    if let Ok(spec) = text.parse::<Spec>() {
        assert_eq!(spec.to_string().parse::<Spec>().unwrap(), spec);
        _ = ENGINE.registry.build::<dyn Tokenizer>(&spec);
        _ = ENGINE.registry.build::<dyn Weighting>(&spec);
        _ = ENGINE.registry.build::<dyn SvdBackend>(&spec);
        _ = ENGINE.registry.build::<dyn Evaluator>(&spec);
    }
});

//! A [`Tokenizer`] behind the ABI.

use std::ffi::c_void;
use std::ptr::null;

use crosslsa_core::{Language, Tokenizer, Tokens};

use super::{Exported, from_host, guard, implementation};
use crate::{abi, raw};

impl Exported for dyn Tokenizer {
    fn link(component: &mut abi::Component) {
        static TABLE: abi::Tokenizer =
            abi::Tokenizer { size: size_of::<abi::Tokenizer>(), tokenize: Some(tokenize) };
        component.tokenizer = &TABLE;
    }
}

unsafe extern "C" fn tokenize(
    instance: *const c_void,
    call: *const abi::TokenizeCall,
    message: &mut abi::Message,
) -> abi::Status {
    // SAFETY: every text of the call is UTF-8, and outlives it.
    let read =
        |text: &abi::Text| unsafe { str::from_utf8_unchecked(raw::slice(text.bytes.cast(), text.length)) };
    guard(message, || {
        // SAFETY: the host passes a live instance, and its call.
        let (tokenizer, call) = unsafe { (implementation::<dyn Tokenizer>(instance), from_host(call)?) };
        // SAFETY: the arrays have the lengths that the call states.
        let (stop_words, texts) = unsafe {
            (raw::slice(call.stop_words, call.stop_word_count), raw::slice(call.texts, call.text_count))
        };
        let stop_words = stop_words.iter().map(read).map(str::to_owned).collect();
        let language = Language { tag: read(&call.language).to_owned(), stop_words };
        let mut tokens = if call.wants_spans { Tokens::with_spans() } else { Tokens::default() };
        tokenizer.tokenize(&language, &texts.iter().map(read).collect::<Vec<_>>(), &mut tokens)?;
        let (joined, token_ends, text_ends) = tokens.parts();
        let spans: Option<Vec<abi::Span>> = tokens
            .spans()
            .map(|spans| spans.iter().map(|span| abi::Span { start: span.start, end: span.end }).collect());
        let tokens = abi::Tokens {
            size: size_of::<abi::Tokens>(),
            joined: joined.into(),
            token_ends: token_ends.as_ptr(),
            token_count: token_ends.len(),
            text_ends: text_ends.as_ptr(),
            text_count: text_ends.len(),
            spans: spans.as_ref().map_or(null(), Vec::as_ptr),
        };
        // SAFETY: the arrays outlive the callback, which copies them.
        unsafe { (call.deliver)(call.host, &tokens) };
        Ok(())
    })
}

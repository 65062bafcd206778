use std::ffi::{c_char, c_void};

use super::{Message, Status};

/// UTF-8 that does not end in NUL, and may hold one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text {
    pub bytes: *const c_char,
    pub length: usize,
}

/// The bytes of a text from `start` up to `end`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// The tokens of a batch of texts. No token is blank.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Tokens {
    pub size: usize,
    /// All tokens, with nothing between them.
    pub joined: Text,
    /// The byte of `joined` at which each token ends.
    pub token_ends: *const usize,
    pub token_count: usize,
    /// How many tokens there are up to the end of each text.
    pub text_ends: *const usize,
    pub text_count: usize,
    /// Optional. What each token was made from in its own text, or null. No span cuts a character, and within
    /// a text neither of its ends lies before that of the span before it.
    pub spans: *const Span,
}

/// A batch of texts to cut into tokens.
#[repr(C)]
pub struct TokenizeCall {
    pub size: usize,
    /// The tag as the user gave it. It may be no known language.
    pub language: Text,
    /// Words to drop, as the user wrote them.
    pub stop_words: *const Text,
    pub stop_word_count: usize,
    pub texts: *const Text,
    pub text_count: usize,
    pub host: *mut c_void,
    /// To call once, with the tokens of all the texts. The host checks and copies them.
    pub deliver: unsafe extern "C" fn(host: *mut c_void, tokens: *const Tokens),
    /// Optional. Whether the host has a use for the tokens' `spans`.
    pub wants_spans: bool,
}

/// A tokenizer. A text's tokens must not depend on the other texts of its batch.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Tokenizer {
    pub size: usize,
    pub tokenize: Option<
        unsafe extern "C" fn(
            instance: *const c_void,
            call: *const TokenizeCall,
            message: &mut Message,
        ) -> Status,
    >,
}

//! The C ABI. `include/crosslsa_plugin.h` is generated from this module, and `docs/plugins.md` gives the
//! rules of ownership, threading and versions.
//!
//! A struct that may grow begins with its `size` in bytes. A field that is marked as optional lies past the end
//! of an older side's struct, and then counts as zero. A pointer to no elements may be null.

#![allow(missing_docs, reason = "fields that mirror those of crosslsa-core are described there")]

mod svd;
mod tokenizer;
mod weighting;

use std::ffi::{c_char, c_void};

pub use svd::*;
pub use tokenizer::*;
pub use weighting::*;

/// The version of this ABI, which also ends the name of the exported function.
pub const ABI_VERSION: u32 = 1;

/// What a call returns.
pub type Status = i32;
/// The call did its work.
pub const OK: Status = 0;
/// The call failed, and its message says why.
pub const FAILED: Status = 1;
/// A solver gave up before it reached its tolerance, and has filled in its effort.
pub const NOT_CONVERGED: Status = 2;
/// The user asked to stop.
pub const CANCELLED: Status = 3;

/// The bytes of a message, with its closing NUL.
pub const MESSAGE_SIZE: usize = 1024;

/// The host's buffer for the cause of a failure, in UTF-8.
#[repr(C)]
pub struct Message {
    pub text: [c_char; MESSAGE_SIZE],
}

/// What the exported function returns. It and all that it points to last as long as the process.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Plugin {
    pub size: usize,
    /// The ABI version that the plugin was built for.
    pub abi_version: u32,
    pub components: *const *const Component,
    pub component_count: usize,
}

/// One weighting, tokenizer or backend. Its strings are UTF-8 and end in NUL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Component {
    pub size: usize,
    /// The name in a spec.
    pub name: *const c_char,
    /// One line for `crosslsa list`.
    pub summary: *const c_char,
    /// Recorded in models. Change it when the same spec would give another result.
    pub version: *const c_char,
    pub parameters: *const *const Parameter,
    pub parameter_count: usize,
    /// Passed to `create`, and otherwise untouched.
    pub data: *const c_void,
    /// Makes an instance from one checked value for each parameter, in their order.
    pub create: Option<
        unsafe extern "C" fn(
            data: *const c_void,
            values: *const Value,
            instance: &mut *mut c_void,
            message: &mut Message,
        ) -> Status,
    >,
    /// Frees an instance, after its last call.
    pub destroy: Option<unsafe extern "C" fn(instance: *mut c_void)>,
    /// Exactly one of the last three fields is not null.
    pub weighting: *const Weighting,
    pub tokenizer: *const Tokenizer,
    pub svd: *const SvdBackend,
}

/// The type of a parameter.
pub type Domain = u32;
/// 0 or 1 in `whole`.
pub const FLAG: Domain = 0;
/// A whole number in `whole`.
pub const INTEGER: Domain = 1;
/// A number in `real`.
pub const REAL: Domain = 2;
/// The whole numbers from `whole` to `last`.
pub const SPAN: Domain = 3;
/// The index of one of the choices in `whole`.
pub const CHOICE: Domain = 4;

/// A parameter's value. Its domain says which fields count.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Value {
    pub real: f64,
    pub whole: usize,
    pub last: usize,
}

/// A key that a spec may set. The host parses and checks it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Parameter {
    pub size: usize,
    pub name: *const c_char,
    pub help: *const c_char,
    pub domain: Domain,
    /// The default.
    pub initial: Value,
    /// The bounds of a number or a span, both included.
    pub least: Value,
    pub most: Value,
    /// The words of a choice.
    pub choices: *const *const c_char,
    pub choice_count: usize,
}

//! The bounds on input, all far above real use. `docs/limits.md` explains them.

use std::fmt::Display;
use std::path::Path;

use crosslsa_core::Error;
pub use crosslsa_core::input::{EXPANSION, FREE_EXPANSION};

/// The most bytes of text in one line, table row, translation unit or document file.
pub const RECORD_BYTES: usize = 64 << 20;

/// The deepest nesting of XML elements.
pub const XML_DEPTH: usize = 256;

/// The most language tags, columns or keys in one corpus file.
pub const TAGS: usize = 1000;

/// The most columns in a table.
pub const COLUMNS: usize = 16_384;

/// The most rows or columns of a matrix, whose indices have 32 bits.
pub const DIMENSION: usize = u32::MAX as usize;

/// The error for input that passes a limit at `line` of `file`.
pub(crate) fn exceeded(file: &Path, line: u64, cause: impl Display) -> Error {
    Error::Limit(Error::at_line(file, line, cause).to_string())
}

/// The error for a `record` of more than [`RECORD_BYTES`].
pub(crate) fn too_long(file: &Path, line: u64, record: &str) -> Error {
    exceeded(file, line, format!("this {record} is longer than the limit of {} MiB", RECORD_BYTES >> 20))
}

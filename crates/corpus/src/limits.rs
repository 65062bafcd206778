//! The bounds on input, all far above real use. `docs/limits.md` explains them.

use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub use crosslsa_core::input::{EXPANSION, FREE_EXPANSION};
use crosslsa_core::{Error, Result, Source, input};

/// The most bytes of text in one line, table row, translation unit or document file.
pub const RECORD_BYTES: usize = 64 << 20;

/// The most bytes of a file that is held in memory, such as DOCX, XLSX or MO, and of the texts of a workbook.
pub const WHOLE_BYTES: usize = 1 << 30;

/// The most bytes in the header of a record of a web archive, or of an HTTP response.
pub const HEADER_BYTES: u64 = 256 << 10;

/// The most visible sheets in a workbook.
pub const SHEETS: usize = 256;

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

/// The error for a `file` that passes a limit as a whole.
pub(crate) fn exceeded_by(file: &Path, cause: impl Display) -> Error {
    Error::Limit(Error::in_file(file, cause).to_string())
}

/// The error for a `record` of more than [`RECORD_BYTES`].
pub(crate) fn too_long(file: &Path, line: u64, record: &str) -> Error {
    exceeded(file, line, format!("this {record} is longer than the limit of {} MiB", RECORD_BYTES >> 20))
}

/// All of `source`, up to [`WHOLE_BYTES`].
pub(crate) fn read_whole(Source { path, bytes }: Source) -> Result<Vec<u8>> {
    let limit = WHOLE_BYTES as u64;
    let mut whole = Vec::new();
    let is_too_long = path.metadata().is_ok_and(|file| file.len() > limit)
        || bytes.take(limit + 1).read_to_end(&mut whole).map_err(|cause| input::failure(&path, cause))?
            > WHOLE_BYTES;
    if is_too_long {
        return Err(exceeded_by(&path, format!("it is longer than the limit of {} GiB", limit >> 30)));
    }
    Ok(whole)
}

/// The bytes that a file whose parts are packed or shared may still expand to. Clones draw on the same.
#[derive(Clone)]
pub(crate) struct Allowance {
    path: PathBuf,
    left: Arc<AtomicU64>,
}

impl Allowance {
    /// The allowance of a file of `size` bytes.
    pub fn new(path: &Path, size: u64) -> Self {
        Self {
            path: path.to_owned(),
            left: Arc::new(FREE_EXPANSION.max(EXPANSION.saturating_mul(size)).into()),
        }
    }

    pub fn spend(&self, bytes: u64) -> Result<()> {
        if self.left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)).is_err() {
            let cause = format!("it expands past the limit of {EXPANSION} times its size");
            return Err(exceeded_by(&self.path, cause));
        }
        Ok(())
    }
}

//! The lines of a text file.

use std::fmt::Display;
use std::path::Path;

use crosslsa_core::{Error, Result, Source};
use memchr::memchr;

use crate::Text;

/// Streams decoded lines, without their LF or CRLF. A lone CR stays inside its line, since splitting
/// there would shift one side of a corpus against the other; it ends lines only in a file with no LF.
pub struct Lines {
    text: Text,
    number: u64,
    failed: bool,
}

impl Lines {
    /// Opens a file, or standard input for `-`, compressed or not.
    pub fn open(path: &Path) -> Result<Self> {
        Text::open(path).map(Self::new)
    }

    /// Splits `text`.
    pub fn new(text: Text) -> Self {
        Self { text, number: 0, failed: false }
    }

    /// The file as the user named it.
    pub fn path(&self) -> &Path {
        self.text.path()
    }

    pub(crate) fn encoding(&self) -> &'static encoding_rs::Encoding {
        self.text.encoding()
    }

    /// See [`Text::take_if_starts`].
    pub(crate) fn take_if_starts(&mut self, signature: &[u8]) -> Result<Option<Source>> {
        self.text.take_if_starts(signature)
    }

    /// The number of the line last read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// A fault on the line last read.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::at_line(self.path(), self.number, cause)
    }

    /// The next line with its number, without the copy that the iterator makes.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        let length = self.measure()?;
        if length == 0 {
            return Ok(None);
        }
        self.number += 1;
        // Files joined with `cat` keep their byte-order marks.
        let line = self.text.advance(length).trim_start_matches('\u{feff}');
        Ok(Some((self.number, line.trim_end_matches(['\n', '\r']))))
    }

    /// The length of the next line with its end, or 0 if there is none.
    fn measure(&mut self) -> Result<usize> {
        let mut searched = 0;
        loop {
            let pending = self.text.pending();
            if let Some(at) = memchr(b'\n', &pending.as_bytes()[searched..]) {
                return Ok(searched + at + 1);
            }
            searched = pending.len();
            if !self.text.extend("line")? {
                if self.number > 0 || !self.text.pending().contains('\r') {
                    return Ok(searched);
                }
                self.text.end_lines_at_returns();
                searched = 0;
            }
        }
    }

    /// Appends whole lines to `block`, ends included, until it has `bytes` or the file is over.
    pub(crate) fn read_block(&mut self, block: &mut String, bytes: usize) -> Result<()> {
        while block.len() < bytes {
            let first = self.measure()?;
            if first == 0 {
                break;
            }
            let length = self.text.pending().rfind('\n').map_or(first, |last| last + 1);
            block.push_str(self.text.advance(length));
        }
        self.number = self.text.line() - 1;
        Ok(())
    }
}

impl Iterator for Lines {
    type Item = Result<(u64, String)>;

    /// The next line with its number. Nothing follows an error.
    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let line = self.next_line().map(|line| line.map(|(number, line)| (number, line.to_owned())));
        self.failed = line.is_err();
        line.transpose()
    }
}

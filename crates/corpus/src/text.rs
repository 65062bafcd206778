//! Bytes to checked text, a block at a time.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use crosslsa_core::{Error, Result, Source};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use memchr::{memchr, memchr_iter};

use crate::limits::{self, RECORD_BYTES};
use crate::{foreign, source};

/// The content of a file as UTF-8. A byte-order mark selects UTF-16; a byte that does not decode is an
/// error that names its line. As a [`BufRead`] it wraps each [`Error`] in an [`io::Error`].
pub struct Text {
    path: PathBuf,
    bytes: Box<dyn BufRead + Send>,
    decoder: Decoder,
    buffer: String,
    /// How much of `buffer` has been consumed.
    start: usize,
    /// The line on which `buffer` starts.
    first_line: u64,
    /// Why nothing follows `buffer`. It is reported once the good text has been used.
    fault: Option<String>,
    has_begun: bool,
    finished: bool,
}

impl Text {
    /// Opens a file, or standard input for `-`, compressed or not.
    pub fn open(path: &Path) -> Result<Self> {
        source::open(path).map(Self::new)
    }

    /// Decodes `source`.
    pub fn new(source: Source) -> Self {
        Self::encoded(source, UTF_8)
    }

    /// Decodes `source` from `encoding`, unless it has a byte-order mark.
    pub(crate) fn encoded(Source { path, bytes }: Source, encoding: &'static Encoding) -> Self {
        let (decoder, buffer) = (encoding.new_decoder(), String::new());
        Self {
            path,
            bytes,
            decoder,
            buffer,
            start: 0,
            first_line: 1,
            fault: None,
            has_begun: false,
            finished: false,
        }
    }

    /// Decodes a format whose parser can find the `declaration` of an encoding in the first bytes.
    pub(crate) fn declared(
        source: Source,
        declaration: impl FnOnce(&[u8]) -> Option<&'static Encoding>,
    ) -> Result<Self> {
        let (head, source) = source::head(source, 1 << 16)?;
        // A declaration that could be read as ASCII is not UTF-16, whatever it says.
        Ok(Self::encoded(source, declaration(&head).map_or(UTF_8, Encoding::output_encoding)))
    }

    /// The encoding of the file, or UTF-8 if that is UTF-16.
    pub(crate) fn encoding(&self) -> &'static Encoding {
        self.decoder.encoding().output_encoding()
    }

    /// The file as the user named it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line of the next byte, from 1. It is counted on demand, so keep it for messages.
    pub(crate) fn line(&self) -> u64 {
        self.line_at(self.start)
    }

    fn line_at(&self, offset: usize) -> u64 {
        self.first_line + memchr_iter(b'\n', &self.buffer.as_bytes()[..offset]).count() as u64
    }

    /// All that is left, as one document.
    pub fn into_string(mut self) -> Result<String> {
        while self.extend("document")? {}
        Ok(self.buffer)
    }

    /// As [`into_string`](Self::into_string), with a line feed at the end of each line.
    pub(crate) fn into_document(self) -> Result<String> {
        let text = self.into_string()?;
        Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
    }

    /// The file, of which nothing has been read, if it starts with `signature`.
    pub(crate) fn take_if_starts(&mut self, signature: &[u8]) -> Result<Option<Source>> {
        let head = self.bytes.fill_buf().map_err(|cause| source::failure(&self.path, cause))?;
        if self.has_begun || !head.starts_with(signature) {
            return Ok(None);
        }
        let bytes = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
        Ok(Some(Source { path: self.path.clone(), bytes }))
    }

    /// Fails if the file is of a format that is known, and is not text.
    pub(crate) fn ensure_not_foreign(&mut self) -> Result<()> {
        let bytes = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
        let (head, source) = source::head(Source { path: self.path.clone(), bytes }, foreign::HEAD)?;
        self.bytes = source.bytes;
        foreign::advice(&head).map_or(Ok(()), |advice| Err(Error::in_file(&self.path, advice)))
    }

    /// The text that is decoded and not yet consumed.
    pub(crate) fn pending(&self) -> &str {
        &self.buffer[self.start..]
    }

    /// Consumes the first `length` bytes of [`pending`](Self::pending).
    pub(crate) fn advance(&mut self, length: usize) -> &str {
        self.start += length;
        &self.buffer[self.start - length..self.start]
    }

    /// Turns each pending CR into LF.
    pub(crate) fn end_lines_at_returns(&mut self) {
        self.buffer = self.buffer.replace('\r', "\n");
    }

    /// Decodes another block for an unfinished `record`. False at the end of the file.
    pub(crate) fn extend(&mut self, record: &str) -> Result<bool> {
        if !self.has_begun {
            self.has_begun = true;
            self.ensure_not_foreign()?;
        }
        self.first_line = self.line();
        self.buffer.drain(..std::mem::take(&mut self.start));
        let old = self.buffer.len();
        if old > RECORD_BYTES {
            return Err(limits::too_long(&self.path, self.first_line, record));
        }
        while self.buffer.len() == old && !self.finished {
            if let Some(fault) = &self.fault {
                return Err(Error::at_line(&self.path, self.line_at(old), fault));
            }
            self.decode_block().map_err(|cause| source::failure(&self.path, cause))?;
        }
        Ok(self.buffer.len() > old)
    }

    fn decode_block(&mut self) -> io::Result<()> {
        let block = self.bytes.fill_buf()?;
        let block = &block[..block.len().min(1 << 16)];
        let (old, last) = (self.buffer.len(), block.is_empty());
        self.buffer.reserve(3 * block.len() + 16);
        let (result, read) = self.decoder.decode_to_string_without_replacement(block, &mut self.buffer, last);
        self.bytes.consume(read);
        if let Some(at) = memchr(0, &self.buffer.as_bytes()[old..]) {
            self.buffer.truncate(old + at);
            self.fault = Some("a NUL byte: this is binary data, or UTF-16 without a byte-order mark".into());
        } else if let DecoderResult::Malformed(..) = result {
            let encoding = self.decoder.encoding().name();
            self.fault = Some(format!("invalid {encoding}; save the file as UTF-8"));
        } else {
            self.finished = last;
        }
        Ok(())
    }
}

impl BufRead for Text {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.start == self.buffer.len() {
            self.extend("block").map_err(io::Error::other)?;
        }
        Ok(&self.buffer.as_bytes()[self.start..])
    }

    fn consume(&mut self, length: usize) {
        self.start += length;
    }
}

impl Read for Text {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(out)?;
        self.consume(length);
        Ok(length)
    }
}

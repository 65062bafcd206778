//! The records of a web archive (ISO 28500), and the header fields that it shares with HTTP.

use std::io::{self, BufRead, Read};
use std::path::Path;

use crosslsa_core::{Error, Result, Source};

use crate::limits::HEADER_BYTES;
use crate::{foreign, source};

/// A first line, and the fields below it.
pub(super) struct Header(String);

impl Header {
    /// Reads up to a blank line. None if `bytes` has nothing but blank lines.
    pub fn read(bytes: impl BufRead) -> io::Result<Option<Self>> {
        let (mut bytes, mut header) = (bytes.take(HEADER_BYTES), Vec::new());
        loop {
            let start = header.len();
            let length = bytes.read_until(b'\n', &mut header)?;
            if bytes.limit() == 0 {
                let cause = format!("a header is longer than the limit of {} KiB", HEADER_BYTES >> 10);
                return Err(io::Error::other(cause));
            }
            if header[start..].trim_ascii().is_empty() {
                header.truncate(start);
                if start > 0 || length == 0 {
                    return Ok((start > 0).then(|| Self(String::from_utf8_lossy(&header).into_owned())));
                }
            }
        }
    }

    pub fn first_line(&self) -> &str {
        self.0.lines().next().unwrap_or_default()
    }

    /// The value of the field `name`, which is empty if there is none.
    pub fn get(&self, name: &str) -> &str {
        let mut fields = self.0.lines().skip(1).filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map_or("", |(_, value)| value.trim())
    }
}

pub(super) struct Records {
    source: Source,
    count: u64,
}

impl Records {
    pub fn new(source: Source) -> Self {
        Self { source, count: 0 }
    }

    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// What `read` makes of the next record's header and content. What it leaves unread is passed over.
    pub fn next_record<T>(
        &mut self,
        read: impl FnOnce(&Header, &mut dyn BufRead) -> io::Result<T>,
    ) -> Result<Option<T>> {
        let Source { path, bytes } = &mut self.source;
        let failed = |cause| source::failure(path, cause);
        let Some(header) = Header::read(&mut *bytes).map_err(failed)? else { return Ok(None) };
        self.count += 1;
        let fault = |cause| Error::in_file(&*path, format!("record {} {cause}", self.count));
        if let Some(advice) = foreign::advice(header.first_line().as_bytes()) {
            return Err(Error::in_file(path, advice));
        } else if !header.first_line().starts_with("WARC/") {
            return Err(fault("does not start with WARC/, so the file is damaged or of another format"));
        }
        let length = header.get("Content-Length").parse().map_err(|_| fault("has no Content-Length"))?;
        let mut content = bytes.take(length);
        let made = read(&header, &mut content).map_err(failed)?;
        io::copy(&mut content, &mut io::sink()).map_err(failed)?;
        if content.limit() > 0 { Err(fault("is cut short")) } else { Ok(Some(made)) }
    }
}

//! One page of a web archive: from its record to its text.

use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;

use crosslsa_core::{Error, Monitor, Reader, Result, Segment, Source};

use super::body;
use super::records::Header;
use crate::limits::RECORD_BYTES;
use crate::omission::{NOT_TEXT, Omission, Outcome};
use crate::readers::{FORMATS, Holds, charset_parameter, html, plain_document, signature};
use crate::{Text, foreign, source};

/// The media types, or their starts, whose content is not looked at.
const ASSETS: [&str; 5] = ["image/", "audio/", "video/", "font/", "text/css"];

/// What a server sent.
pub(super) struct Capture {
    url: String,
    media_type: String,
    pub content: Vec<u8>,
    /// Why it is no document, if that is known already.
    omission: Option<Omission>,
}

impl Capture {
    /// The capture in a record. None if the record tells of the crawl, as a request or a log does.
    pub fn read(record: &Header, block: &mut dyn BufRead) -> io::Result<Option<Self>> {
        let url = record.get("WARC-Target-URI").trim_matches(['<', '>']);
        let kind = record.get("WARC-Type");
        let is_page = ["http:", "https:", "ftp:", "file:"].iter().any(|scheme| url.starts_with(scheme));
        if !is_page || !["response", "resource", "conversion", "revisit"].contains(&kind) {
            return Ok(None);
        }
        let mut capture =
            Self { url: url.to_owned(), media_type: String::new(), content: Vec::new(), omission: None };
        capture.omission = match kind {
            "revisit" => Some(Omission::new(url, "a copy of an earlier page")),
            "response" if url.starts_with("http") => capture.read_response(block)?,
            _ => capture.read_body(record, block)?,
        };
        Ok(Some(capture))
    }

    fn read_response(&mut self, block: &mut dyn BufRead) -> io::Result<Option<Omission>> {
        let header = Header::read(&mut *block)
            .ok()
            .flatten()
            .filter(|header| header.first_line().starts_with("HTTP/"));
        let Some(header) = header else {
            return Ok(Some(self.unreadable(Error::in_file(&self.url, "it is no HTTP response"))));
        };
        match header.first_line().split_whitespace().nth(1).unwrap_or_default() {
            "200" | "203" => self.read_body(&header, block),
            status => Ok(Some(Omission::new(&self.url, format!("answered with status {status}")))),
        }
    }

    /// `header` is that of the response, or of a record that holds the bare file.
    fn read_body(&mut self, header: &Header, block: &mut dyn BufRead) -> io::Result<Option<Omission>> {
        self.media_type = header.get("Content-Type").to_ascii_lowercase();
        if ASSETS.iter().any(|asset| self.media_type.starts_with(asset)) || self.url.ends_with("/robots.txt")
        {
            return Ok(Some(Omission::new(&self.url, NOT_TEXT)));
        }
        let mut sent = Vec::new();
        let is_cut = block.take(RECORD_BYTES as u64 + 1).read_to_end(&mut sent)? > RECORD_BYTES;
        let mut decoded = body::decode(self.url.as_ref(), header, sent, &mut self.content);
        if is_cut || self.content.len() > RECORD_BYTES {
            let cause = format!("it is longer than the limit of {} MiB", RECORD_BYTES >> 20);
            decoded = Err(Error::in_file(&self.url, cause));
        }
        Ok(decoded.err().map(|error| self.unreadable(error)))
    }

    fn unreadable(&self, error: Error) -> Omission {
        Omission::unreadable(self.url.as_ref(), error)
    }

    /// Its text, under its URL.
    pub fn into_document(self) -> Outcome {
        let Self { url, media_type, content, omission } = self;
        if let Some(omission) = omission {
            return Err(omission);
        }
        match parse(&url, &media_type, content) {
            Ok(Some(document)) => Ok(Segment { id: url, ..document }),
            Ok(None) => Err(Omission::new(url, NOT_TEXT)),
            Err(error) => Err(Omission::unreadable(url.as_ref(), error)),
        }
    }
}

/// The document in `content`, if its format is one of text.
fn parse(url: &str, media_type: &str, content: Vec<u8>) -> Result<Option<Segment>> {
    let head = &content[..content.len().min(signature::HEAD as usize)];
    let essence = media_type.split(';').next().unwrap_or_default().trim();
    let address = Path::new(url.split(['?', '#']).next().unwrap_or_default());
    let name = signature::of_binary(head).or_else(|| match essence {
        "text/html" | "application/xhtml+xml" => Some("html"),
        "text/markdown" => Some("markdown"),
        _ => signature::of_text(head, address),
    });
    let format = FORMATS.iter().find(|format| match name {
        Some(name) => format.name == name,
        None => format.extensions.contains(&&*source::extension(address)),
    });
    // The reader of plain text names a foreign format.
    let is_plain = essence == "text/plain" || foreign::advice(head).is_some();
    let source = Source { path: url.into(), bytes: Box::new(Cursor::new(content)) };
    let charset = charset_parameter(media_type);
    match format {
        Some(format) if format.name == "html" => html::document(source, charset).map(Some),
        Some(format) if format.holds == Holds::Text => {
            format.read(source, &["und".to_owned()], &Monitor::default())?.next().transpose()
        }
        None if is_plain => plain_document(Text::declared(source, |_| charset)?).map(Some),
        _ => Ok(None),
    }
}

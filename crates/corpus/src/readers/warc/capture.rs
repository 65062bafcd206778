//! One page of a web archive: from the bytes that a server sent to its text.

use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;

use crosslsa_core::{Error, Monitor, Reader, Result, Segment, Source};
use flate2::bufread::{DeflateDecoder, ZlibDecoder};

use super::records::Header;
use crate::limits::RECORD_BYTES;
use crate::omission::{NOT_TEXT, Omission};
use crate::readers::{FORMATS, Holds, charset_parameter, html, plain_document, signature};
use crate::{Text, foreign, source};

/// The media types, or their starts, whose content is not looked at.
const ASSETS: [&str; 6] = ["image/", "audio/", "video/", "font/", "text/css", "text/dns"];

/// What a server sent.
pub(super) struct Capture {
    url: String,
    /// The header of the HTTP response, or of a record that holds the bare file.
    media_type: String,
    compression: String,
    is_chunked: bool,
    pub body: Vec<u8>,
}

impl Capture {
    /// The capture in a record. None if the record tells of the crawl, as a request or a log does.
    pub fn read(
        record: &Header,
        mut content: &mut dyn BufRead,
    ) -> io::Result<Option<Result<Self, Omission>>> {
        let url = record.get("WARC-Target-URI").trim_matches(['<', '>']);
        let is_page = ["http:", "https:", "ftp:", "file:"].iter().any(|scheme| url.starts_with(scheme));
        let kind = record.get("WARC-Type");
        let skip = |reason: &str| Ok(Some(Err(Omission::new(url, reason))));
        if !is_page || !["response", "resource", "conversion", "revisit"].contains(&kind) {
            return Ok(None);
        }
        if kind == "revisit" {
            return skip("a copy of an earlier page");
        }
        let mut response = None;
        if kind == "response" && url.starts_with("http") {
            let mut start = Vec::new();
            Read::take(&mut content, 5).read_to_end(&mut start)?;
            response = Header::read(start.chain(&mut content)).ok().flatten().filter(|_| start == b"HTTP/");
            match response.as_ref().and_then(|header| header.first_line().split_whitespace().nth(1)) {
                Some("200" | "203") => {}
                Some(status) => return skip(&format!("answered with status {status}")),
                None => return skip("unreadable: it is no HTTP response"),
            }
        }
        let field = |name| response.as_ref().unwrap_or(record).get(name).to_ascii_lowercase();
        let media_type = field("Content-Type");
        if ASSETS.iter().any(|asset| media_type.starts_with(asset)) || url.ends_with("/robots.txt") {
            return skip(NOT_TEXT);
        }
        let mut body = Vec::new();
        if content.take(RECORD_BYTES as u64 + 1).read_to_end(&mut body)? > RECORD_BYTES {
            return skip(&format!("unreadable: it is longer than the limit of {} MiB", RECORD_BYTES >> 20));
        }
        let (compression, is_chunked) =
            (field("Content-Encoding"), field("Transfer-Encoding").contains("chunked"));
        Ok(Some(Ok(Self { url: url.to_owned(), media_type, compression, is_chunked, body })))
    }

    /// Its text, under its URL.
    pub fn into_document(self) -> Result<Segment, Omission> {
        let url = self.url.clone();
        match self.parse() {
            Ok(Some(document)) => Ok(Segment { id: url, ..document }),
            Ok(None) => Err(Omission::new(url, NOT_TEXT)),
            Err(error) => Err(Omission::unreadable(url.as_ref(), error)),
        }
    }

    fn parse(self) -> Result<Option<Segment>> {
        let Self { url, media_type, compression, is_chunked, body } = self;
        // Some crawlers store the content decoded, and keep the header that says that it is not.
        let body = if is_chunked { unchunked(&body).unwrap_or(body) } else { body };
        let (head, source) = source::head(decompressed(url.as_ref(), body, &compression)?, signature::HEAD)?;
        let charset = charset_parameter(&media_type);
        let essence = media_type.split(';').next().unwrap_or_default().trim();
        let address = Path::new(url.split(['?', '#']).next().unwrap_or_default());
        let extension = source::extension(address);
        let name = signature::of_binary(&head).or(match essence {
            "text/html" | "application/xhtml+xml" => Some("html"),
            "text/markdown" => Some("markdown"),
            _ => signature::of_text(&head, address),
        });
        let format = FORMATS.iter().find(|format| match name {
            Some(name) => format.name == name,
            None => format.extensions.contains(&&*extension),
        });
        match format {
            Some(format) if format.name == "html" => html::document(source, charset).map(Some),
            Some(format) if format.holds == Holds::Text => {
                format.read(source, &["und".to_owned()], &Monitor::default())?.next().transpose()
            }
            None if essence == "text/plain" || foreign::advice(&head).is_some() => {
                plain_document(Text::declared(source, |_| charset)?).map(Some)
            }
            _ => Ok(None),
        }
    }
}

/// The chunks of `body` joined, if it is in chunks. A crawler may have cut it anywhere after the first size.
fn unchunked(mut body: &[u8]) -> Option<Vec<u8>> {
    let mut joined = None::<Vec<u8>>;
    while let Some(end) = memchr::memchr(b'\n', body) {
        let size = str::from_utf8(&body[..end]).ok()?.split(';').next()?.trim();
        body = &body[end + 1..];
        if size.is_empty() && joined.is_some() {
            continue;
        }
        let size = usize::from_str_radix(size, 16).ok()?;
        let (chunk, rest) = body.split_at(size.min(body.len()));
        joined.get_or_insert_default().extend_from_slice(chunk);
        body = if size == 0 { &[] } else { rest };
    }
    joined
}

/// gzip and zstd show themselves. Deflate comes with or without the header of zlib.
fn decompressed(url: &Path, body: Vec<u8>, compression: &str) -> Result<Source> {
    let is_text = !body[..body.len().min(256)]
        .iter()
        .any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let is_zlib = matches!(body[..], [first, second, ..] if first & 15 == 8 && u16::from_be_bytes([first, second]) % 31 == 0);
    let body = Cursor::new(body);
    match compression {
        "deflate" if !is_text && is_zlib => source::decompress(url, ZlibDecoder::new(body)),
        "deflate" if !is_text => source::decompress(url, DeflateDecoder::new(body)),
        "br" if !is_text => {
            Err(Error::in_file(url, "Brotli is not read; crawl with `Accept-Encoding: gzip`"))
        }
        _ => source::decompress(url, body),
    }
}

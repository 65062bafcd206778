//! Undoing what HTTP does to the body of a response.

use std::io::{Cursor, Read};
use std::path::Path;

use crosslsa_core::{Error, Result};
use flate2::bufread::{DeflateDecoder, ZlibDecoder};

use super::records::Header;
use crate::limits::RECORD_BYTES;
use crate::source;

/// How a Brotli stream begins whose window may take 1 GiB. HTTP allows 16 MiB (RFC 7932, 9.1).
const LARGE_WINDOW: &[u8] = &[0x11];

/// Puts the content of `sent` in `content`, up to a byte past [`RECORD_BYTES`]. Some crawlers store it decoded
/// and keep the `header` that says that it is not, so the bytes have the last word.
pub(super) fn decode(url: &Path, header: &Header, mut sent: Vec<u8>, content: &mut Vec<u8>) -> Result<()> {
    if header.get("Transfer-Encoding").eq_ignore_ascii_case("chunked") {
        sent = unchunked(&sent).unwrap_or(sent);
    }
    let is_text = sent.iter().take(256).all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
    // RFC 1950: the method is 8, and the first two bytes are a multiple of 31.
    let is_zlib =
        sent.first_chunk().is_some_and(|&start| start[0] & 15 == 8 && u16::from_be_bytes(start) % 31 == 0);
    let sent = Cursor::new(sent);
    let mut decoder: Box<dyn Read> = match &*header.get("Content-Encoding").to_ascii_lowercase() {
        "deflate" if !is_text && is_zlib => Box::new(ZlibDecoder::new(sent)),
        "deflate" if !is_text => Box::new(DeflateDecoder::new(sent)),
        "br" if sent.get_ref().starts_with(LARGE_WINDOW) => {
            return Err(Error::in_file(url, "its Brotli window is larger than the limit of 16 MiB"));
        }
        "br" if !is_text => Box::new(brotli_decompressor::Decompressor::new(sent, 1 << 12)),
        // gzip and zstd show themselves.
        _ => source::decompress(url, sent)?.bytes,
    };
    let limited = decoder.by_ref().take(RECORD_BYTES as u64 + 1).read_to_end(content);
    limited.map(drop).map_err(|cause| source::failure(url, cause))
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

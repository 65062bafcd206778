//! WARC, as crawlers write it.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::documents::docx;
use crate::folder::{Folder, assert_has, assert_refused, gzip, latin};

fn record(kind: &str, url: &str, media_type: &str, content: &[u8]) -> Vec<u8> {
    let length = content.len();
    let header = format!(
        "WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <{url}>\r\nContent-Type: {media_type}\r\n\
         content-length: {length}\r\n\r\n"
    );
    [header.as_bytes(), content, b"\r\n\r\n"].concat()
}

pub fn response(page: &str, header: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let message = [format!("HTTP/1.1 {header}\r\n\r\n").as_bytes(), body.as_ref()].concat();
    record("response", &format!("http://x/{page}"), "application/http", &message)
}

pub const HTML: &str = "200 OK\r\nContent-Type: text/html";

#[test]
fn each_page_is_a_document_however_it_was_sent() {
    let packed = gzip("<p>two");
    let (start, rest) = packed.split_at(10);
    let chunks =
        [b"a;x\r\n", start, format!("\r\n{:X}\r\n", rest.len()).as_bytes(), rest, b"\r\n0\r\n\r\n"].concat();
    let mut deflated = ZlibEncoder::new(Vec::new(), Compression::default());
    deflated.write_all(b"<p>three").unwrap();
    let encoded = |how| format!("{HTML}\r\nTransfer-Encoding: chunked\r\nContent-Encoding: {how}");
    let records = [
        record("request", "http://x/a", "application/http", b"GET /a HTTP/1.1\r\n\r\n"),
        response("a", &format!("{HTML}; charset=ISO-8859-1"), latin("<meta charset=utf-8><p>café")),
        response("b", &encoded("gzip"), chunks),
        response("c", &encoded("deflate"), deflated.finish().unwrap()),
        response("a", &encoded("br"), "<p>stored\n<p>decoded"),
        response("d", "200 OK", docx("")),
        record("conversion", "http://x/e", "text/plain", b"plain\r\ntext"),
        record("resource", "metadata://log", "text/plain", b"log"),
    ];
    let folder = Folder::new();
    folder.write("a.warc", records.concat());
    folder.write("a.warc.gz", records.map(gzip).concat());
    let pages = ["a:café", "b:two", "c:three", "a#2:stored\n\ndecoded", "d:Note.", "e:plain\ntext"];
    for side in ["en=a.warc", "en=a.warc.gz"] {
        assert_eq!(folder.read(side), pages.map(|page| format!("http://x/{page}")));
    }
    assert_eq!(folder.notices(), "");
}

#[test]
fn a_page_in_brotli_is_read_unless_it_is_damaged() {
    // `brotli.compress(b"<p>" + b"Hot tea. " * 9 + b"The end")`, by Python's brotli 1.2.
    let packed = b"\x1bZ\x00\xf8\x8d\x94n\xde4\xa7\x1ci\x04-\x8e\xe0\xe9\x7f\xa8\\\xc2R\x93`\x00,\x06ZZ\xc1\x97\xafh\x82\x0e\x81\xec\x00";
    let header = format!("{HTML}\r\nContent-Encoding: br");
    let records = [
        response("whole", &header, packed),
        response("cut", &header, &packed[..20]),
        response("large", &header, b"\x11\x1e"),
    ];
    let folder = Folder::new();
    folder.write("a.warc", records.concat());
    assert_eq!(folder.read("en=a.warc"), [format!("http://x/whole:{}The end", "Hot tea. ".repeat(9))]);
    assert_has(&folder.notices(), "(http://x/cut)");
    assert_has(&folder.notices(), "limit of 16 MiB (http://x/large)");
}

#[test]
fn what_is_no_page_is_counted_and_a_cut_archive_keeps_its_start() {
    let archive = [
        response("gone", "404 Not Found\r\nContent-Type: text/html", "<p>No"),
        response("a.png", "200 OK\r\nContent-Type: image/png", "x"),
        response("a.pdf", "200 OK\r\nContent-Type: application/pdf", "%PDF-1.4"),
        response("a", HTML, "<p>Tea"),
        response("b", HTML, "<p>A longer page"),
    ]
    .concat();
    let folder = Folder::new();
    folder.write("a.warc", &archive[..archive.len() - 9]);
    assert_eq!(folder.read("en=a.warc"), ["http://x/a:Tea"]);
    for notice in [
        "as answered with status 404 (http://x/gone)",
        "as hidden or not text (http://x/a.png)",
        "`pdftotext FILE.pdf` (http://x/a.pdf)",
        "record 5 is cut short; nothing after that is read (a.warc)",
    ] {
        assert_has(&folder.notices(), notice);
    }
    assert_refused("en=a.warc", "Tea\n\n", "a.warc: record 1 does not start with WARC/");
}

//! The format that the first bytes of a file show. Each function gives the name of its reader.

use std::path::Path;

use memchr::memmem;

use crate::archive::ZIP;
use crate::listing::extension_before_query;

/// How many bytes are looked at.
pub(super) const HEAD: u64 = 1 << 13;

/// The extensions of the programs that make web pages, under which a crawler saves those pages.
const SCRIPTS: [&str; 10] = ["php", "phtml", "asp", "aspx", "jsp", "do", "cfm", "cgi", "shtml", "action"];

/// The format of a file that no text could be mistaken for, whatever its name.
pub(super) fn of_binary(head: &[u8]) -> Option<&'static str> {
    const MEMBERS: [(&str, &str); 7] = [
        ("mimetypeapplication/epub+zip", "epub"),
        ("mimetypeapplication/vnd.oasis.opendocument.text", "odt"),
        ("word/document", "docx"),
        ("word/_rels/", "docx"),
        ("xl/workbook.xml", "xlsx"),
        ("xl/_rels/workbook.xml", "xlsx"),
        ("xl/worksheets/", "xlsx"),
    ];
    if head.starts_with(ZIP) {
        // The name of a member stands 30 bytes after its mark.
        let mut names = memmem::find_iter(head, ZIP).filter_map(|at| head.get(at + 30..));
        let format = |name: &[u8]| MEMBERS.iter().find(|(start, _)| name.starts_with(start.as_bytes()));
        return names.find_map(format).map(|(_, format)| *format);
    }
    matches!(head, [0xde, 0x12, 0x04, 0x95, ..] | [0x95, 0x04, 0x12, 0xde, ..]).then_some("mo")
}

/// The format of a text whose name does not tell. A file called `.txt`, or by its language, is plain text.
pub(super) fn of_text(head: &[u8], path: &Path) -> Option<&'static str> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let extension = extension_before_query(&name);
    if extension == "txt" {
        return None;
    }
    let head = encoding_rs::UTF_8.decode(head).0.to_ascii_lowercase();
    let mut lines = head.trim_start().lines().map(str::trim);
    let (first, second) = (lines.next()?, lines.next().unwrap_or_default());
    let root = after_prologue(&head);
    let has_root = |name: &str| {
        root.strip_prefix(name).is_some_and(|rest| rest.starts_with(['>', ' ', '\t', '\r', '\n']))
    };
    // A script may print a warning before its page, or only a part of one.
    let is_served = SCRIPTS.contains(&&*extension) || name.contains('?');
    let is_page = ["<!doctype html", "<html", "<head", "<body"].into_iter().any(has_root)
        || is_served && ["<html", "<title>", "</p>", "</div>"].iter().any(|tag| head.contains(tag));
    if first.starts_with("warc/") && second.contains(": ") {
        Some("warc")
    } else if first.split_whitespace().next() == Some("webvtt") && head.contains("-->") {
        Some("vtt")
    } else if first.parse::<u32>().is_ok() && second.contains(" --> ") {
        Some("srt")
    } else if has_root("<tmx") || has_root("<!doctype tmx") {
        Some("tmx")
    } else if has_root("<xliff") {
        Some("xliff")
    } else {
        is_page.then_some("html")
    }
}

/// `markup` without the XML declaration and the comments at its start.
fn after_prologue(mut markup: &str) -> &str {
    loop {
        markup = markup.trim_start();
        let end = match markup.as_bytes() {
            [b'<', b'?', ..] => "?>",
            [b'<', b'!', b'-', b'-', ..] => "-->",
            _ => return markup,
        };
        markup = markup.split_once(end).map_or("", |(_, rest)| rest);
    }
}

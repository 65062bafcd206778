//! Formats that are not read as text, known by their first bytes, and what to do with each.

/// How many bytes are looked at.
pub(crate) const HEAD: u64 = 264;

const SIGNATURES: [(&[u8], &str); 14] = [
    (b"%PDF-", "PDF is not read; convert it to text, as with `pdftotext FILE.pdf`"),
    (b"%!PS-", "PostScript is not read; convert it to text, as with `ps2ascii FILE.ps FILE.txt`"),
    (b"AT&TFORM", "DjVu is not read; convert it to text, as with `djvutxt FILE.djvu FILE.txt`"),
    (b"{\\rtf", "RTF is not read; convert it, as with `soffice --convert-to docx FILE.rtf`"),
    (
        b"\xd0\xcf\x11\xe0",
        "DOC, XLS, PPT and Office files with a password are not read; save it as DOCX or XLSX without one, \
         as with `soffice --convert-to docx FILE.doc`",
    ),
    (b"7z\xbc\xaf", "a 7z archive is not read; unpack it"),
    (b"Rar!\x1a", "a RAR archive is not read; unpack it"),
    (b"PAR1\x15", "Parquet is not read; save the table as TSV or JSON Lines"),
    (b"SQLite format 3\0", "an SQLite database is not read; export it as TMX or TSV"),
    (b"\x89PNG", IMAGE),
    (b"\xff\xd8\xff", IMAGE),
    (b"II*\0", IMAGE),
    (b"MM\0*", IMAGE),
    (
        b"PK\x03\x04",
        "a zip archive is not read here; unpack it or, if it is an office file such as PPTX or ODS, export its \
         text or table",
    ),
];

/// The signatures that stand further in, each after its offset.
const INNER: [(usize, &[u8], &str); 2] = [
    (60, b"BOOKMOBI", "a Kindle book is not read; convert it, as with `ebook-convert FILE.mobi FILE.epub`"),
    (257, b"ustar", "a tar archive is not read; unpack it"),
];

const IMAGE: &str = "an image is not read; get its text with an OCR program such as `tesseract`";

/// Why a file that starts with `head` is not read, and how to convert it.
pub(crate) fn advice(head: &[u8]) -> Option<&'static str> {
    // Prose may have those letters at that place, but no NUL before them.
    let has = |at: usize, mark| {
        head.get(at..).is_some_and(|rest| rest.starts_with(mark) && head[..at].contains(&0))
    };
    let outer = SIGNATURES.iter().find(|(mark, _)| head.starts_with(mark)).map(|(_, advice)| *advice);
    outer.or_else(|| INNER.iter().find(|(at, mark, _)| has(*at, mark)).map(|(.., advice)| *advice))
}

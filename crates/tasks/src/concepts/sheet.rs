//! The file of a review sheet. Its last column is a checksum of all the others, since a review need not be
//! verdicts: notes, corrected words and deleted rows are work too.

use std::io::{self, Read, Write};
use std::path::Path;

use crosslsa_core::{Table, input};

const COLUMN: &str = "checksum";

const BOM: &str = "\u{feff}";

pub(super) fn write(out: &mut dyn Write, sheet: &Table) -> io::Result<()> {
    let mut text = Vec::new();
    sheet.write_tsv(&mut text)?;
    let text = String::from_utf8_lossy(&text);
    // Without the mark, Excel reads UTF-8 as the system's code page.
    if !text.is_ascii() {
        out.write_all(BOM.as_bytes())?;
    }
    out.write_all(stamped(&Vec::from_iter(text.lines())).as_bytes())
}

/// Whether the file at `path` is just as [`write`] left it.
pub(super) fn is_untouched(path: &Path) -> bool {
    let mut text = String::new();
    if !input::open(path).is_ok_and(|mut source| source.bytes.read_to_string(&mut text).is_ok()) {
        return false;
    }
    let text = text.trim_start_matches(BOM);
    let lines: Option<Vec<&str>> = text.lines().map(|line| Some(line.rsplit_once('\t')?.0)).collect();
    lines.is_some_and(|lines| stamped(&lines) == text)
}

/// `lines`, of which the first is the header, with one more column.
fn stamped(lines: &[&str]) -> String {
    // FNV-1a, behind a letter so that no spreadsheet takes it for a number.
    let bytes = lines.iter().flat_map(|line| line.bytes().chain([b'\n']));
    let hash = bytes.fold(0x811c_9dc5u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let checksum = format!("x{hash:08x}");
    let cells = [COLUMN].into_iter().chain(std::iter::repeat(&*checksum));
    lines.iter().zip(cells).flat_map(|(&line, cell)| [line, "\t", cell, "\n"]).collect()
}

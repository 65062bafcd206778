//! Lists of pairs: words with their translations, or the ids of documents that belong together.

use std::path::Path;

use crosslsa_core::{Error, Link, Monitor, Result};

use crate::table::{Head, column};
use crate::{Lines, Skipped};

/// The headers that are known. Any other would be taken for a pair.
const HEADERS: [(&str, &str); 4] =
    [("source", "target"), ("src", "tgt"), ("word", "translation"), ("query", "document")];

/// Reads the columns `source` and `target`, or the first two if there is no such header. Tabs, commas,
/// semicolons or, as in MUSE, spaces divide them. Every link has the score 1.
pub fn read(path: &Path, monitor: &Monitor) -> Result<Vec<Link>> {
    let head = Head::read(Lines::open(path)?, b"\t;, ")?;
    let named = |row: &[String]| {
        HEADERS.iter().find_map(|(source, target)| column(row, source).zip(column(row, target)))
    };
    let layout = head.find_header(|row| named(row).is_some()).or_else(|| head.without_header());
    let layout = layout.ok_or_else(|| head.error("expected two columns, a source and a target"))?;
    let (source, target) = named(&layout.header).unwrap_or((0, 1));
    let mut rows = head.into_rows(layout, monitor);

    let mut links = Vec::new();
    let mut skipped = Skipped::default();
    while let Some(row) = rows.next_row()? {
        match (row.get(source), row.get(target)) {
            ("", _) | (_, "") => skipped.add(format_args!("line {}", row.line)),
            (source, target) => links.push(Link { source: source.into(), target: target.into(), score: 1.0 }),
        }
    }
    if links.is_empty() {
        return Err(Error::in_file(path, "no row has both a source and a target"));
    }
    skipped.report(monitor, path.display(), "row", "without both a source and a target");
    Ok(links)
}

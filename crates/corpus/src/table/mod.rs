//! Tables: a [`Head`] finds the layout, [`Rows`] streams the cells, and [`Records`] names the columns.

mod head;
mod input;
mod layout;
mod rows;
mod splitter;
mod workbook;

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

use crosslsa_core::{Error, Monitor, Result, Source};

pub(crate) use self::head::{Head, filled};
use self::layout::CELL_END;
pub(crate) use self::layout::Layout;
use self::rows::Rows;
pub(crate) use self::splitter::plain_cells;
use crate::archive::ZIP;
use crate::{Lines, Text};

/// One row of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Its cells, trimmed, unquoted and [unguarded](crosslsa_core::table::unguard).
    pub cells: Vec<String>,
}

impl Record {
    /// The cell in `column`. It is empty if the row stops short, or if there is no such column.
    pub fn get(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }
}

/// Streams the rows under a header. The file is XLSX, or text whose cells tabs, commas or semicolons divide;
/// a title above the header, blank rows, and the case and order of the columns make no difference.
///
/// ```no_run
/// # use crosslsa_corpus::Records;
/// let (records, [id, words]) = Records::open("senses.csv".as_ref(), ["id", "words"])?;
/// let gloss = records.column("gloss");
/// for record in records {
///     let record = record?;
///     println!("{} {} {}", record.get(id), record.get(words), record.get(gloss));
/// }
/// # Ok::<(), crosslsa_core::Error>(())
/// ```
pub struct Records {
    rows: Rows,
}

impl Records {
    /// Opens the table in `path`, and finds its `required` columns.
    pub fn open<const N: usize>(path: &Path, required: [&str; N]) -> Result<(Self, [usize; N])> {
        Self::new(Lines::open(path)?, required, &Monitor::default())
    }

    pub(crate) fn new<const N: usize>(
        lines: Lines,
        required: [&str; N],
        monitor: &Monitor,
    ) -> Result<(Self, [usize; N])> {
        let head = Head::read(lines, b"\t;, ")?;
        let layout =
            head.find_header(|row| required.iter().all(|name| column(row, name).is_some())).ok_or_else(
                || head.error(format!("no header with the columns {} is found", required.join(", "))),
            )?;
        let rows = head.into_rows(layout, monitor);
        let columns = required.map(|name| column(rows.header(), name).unwrap_or_default());
        for (name, first) in required.iter().zip(columns) {
            if column(&rows.header()[first + 1..], name).is_some() {
                return Err(Error::in_file(rows.path(), format!("two columns are called {name}")));
            }
        }
        Ok((Self { rows }, columns))
    }

    /// The position of an optional column.
    pub fn column(&self, name: &str) -> Option<usize> {
        column(self.rows.header(), name)
    }

    /// A fault in `record`.
    pub fn error(&self, record: &Record, cause: impl Display) -> Error {
        Error::at_line(self.rows.path(), record.line, cause)
    }
}

impl Iterator for Records {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        self.rows.next_row().transpose()
    }
}

/// The lines of a file that lists items without a header. Those of a workbook are the rows of its first
/// visible sheet, with tabs between the cells.
pub fn open_rows(path: &Path) -> Result<Lines> {
    let mut lines = Lines::open(path)?;
    let Some(source) = lines.take_if_starts(ZIP)? else { return Ok(lines) };
    let mut text = String::new();
    if let Some(mut sheet) = workbook::sheets(source)?.into_iter().next() {
        while let Some((_, row)) = sheet.next_line()? {
            text += row.replace(['\t', '\n'], " ").replace(char::from(CELL_END), "\t").trim_start();
            text.push('\n');
        }
    }
    Ok(Lines::new(Text::new(Source { path: path.to_owned(), bytes: Box::new(Cursor::new(text)) })))
}

/// The position of `name` in `header`, in which case, `_` for a space and a leading `#` are free.
pub(crate) fn column(header: &[String], name: &str) -> Option<usize> {
    let plain = |name: &str| name.trim_start_matches(['#', ' ']).replace(['_', '-'], " ").to_lowercase();
    header.iter().position(|cell| plain(cell) == plain(name))
}

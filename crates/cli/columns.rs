//! A table in columns that line up, for a reader.

use std::io::{self, Write};

use crosslsa::{Cell, Table};
use rayon::prelude::*;
use unicode_width::UnicodeWidthStr;

use crate::terminal::printable;

/// The spaces between two columns.
const GAP: usize = 2;

/// Writes `table` with its header. Numbers are set to the right, and a cell may have several lines.
pub fn write_aligned(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    let mut rows = vec![Vec::from_iter(table.columns.iter().map(|name| printable(name).into_owned()))];
    let shown = |cell: &Cell| printable(&cell.rounded()).into_owned();
    rows.par_extend(table.rows.par_iter().map(|row| row.iter().map(shown).collect()));
    let columns: Vec<Column> = (0..table.columns.len())
        .into_par_iter()
        .map(|index| Column {
            width: rows.iter().map(|row| width(&row[index])).max().unwrap_or(0),
            is_text: table.rows.iter().any(|row| matches!(row[index], Cell::Text(_) | Cell::Flag(_))),
        })
        .collect();
    let laid_out: Vec<String> = rows.into_par_iter().map(|row| lay_out(&row, &columns)).collect();
    laid_out.iter().try_for_each(|row| out.write_all(row.as_bytes()))
}

struct Column {
    width: usize,
    is_text: bool,
}

/// That of the longest line, on a terminal.
fn width(text: &str) -> usize {
    text.split('\n').map(str::width).max().unwrap_or(0)
}

/// The lines of one row.
fn lay_out(row: &[String], columns: &[Column]) -> String {
    let mut cells = Vec::from_iter(row.iter().map(|cell| cell.split('\n').peekable()));
    let mut text = String::new();
    while cells.iter_mut().any(|lines| lines.peek().is_some()) {
        for (lines, column) in cells.iter_mut().zip(columns) {
            let line = lines.next().unwrap_or_default();
            let room = column.width - line.width();
            let before = if column.is_text { 0 } else { room };
            text.extend(std::iter::repeat_n(' ', before));
            text.push_str(line);
            text.extend(std::iter::repeat_n(' ', room - before + GAP));
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

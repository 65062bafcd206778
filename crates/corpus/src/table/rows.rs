//! Lines to rows of cells.

use std::collections::VecDeque;
use std::path::Path;

use crosslsa_core::{Error, Result};
use memchr::{memchr, memchr_iter};

use super::Record;
use super::input::Input;
use super::layout::{CELL_END, Layout, is_blank};
use super::splitter::Splitter;
use crate::limits::{self, COLUMNS, RECORD_BYTES};

/// The most blank lines that are looked past, to see whether a quoted cell goes on.
const BLANK_RUN: usize = 30;

/// The rows of a table, without its header and the blank ones. In a lone column a blank holds its place.
pub(crate) struct Rows {
    /// Lines that have been looked at but not used. They come before `lines`.
    ahead: VecDeque<(u64, String)>,
    lines: Input,
    /// The line in hand.
    text: String,
    splitter: Splitter,
    layout: Layout,
}

impl Rows {
    pub(super) fn new(mut ahead: VecDeque<(u64, String)>, lines: Input, layout: Layout) -> Self {
        if !layout.header.is_empty() {
            ahead.pop_front();
        }
        Self { ahead, lines, text: String::new(), splitter: Splitter::new(layout.delimiter), layout }
    }

    pub fn path(&self) -> &Path {
        self.lines.path()
    }

    pub fn header(&self) -> &[String] {
        &self.layout.header
    }

    /// The next row. One with more cells than the table is wide is an error, since nothing tells which
    /// of them have moved.
    pub fn next_row(&mut self) -> Result<Option<Record>> {
        while let Some(line) = self.next_line()? {
            let mut cells = if self.is_plain()? {
                self.splitter.split_plain(&self.text)
            } else {
                self.split_quoted(line)?
            };
            if cells.len() > COLUMNS {
                return Err(limits::exceeded(self.path(), line, format!("a row may have {COLUMNS} cells")));
            }
            let width = self.layout.width;
            // The cells of a sheet cannot have moved, so those beside the table are notes.
            if self.layout.delimiter == CELL_END {
                cells = cells.into_iter().skip(self.layout.margin).take(width).collect();
                cells.resize(cells.len().max(1), String::new());
            }
            let last = match cells.iter().rposition(|cell| !cell.is_empty()) {
                Some(last) => last,
                None if width == 1 => 0,
                None => continue,
            };
            if last >= width {
                let cause = format!(
                    "this row has {} cells where {width} are expected; quote a text that holds the delimiter",
                    last + 1
                );
                return Err(Error::at_line(self.path(), line, cause));
            }
            cells.truncate(width);
            // Tables joined with `cat` repeat their header.
            if cells != self.layout.header {
                return Ok(Some(Record { line, cells }));
            }
        }
        Ok(None)
    }

    /// Takes the next line in hand, and returns its number.
    fn next_line(&mut self) -> Result<Option<u64>> {
        if let Some((number, text)) = self.ahead.pop_front() {
            self.text = text;
            return Ok(Some(number));
        }
        let Some((number, text)) = self.lines.next_line()? else { return Ok(None) };
        text.clone_into(&mut self.text);
        Ok(Some(number))
    }

    /// Whether the line is a whole row in which every delimiter counts. Most TSV has no quoting, and its
    /// sentences may open a quotation that they never close; a spreadsheet's TSV is quoted like CSV.
    fn is_plain(&mut self) -> Result<bool> {
        let Layout { delimiter, width, .. } = self.layout;
        if memchr(b'"', self.text.as_bytes()).is_none() || [b' ', CELL_END].contains(&delimiter) {
            return Ok(true);
        }
        let is_full = |text: &str| memchr_iter(b'\t', text.as_bytes()).count() + 1 == width;
        if delimiter != b'\t' {
            return Ok(false);
        }
        if !is_full(&self.text) {
            // A short row is quoted only if every quotation in it is a whole cell, or the start of a last one.
            return Ok(!matches!(
                quoting(&self.text, b'\t'),
                Quoting::Closed | Quoting::Open { holds_delimiter: false }
            ));
        }
        let last = self.text.rsplit('\t').next().unwrap_or_default();
        if !last.starts_with('"') || last.matches('"').count().is_multiple_of(2) {
            return Ok(true);
        }
        // The last cell is left open. It goes on, unless the next line with text is a row by itself.
        while self.ahead.len() < BLANK_RUN
            && self.ahead.iter().all(|(_, line)| is_blank(line))
            && let Some(line) = self.lines.next_owned()?
        {
            self.ahead.push_back(line);
        }
        Ok(self.ahead.iter().find(|(_, line)| !is_blank(line)).is_none_or(|(_, line)| is_full(line)))
    }

    /// Splits a row as RFC 4180 has it, taking more lines while a quoted cell is open.
    fn split_quoted(&mut self, first_line: u64) -> Result<Vec<String>> {
        if let Some(cells) = self.splitter.feed(&self.text) {
            return Ok(cells);
        }
        let mut row = self.text.clone();
        while self.next_line()?.is_some() {
            row.extend(["\n", &self.text]);
            if row.len() > RECORD_BYTES {
                return Err(limits::too_long(self.path(), first_line, "row"));
            }
            match self.splitter.feed(&self.text) {
                // The parser is lenient: a stray quote would swallow rows up to the next one.
                Some(_) if quoting(&row, self.layout.delimiter) != Quoting::Closed => break,
                Some(cells) if self.swallows_rows(&row, &cells) => {
                    let cause = "a quote here takes in the next rows as one cell; if it is part of the text, \
                                 double it and quote the cell";
                    return Err(Error::at_line(self.path(), first_line, cause));
                }
                Some(cells) => return Ok(cells),
                None => {}
            }
        }
        Err(Error::at_line(self.path(), first_line, "a quote opens a cell here and is not closed"))
    }

    /// Whether the lines of a well-quoted `row` are likelier to be rows themselves. Prose has no tabs, and
    /// a space after each comma.
    fn swallows_rows(&self, row: &str, cells: &[String]) -> bool {
        let Layout { delimiter, width, .. } = self.layout;
        let is_row = |line: &str| {
            let mut cells = line.split(char::from(delimiter));
            cells.clone().count() == width && cells.all(|cell| !cell.is_empty() && !cell.starts_with(' '))
        };
        match delimiter {
            b'\t' => cells.iter().any(|cell| cell.contains('\t') && cell.contains('\n')),
            _ => width > 1 && row.lines().all(is_row),
        }
    }
}

/// How a row stands by RFC 4180.
#[derive(PartialEq)]
enum Quoting {
    Closed,
    /// The last cell goes on in the next line.
    Open {
        holds_delimiter: bool,
    },
    /// Text follows the quote that closes a cell.
    Broken,
}

fn quoting(mut row: &str, delimiter: u8) -> Quoting {
    let delimiter = char::from(delimiter);
    loop {
        if let Some(mut cell) = row.strip_prefix('"') {
            let start = cell;
            loop {
                let Some((_, rest)) = cell.split_once('"') else {
                    return Quoting::Open { holds_delimiter: start.contains(delimiter) };
                };
                row = rest.trim_start_matches(' ');
                let Some(rest) = rest.strip_prefix('"') else { break };
                cell = rest;
            }
            if !row.is_empty() && !row.starts_with(delimiter) {
                return Quoting::Broken;
            }
        }
        let Some((_, rest)) = row.split_once(delimiter) else { return Quoting::Closed };
        row = rest;
    }
}

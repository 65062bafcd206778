//! One line to cells.

use std::borrow::Cow;

use crosslsa_core::table::unguard;
use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};
use memchr::memchr_iter;

use super::layout::CELL_END;
use crate::limits::COLUMNS;

/// The cells between every two `delimiter`s, which is ASCII.
pub(crate) fn plain_cells(line: &str, delimiter: u8) -> impl Iterator<Item = Cow<'_, str>> {
    let mut start = 0;
    let ends = memchr_iter(delimiter, line.as_bytes()).chain([line.len()]);
    ends.map(move |end| unwrapped(&line[std::mem::replace(&mut start, end + 1)..end]))
}

/// `cell`, without the quotes if it is quoted as a whole.
fn unwrapped(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim();
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => clean(&inner.replace("\"\"", "\"")).into(),
        _ => unguard(cell).into(),
    }
}

/// `line` without the spaces that people type before a quoted cell, after which the parser sees no quoting.
fn without_padding(line: &str, delimiter: char) -> Cow<'_, str> {
    if !memchr_iter(b'"', line.as_bytes()).any(|at| line[..at].ends_with(' ')) {
        return line.into();
    }
    let (mut tight, mut is_quoted) = (String::with_capacity(line.len()), false);
    for part in line.split_inclusive('"') {
        let text = part.strip_suffix('"').map(|text| text.trim_end_matches(' '));
        match text
            .filter(|text| !is_quoted && (text.ends_with(delimiter) || text.is_empty() && tight.is_empty()))
        {
            Some(text) => tight.extend([text, "\""]),
            None => tight.push_str(part),
        }
        is_quoted = !is_quoted;
    }
    tight.into()
}

fn clean(cell: &str) -> String {
    unguard(cell.trim()).to_owned()
}

/// Splits lines at one delimiter. It gives up on a row soon after [`COLUMNS`] cells.
pub(super) struct Splitter {
    pub delimiter: u8,
    parser: csv_core::Reader,
    /// The cells of the row so far, run together, and where each ends.
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build();
        Self { delimiter, parser, text: Vec::new(), ends: Vec::new() }
    }

    /// The cells of a line taken alone.
    pub fn split_line(&mut self, line: &str) -> Vec<String> {
        if b",;".contains(&self.delimiter)
            && let Some(cells) = self.feed(line)
        {
            return cells;
        }
        self.reset();
        self.split_plain(line)
    }

    /// Splits at every delimiter, quoted or not.
    pub fn split_plain(&self, line: &str) -> Vec<String> {
        match self.delimiter {
            b' ' => {
                line.split_ascii_whitespace().take(COLUMNS + 1).map(|cell| unwrapped(cell).into()).collect()
            }
            CELL_END => line.split(char::from(CELL_END)).map(clean).collect(),
            delimiter => plain_cells(line, delimiter).take(COLUMNS + 1).map(String::from).collect(),
        }
    }

    /// Takes one more line of a row, and returns the cells if the row ends with it.
    pub fn feed(&mut self, line: &str) -> Option<Vec<String>> {
        let is_first = self.text.is_empty() && self.ends.is_empty();
        let line = if is_first { without_padding(line, self.delimiter.into()) } else { line.into() };
        let (mut text, mut ends) = ([0; 512], [0; 8]);
        for mut input in [line.as_bytes(), b"\n"] {
            while !input.is_empty() {
                let (result, read, written, ended) = self.parser.read_record(input, &mut text, &mut ends);
                input = &input[read..];
                self.text.extend_from_slice(&text[..written]);
                self.ends.extend_from_slice(&ends[..ended]);
                if result == ReadRecordResult::Record || self.ends.len() > COLUMNS {
                    let starts = [&0].into_iter().chain(&self.ends);
                    // Only ASCII is taken out, so a cell is still UTF-8.
                    let cell =
                        |(&start, &end)| clean(str::from_utf8(&self.text[start..end]).unwrap_or_default());
                    let cells = starts.zip(&self.ends).map(cell).collect();
                    self.reset();
                    return Some(cells);
                }
            }
        }
        None
    }

    fn reset(&mut self) {
        self.parser.reset();
        self.text.clear();
        self.ends.clear();
    }
}

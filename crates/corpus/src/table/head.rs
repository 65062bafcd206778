//! The first lines of a table, which show its delimiter and its header.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fmt::Display;

use crosslsa_core::{Error, Monitor, Result};

use super::layout::{Layout, is_blank};
use super::rows::Rows;
use super::splitter::Splitter;
use crate::{Lines, Skipped};

/// How many lines are searched for a header.
const LINES: usize = 30;

/// How many, with the blank ones among them.
const BLANK_LINES: usize = 10_000;

/// A table of which only the first lines have been read.
pub(crate) struct Head {
    first: VecDeque<(u64, String)>,
    rest: Lines,
    /// What may divide the cells, the likeliest first.
    delimiters: &'static [u8],
}

impl Head {
    pub fn read(mut lines: Lines, delimiters: &'static [u8]) -> Result<Self> {
        let mut first = VecDeque::<(u64, String)>::new();
        let mut filled = 0;
        while filled < LINES
            && first.len() < BLANK_LINES
            && let Some(line) = lines.next().transpose()?
        {
            filled += usize::from(!is_blank(&line.1));
            first.push_back(line);
        }
        if filled == 0 {
            return Err(Error::in_file(lines.path(), "the file is empty"));
        }
        Ok(Self { first, rest: lines, delimiters })
    }

    /// The error for a table that has no usable layout.
    pub fn error(&self, cause: impl Display) -> Error {
        let start: String = self
            .first
            .iter()
            .find(|(_, line)| !is_blank(line))
            .map_or("", |(_, line)| line)
            .chars()
            .take(80)
            .collect();
        Error::in_file(self.rest.path(), format!("{cause}; the file starts `{}`", start.replace('\t', " ")))
    }

    /// The layout with the first row that `is_header` under some delimiter.
    pub fn find_header(&self, is_header: impl Fn(&[String]) -> bool) -> Option<Layout> {
        let mut splitters: Vec<_> = self.delimiters.iter().copied().map(Splitter::new).collect();
        self.first.iter().enumerate().find_map(|(title_lines, (_, line))| {
            // Spaces divide a row only where nothing else could.
            let divided = line.trim().contains(['\t', ',', ';']);
            let candidates = splitters.iter_mut().filter(|one| one.delimiter != b' ' || !divided);
            let rows = candidates.map(|one| (one.delimiter, one.split_line(line)));
            let (delimiter, header) =
                rows.filter(|(_, cells)| is_header(cells)).min_by_key(|(_, cells)| Reverse(cells.len()))?;
            Some(Layout { delimiter, width: header.len(), header, title_lines })
        })
    }

    /// As [`find_header`](Self::find_header), for a test that a row of data might pass by chance. A row
    /// directly below one that is as full is not taken.
    pub fn guess_header(&self, is_header: impl Fn(&[String]) -> bool) -> Option<Layout> {
        self.find_header(is_header).filter(|layout| {
            let mut splitter = Splitter::new(layout.delimiter);
            // A title may hold a delimiter too, but then a blank line sets it off.
            let above = self.first.range(..layout.title_lines).rev();
            let mut adjacent = above.take_while(|(_, line)| !is_blank(line));
            adjacent.all(|(_, line)| filled(&splitter.split_line(line)) < filled(&layout.header))
        })
    }

    /// The layout whose delimiter gives most rows the same number of cells, two or more. A tab comes
    /// first and a space last; of a comma and a semicolon, the one that more rows agree on.
    pub fn without_header(&self) -> Option<Layout> {
        let candidates = self.delimiters.iter().filter_map(|&delimiter| {
            let mut splitter = Splitter::new(delimiter);
            let lines = self.first.iter().filter(|(_, line)| !is_blank(line));
            let mut widths: Vec<usize> = lines.map(|(_, line)| splitter.split_line(line).len()).collect();
            widths.sort_unstable();
            let width = widths[widths.len() / 2];
            let dissent = widths.iter().filter(|&&one| one != width).count();
            let layout = Layout { delimiter, width, header: Vec::new(), title_lines: 0 };
            // More than two words may be a phrase, with nothing to show where it ends.
            (width == 2 || width > 2 && delimiter != b' ')
                .then_some(((delimiter != b'\t', delimiter == b' ', dissent), layout))
        });
        candidates.min_by_key(|&(rank, _)| rank).map(|(_, layout)| layout)
    }

    /// The rows under the header. Any title above it is reported.
    pub fn into_rows(mut self, layout: Layout, monitor: &Monitor) -> Rows {
        let mut title = Skipped::default();
        for (number, _) in self.first.drain(..layout.title_lines).filter(|(_, line)| !is_blank(line)) {
            title.add(number);
        }
        title.report(monitor, self.rest.path().display(), "line", "above the header");
        Rows::new(self.first, self.rest, layout)
    }
}

/// The number of cells that are not empty.
pub(crate) fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

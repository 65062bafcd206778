//! The first lines of a table, which show its delimiter and its header.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fmt::Display;

use crosslsa_core::{Error, Monitor, Result};

use super::input::Input;
use super::layout::{CELL_END, Layout, is_blank};
use super::rows::Rows;
use super::splitter::Splitter;
use super::workbook;
use crate::archive::ZIP;
use crate::{Lines, Skipped};

/// How many lines are searched for a header.
const LINES: usize = 30;

/// How many, with the blank ones among them.
const BLANK_LINES: usize = 10_000;

/// A table of which only the first lines have been read.
pub(crate) struct Head {
    /// The text, or each sheet of a workbook that is not empty.
    sheets: Vec<Start>,
    /// What may divide the cells, the likeliest first.
    delimiters: &'static [u8],
}

/// The first lines of a text or sheet, and the rest.
struct Start {
    first: VecDeque<(u64, String)>,
    rest: Input,
}

impl Start {
    fn read(mut rest: Input) -> Result<Self> {
        let mut first = VecDeque::<(u64, String)>::new();
        let mut filled = 0;
        while filled < LINES
            && first.len() < BLANK_LINES
            && let Some(line) = rest.next_owned()?
        {
            filled += usize::from(!is_blank(&line.1));
            first.push_back(line);
        }
        Ok(Self { first, rest })
    }

    fn filled_lines(&self) -> impl Iterator<Item = &str> {
        self.first.iter().map(|(_, line)| &**line).filter(|line| !is_blank(line))
    }
}

impl Head {
    /// Reads the start of `lines`, or of its sheets if the file is a workbook.
    pub fn read(mut lines: Lines, delimiters: &'static [u8]) -> Result<Self> {
        let path = lines.path().to_owned();
        let (inputs, delimiters) = match lines.take_if_starts(ZIP)? {
            Some(source) => {
                let sheets = workbook::sheets(source)?.into_iter();
                (sheets.map(|sheet| Input::Sheet(Box::new(sheet))).collect(), &[CELL_END][..])
            }
            None => (vec![Input::Text(Box::new(lines))], delimiters),
        };
        let mut sheets = inputs.into_iter().map(Start::read).collect::<Result<Vec<_>>>()?;
        sheets.retain(|sheet| sheet.filled_lines().next().is_some());
        if sheets.is_empty() {
            return Err(Error::in_file(path, "the file is empty"));
        }
        Ok(Self { sheets, delimiters })
    }

    /// The error for a table that has no usable layout.
    pub fn error(&self, cause: impl Display) -> Error {
        let start: String =
            self.sheets[0].filled_lines().next().unwrap_or_default().chars().take(80).collect();
        let start = start.replace(['\t', CELL_END.into()], " ");
        Error::in_file(self.sheets[0].rest.path(), format!("{cause}; the file starts `{start}`"))
    }

    /// The layout with the first row that `is_header` under some delimiter.
    pub fn find_header(&self, is_header: impl Fn(&[String]) -> bool) -> Option<Layout> {
        (0..self.sheets.len()).find_map(|sheet| self.header_in(sheet, &is_header))
    }

    fn header_in(&self, sheet: usize, is_header: impl Fn(&[String]) -> bool) -> Option<Layout> {
        let mut splitters: Vec<_> = self.delimiters.iter().copied().map(Splitter::new).collect();
        self.sheets[sheet].first.iter().enumerate().find_map(|(title_lines, (_, line))| {
            // Spaces divide a row only where nothing else could.
            let divided = line.trim().contains(['\t', ',', ';']);
            let candidates = splitters.iter_mut().filter(|one| one.delimiter != b' ' || !divided);
            let rows = candidates.map(|one| (one.delimiter, one.split_line(line)));
            let (delimiter, header) =
                rows.filter(|(_, cells)| is_header(cells)).min_by_key(|(_, cells)| Reverse(cells.len()))?;
            Some(Layout { delimiter, width: header.len(), header, sheet, margin: 0, title_lines })
        })
    }

    /// As [`find_header`](Self::find_header), for a test that a row of data might pass by chance. A row
    /// directly below one that is as full is not taken.
    pub fn guess_header(&self, is_header: impl Fn(&[String]) -> bool) -> Option<Layout> {
        (0..self.sheets.len()).filter_map(|sheet| self.header_in(sheet, &is_header)).find(|layout| {
            let mut splitter = Splitter::new(layout.delimiter);
            // A title may hold a delimiter too, but then a blank line sets it off.
            let above = self.sheets[layout.sheet].first.range(..layout.title_lines).rev();
            let mut adjacent = above.take_while(|(_, line)| !is_blank(line));
            adjacent.all(|(_, line)| filled(&splitter.split_line(line)) < filled(&layout.header))
        })
    }

    /// The layout whose delimiter gives most rows the same number of cells, two or more. A tab comes
    /// first and a space last; of a comma and a semicolon, the one that more rows agree on.
    pub fn without_header(&self) -> Option<Layout> {
        self.sheets.iter().enumerate().find_map(|(sheet, start)| {
            let indent = |line: &str| line.bytes().take_while(|&byte| byte == CELL_END).count();
            let margin = start.filled_lines().map(indent).min().unwrap_or(0);
            let candidates = self.delimiters.iter().filter_map(|&delimiter| {
                let mut splitter = Splitter::new(delimiter);
                let mut widths: Vec<usize> =
                    start.filled_lines().map(|line| splitter.split_line(&line[margin..]).len()).collect();
                widths.sort_unstable();
                let width = widths[widths.len() / 2];
                let dissent = widths.iter().filter(|&&one| one != width).count();
                let layout = Layout { delimiter, width, header: Vec::new(), sheet, margin, title_lines: 0 };
                // More than two words may be a phrase, with nothing to show where it ends.
                (width == 2 || width > 2 && delimiter != b' ')
                    .then_some(((delimiter != b'\t', delimiter == b' ', dissent), layout))
            });
            candidates.min_by_key(|&(rank, _)| rank).map(|(_, layout)| layout)
        })
    }

    /// The rows under the header. Any title above it is reported, and so are the other sheets.
    pub fn into_rows(mut self, layout: Layout, monitor: &Monitor) -> Rows {
        let Start { mut first, rest } = self.sheets.remove(layout.sheet);
        let (mut title, mut others) = (Skipped::default(), Skipped::default());
        for (number, _) in first.drain(..layout.title_lines).filter(|(_, line)| !is_blank(line)) {
            title.add(number);
        }
        title.report(monitor, rest.path().display(), "line", "above the header");
        self.sheets.iter().for_each(|other| others.add(other.rest.name()));
        others.report(monitor, rest.path().display(), "sheet", &format!("beside `{}`", rest.name()));
        Rows::new(first, rest, layout)
    }
}

/// The number of cells that are not empty.
pub(crate) fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

//! How the lines of a table are to be read.

/// What divides the cells in a line of a workbook. XML cannot hold it, so no cell does.
pub(super) const CELL_END: u8 = 0x1f;

/// One way to read a table.
pub(crate) struct Layout {
    pub delimiter: u8,
    /// The number of cells in a row.
    pub width: usize,
    /// The names of the columns, if it has any.
    pub header: Vec<String>,
    /// The index of its sheet in a workbook.
    pub(super) sheet: usize,
    /// How many empty columns stand to the left of it in that sheet.
    pub(super) margin: usize,
    /// How many of the first lines stand above the header.
    pub(super) title_lines: usize,
}

/// Whether `line` has no text under any delimiter.
pub(super) fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || ",;".contains(c) || c == char::from(CELL_END))
}

//! How the lines of a table are to be read.

/// One way to read a table.
pub(crate) struct Layout {
    pub delimiter: u8,
    /// The number of cells in a row.
    pub width: usize,
    /// The names of the columns, if it has any.
    pub header: Vec<String>,
    /// How many of the first lines stand above the header.
    pub(super) title_lines: usize,
}

/// Whether `line` has no text under any delimiter.
pub(super) fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || ",;".contains(c))
}

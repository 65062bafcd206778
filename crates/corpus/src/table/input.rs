//! Where the lines of a table come from.

use std::path::Path;

use crosslsa_core::Result;

use super::workbook::Sheet;
use crate::Lines;

pub(super) enum Input {
    Text(Box<Lines>),
    Sheet(Box<Sheet>),
}

impl Input {
    pub fn path(&self) -> &Path {
        match self {
            Self::Text(lines) => lines.path(),
            Self::Sheet(sheet) => sheet.path(),
        }
    }

    /// The name of a sheet.
    pub fn name(&self) -> &str {
        match self {
            Self::Text(_) => "",
            Self::Sheet(sheet) => &sheet.name,
        }
    }

    /// The next line with its number.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        match self {
            Self::Text(lines) => lines.next_line(),
            Self::Sheet(sheet) => sheet.next_line(),
        }
    }

    pub fn next_owned(&mut self) -> Result<Option<(u64, String)>> {
        Ok(self.next_line()?.map(|(number, line)| (number, line.to_owned())))
    }
}

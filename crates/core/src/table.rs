//! Results as rows and columns, which every front end prints or converts in its own way.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

/// One value of a [`Table`]. Build it with `.into()`, or a whole row with [`row!`](crate::row).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell {
    /// No value.
    Empty,
    /// `true` or `false`.
    Flag(bool),
    /// A count.
    Integer(u64),
    /// A measured number.
    Real(f64),
    /// Text, which may be the user's.
    Text(String),
}

macro_rules! cells {
    ($($type:ty => $convert:expr;)*) => {$(
        impl From<$type> for Cell {
            fn from(value: $type) -> Self {
                ($convert)(value)
            }
        }
    )*};
}

cells! {
    bool => Cell::Flag;
    u32 => |count: u32| Cell::Integer(count.into());
    u64 => Cell::Integer;
    usize => |count| Cell::Integer(count as u64);
    // Six decimals are all that an `f32` score holds; widening it would print noise.
    f32 => |number| Cell::Real((f64::from(number) * 1e6).round() / 1e6);
    f64 => Cell::Real;
    String => Cell::Text;
    &String => |text: &String| Cell::Text(text.clone());
    &str => |text: &str| Cell::Text(text.to_owned());
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Cell {
    /// The cell for a reader's eye: numbers to four decimals, or two figures if they are tiny.
    pub fn rounded(&self) -> String {
        match *self {
            Self::Real(number) if number != 0.0 && number.abs() < 1e-3 => format!("{number:.1e}"),
            Self::Real(number) => format!("{number:.4}"),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Flag(flag) => flag.fmt(f),
            Self::Integer(count) => count.fmt(f),
            Self::Real(number) => write!(f, "{number:?}"),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// A row of a [`Table`], from values of mixed types.
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::Cell::from($value)),*] };
}

/// Named columns and rows of cells. It serialises as a list of records.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The header.
    pub columns: Vec<String>,
    /// One cell for each column.
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table of `rows` under `columns`.
    pub fn new(columns: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self {
            columns: columns.iter().map(|&name| name.to_owned()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// Writes a header and one line for each row, by [`write_tsv_row`].
    pub fn write_tsv(&self, out: &mut dyn Write) -> io::Result<()> {
        let header: Vec<Cell> = self.columns.iter().map(Cell::from).collect();
        [&header].into_iter().chain(&self.rows).try_for_each(|row| write_tsv_row(out, row))
    }
}

/// Writes one line of TSV. Text is [`guard`]ed, and its tabs and line ends become spaces, so that splitting at
/// tabs is always enough.
pub fn write_tsv_row(out: &mut dyn Write, row: &[Cell]) -> io::Result<()> {
    for (index, cell) in row.iter().enumerate() {
        if index > 0 {
            out.write_all(b"\t")?;
        }
        match cell {
            Cell::Text(text) => out.write_all(guard(&text.replace(['\t', '\n', '\r'], " ")).as_bytes())?,
            other => write!(out, "{other}")?,
        }
    }
    out.write_all(b"\n")
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Record<'a>(&'a [String], &'a [Cell]);

        impl Serialize for Record<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.iter().zip(self.1))
            }
        }

        serializer.collect_seq(self.rows.iter().map(|row| Record(&self.columns, row)))
    }
}

fn needs_guard(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '"'])
}

/// `text` behind an apostrophe, if a spreadsheet would take it for a formula or an opening quote.
pub fn guard(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// The inverse of [`guard`], for reading a table that crosslsa wrote.
pub fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let mut out = Vec::new();
        Table::new(&["a", "b", "c"], [row!["=sum", -0.1f32, "x\ty"]]).write_tsv(&mut out).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "a\tb\tc\n'=sum\t-0.1\tx y\n");
    }

    #[test]
    fn guarding_is_reversible() {
        for text in ["=a", "'=a", "'tis", "\"quoted", "plain", ""] {
            assert_eq!(unguard(&guard(text)), text);
        }
    }
}

//! The banner and the size line.

use crosslsa_core::{Error, Result};

use super::BANNER;
use crate::Lines;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Symmetry {
    General,
    Symmetric,
    Skew,
}

pub(super) struct Header {
    /// Whether the file lists values alone, column by column.
    pub array: bool,
    /// Whether it lists positions alone.
    pub pattern: bool,
    pub symmetry: Symmetry,
    pub shape: (usize, usize),
    /// The number of entries that follow.
    pub count: usize,
    /// The line that gave the shape and the count, which is the last of the header.
    pub size_line: String,
}

impl Header {
    pub fn read(lines: &mut Lines) -> Result<Self> {
        let banner = next_where(lines, |_| true)?.to_ascii_lowercase();
        let words: Vec<&str> = banner.trim_start_matches('%').split_whitespace().take(6).collect();
        let ["matrixmarket", "matrix", format @ ("coordinate" | "array"), field, symmetry] = words[..] else {
            return Err(Error::at_line(
                lines.path(),
                lines.number().max(1),
                format!("expected a banner such as `{BANNER}`"),
            ));
        };
        let (array, pattern) = (format == "array", field == "pattern");
        if !(["real", "double", "float", "integer", "unsigned-integer"].contains(&field) || pattern && !array)
        {
            return Err(lines.error(format!("`{format} {field}` is not read; the values must be real")));
        }
        let symmetry = match symmetry {
            "general" => Symmetry::General,
            "symmetric" | "hermitian" => Symmetry::Symmetric,
            "skew-symmetric" => Symmetry::Skew,
            other => {
                return Err(lines.error(format!("`{other}` is not general, symmetric or skew-symmetric")));
            }
        };

        let size_line = next_where(lines, |line| !line.starts_with('%'))?;
        let size: Result<Vec<usize>, _> = size_line.split_whitespace().take(4).map(str::parse).collect();
        let (rows, columns, count) = match (size.as_deref(), array) {
            (Ok(&[rows, columns, count]), false) => (rows, columns, count),
            (Ok(&[rows, columns]), true) => match symmetry {
                Symmetry::General => (rows, columns, rows.saturating_mul(columns)),
                Symmetry::Symmetric => (rows, columns, rows.saturating_mul(rows.saturating_add(1)) / 2),
                Symmetry::Skew => (rows, columns, rows.saturating_mul(rows.saturating_sub(1)) / 2),
            },
            (_, false) => return Err(lines.error("expected the size line: rows, columns and entries")),
            (_, true) => return Err(lines.error("expected the size line: rows and columns")),
        };
        if symmetry != Symmetry::General && rows != columns {
            return Err(lines.error(format!("a symmetric matrix is square, not {rows} by {columns}")));
        }
        Ok(Self { array, pattern, symmetry, shape: (rows, columns), count, size_line })
    }

    /// The positions of an array's values, in the order of the file.
    pub fn positions(&self) -> impl Iterator<Item = (u32, u32)> + Clone + use<> {
        let (rows, columns, symmetry) = (self.shape.0 as u32, self.shape.1 as u32, self.symmetry);
        (0..columns).flat_map(move |column| {
            let top = match symmetry {
                Symmetry::General => 0,
                Symmetry::Symmetric => column,
                Symmetry::Skew => column + 1,
            };
            (top..rows).map(move |row| (row, column))
        })
    }
}

/// The next line that is not blank and is `wanted`, or an empty string at the end.
fn next_where(lines: &mut Lines, wanted: impl Fn(&str) -> bool) -> Result<String> {
    while let Some((_, line)) = lines.next_line()? {
        if !line.trim().is_empty() && wanted(line.trim()) {
            return Ok(line.trim().to_owned());
        }
    }
    Ok(String::new())
}

//! The lines that hold the entries.

use super::header::{Header, Symmetry};
use crate::matrix::Entry;

/// How many entries [`Header::parse_block`] finds in a sound `block`.
pub(super) fn count_entries(block: &str) -> usize {
    block.lines().filter(|line| !matches!(line.as_bytes().trim_ascii_start(), [] | [b'%', ..])).count()
}

impl Header {
    /// The entries of `block`, or the line and cause of its first fault. Those of an array have no position yet.
    pub fn parse_block(&self, first_line: u64, block: &str) -> Result<Vec<Entry>, (u64, String)> {
        let mut rest = block.as_bytes();
        let mut entries = Vec::with_capacity(memchr::memchr_iter(b'\n', rest).count() + 1);
        loop {
            rest = rest.trim_ascii_start();
            let start = block.len() - rest.len();
            match rest.first() {
                None => return Ok(entries),
                Some(b'%') => rest = &rest[memchr::memchr(b'\n', rest).unwrap_or(rest.len())..],
                Some(_) => entries.push(self.parse_entry(&mut rest).map_err(|cause| {
                    let text: String =
                        block[start..].lines().next().unwrap_or_default().chars().take(60).collect();
                    (first_line + block[..start].matches('\n').count() as u64, format!("`{text}`: {cause}"))
                })?),
            }
        }
    }

    #[inline]
    fn parse_entry(&self, rest: &mut &[u8]) -> Result<Entry, String> {
        let malformed = || match (self.array, self.pattern) {
            (true, _) => "expected one number",
            (_, true) => "expected a row and a column",
            _ => "expected a row, a column and a number",
        };
        let (row, column) =
            if self.array { (1, 1) } else { index(rest).zip(index(rest)).ok_or_else(malformed)? };
        let value = if self.pattern { 1.0 } else { number(rest).ok_or_else(malformed)? };
        skip_spaces(rest);
        let (rows, columns) = self.shape;
        if rest.first().is_some_and(|&byte| byte != b'\n') {
            Err(malformed().to_owned())
        } else if !(1..=rows as u64).contains(&row) || !(1..=columns as u64).contains(&column) {
            Err(format!("this lies outside the {rows} by {columns} of the size line; indices count from 1"))
        } else if !value.is_finite() {
            Err("the value is NaN or infinite".to_owned())
        } else if self.symmetry == Symmetry::Skew && !self.array && row == column && value != 0.0 {
            Err("a skew-symmetric matrix has zeros on its diagonal".to_owned())
        } else {
            Ok(((row - 1) as u32, (column - 1) as u32, value))
        }
    }
}

#[inline]
fn skip_spaces(rest: &mut &[u8]) {
    while let [b' ' | b'\t' | b'\r', tail @ ..] = *rest {
        *rest = tail;
    }
}

/// A whole number that white space or the end follows.
#[inline]
fn index(rest: &mut &[u8]) -> Option<u64> {
    skip_spaces(rest);
    let (mut index, mut digits) = (0u64, 0);
    while let [digit @ b'0'..=b'9', tail @ ..] = *rest {
        (index, digits) = (index.wrapping_mul(10).wrapping_add(u64::from(digit - b'0')), digits + 1);
        *rest = tail;
    }
    ((1..20).contains(&digits) && rest.first().is_none_or(u8::is_ascii_whitespace)).then_some(index)
}

#[inline]
fn number(rest: &mut &[u8]) -> Option<f64> {
    skip_spaces(rest);
    let (mut value, mut length) = fast_float2::parse_partial(*rest).ok()?;
    if let Some(b'D' | b'd') = rest.get(length) {
        // Fortran's exponent, as in 1.5D+03.
        length = rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len());
        value = str::from_utf8(&rest[..length]).ok()?.replace(['D', 'd'], "e").parse().ok()?;
    }
    *rest = &rest[length..];
    Some(value)
}

//! The sheets of an XLSX workbook (ECMA-376), streamed as lines of cells.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crosslsa_core::{Error, Monitor, Result, Source};

use super::layout::CELL_END;
use crate::archive::Archive;
use crate::limits::{self, Allowance, COLUMNS, RECORD_BYTES, SHEETS, WHOLE_BYTES};
use crate::package;
use crate::xml::Xml;

/// The texts that cells refer to by number.
#[derive(Default)]
struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    fn read(mut xml: Xml) -> Result<Self> {
        let mut strings = Self::default();
        while xml.next_element()? {
            if xml.name() == "si" {
                strings.text.push_str(&rich_text(&mut xml)?);
                strings.ends.push(strings.text.len());
            }
            if strings.text.len() + size_of_val(&*strings.ends) > WHOLE_BYTES {
                let cause = format!("its texts pass the limit of {} GiB", WHOLE_BYTES >> 30);
                return Err(limits::exceeded(xml.text().path(), xml.text().line(), cause));
            }
        }
        Ok(strings)
    }

    fn get(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)?;
        Some(&self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }
}

/// One sheet. A row is a line, with its number, whose cells [`CELL_END`] divides.
pub(super) struct Sheet {
    pub name: String,
    path: PathBuf,
    xml: Xml,
    strings: Arc<Strings>,
    /// Any number of cells may refer to one long text.
    allowance: Allowance,
    number: u64,
    line: String,
}

/// The sheets of `source` that are not hidden, in order.
pub(super) fn sheets(source: Source) -> Result<Vec<Sheet>> {
    let (mut archive, silent) = (Archive::read(source)?, Monitor::default());
    let main = package::main_part(&mut archive, "XLSX")?;
    if !main.ends_with("workbook.xml") {
        return Err(Error::in_file(archive.path(), "a table is read here; save it as XLSX, CSV or TSV"));
    }
    let links = package::relationships(&mut archive, &main)?;
    let strings =
        Arc::new(match package::open_part(&mut archive, &links, "sharedStrings", "sst", &silent)? {
            Some(xml) => Strings::read(xml)?,
            None => Strings::default(),
        });
    let mut workbook = Xml::open(archive.member(&main)?, "workbook", &silent)?;
    let mut sheets = Vec::new();
    let mut listed = 0;
    while workbook.next_element()? {
        if workbook.name() != "sheet" || workbook.attribute("state")?.is_some_and(|state| state != "visible")
        {
            continue;
        }
        listed += 1;
        if listed > SHEETS {
            return Err(limits::exceeded_by(
                archive.path(),
                format!("it passes the limit of {SHEETS} sheets"),
            ));
        }
        let id = workbook.local_attribute("id")?.unwrap_or_default();
        if let Some(link) = links.iter().find(|link| link.id == id && link.kind == "worksheet") {
            sheets.push(Sheet {
                name: workbook.attribute("name")?.unwrap_or_default(),
                path: archive.path().to_owned(),
                xml: Xml::open(archive.member(&link.target)?, "worksheet", &silent)?,
                strings: strings.clone(),
                allowance: archive.allowance.clone(),
                number: 0,
                line: String::new(),
            });
        }
    }
    Ok(sheets)
}

impl Sheet {
    /// The workbook as the user named it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        while self.xml.depth() > 0 && self.xml.next_element()? {
            if self.xml.name() == "row" {
                let number = self.xml.attribute("r")?.and_then(|number| number.parse::<u32>().ok());
                self.number = number.map_or(self.number + 1, u64::from);
                self.read_row()?;
                self.allowance.spend(self.line.len() as u64)?;
                return Ok(Some((self.number, &self.line)));
            }
        }
        Ok(None)
    }

    fn read_row(&mut self) -> Result<()> {
        self.line.clear();
        // The column of the next cell, and that in which the line ends.
        let (mut column, mut last) = (0, 0);
        while self.xml.next_child()? {
            column = self.xml.attribute("r")?.and_then(|cell| column_of(&cell)).unwrap_or(column).max(column);
            let value = self.read_cell()?;
            if !value.is_empty() {
                if column >= COLUMNS {
                    return Err(limits::exceeded(
                        &self.path,
                        self.number,
                        format!("a row may have {COLUMNS} cells"),
                    ));
                }
                self.line.extend(std::iter::repeat_n(char::from(CELL_END), column - last));
                self.line.push_str(&value);
                last = column;
            }
            if self.line.len() > RECORD_BYTES {
                return Err(limits::too_long(&self.path, self.number, "row"));
            }
            column += 1;
        }
        Ok(())
    }

    /// A formula gives the value that was last worked out for it, and an error such as `#N/A` nothing.
    fn read_cell(&mut self) -> Result<String> {
        let (kind, mut value) = (self.xml.attribute("t")?, String::new());
        while self.xml.next_child()? {
            match self.xml.name() {
                "is" => value = rich_text(&mut self.xml)?,
                "v" => value = characters(&mut self.xml)?,
                _ => self.xml.skip()?,
            }
        }
        Ok(match kind.as_deref() {
            _ if value.is_empty() => value,
            Some("s") => {
                let text = value.trim().parse().ok().and_then(|index| self.strings.get(index));
                let cause = "a cell refers to a text that the workbook lacks";
                text.ok_or_else(|| Error::at_line(&self.path, self.number, cause))?.to_owned()
            }
            Some("b") => if value == "0" { "FALSE" } else { "TRUE" }.to_owned(),
            Some("e") => String::new(),
            // 0.1 is saved as 0.10000000000000001, and some programs save 1 as 1.0.
            None | Some("n") if value.contains(['.', 'E', 'e']) => {
                value.parse::<f64>().map_or(value, |number| number.to_string())
            }
            _ => value,
        })
    }
}

/// The column of a cell such as `AB12`, from 0.
fn column_of(cell: &str) -> Option<usize> {
    let letters = cell.bytes().take_while(u8::is_ascii_uppercase).take(4);
    letters.fold(0, |column, letter| 26 * column + usize::from(letter - b'A') + 1).checked_sub(1)
}

/// Leaves the current element, and returns the text of its runs, without their phonetic readings.
fn rich_text(xml: &mut Xml) -> Result<String> {
    let mut text = String::new();
    while xml.next_child()? {
        match xml.name() {
            "t" => text.push_str(&characters(xml)?),
            "r" => text.push_str(&rich_text(xml)?),
            _ => xml.skip()?,
        }
    }
    Ok(text)
}

/// Leaves the current element, and returns its characters, among which `_x000D_` stands for U+000D.
fn characters(xml: &mut Xml) -> Result<String> {
    let mut raw = String::new();
    while xml.next_child_after(&mut raw)? {
        xml.skip()?;
    }
    xml.clean(&mut raw);
    if !raw.contains("_x") {
        return Ok(raw);
    }
    let (mut text, mut rest) = (String::new(), &*raw);
    while let Some((before, after)) = rest.split_once("_x") {
        text.push_str(before);
        let digits = after.get(..5).and_then(|escape| escape.strip_suffix('_'));
        let escaped = digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
        match escaped {
            None => text.push_str("_x"),
            Some('\r') => {}
            Some(c) => text.push(if c < ' ' && c != '\n' { ' ' } else { c }),
        }
        rest = if escaped.is_some() { &after[5..] } else { after };
    }
    Ok(text + rest)
}

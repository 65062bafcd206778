//! The MO files that `msgfmt` compiles: tables of strings, as the GNU gettext manual lays them out.

use std::ops::Range;
use std::path::PathBuf;

use crosslsa_core::{Error, Result, Source};
use encoding_rs::{Encoding, UTF_8};

use super::entries::Entry;
use super::header;
use crate::foreign;
use crate::limits::{self, Allowance};

const MAGIC: u32 = 0x9504_12de;

/// Where the file's header has the number of messages, and the offsets of the tables of their two sides.
const PLAIN: [usize; 3] = [8, 12, 16];

/// The same for the messages with a part that depends on the system, such as `%<PRIu64>`.
const DEPENDENT: [usize; 3] = [36, 40, 44];

/// Where it has the offset of the table of such parts.
const PARTS: usize = 32;

pub(super) struct Compiled {
    path: PathBuf,
    bytes: Vec<u8>,
    is_big_endian: bool,
    encoding: &'static Encoding,
    /// The numbers of the messages that are left, of both kinds.
    left: [Range<usize>; 2],
    /// Strings may overlap, so a small file could name the same long one over and over.
    allowance: Allowance,
}

impl Compiled {
    pub fn read(source: Source) -> Result<Self> {
        let path = source.path.clone();
        let bytes = limits::read_whole(source)?;
        let is_big_endian = bytes.starts_with(&MAGIC.to_be_bytes());
        if !is_big_endian && !bytes.starts_with(&MAGIC.to_le_bytes()) {
            let cause = foreign::advice(&bytes).unwrap_or("this is no MO file, as `msgfmt` writes them");
            return Err(Error::in_file(path, cause));
        }
        let allowance = Allowance::new(&path, bytes.len() as u64);
        let mut file = Self { path, bytes, is_big_endian, encoding: UTF_8, left: [0..0, 0..0], allowance };
        let has_dependent = file.number(4)? & 0xffff > 0;
        let dependent = if has_dependent { file.number(DEPENDENT[0])? } else { 0 };
        file.left = [0..file.number(PLAIN[0])?, 0..dependent];
        Ok(file)
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        let (source, target) = if let Some(index) = self.left[0].next() {
            let string = |table| self.string(self.number(table)? + 8 * index).map(<[u8]>::to_vec);
            (string(PLAIN[1])?, string(PLAIN[2])?)
        } else if let Some(index) = self.left[1].next() {
            (self.dependent(DEPENDENT[1], index)?, self.dependent(DEPENDENT[2], index)?)
        } else {
            return Ok(None);
        };
        self.allowance.spend((source.len() + target.len()) as u64)?;
        if source.is_empty() {
            self.encoding =
                header::encoding(&String::from_utf8_lossy(&target)).map_or(UTF_8, Encoding::output_encoding);
        }
        let decode =
            |bytes: &[u8]| match self.encoding.decode_without_bom_handling_and_without_replacement(bytes) {
                Some(text) => Ok(text.into_owned()),
                // A translator's name in another charset spoils no message.
                None if source.is_empty() => Ok(String::from_utf8_lossy(bytes).into_owned()),
                None => Err(Error::in_file(&self.path, format!("a message is not {}", self.encoding.name()))),
            };
        let (source, target) = (decode(&source)?, decode(&target)?);
        let (context, source) = source.split_once('\u{4}').unwrap_or(("", &source));
        let (source, plural) = source.split_once('\0').unwrap_or((source, ""));
        let plain = |text: &str| text.replace(['\r', '\u{7}', '\u{8}', '\u{b}', '\u{c}'], " ");
        let mut forms = target.split('\0').map(plain);
        let mut entry = Entry::default();
        (entry.context, entry.source, entry.plural) = (plain(context), plain(source), plain(plural));
        entry.target = forms.next().unwrap_or_default();
        entry.forms = forms.collect();
        Ok(Some(entry))
    }

    fn slice(&self, start: usize, length: usize) -> Result<&[u8]> {
        let slice = self.bytes.get(start..).and_then(|rest| rest.get(..length));
        slice.ok_or_else(|| {
            Error::in_file(&self.path, "it points past its own end, so it is cut short or damaged")
        })
    }

    fn number(&self, at: usize) -> Result<usize> {
        let bytes = self.slice(at, 4)?.try_into().expect("four bytes were taken");
        Ok(if self.is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) } as usize)
    }

    /// The string whose length and offset stand `at`.
    fn string(&self, at: usize) -> Result<&[u8]> {
        self.slice(self.number(at + 4)?, self.number(at)?)
    }

    /// A string that is stored as its offset, and then for each piece its length and the part that follows.
    fn dependent(&self, table: usize, index: usize) -> Result<Vec<u8>> {
        let mut at = self.number(self.number(table)? + 4 * index)?;
        let (mut start, mut string) = (self.number(at)?, Vec::new());
        loop {
            let (length, part, before) = (self.number(at + 4)?, self.number(at + 8)?, string.len());
            string.extend(self.slice(start, length)?);
            if part == u32::MAX as usize {
                string.pop_if(|last| *last == 0);
                return Ok(string);
            }
            match self.string(self.number(PARTS)? + 8 * part)?.strip_suffix(b"\0").unwrap_or_default() {
                b"I" => string.push(b'I'),
                name => string.extend([b"<", name, b">"].concat()),
            }
            self.allowance.spend((string.len() - before) as u64)?;
            (at, start) = (at + 8, start + length);
        }
    }
}

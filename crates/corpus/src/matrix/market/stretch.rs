//! Cutting the entries of a file into a run of whole lines for each process.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use crosslsa_core::Source;

use super::header::Header;
use crate::matrix::Share;
use crate::{Lines, Text};

/// The stretch that falls to `share`, of the file whose `header` was just read from `lines`. Its lines are
/// numbered from 1. There is none if the bytes on disk are not the text, as when they are compressed.
pub(super) fn open(lines: &Lines, header: &Header, share: Share) -> io::Result<Option<Lines>> {
    let mut file = BufReader::new(File::open(lines.path())?);
    for _ in 1..lines.number() {
        file.skip_until(b'\n')?;
    }
    let mut size_line = Vec::new();
    file.by_ref().take(1 << 10).read_until(b'\n', &mut size_line)?;
    if size_line.trim_ascii() != header.size_line.as_bytes() || !size_line.ends_with(b"\n") {
        return Ok(None);
    }

    let (first, end) = (file.stream_position()?, file.get_ref().metadata()?.len());
    // A line belongs to the stretch in which it begins.
    let mut line_start = |index: usize| {
        file.seek(SeekFrom::Start(first + (end - first) * index as u64 / share.of as u64 - 1))?;
        file.skip_until(b'\n')?;
        file.stream_position()
    };
    let (end, start) = (line_start(share.index + 1)?, line_start(share.index)?);
    let bytes = Box::new(file.take(end - start));
    Ok(Some(Lines::new(Text::new(Source { path: lines.path().to_owned(), bytes }))))
}

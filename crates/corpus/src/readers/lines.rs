//! Plain text in one language, one document a line.

use crosslsa_core::{Corpus, Monitor, Result, Segment, Source};

use super::{Format, Holds, only_side};
use crate::{Lines, Text};

/// It claims no extension: it is the reader of any side that no other claims.
pub(super) const FORMAT: Format = Format {
    name: "lines",
    summary: "Plain text, one document a line",
    extensions: &[],
    holds: Holds::Text,
    read,
};

fn read(source: Source, languages: &[String], _: &Monitor) -> Result<Corpus> {
    let side = only_side(&source, languages)?;
    let segments = Lines::new(Text::new(source)).map(|line| {
        let (number, text) = line?;
        Ok(Segment { id: number.to_string(), texts: vec![text], ..Segment::default() })
    });
    Ok(Corpus::new([side], segments))
}

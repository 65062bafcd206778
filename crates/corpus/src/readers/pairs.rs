//! `source ||| target`, as word aligners take it.

use crosslsa_core::{Corpus, Error, Monitor, Result, Segment, Source};
use memchr::memmem::Finder;

use super::{Format, Holds};
use crate::stream::stream;
use crate::{Lines, Text};

pub(super) const FORMAT: Format = Format {
    name: "pairs",
    summary: "`source ||| target`, one pair a line",
    extensions: &[],
    holds: Holds::Translations,
    read,
};

/// This is also the reader of a lone file that no other claims, so its errors allow for that.
const OTHERWISE: &str = "for plain text write LANG=PATH, and for another format give the option `reader`";

fn read(source: Source, languages: &[String], _: &Monitor) -> Result<Corpus> {
    if languages.len() < 2 {
        let mut text = Text::new(source);
        text.ensure_not_foreign()?;
        let cause =
            format!("name the languages of `source ||| target` lines with the option `langs`; {OTHERWISE}");
        return Err(Error::in_file(text.path(), cause));
    }
    let origin = source.path.display().to_string();
    let mut lines = Lines::new(Text::new(source));
    let width = languages.len();
    let separator = Finder::new("|||");
    let segments = stream(move || {
        let Some((number, line)) = lines.next_line()? else { return Ok(None) };
        let (mut texts, mut start) = (Vec::with_capacity(width), 0);
        for end in separator.find_iter(line.as_bytes()).chain([line.len()]).take(width + 1) {
            texts.push(line[start..end].trim().to_owned());
            start = end + 3;
        }
        if line.trim_start().is_empty() {
            texts.resize(width, String::new());
        } else if texts.len() != width {
            return Err(lines.error(format!("expected {width} texts divided by `|||`; {OTHERWISE}")));
        }
        Ok(Some(Segment { id: number.to_string(), texts, ..Segment::default() }))
    });
    Ok(Corpus::new(languages.iter().map(|language| (language.clone(), origin.clone())), segments))
}

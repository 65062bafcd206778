//! Links in the Pharaoh form, as JSON and as a table.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use crosslsa_core::{Cell, Monitor, Result, Table, input, output, row};

use super::{Linking, TokenLink};

const COLUMNS: [&str; 10] = [
    "segment",
    "source",
    "target",
    "probability",
    "source_text",
    "target_text",
    "source_start",
    "source_end",
    "target_start",
    "target_end",
];

/// How links are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A line for each segment, such as `0-0 1-2`.
    Pharaoh,
    /// An array with an object for each segment.
    Json,
    /// The same objects, one a line.
    JsonLines,
}

impl Format {
    /// The format that the name of a file asks for.
    pub fn of(path: &Path) -> Result<Self> {
        output::ensure_format(path, "a file of links", &["txt", "json", "jsonl"])?;
        Ok(match &*input::extension(path) {
            "json" => Self::Json,
            "jsonl" => Self::JsonLines,
            _ => Self::Pharaoh,
        })
    }
}

/// A [`Linking`] that knows where its tokens stand.
pub struct Located<'a> {
    linking: &'a Linking,
    /// For each side, the first token of each segment, and the bytes of each token.
    sides: [(Vec<usize>, Vec<Range<usize>>); 2],
}

impl Linking {
    /// Writes the links to `path`, in the [`Format`] of its name.
    pub fn save(&self, path: &Path, monitor: &Monitor) -> Result<()> {
        match Format::of(path)? {
            Format::Pharaoh => output::write(path, |out| self.write_pharaoh(out)),
            format => {
                let located = self.locate(monitor)?;
                output::write(path, |out| located.write_json(format == Format::Json, out))
            }
        }
    }

    /// Writes a line for each segment.
    pub fn write_pharaoh(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut line = String::new();
        let mut digits = itoa::Buffer::new();
        for links in &self.links {
            line.clear();
            for TokenLink { tokens: [source, target], .. } in links {
                line.push_str(digits.format(*source));
                line.push('-');
                line.push_str(digits.format(*target));
                line.push(' ');
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }

    /// `segments links`: how many there are.
    pub fn summary(&self) -> Table {
        Table::new(
            &["segments", "links"],
            [row![self.ids.len(), self.links.iter().map(Vec::len).sum::<usize>()]],
        )
    }

    /// Finds the place of each token in its text.
    pub fn locate(&self, monitor: &Monitor) -> Result<Located<'_>> {
        let side = |side: usize| {
            self.analyzers[side].locate(&self.texts[side], monitor).map(|(side, spans)| (side.offsets, spans))
        };
        Ok(Located { linking: self, sides: [side(0)?, side(1)?] })
    }
}

impl Located<'_> {
    /// A row for each link. Tokens are counted from 0, and so are the characters of `_start` and `_end`.
    pub fn table(&self) -> Table {
        let rows = self.linking.ids.iter().enumerate().flat_map(|(segment, id)| {
            self.rows(segment).map(move |cells| Vec::from_iter([id.into()].into_iter().chain(cells)))
        });
        Table::new(&COLUMNS, rows)
    }

    /// Writes an object for each segment, one a line, and with `as_array` makes one array of them.
    pub fn write_json(&self, as_array: bool, out: &mut dyn Write) -> io::Result<()> {
        let [opening, between, closing] = if as_array { ["[\n", ",\n", "\n]\n"] } else { ["", "\n", "\n"] };
        for (segment, id) in self.linking.ids.iter().enumerate() {
            write!(out, "{}{{\"segment\":", if segment == 0 { opening } else { between })?;
            serde_json::to_writer(&mut *out, id)?;
            write!(out, ",\"links\":")?;
            serde_json::to_writer(&mut *out, &Table::new(&COLUMNS[1..], self.rows(segment)))?;
            write!(out, "}}")?;
        }
        write!(out, "{closing}")
    }

    /// The bytes of each token of one text.
    fn spans(&self, side: usize, segment: usize) -> &[Range<usize>] {
        let (firsts, spans) = &self.sides[side];
        &spans[firsts[segment]..firsts[segment + 1]]
    }

    fn rows(&self, segment: usize) -> impl Iterator<Item = Vec<Cell>> {
        let tokens =
            [0, 1].map(|side| in_characters(&self.linking.texts[side][segment], self.spans(side, segment)));
        self.linking.links[segment].iter().map(move |&TokenLink { tokens: [i, j], probability }| {
            let ((source, from), (target, to)) = (&tokens[0][i as usize], &tokens[1][j as usize]);
            row![i, j, probability, *source, *target, from.start, from.end, to.start, to.end]
        })
    }
}

/// Each of the `spans` of `text`, which are in order, with its place in characters.
fn in_characters<'a>(text: &'a str, spans: &[Range<usize>]) -> Vec<(&'a str, Range<usize>)> {
    let (mut byte, mut start) = (0, 0);
    let place = |span: &Range<usize>| {
        start += text[byte..span.start].chars().count();
        byte = span.start;
        let token = &text[span.clone()];
        (token, start..start + token.chars().count())
    };
    spans.iter().map(place).collect()
}

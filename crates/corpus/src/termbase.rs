//! A glossary to a file that CAT tools import.

use std::io::{self, Write};
use std::path::Path;

use crosslsa_core::table::guard;
use crosslsa_core::{Error, Result, input, output};

use crate::xml::{escaped, escaped_tag};

/// A term with its translation.
#[derive(Clone, Debug, PartialEq)]
pub struct TermEntry {
    /// The term, as it is usually written.
    pub source: String,
    /// Its translation.
    pub target: String,
    /// The probability that the translation is right.
    pub score: f32,
    /// How often the term occurs.
    pub count: u64,
    /// The id of the segment that the example is from.
    pub segment: String,
    /// A sentence with the term.
    pub source_text: String,
    /// Its translation.
    pub target_text: String,
}

/// A format that [`write_termbase`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermbaseFormat {
    /// TBX-Basic, in the form of ISO 30042:2008.
    Tbx,
    /// `source,target,score,count,context,target_context`, under that header.
    Csv,
    /// The term, its translation and a comment, with no header, as OmegaT has it.
    Tsv,
}

impl TermbaseFormat {
    /// The format that the extension of `path` names. Ask early, to refuse a name before a long job.
    pub fn of(path: &Path) -> Result<Self> {
        match &*input::extension(path) {
            "tbx" => Ok(Self::Tbx),
            "csv" => Ok(Self::Csv),
            "tsv" | "tab" | "txt" | "" => Ok(Self::Tsv),
            _ => Err(Error::in_file(
                path,
                "a glossary is written as .tbx, .csv or .tsv; choose one of these endings",
            )),
        }
    }
}

/// Writes all of `entries` to `path` in the [`TermbaseFormat`] of its extension, or nothing.
pub fn write_termbase(path: &Path, languages: &[String; 2], entries: &[TermEntry]) -> Result<()> {
    let format = TermbaseFormat::of(path)?;
    output::write(path, |out| match format {
        TermbaseFormat::Tbx => write_tbx(out, languages, entries),
        TermbaseFormat::Csv => write_csv(out, entries),
        TermbaseFormat::Tsv => write_tsv(out, entries),
    })
}

/// `text` on one line, and guarded against a spreadsheet.
fn cell(text: &str) -> String {
    guard(&text.replace(char::is_control, " ")).into_owned()
}

fn write_tsv(out: &mut dyn Write, entries: &[TermEntry]) -> io::Result<()> {
    for entry in entries {
        let comment = format!("[{:.2}] {} → {}", entry.score, entry.source_text, entry.target_text);
        writeln!(out, "{}\t{}\t{}", cell(&entry.source), cell(&entry.target), cell(&comment))?;
    }
    Ok(())
}

fn write_csv(out: &mut dyn Write, entries: &[TermEntry]) -> io::Result<()> {
    // Without the byte order mark, Excel reads the file in the system's code page.
    write!(out, "\u{feff}source,target,score,count,context,target_context\r\n")?;
    for entry in entries {
        let [source, target, source_text, target_text] =
            [&entry.source, &entry.target, &entry.source_text, &entry.target_text]
                .map(|text| format!("\"{}\"", cell(text).replace('"', "\"\"")));
        write!(out, "{source},{target},{:.2},{},{source_text},{target_text}\r\n", entry.score, entry.count)?;
    }
    Ok(())
}

fn write_tbx(out: &mut dyn Write, languages: &[String; 2], entries: &[TermEntry]) -> io::Result<()> {
    let tags = languages.each_ref().map(|language| escaped_tag(language));
    let (version, source) = (env!("CARGO_PKG_VERSION"), &tags[0]);
    writeln!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<martif type="TBX-Basic" xml:lang="{source}">
  <martifHeader>
    <fileDesc><sourceDesc><p>Extracted by crosslsa {version}</p></sourceDesc></fileDesc>
    <encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>
  </martifHeader>
  <text>
    <body>"#
    )?;
    for (number, entry) in (1..).zip(entries) {
        writeln!(out, r#"      <termEntry id="t{number}">"#)?;
        writeln!(out, "        <note>score {:.2}, count {}</note>", entry.score, entry.count)?;
        let sides = [(&entry.source, &entry.source_text), (&entry.target, &entry.target_text)];
        for (tag, (term, context)) in tags.iter().zip(sides) {
            let (term, context) = (escaped(term), escaped(context));
            writeln!(
                out,
                r#"        <langSet xml:lang="{tag}">
          <tig><term>{term}</term><descrip type="context">{context}</descrip></tig>
        </langSet>"#
            )?;
        }
        writeln!(out, "      </termEntry>")?;
    }
    writeln!(out, "    </body>\n  </text>\n</martif>")
}

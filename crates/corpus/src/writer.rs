//! A corpus to one multilingual file.

use std::borrow::Borrow;
use std::io::{self, Write};
use std::path::Path;

use crosslsa_core::output::Outputs;
use crosslsa_core::table::write_tsv_row;
use crosslsa_core::{Cell, Corpus, Error, Result, Segment, input};
use serde::Serializer;

use crate::inline;
use crate::xml::{escaped, escaped_tag};

/// A format that [`write_corpus`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CorpusFormat {
    /// A column for each language, then `document` if the segments have one, then any other fields.
    Tsv,
    /// TMX 1.4.
    Tmx,
    /// An object a line, with the keys of [`Tsv`](Self::Tsv).
    Jsonl,
}

impl CorpusFormat {
    /// The format that the extension of `path` names. Ask early, to refuse a name before a long job.
    pub fn of(path: &Path) -> Result<Self> {
        match &*input::extension(path) {
            "tmx" => Ok(Self::Tmx),
            "jsonl" => Ok(Self::Jsonl),
            "tsv" | "" => Ok(Self::Tsv),
            _ => Err(Error::in_file(
                path,
                "a corpus is written as .jsonl, .tsv or .tmx; choose one of these endings",
            )),
        }
    }
}

/// Writes all of `corpus` to `path` in the [`CorpusFormat`] of its extension, or nothing.
pub fn write_corpus(path: &Path, corpus: Corpus) -> Result<()> {
    // A wrong name is refused before the corpus is read.
    CorpusFormat::of(path)?;
    let languages = corpus.languages().to_vec();
    let segments = corpus.collect::<Result<Vec<_>>>()?;
    let has_documents = segments.iter().any(|segment| segment.document.is_some());
    let layout = Layout { languages: &languages, has_documents, fields: &[] };
    layout.write(path, segments.iter().map(|segment| (segment, Vec::new())))
}

/// As [`write_corpus`], for pairs of sentences that each have a score. All name a document, or none does.
pub fn write_scored(
    path: &Path,
    languages: &[String],
    units: impl Iterator<Item = (Segment, f32)>,
) -> Result<()> {
    let mut units = units.peekable();
    let has_documents = units.peek().is_some_and(|(segment, _)| segment.document.is_some());
    let layout = Layout { languages, has_documents, fields: &["score"] };
    layout.write(path, units.map(|(segment, score)| (segment, vec![score.into()])))
}

/// What is written of each unit.
#[derive(Clone, Copy, Debug)]
pub struct Layout<'a> {
    /// The tag of each text.
    pub languages: &'a [String],
    /// Whether a table has the column `document`.
    pub has_documents: bool,
    /// The names of further columns. In TMX they are properties: `source_file` is `x-source-file`.
    pub fields: &'a [&'a str],
}

impl<'a> Layout<'a> {
    /// Adds to `outputs` the file `path` of `units`, each with a cell for each field.
    pub fn stage(
        self,
        outputs: &mut Outputs,
        path: &Path,
        mut units: impl Iterator<Item = (impl Borrow<Segment>, Vec<Cell>)>,
    ) -> Result<()> {
        let format = CorpusFormat::of(path)?;
        outputs.stage(path, |out| {
            let mut writer = self.start(format, out)?;
            units.try_for_each(|(segment, cells)| writer.write(segment.borrow(), cells))?;
            writer.finish()
        })
    }

    fn write(
        self,
        path: &Path,
        units: impl Iterator<Item = (impl Borrow<Segment>, Vec<Cell>)>,
    ) -> Result<()> {
        let mut outputs = Outputs::default();
        self.stage(&mut outputs, path, units)?;
        outputs.commit()
    }

    /// Writes the head of a file to `out`.
    pub fn start(self, format: CorpusFormat, out: &'a mut dyn Write) -> io::Result<CorpusWriter<'a>> {
        let mut columns = Vec::from_iter(self.languages.iter().map(String::as_str));
        if self.has_documents {
            columns.push("document");
        }
        columns.extend(self.fields);
        let tags = Vec::from_iter(self.languages.iter().map(|language| escaped_tag(language)));
        match format {
            CorpusFormat::Tsv => {
                write_tsv_row(out, &Vec::from_iter(columns.iter().copied().map(Cell::from)))?
            }
            CorpusFormat::Jsonl => {}
            CorpusFormat::Tmx => {
                let kind = if self.fields.contains(&"score") { "sentence" } else { "block" };
                let version = env!("CARGO_PKG_VERSION");
                let source = tags.first().map_or("*all*", String::as_str);
                writeln!(
                    out,
                    r#"<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
  <header creationtool="crosslsa" creationtoolversion="{version}" o-tmf="crosslsa" datatype="plaintext"
          segtype="{kind}" adminlang="en" srclang="{source}"/>
  <body>"#
                )?;
            }
        }
        Ok(CorpusWriter { layout: self, format, columns, tags, out })
    }
}

/// Writes a corpus a unit at a time. [`Layout::start`] makes one.
pub struct CorpusWriter<'a> {
    layout: Layout<'a>,
    format: CorpusFormat,
    columns: Vec<&'a str>,
    /// The languages, as TMX has them.
    tags: Vec<String>,
    out: &'a mut dyn Write,
}

impl CorpusWriter<'_> {
    /// Writes `segment`, with a cell for each field.
    pub fn write(&mut self, segment: &Segment, cells: Vec<Cell>) -> io::Result<()> {
        if self.format == CorpusFormat::Tmx {
            return self.write_tu(segment, &cells);
        }
        let mut row =
            Vec::from_iter((0..segment.texts.len()).map(|side| Cell::from(&*segment.written(side))));
        if self.layout.has_documents {
            row.push(segment.document_id().into());
        }
        row.extend(cells);
        if self.format == CorpusFormat::Tsv {
            return write_tsv_row(self.out, &row);
        }
        serde_json::Serializer::new(&mut *self.out).collect_map(self.columns.iter().zip(row))?;
        writeln!(self.out)
    }

    /// Ends the file.
    pub fn finish(self) -> io::Result<()> {
        match self.format {
            CorpusFormat::Tmx => writeln!(self.out, "  </body>\n</tmx>"),
            CorpusFormat::Tsv | CorpusFormat::Jsonl => Ok(()),
        }
    }

    fn write_tu(&mut self, segment: &Segment, cells: &[Cell]) -> io::Result<()> {
        writeln!(self.out, r#"    <tu tuid="{}">"#, escaped(&segment.id))?;
        if let Some(document) = &segment.document {
            writeln!(self.out, r#"      <prop type="x-document">{}</prop>"#, escaped(document))?;
        }
        for (field, cell) in self.layout.fields.iter().zip(cells) {
            let (name, value) = (field.replace('_', "-"), escaped(&cell.to_string()));
            writeln!(self.out, r#"      <prop type="x-{name}">{value}</prop>"#)?;
        }
        for (tag, side) in self.tags.iter().zip(0..segment.texts.len()) {
            let text = inline::as_tmx(segment, side);
            writeln!(self.out, r#"      <tuv xml:lang="{tag}"><seg>{text}</seg></tuv>"#)?;
        }
        writeln!(self.out, "    </tu>")
    }
}

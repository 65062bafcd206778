//! A corpus to one multilingual file.

use std::io::{self, Write};
use std::path::Path;

use crosslsa_core::{Cell, Corpus, Error, Result, Segment, Table, input, output};
use serde::Serializer;

use crate::inline;
use crate::xml::escaped;

/// A format that [`write_corpus`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CorpusFormat {
    /// A column for each language, then `document` if the segments have one.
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
    let format = CorpusFormat::of(path)?;
    let languages = corpus.languages().to_vec();
    let segments = corpus.collect::<Result<Vec<_>>>()?;
    write(path, format, &languages, &segments, &[])
}

/// As [`write_corpus`], for pairs of sentences that each have a score.
pub fn write_scored(
    path: &Path,
    languages: &[String],
    units: impl Iterator<Item = (Segment, f32)>,
) -> Result<()> {
    let (segments, scores): (Vec<_>, Vec<_>) = units.unzip();
    write(path, CorpusFormat::of(path)?, languages, &segments, &scores)
}

/// There is a score for each segment, or for none.
fn write(
    path: &Path,
    format: CorpusFormat,
    languages: &[String],
    segments: &[Segment],
    scores: &[f32],
) -> Result<()> {
    output::write(path, |out| match format {
        CorpusFormat::Tsv => table(languages, segments, scores).write_tsv(out),
        CorpusFormat::Jsonl => write_jsonl(out, &table(languages, segments, scores)),
        CorpusFormat::Tmx => write_tmx(out, languages, segments, scores),
    })
}

fn table(languages: &[String], segments: &[Segment], scores: &[f32]) -> Table {
    let grouped = segments.iter().any(|segment| segment.document.is_some());
    let mut columns = languages.to_vec();
    columns.extend(grouped.then(|| "document".to_owned()));
    columns.extend(scores.first().map(|_| "score".to_owned()));
    let row = |(index, segment): (usize, &Segment)| {
        let mut row =
            Vec::from_iter((0..segment.texts.len()).map(|side| Cell::from(&*segment.written(side))));
        row.extend(grouped.then(|| segment.document_id().into()));
        row.extend(scores.get(index).copied().map(Cell::from));
        row
    };
    Table { columns, rows: segments.iter().enumerate().map(row).collect() }
}

fn write_jsonl(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    for row in &table.rows {
        serde_json::Serializer::new(&mut *out).collect_map(table.columns.iter().zip(row))?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_tmx(
    out: &mut dyn Write,
    languages: &[String],
    segments: &[Segment],
    scores: &[f32],
) -> io::Result<()> {
    let kind = if scores.is_empty() { "block" } else { "sentence" };
    let tags: Vec<String> = languages.iter().map(|language| escaped(&language.replace('_', "-"))).collect();
    let (version, source) = (env!("CARGO_PKG_VERSION"), tags.first().map_or("*all*", String::as_str));
    writeln!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
  <header creationtool="crosslsa" creationtoolversion="{version}" o-tmf="crosslsa" datatype="plaintext"
          segtype="{kind}" adminlang="en" srclang="{source}"/>
  <body>"#
    )?;
    for (index, segment) in segments.iter().enumerate() {
        writeln!(out, r#"    <tu tuid="{}">"#, escaped(&segment.id))?;
        if let Some(document) = &segment.document {
            writeln!(out, r#"      <prop type="x-document">{}</prop>"#, escaped(document))?;
        }
        if let Some(&score) = scores.get(index) {
            writeln!(out, r#"      <prop type="x-score">{}</prop>"#, Cell::from(score))?;
        }
        for (tag, side) in tags.iter().zip(0..segment.texts.len()) {
            writeln!(
                out,
                r#"      <tuv xml:lang="{tag}"><seg>{}</seg></tuv>"#,
                inline::as_tmx(segment, side)
            )?;
        }
        writeln!(out, "    </tu>")?;
    }
    writeln!(out, "  </body>\n</tmx>")
}

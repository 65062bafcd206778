//! A corpus to one multilingual file.

use std::io::{self, Write};
use std::path::Path;

use crosslsa_core::{Cell, Corpus, Error, Result, Segment, Table, input, output};

use crate::inline;
use crate::xml::escaped;

/// A format that [`write_corpus`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CorpusFormat {
    /// A column for each language, then `document` if the segments have one.
    Tsv,
    /// TMX 1.4.
    Tmx,
}

impl CorpusFormat {
    /// The format that the extension of `path` names. Ask early, to refuse a name before a long job.
    pub fn of(path: &Path) -> Result<Self> {
        match &*input::extension(path) {
            "tmx" => Ok(Self::Tmx),
            "tsv" | "" => Ok(Self::Tsv),
            _ => {
                Err(Error::in_file(path, "a corpus is written as .tsv or .tmx; choose one of these endings"))
            }
        }
    }
}

/// Writes all of `corpus` to `path` in the [`CorpusFormat`] of its extension, or nothing.
pub fn write_corpus(path: &Path, corpus: Corpus) -> Result<()> {
    let format = CorpusFormat::of(path)?;
    let languages = corpus.languages().to_vec();
    let segments = corpus.collect::<Result<Vec<_>>>()?;
    output::write(path, |out| match format {
        CorpusFormat::Tsv => table(languages, segments).write_tsv(out),
        CorpusFormat::Tmx => write_tmx(out, &languages, &segments),
    })
}

fn table(mut columns: Vec<String>, segments: Vec<Segment>) -> Table {
    let grouped = segments.iter().any(|segment| segment.document.is_some());
    columns.extend(grouped.then(|| "document".to_owned()));
    let row = |segment: Segment| {
        let document = grouped.then(|| segment.document_id().to_owned());
        (0..segment.texts.len())
            .map(|side| segment.written(side).into_owned())
            .chain(document)
            .map(Cell::from)
            .collect()
    };
    Table { columns, rows: segments.into_iter().map(row).collect() }
}

fn write_tmx(out: &mut dyn Write, languages: &[String], segments: &[Segment]) -> io::Result<()> {
    let tags: Vec<String> = languages.iter().map(|language| escaped(&language.replace('_', "-"))).collect();
    let (version, source) = (env!("CARGO_PKG_VERSION"), tags.first().map_or("*all*", String::as_str));
    writeln!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
  <header creationtool="crosslsa" creationtoolversion="{version}" o-tmf="crosslsa" datatype="plaintext"
          segtype="block" adminlang="en" srclang="{source}"/>
  <body>"#
    )?;
    for segment in segments {
        writeln!(out, r#"    <tu tuid="{}">"#, escaped(&segment.id))?;
        if let Some(document) = &segment.document {
            writeln!(out, r#"      <prop type="x-document">{}</prop>"#, escaped(document))?;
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

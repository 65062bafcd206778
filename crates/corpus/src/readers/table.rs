//! TSV, CSV and XLSX, with a column for each language.

use crosslsa_core::{Corpus, Monitor, Result, Source, same_language};

use super::units::{self, Naming, Tags, Unit, unnamed_side};
use super::{Format, Holds};
use crate::language::{self, tag_length};
use crate::table::{Head, Layout, filled};
use crate::{Lines, Text};

// The three differ in name alone: the content shows the format and the delimiter.
pub(super) const TSV: Format = Format {
    name: "tsv",
    summary: "Tab-separated, a column a language",
    extensions: &["tsv"],
    holds: Holds::Translations,
    read,
};
pub(super) const CSV: Format = Format {
    name: "csv",
    summary: "Comma- or semicolon-separated, a column a language",
    extensions: &["csv"],
    holds: Holds::Translations,
    read,
};
pub(super) const XLSX: Format = Format {
    name: "xlsx",
    summary: "An Excel workbook, a column a language",
    extensions: &["xlsx", "xlsm"],
    ..TSV
};

fn read(source: Source, wanted: &[String], monitor: &Monitor) -> Result<Corpus> {
    let (mut tags, file) = (Tags::new(&source.path, Naming::Fields), source.path.display().to_string());
    let head = Head::read(Lines::new(Text::new(source)), b"\t;,")?;
    let layout = with_header(&head, wanted)
        .or_else(|| head.without_header().filter(|layout| layout.width == wanted.len()))
        .ok_or_else(|| head.error(missing_header(wanted)))?;
    let names = if layout.header.is_empty() {
        let languages = wanted.join(", ");
        monitor.notice(format!(
            "{file}: no header names the languages, so the columns are taken as {languages}"
        ));
        wanted
    } else {
        &layout.header
    };
    names.iter().try_for_each(|name| tags.push(name).map(drop))?;
    let mut rows = head.into_rows(layout, monitor);
    units::corpus(tags, wanted, monitor, move |_| {
        let texts = rows.next_row()?.map(|row| row.cells.into_iter().enumerate().collect());
        Ok(texts.map(|texts| Unit { texts, ..Unit::default() }))
    })
}

/// The layout with a header that names languages, which need not be the `wanted` ones.
fn with_header(head: &Head, wanted: &[String]) -> Option<Layout> {
    let tags = |row: &[String], longest| {
        row.iter().filter(|cell| tag_length(cell).is_some_and(|n| n <= longest)).count()
    };
    if wanted.is_empty() {
        return head
            .guess_header(|row| tags(row, 2) >= 2)
            .or_else(|| head.guess_header(|row| tags(row, 3) >= 2));
    }
    let names_all = |row: &[String]| {
        wanted.iter().all(|wanted| row.iter().any(|cell| same_language(cell, wanted)))
            || [0, 1].iter().all(|&side| row.iter().any(|cell| unnamed_side(cell) == Some(side)))
    };
    // A header that lacks a language must not pass for the first row of a table without one.
    let names_others = |row: &[String]| {
        let is_wanted = |cell: &String| wanted.iter().any(|language| language.eq_ignore_ascii_case(cell));
        filled(row) >= 2 && (tags(row, 2) == filled(row) || row.iter().any(is_wanted))
    };
    // `eng` is English, but `cat` in a row of words is not Catalan.
    let names_aliases = |row: &[String]| wanted.iter().all(|wanted| language::find(row, wanted).is_some());
    head.find_header(names_all)
        .or_else(|| head.guess_header(names_aliases))
        .or_else(|| head.guess_header(names_others))
}

fn missing_header(wanted: &[String]) -> String {
    match wanted {
        [] => {
            "no header names the languages, as in `en id`; add one, or name every column with the option `langs`".into()
        }
        [language] => format!("no header names {language} (a file of plain lines may end in .txt)"),
        _ => format!("no header names {}", wanted.join(" and ")),
    }
}

//! The tab files of the Open Multilingual Wordnet.
//!
//! A row is `offset-pos`, `LANG:lemma` and a word; or `offset-pos`, `LANG:def` or `LANG:exe`, an ordinal
//! and a text.

use std::io::{self, Write};

use crosslsa_core::{Error, Monitor, Result};

use super::wordnet::members;
use super::{Gathered, Listing, Sense, Wordnet, canonical_id, database, offset_part};
use crate::limits::COLUMNS;
use crate::table::plain_cells;
use crate::{Lines, Skipped, language};

/// These say that the language has no word for the synset.
const GAPS: [&str; 2] = ["GAP!", "PSEUDOGAP!"];

/// The language of a row, which may be empty, and its type.
fn split_type(field: &str) -> (&str, &str) {
    field.split_once(':').filter(|(language, _)| *language != "lemma").unwrap_or(("", field))
}

pub fn is_row(line: &str) -> bool {
    match &line.split('\t').map(|field| field.trim_matches([' ', '"'])).collect::<Vec<_>>()[..] {
        [id, field, _, ..] if offset_part(&canonical_id(id)).is_some() => {
            matches!(split_type(field).1, "lemma" | "def" | "exe")
        }
        _ => false,
    }
}

/// The rows in `wanted`. A file in one language is read whatever it calls that.
pub fn read(mut lines: Lines, wanted: &str, monitor: &Monitor) -> Result<Listing> {
    // The language that is being gathered, and the last one that was passed over.
    let (mut own, mut foreign) = (String::new(), String::new());
    let (mut gathered, mut gaps, mut others) = (Gathered::default(), Skipped::default(), Skipped::default());
    while let Some((number, line)) = lines.next_line()? {
        match &Vec::from_iter(plain_cells(line.trim(), b'\t').take(COLUMNS))[..] {
            [first] if first.is_empty() => {}
            [first, ..] if first.starts_with('#') => {}
            [id, field, third, rest @ ..] if offset_part(&canonical_id(id)).is_some() => {
                // Some files leave the ordinal out.
                let is_ordinal = !rest.is_empty() || third.bytes().all(|byte| byte.is_ascii_digit());
                let text = || if is_ordinal { rest.join(" ") } else { third.to_string() };
                let (tag, kind) = split_type(field);
                if !tag.is_empty() && tag != own && tag != foreign {
                    if own.is_empty() {
                        own = tag.to_owned();
                    } else if language::matches(tag, wanted) && !language::matches(&own, wanted) {
                        foreign = std::mem::replace(&mut own, tag.to_owned());
                        gathered = Gathered::default();
                    } else {
                        foreign = tag.to_owned();
                    }
                }
                match kind {
                    _ if !tag.is_empty() && tag != own => {}
                    "lemma" if GAPS.contains(&&**third) => gaps.add(format_args!("line {number}")),
                    "lemma" => gathered.sense(id).add_word(third),
                    "def" => gathered.sense(id).add_definition(&text()),
                    "exe" => gathered.sense(id).examples.extend(Some(text()).filter(|text| !text.is_empty())),
                    _ => others.add(format_args!("line {number}")),
                }
            }
            _ => return Err(lines.error("expected `offset-pos`, a type and a value, with tabs between them")),
        }
    }
    if !foreign.is_empty() && !language::matches(&own, wanted) {
        return Err(Error::in_file(
            lines.path(),
            format!("it has rows in {own} and {foreign}, and none in {wanted}"),
        ));
    }
    if !foreign.is_empty() {
        monitor.notice(format!("{}: only the rows in {own} are read", lines.path().display()));
    }
    gaps.report(monitor, lines.path().display(), "lemma", "marking a lexical gap");
    others.report(monitor, lines.path().display(), "row", "of another type than lemma, def or exe");
    Ok(gathered.listing)
}

/// Writes the words of each synset, and the gloss and examples of its best sense.
pub fn write_omw(out: &mut dyn Write, wordnet: &Wordnet) -> io::Result<()> {
    let origin = &wordnet.source.origin;
    if let Some((concept, _)) = wordnet.synsets.iter().find(|(concept, _)| offset_part(&concept.id).is_none())
    {
        let cause = format!(
            "OMW tab names synsets by WordNet offset, and {origin} has `{}`; write WN-LMF",
            concept.id
        );
        return Err(io::Error::other(cause));
    }
    if let Some(other) = &wordnet.source.other_wordnet {
        return Err(io::Error::other(format!(
            "OMW tab needs the offsets of WordNet 3.0, and {origin} has those of `{other}`; write WN-LMF, which \
             keeps each concept's ILI (offsets that are 3.0's may have the prefix `omw-`, or none)"
        )));
    }
    if database::is_rebuilt(wordnet.source) {
        let cause =
            format!("OMW tab needs Princeton's offsets, and {origin} is a rebuilt WordNet 3.0 with others");
        return Err(io::Error::other(cause));
    }
    let cell = |text: &str| text.replace(['\t', '\n', '\r'], " ");
    let language = cell(wordnet.language);
    writeln!(out, "# {}\t{language}\t\t{}", cell(wordnet.name), cell(wordnet.licence))?;
    for (Sense { id, .. }, senses) in &wordnet.synsets {
        for (word, _) in members(senses) {
            writeln!(out, "{id}\t{language}:lemma\t{}", cell(word))?;
        }
        let Some((best, _)) = senses.first() else { continue };
        if !best.gloss.is_empty() {
            writeln!(out, "{id}\t{language}:def\t0\t{}", cell(&best.gloss))?;
        }
        for (ordinal, example) in best.examples.iter().enumerate() {
            writeln!(out, "{id}\t{language}:exe\t{ordinal}\t{}", cell(example))?;
        }
    }
    Ok(())
}

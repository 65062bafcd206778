//! The tab files of the Open Multilingual Wordnet.
//!
//! A row is `offset-pos`, `LANG:lemma` and a word; or `offset-pos`, `LANG:def` or `LANG:exe`, an ordinal
//! and a text.

use std::io::{self, Write};

use crosslsa_core::{Monitor, Result};

use super::{Gathered, Sense, Wordnet, canonical_id, database, members, offset_part};
use crate::limits::COLUMNS;
use crate::table::plain_cells;
use crate::{Lines, Skipped};

/// These say that the language has no word for the synset.
const GAPS: [&str; 2] = ["GAP!", "PSEUDOGAP!"];

/// The type of a row, without its language.
fn kind(field: &str) -> &str {
    field.split_once(':').filter(|(language, _)| *language != "lemma").map_or(field, |(_, kind)| kind)
}

pub fn is_row(line: &str) -> bool {
    match &line.split('\t').map(|field| field.trim_matches([' ', '"'])).collect::<Vec<_>>()[..] {
        [id, field, _, ..] if offset_part(&canonical_id(id)).is_some() => {
            matches!(kind(field), "lemma" | "def" | "exe")
        }
        _ => false,
    }
}

pub fn read(mut lines: Lines, monitor: &Monitor) -> Result<Vec<Sense>> {
    let (mut gathered, mut gaps, mut others) = (Gathered::default(), Skipped::default(), Skipped::default());
    while let Some((number, line)) = lines.next_line()? {
        match &Vec::from_iter(plain_cells(line.trim(), b'\t').take(COLUMNS))[..] {
            [first] if first.is_empty() => {}
            [first, ..] if first.starts_with('#') => {}
            [id, field, third, rest @ ..] if offset_part(&canonical_id(id)).is_some() => {
                // Some files leave the ordinal out.
                let text = || if rest.is_empty() { third.to_string() } else { rest.join(" ") };
                match kind(field) {
                    "lemma" if GAPS.contains(&&**third) => gaps.add(format_args!("line {number}")),
                    "lemma" => gathered.sense(id).add_word(third),
                    "def" => gathered.sense(id).add_definition(&text()),
                    "exe" => gathered.sense(id).examples.push(text()),
                    _ => others.add(format_args!("line {number}")),
                }
            }
            _ => return Err(lines.error("expected `offset-pos`, a type and a value, with tabs between them")),
        }
    }
    gaps.report(monitor, lines.path().display(), "lemma", "marking a lexical gap");
    others.report(monitor, lines.path().display(), "row", "of another type than lemma, def or exe");
    Ok(gathered.senses)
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

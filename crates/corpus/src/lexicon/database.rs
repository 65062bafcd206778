//! The `data.*` files of a WordNet database.
//!
//! A record is `offset lexfile type w_cnt (word lex_id)... p_cnt pointers... | gloss`, with `w_cnt` in hex.
//! A pointer is `symbol offset type words`, where `words` is 0000 if it joins whole synsets.

use std::collections::BTreeSet;
use std::path::Path;

use crosslsa_core::{Error, Monitor, Result};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Lexicon, Listing, Relation, Sense, offset_part};
use crate::Lines;

const FILES: [&str; 4] = ["data.noun", "data.verb", "data.adj", "data.adv"];

/// The number of synsets in WordNet 3.0, and the last of each file as Princeton built it.
const PRINCETON: (usize, [&str; 4]) = (117_659, ["15300051-n", "02772310-v", "03155306-a", "00516492-r"]);

/// The share of ids that a file made for this build may get wrong, as slips or as synsets of its own.
const STRAY_IDS: f64 = 0.05;

/// The synsets of the files in `directory`, or in its `dict`.
pub fn read_directory(directory: &Path, monitor: &Monitor) -> Result<Listing> {
    let holds_data = |directory: &&Path| FILES.iter().any(|name| directory.join(name).is_file());
    let nested = directory.join("dict");
    let directory = [directory, &nested].into_iter().find(holds_data).ok_or_else(|| {
        Error::in_file(
            directory,
            format!("a WordNet directory holds {}, and this has none", FILES.join(", ")),
        )
    })?;
    let (found, missing): (Vec<_>, Vec<_>) =
        FILES.into_iter().partition(|name| directory.join(name).is_file());
    if !missing.is_empty() {
        monitor.notice(format!("{}: there is no {}", directory.display(), missing.join(" or ")));
    }
    let files: Vec<_> = found.par_iter().map(|name| read_with_index(directory, name)).collect();
    let files = files.into_iter().collect::<Result<Vec<_>>>()?;
    let other_wordnet = files.iter().find_map(|file| file.other_wordnet.clone());
    Ok(Listing { senses: files.into_iter().flat_map(|file| file.senses).collect(), other_wordnet })
}

/// The synsets of the data file `name`, with what the index beside it, if there is one, says of their use.
fn read_with_index(directory: &Path, name: &str) -> Result<Listing> {
    let mut listing = read(Lines::open(&directory.join(name))?)?;
    let index = directory.join(name.replace("data", "index"));
    if index.is_file() {
        mark_attested(Lines::open(&index)?, &mut listing.senses)?;
    }
    Ok(listing)
}

fn mark_attested(mut index: Lines, senses: &mut [Sense]) -> Result<()> {
    let mut by_offset: HashMap<&str, (&[String], &mut Vec<String>)> = HashMap::default();
    for Sense { id, words, attested, .. } in senses {
        by_offset.insert(&id[..id.len() - "-n".len()], (words, attested));
    }
    while let Some((_, line)) = index.next_line()? {
        if line.starts_with("  ") || line.trim().is_empty() {
            continue;
        }
        let fields = Vec::from_iter(line.split_ascii_whitespace());
        let Some(offsets) = tagged_offsets(&fields) else {
            return Err(
                index.error("expected a word: `lemma type count pointers... count tagged offsets...`")
            );
        };
        for &offset in offsets {
            if let Some((words, attested)) = by_offset.get_mut(offset) {
                let lemma = fields[0].replace('_', " ");
                attested.extend(words.iter().find(|word| word.eq_ignore_ascii_case(&lemma)).cloned());
            }
        }
    }
    Ok(())
}

/// An entry of an index ends in the number of its word's tagged senses, and its offsets with those first.
fn tagged_offsets<'a>(fields: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let senses: usize = fields.get(2)?.parse().ok()?;
    let (head, offsets) = fields.split_at(fields.len().checked_sub(senses)?);
    offsets.get(..senses.min(head.last()?.parse().ok()?))
}

pub fn is_record(line: &str) -> bool {
    parse(line).is_some()
}

pub fn read(mut lines: Lines) -> Result<Listing> {
    let (mut senses, mut other_wordnet) = (Vec::new(), None);
    while let Some((_, line)) = lines.next_line()? {
        // The licence is indented, and names the version.
        if line.starts_with("  ") {
            if let [_, "WordNet", version, "Copyright", ..] = line.split_whitespace().collect::<Vec<_>>()[..]
                && version != "3.0"
            {
                other_wordnet = Some(format!("WordNet {version}"));
            }
        } else if !line.trim().is_empty() {
            let expected = "expected a synset: `offset lexfile type count (word id)... pointers | gloss`";
            senses.push(parse(line).ok_or_else(|| lines.error(expected))?);
        }
    }
    Ok(Listing { senses, other_wordnet })
}

fn parse(line: &str) -> Option<Sense> {
    let bar = memchr::memchr(b'|', line.as_bytes())?;
    let (head, gloss) = (&line[..bar], &line[bar + 1..]);
    let mut fields = head.split_ascii_whitespace();
    let mut sense = Sense::new(&[fields.next()?, "-", fields.nth(1)?].concat());
    sense.part_of_speech?;
    for _ in 0..u8::from_str_radix(fields.next()?, 16).ok()? {
        let word = fields.next()?;
        // An adjective may be marked for its position.
        sense
            .add_word(["(a)", "(p)", "(ip)"].iter().find_map(|mark| word.strip_suffix(mark)).unwrap_or(word));
        u8::from_str_radix(fields.next()?, 16).ok()?;
    }
    for _ in 0..fields.next()?.parse::<u16>().ok()? {
        let (symbol, target) = (fields.next()?, [fields.next()?, "-", fields.next()?].concat());
        sense.relations.push(Relation::of_pointer(symbol, &target, fields.next()? != "0000"));
    }
    (sense.gloss, sense.examples) = split_gloss(gloss.trim());
    Some(sense)
}

/// A definition, and the quoted examples after it. The definition may quote a phrase too, and the
/// punctuation is irregular, so quotes are not paired: each run of text between two is an example.
fn split_gloss(gloss: &str) -> (String, Vec<String>) {
    let trim = |text| str::trim_matches(text, [' ', ';', ':', ',']);
    let mut quotes = gloss.match_indices('"').map(|(at, _)| at);
    let ends_in_quote = gloss.trim_end_matches([';', ' ']).ends_with('"');
    let first = if ends_in_quote { quotes.clone().next() } else { None };
    let start = quotes.find(|&at| gloss[..at].trim_end().ends_with([';', ':'])).or(first);
    let (definition, rest) = gloss.split_at(start.unwrap_or(gloss.len()));
    // A dash after a quotation names its author.
    let is_example = |text: &&str| !text.starts_with('-') && text.contains(char::is_alphanumeric);
    (trim(definition).into(), rest.split('"').map(trim).filter(is_example).map(Into::into).collect())
}

/// Whether `lexicon` has the synsets of WordNet 3.0 at other offsets than Princeton's.
pub fn is_rebuilt(lexicon: &Lexicon) -> bool {
    let (count, lasts) = PRINCETON;
    let has = |id: &&str| lexicon.senses.iter().any(|sense| sense.id == *id);
    lexicon.is_database && lexicon.senses.len() == count && !lasts.iter().all(has)
}

pub fn ensure_same_build<'a>(
    lexicon: &Lexicon,
    ids: impl Iterator<Item = &'a str>,
    other: &str,
) -> Result<()> {
    let own: HashSet<&str> = lexicon.senses.iter().map(|sense| &*sense.id).collect();
    let parts: BTreeSet<char> = lexicon.senses.iter().filter_map(|sense| sense.part_of_speech).collect();
    let ids: BTreeSet<&str> = ids.collect();
    // Each file has its own offsets, and a rebuild may shift only some.
    for part in parts {
        let ids: Vec<&str> = ids.iter().copied().filter(|id| offset_part(id) == Some(part)).collect();
        let stray: Vec<&str> = ids.iter().copied().filter(|id| !own.contains(id)).collect();
        if stray.len() > 1 && stray.len() as f64 > STRAY_IDS * ids.len() as f64 {
            let cause = format!(
                "the ids of {other} do not fit it: {} of the {} that end in -{part} are no synset here, such as \
                 {}. They are offsets into another version or build of WordNet (Debian's wordnet-base is \
                 rebuilt); use the files that they were made for",
                stray.len(),
                ids.len(),
                stray[0]
            );
            return Err(Error::in_file(&lexicon.origin, cause));
        }
    }
    Ok(())
}

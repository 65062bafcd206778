//! A lexicon as a table: `id words gloss examples`, and `pos`, `ili` and `relations` if they are known.

use crosslsa_core::{Monitor, Result};
use foldhash::{HashMap, HashMapExt};

use super::{Listing, Sense, part_of_speech};
use crate::table::column;
use crate::{Lines, Records, Skipped};

/// Whether `line` is the header of a lexicon that tabs divide.
pub fn is_header(line: &str) -> bool {
    let cells: Vec<String> = line.split('\t').map(str::to_owned).collect();
    column(&cells, "id").and(column(&cells, "words")).is_some()
}

pub fn read(lines: Lines, monitor: &Monitor) -> Result<Listing> {
    let origin = lines.path().display().to_string();
    let (mut records, [id, words]) = Records::new(lines, ["id", "words"], monitor)?;
    let optional = |names: [&str; 2]| names.iter().find_map(|name| records.column(name));
    let [gloss, examples, pos] =
        [["gloss", "definition"], ["examples", "example"], ["pos", "part of speech"]].map(optional);
    let [ili, relations] = ["ili", "relations"].map(|name| records.column(name));
    if gloss.is_none() {
        monitor.notice(format!(
            "{origin}: there is no column gloss, so senses of one word cannot be told apart"
        ));
    }
    let (mut senses, mut places, mut repeats) = (Vec::<Sense>::new(), HashMap::new(), Skipped::default());
    let (mut blank, mut listing) = (Skipped::default(), Listing::default());
    while let Some(record) = records.next().transpose()? {
        let items = |column| record.get(column).split('|').map(str::trim).filter(|item| !item.is_empty());
        listing.note_prefix(record.get(id));
        let mut sense = Sense::new(record.get(id));
        items(Some(words)).for_each(|word| sense.add_word(word));
        sense.add_definition(record.get(gloss));
        sense.examples.extend(items(examples).map(str::to_owned));
        sense.part_of_speech = part_of_speech(record.get(pos)).or(sense.part_of_speech);
        sense.ili = Some(record.get(ili).to_owned()).filter(|ili| !ili.is_empty());
        for relation in items(relations) {
            sense.relations.push(relation.parse().map_err(|cause| records.error(&record, cause))?);
        }
        if sense.words.is_empty() && sense.gloss.is_empty() && sense.examples.is_empty() {
            blank.add(format_args!("line {}", record.line));
            continue;
        }
        if sense.id.is_empty() {
            return Err(records.error(&record, "this sense has no id"));
        }
        match *places.entry(sense.id.clone()).or_insert((senses.len(), record.line)) {
            (place, _) if place == senses.len() => senses.push(sense),
            (place, _) if senses[place] == sense => repeats.add(format_args!("line {}", record.line)),
            (_, line) => {
                let cause =
                    format!("the id `{}` is also that of line {line}; give each sense its own", sense.id);
                return Err(records.error(&record, cause));
            }
        }
    }
    blank.report(monitor, &origin, "row", "with no words, gloss or examples");
    repeats.report(monitor, origin, "row", "repeating an earlier one");
    Ok(Listing { senses, ..listing })
}

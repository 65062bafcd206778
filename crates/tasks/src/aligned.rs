//! Checks on a corpus that is learnt from: that its sides are aligned, and in the languages that they are said to be.

use crosslsa_align::parting::{Parting, Rows, find};
use crosslsa_core::{Corpus, Error, Monitor, Result};

use crate::texts::doubt_language;

/// A stretch that is out of step is noise, and gets a notice, unless it holds one row in this many.
const TOLERATED: usize = 10;
/// Languages are judged from at least half this many segments, and fewer than this.
const SAMPLE: usize = 32;

/// Fails if two sides part. `sides` are their tags and origins, and `ids` name their rows.
pub fn ensure_aligned(
    rows: &[Rows; 2],
    sides: [&(String, String); 2],
    ids: &[impl AsRef<str>],
    monitor: &Monitor,
) -> Result<()> {
    let [(source, first), (target, second)] = sides;
    let both = match first == second {
        true => format!("{first}: the {source} and {target} sides"),
        false => format!("{first} ({source}) and {second} ({target})"),
    };
    let name = |row: usize| match ids[row].as_ref().parse::<u64>() {
        Ok(line) => format!("line {line}"),
        Err(_) => format!("`{}`", ids[row].as_ref()),
    };
    match find(rows) {
        None => Ok(()),
        Some(Parting::Unrelated) => Err(Error::invalid(format!(
            "{both} do not translate each other line by line: neither the lengths nor the rare words of their \
             lines agree. If the lines are in another order, `crosslsa pair` matches them; `crosslsa identify` \
             tells whether the texts are translations at all"
        ))),
        Some(Parting::Shifted { rows, offset }) => {
            let start = name(rows.start);
            let behind = if offset < 0 { target } else { source };
            let lost = format!("where the {behind} side seems to lack {} of the other's lines", offset.abs());
            if rows.len() * TOLERATED < ids.len() {
                let end = name(rows.end - 1);
                monitor.notice(format!("{both} are out of step from about {start}, {lost}, to about {end}"));
                return Ok(());
            }
            Err(Error::invalid(format!(
                "{both} part at about {start}, {lost}. Mend them there, or align them anew with `crosslsa align`"
            )))
        }
    }
}

/// `corpus`, with a notice at its end for each side that is clearly not in the language of its tag.
pub fn doubt_languages(mut corpus: Corpus, monitor: &Monitor) -> Corpus {
    let sides = corpus.sides();
    let monitor = monitor.clone();
    let mut unjudged = sides.clone();
    let mut sample: Vec<Vec<String>> = Vec::new();
    let mut read = 0usize;
    let mut stride = 1;
    let segments = std::iter::from_fn(move || {
        let next = corpus.next();
        match &next {
            Some(Ok(segment)) if read.is_multiple_of(stride) => sample.push(segment.texts.clone()),
            Some(_) => {}
            None => {
                for (side, (tag, origin)) in unjudged.drain(..).enumerate() {
                    let texts = Vec::from_iter(sample.iter().filter_map(|texts| texts.get(side)));
                    doubt_language(&origin, &tag, &texts, &monitor);
                }
            }
        }
        read += 1;
        if sample.len() == SAMPLE {
            sample = sample.drain(..).step_by(2).collect();
            stride *= 2;
        }
        next
    });
    Corpus::new(sides, segments)
}

//! Refusing a corpus whose sides are evidently not aligned, since all that is learnt from it would be wrong.

use crosslsa_align::parting::{Parting, Rows, find};
use crosslsa_core::{Error, Monitor, Result};

/// A stretch that is out of step is noise, and gets a notice, unless it holds one row in this many.
const TOLERATED: usize = 10;

/// Fails if two sides part. `sides` are their tags and origins, and `ids` name their rows.
pub fn ensure_aligned(
    rows: &[Rows; 2],
    sides: [&(String, String); 2],
    ids: &[String],
    monitor: &Monitor,
) -> Result<()> {
    let [(source, first), (target, second)] = sides;
    let both = match first == second {
        true => format!("{first}: the {source} and {target} sides"),
        false => format!("{first} ({source}) and {second} ({target})"),
    };
    let name = |row: usize| match ids[row].parse::<u64>() {
        Ok(line) => format!("line {line}"),
        Err(_) => format!("`{}`", ids[row]),
    };
    match find(rows) {
        None => Ok(()),
        Some(Parting::Unrelated) => Err(Error::invalid(format!(
            "{both} do not translate each other line by line: neither the lengths nor the rare words of their \
             lines agree. If the lines are in another order, `crosslsa pair` matches them; `crosslsa identify` \
             tells whether the texts are translations at all"
        ))),
        Some(Parting::Shifted { rows, offset }) => {
            let (start, behind) = (name(rows.start), if offset < 0 { target } else { source });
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

//! People's verdicts on links: a table with the columns `source`, `target` and `verdict`, and `judge` if
//! it holds the work of several. A filled-in review sheet is one.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use crosslsa_core::{Error, Monitor, Result};

use super::canonical_id;
use crate::{Lines, Records, Skipped};

/// How the months begin in the languages of common spreadsheets, for which `mar.1` is a date.
const MONTHS: &str = "jan gen ene feb fev fév mar mär mrt apr abr avr may mai mei mag jun giu jui jul lug aug ago agu \
                      aoû sep set oct okt ott out nov dec dez des déc dic";

/// Whether a spreadsheet may take `id` for a number, a date or a truth value, and save it in another form.
fn looks_like_a_value(id: &str) -> bool {
    let letters = String::from_iter(id.chars().filter(|c| c.is_alphabetic())).to_lowercase();
    if !id.contains(|c: char| c.is_ascii_digit()) {
        return matches!(&*letters, "true" | "false");
    }
    matches!(&*letters, "" | "e" | "am" | "pm") || MONTHS.split(' ').any(|month| letters.starts_with(month))
}

/// `id` as a review sheet holds it: behind an apostrophe, if a spreadsheet would change it otherwise.
pub fn as_text(id: &str) -> Cow<'_, str> {
    if looks_like_a_value(id) { format!("'{id}").into() } else { id.into() }
}

/// The inverse of [`as_text`].
fn as_id(cell: &str) -> String {
    canonical_id(cell.strip_prefix('\'').filter(|id| looks_like_a_value(id)).unwrap_or(cell)).into()
}

/// The verdicts on each link between a source and a target id, by judge.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Judgements(pub BTreeMap<(String, String), BTreeMap<String, bool>>);

impl Judgements {
    /// Reads the files at `paths` together.
    pub fn open(paths: &[impl AsRef<Path>], monitor: &Monitor) -> Result<Self> {
        let mut judgements = Self::default();
        paths.iter().try_for_each(|path| judgements.read(Lines::open(path.as_ref())?, monitor))?;
        Ok(judgements)
    }

    /// Adds the verdicts of one file. Where a row names no judge, the file itself is the judge.
    pub fn read(&mut self, lines: Lines, monitor: &Monitor) -> Result<()> {
        let origin = lines.path().display().to_string();
        let (mut records, [source, target, verdict]) =
            Records::new(lines, ["source", "target", "verdict"], monitor)?;
        let (judge, mut blank, mut count) = (records.column("judge"), Skipped::default(), 0);
        while let Some(record) = records.next().transpose()? {
            let verdict = match &*record.get(verdict).to_lowercase() {
                "yes" | "y" | "true" | "1" | "1.0" => true,
                "no" | "n" | "false" | "0" | "0.0" => false,
                "" => {
                    blank.add(format_args!("line {}", record.line));
                    continue;
                }
                other => {
                    return Err(records.error(&record, format!("`{other}` is no verdict; write yes or no")));
                }
            };
            let [source, target] = [source, target].map(|column| as_id(record.get(column)));
            if source.is_empty() || target.is_empty() {
                return Err(records.error(&record, "this verdict lacks a source or a target"));
            }
            let judge = Some(record.get(judge)).filter(|name| !name.is_empty()).unwrap_or(&origin);
            let verdicts = self.0.entry((source, target)).or_default();
            if verdicts.insert(judge.to_lowercase(), verdict) == Some(!verdict) {
                let cause =
                    format!("{judge} gave this link the other verdict before; name each one's `judge`");
                return Err(records.error(&record, cause));
            }
            count += 1;
        }
        blank.report(monitor, &origin, "row", "with no verdict");
        if count == 0 { Err(Error::in_file(origin, "no row has a verdict; write yes or no")) } else { Ok(()) }
    }

    /// Each link with its numbers of no and of yes.
    pub fn votes(&self) -> impl Iterator<Item = (&str, &str, [u32; 2])> {
        self.0.iter().map(|((source, target), verdicts)| {
            let yes = verdicts.values().filter(|&&verdict| verdict).count();
            (&**source, &**target, [verdicts.len() - yes, yes].map(|count| count as u32))
        })
    }
}

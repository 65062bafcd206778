//! People's verdicts on links: a table with the columns `source`, `target` and `verdict`, and `judge` if
//! it holds the work of several. A filled-in review sheet is one.

use std::collections::BTreeMap;
use std::path::Path;

use crosslsa_core::{Error, Monitor, Result};

use super::canonical_id;
use crate::{Lines, Records, Skipped};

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
            let [source, target] =
                [source, target].map(|column| canonical_id(record.get(column)).into_owned());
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

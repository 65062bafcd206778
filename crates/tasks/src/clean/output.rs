//! Writing the rows as they stream past, and remembering only their verdicts.

use std::io::{self, Write};
use std::path::Path;

use crosslsa_core::output::{Outputs, ensure_usable};
use crosslsa_core::{Cell, Result, Segment, Table, row};
use crosslsa_corpus::{CorpusFormat, Layout};

use super::{Options, Tally, Verdict};

/// The verdicts on a corpus.
#[derive(Clone, Debug, Default)]
pub struct Cleaning {
    /// The ids of all rows, joined.
    ids: String,
    /// For each row, where its id ends, and its verdict.
    rows: Vec<(usize, Verdict)>,
    /// How many got each.
    pub tally: Tally,
}

impl Cleaning {
    /// The names of the columns of [`table`](Self::table).
    pub const COLUMNS: [&str; 4] = ["segment", "keep", "score", "reason"];

    /// The id and the verdict of each row, in order.
    pub fn verdicts(&self) -> impl Iterator<Item = (&str, Verdict)> {
        let starts = [0].into_iter().chain(self.rows.iter().map(|&(end, _)| end));
        starts.zip(&self.rows).map(|(start, &(end, verdict))| (&self.ids[start..end], verdict))
    }

    /// The rows of [`table`](Self::table), one at a time.
    pub fn cells(&self) -> impl Iterator<Item = Vec<Cell>> {
        self.verdicts()
            .map(|(id, it)| row![id, it.keep(), it.score, it.reason.map(|reason| reason.to_string())])
    }

    /// `segment keep score reason`.
    pub fn table(&self) -> Table {
        Table::new(&Self::COLUMNS, self.cells())
    }

    /// What was found, in a sentence.
    pub fn summary(&self) -> String {
        let reasons =
            Vec::from_iter(self.tally.rejected().map(|(reason, count)| format!("{count} {reason}")));
        let kept = format!("kept {} of {} rows", self.tally.kept, self.rows.len());
        if reasons.is_empty() { kept } else { format!("{kept}; rejected: {}", reasons.join(", ")) }
    }

    fn add(&mut self, id: &str, verdict: Verdict) {
        self.ids.push_str(id);
        self.rows.push((self.ids.len(), verdict));
        self.tally.add(verdict);
    }
}

/// Takes the next row, with the cells of its fields.
type Sink<'a> = &'a mut dyn FnMut(&Segment, Vec<Cell>);

/// Writes `rows` to the files that `options` name: both of them, or neither.
pub(super) fn write(
    rows: impl Iterator<Item = Result<(Segment, Verdict)>>,
    languages: &[String],
    options: &Options,
) -> Result<Cleaning> {
    let paths = Vec::from_iter(options.output.into_iter().chain(options.rejected));
    // The two files are written at once, so each is in a set of its own, which cannot see that they are one.
    ensure_usable(&paths, &[] as &[&Path])?;
    for path in paths {
        CorpusFormat::of(path)?;
    }
    let mut rows = rows.peekable();
    let has_documents = matches!(rows.peek(), Some(Ok((segment, _))) if segment.document.is_some());
    let kept = Layout { languages, has_documents, fields: &["score"] };
    let rejected = Layout { fields: &["segment", "score", "reason"], ..kept };

    let mut cleaning = Cleaning::default();
    let [mut first, mut second] = [Outputs::default(), Outputs::default()];
    stage(&mut first, options.output, kept, |keep| {
        stage(&mut second, options.rejected, rejected, |reject| {
            for row in rows {
                let (segment, verdict) = row?;
                match verdict.reason {
                    None => keep(&segment, row![verdict.score]),
                    Some(reason) => reject(&segment, row![&segment.id, verdict.score, reason.to_string()]),
                }
                cleaning.add(&segment.id, verdict);
            }
            Ok(())
        })
    })?;
    first.commit()?;
    second.commit()?;
    Ok(cleaning)
}

/// Stages at `path` the rows that `fill` gives to its sink. With no path they are dropped.
fn stage(
    outputs: &mut Outputs,
    path: Option<&Path>,
    layout: Layout,
    fill: impl FnOnce(Sink) -> Result<()>,
) -> Result<()> {
    let Some(path) = path else { return fill(&mut |_, _| ()) };
    let format = CorpusFormat::of(path)?;
    let mut failure = None;
    let staged = outputs.stage(path, |out: &mut dyn Write| {
        let mut writer = layout.start(format, out)?;
        // After a failed write the rows go on, since a reader that has left the pipe must not cut the other file short.
        let mut written = Ok(());
        let outcome = fill(&mut |segment, cells| {
            if written.is_ok() {
                written = writer.write(segment, cells);
            }
        });
        if let Err(error) = outcome {
            failure = Some(error);
            return Err(io::ErrorKind::Other.into());
        }
        written.and_then(|()| writer.finish())
    });
    failure.map_or(staged, Err)
}

//! Which backend wins where, and which weighting scores best. Only cases that count can win.

use crosslsa_core::{Table, row};

use super::facets::{Facet, group, narrowed};
use crate::case::Axis;
use crate::{Record, Results, Stage, Status};

/// A case that counts, with its median time.
pub(super) type Timed<'a> = (&'a Record, f64);

/// The backends on one matrix at one rank, tolerance and thread count, the fastest first.
pub(super) struct Race<'a> {
    pub title: String,
    /// All but `auto`, which is one of the others again, unless it is crosslsa's only entry.
    field: Vec<Timed<'a>>,
    auto: Option<Timed<'a>>,
}

impl<'a> Race<'a> {
    fn new(Facet { title, records }: Facet<'a>) -> Self {
        let mut field: Vec<Timed> =
            records.iter().filter_map(|&record| Some((record, record.time()?))).collect();
        field.sort_by(|a, b| a.1.total_cmp(&b.1));
        let is_auto = |(record, _): &Timed| record.case.named_backend().is_none();
        let auto = field.iter().copied().find(is_auto);
        if field.iter().any(|entry| !is_auto(entry) && !entry.0.outside) {
            field.retain(|entry| !is_auto(entry));
        }
        Self { title, field, auto }
    }

    pub fn winner(&self) -> Option<Timed<'a>> {
        self.field.first().copied()
    }

    /// What a user of crosslsa gets, and the fastest outside solver.
    pub fn against_peers(&self) -> Option<[Timed<'a>; 2]> {
        let fastest = |outside| self.field.iter().copied().find(|(record, _)| record.outside == outside);
        Some([self.auto.or(fastest(false))?, fastest(true)?])
    }
}

/// The backend that ran, which for `auto` is the one chosen.
pub(super) fn backend(record: &Record) -> String {
    let chosen = record.setting.as_deref().filter(|_| record.case.named_backend().is_none());
    chosen.and_then(|spec| spec.split(':').next()).map_or_else(|| record.contender(), str::to_owned)
}

/// Every problem that two or more backends were set.
pub(super) fn races(results: &Results) -> Vec<Race<'_>> {
    let facets = results.facets(&[], |record| record.case.stage == Stage::Svd);
    facets.into_iter().filter(|facet| facet.records.len() > 1).map(Race::new).collect()
}

/// The winner of each race.
pub(super) fn backends(results: &Results) -> Table {
    let rows = races(results).into_iter().filter_map(|race| {
        let (winner, seconds) = race.winner()?;
        let second = race.field.get(1).map(|&(record, time)| {
            let is_tie = time - seconds <= winner.spread.unwrap_or(0.0) + record.spread.unwrap_or(0.0);
            format!(
                "{}, {:.1}x{}",
                record.contender(),
                time / seconds,
                if is_tie { " (within the noise)" } else { "" }
            )
        });
        let auto = race.auto.map(|(record, time)| format!("{}, {:.1}x", backend(record), time / seconds));
        let peer = race
            .against_peers()
            .map(|[_, (record, time)]| format!("{}, {:.1}x", record.contender(), time / seconds));
        let shape = winner.rows.zip(winner.columns).map(|(rows, columns)| format!("{rows} x {columns}"));
        Some(row![race.title, backend(winner), seconds, winner.error(), second, auto, peer, shape])
    });
    let columns =
        ["problem", "winner", "seconds", "error", "second", "auto chose", "fastest outside", "matrix"];
    narrowed(Table::new(&columns, rows), |_| true)
}

/// How a weighting did at one task.
pub(super) struct Standing<'a> {
    pub task: &'a str,
    pub weighting: String,
    pub metric: &'a str,
    pub mean: f64,
    problems: usize,
}

/// The weightings of one task by their mean headline score, over the problems that all of them finished.
fn ranking<'a>(task: Vec<&'a Record>) -> Vec<Standing<'a>> {
    let problems = group(task, |record| record.case.key(&[Axis::Weighting]));
    let most = problems.iter().map(Vec::len).max().unwrap_or(0);
    let complete = problems.into_iter().filter(|problem| problem.len() == most && most > 1).flatten();
    let standing = |same: Vec<&'a Record>| Standing {
        task: same[0].case.task.as_deref().unwrap_or_default(),
        weighting: same[0].contender(),
        metric: &same[0].figures[0].name,
        mean: same.iter().map(|record| record.figures[0].value).sum::<f64>() / same.len() as f64,
        problems: same.len(),
    };
    let mut ranking: Vec<_> = group(complete, Record::contender).into_iter().map(standing).collect();
    ranking.sort_by(|a, b| b.mean.total_cmp(&a.mean));
    ranking
}

/// The weightings of each task, the best first.
pub(super) fn rankings(results: &Results) -> impl Iterator<Item = Vec<Standing<'_>>> {
    let scored =
        results.cases.iter().filter(|record| record.status == Status::Ok && !record.figures.is_empty());
    group(scored, |record| format!("{:?}", record.case.task)).into_iter().map(ranking)
}

/// The [`rankings`] as one table.
pub(super) fn weightings(results: &Results) -> Table {
    let placed = rankings(results).flat_map(|ranking| (1usize..).zip(ranking));
    let rows =
        placed.map(|(place, one)| row![one.task, place, one.weighting, one.metric, one.mean, one.problems]);
    Table::new(&["task", "place", "weighting", "metric", "mean score", "problems"], rows)
}

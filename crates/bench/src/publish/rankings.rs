//! Which weighting scores best at which task.

use crosslsa_core::{Table, row};

use super::facets::{group, narrowed};
use crate::case::Axis;
use crate::{Figure, Record, Results, Status};

/// What [`ranking`] does, for the page.
pub(super) const RULE: &str = "Each score is a mean over the problems that every weighting finished, with \
    its 95% interval from low to high. A weighting is placed behind only those whose whole interval lies \
    above its own, so several may share a place.";

/// How a weighting did at one task.
pub(super) struct Standing<'a> {
    pub task: &'a str,
    pub weighting: String,
    /// The mean of its headline scores.
    pub score: Figure,
    /// One more than the number of weightings that beat it.
    pub place: usize,
    problems: usize,
}

/// The weightings of one task by their mean headline score, over the problems that all of them finished.
fn ranking<'a>(task: Vec<&'a Record>) -> Vec<Standing<'a>> {
    let problems = group(task, |record| record.case.key(&[Axis::Weighting]));
    let most = problems.iter().map(Vec::len).max().unwrap_or(0);
    let complete = problems.into_iter().filter(|problem| problem.len() == most && most > 1).flatten();
    let weightings = group(complete, Record::contender);
    let mean =
        |same: &Vec<&Record>| Figure::mean(&Vec::from_iter(same.iter().map(|record| &record.figures[0])));
    let scores = Vec::from_iter(weightings.iter().map(mean));
    let mut ranking = Vec::from_iter(weightings.iter().zip(&scores).map(|(same, score)| Standing {
        task: same[0].case.task.as_deref().unwrap_or_default(),
        weighting: same[0].contender(),
        score: score.clone(),
        place: 1 + scores.iter().filter(|other| other.beats(score)).count(),
        problems: same.len(),
    }));
    ranking.sort_by(|a, b| b.score.value.total_cmp(&a.score.value));
    ranking
}

/// The weightings of each task, the highest score first.
pub(super) fn rankings(results: &Results) -> impl Iterator<Item = Vec<Standing<'_>>> {
    let scored =
        results.cases.iter().filter(|record| record.status == Status::Ok && !record.figures.is_empty());
    group(scored, |record| format!("{:?}", record.case.task)).into_iter().map(ranking)
}

/// A table for each task, with the name of that task.
pub(super) fn tables(results: &Results) -> Vec<(String, Table)> {
    let table = |ranking: Vec<Standing>| {
        let Standing { task, score, problems, .. } = ranking.first()?;
        let title = match problems {
            1 => format!("{task}: {}", score.name),
            _ => format!("{task}: mean {} of {problems} problems", score.name),
        };
        let rows = ranking.iter().map(|Standing { weighting, place, score, .. }| {
            let [low, high] = [0, 1].map(|end| score.interval.map(|ends| ends[end]));
            row![weighting, *place, score.value, low, high]
        });
        Some((title, narrowed(Table::new(&["weighting", "place", "score", "low", "high"], rows), |_| true)))
    };
    rankings(results).filter_map(table).collect()
}

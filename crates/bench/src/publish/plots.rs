//! Line plots: accuracy against time, scaling, and history.

use std::collections::HashMap;

use crosslsa_core::Rank;
use crosslsa_report::{Axis as Scale, Plot, Series, Style};

use super::facets::{Charts, Facet, group};
use crate::case::Axis;
use crate::{Record, Results, Stage, Status};

/// Smaller errors are drawn here, so that an exact solver does not stretch the axis.
const LEAST_ERROR: f64 = 1e-8;

type Point = (f64, f64);

/// A plot with a line for each contender, and whether any has two `points` to join.
fn lines(
    Facet { title, records }: &Facet,
    [x, y]: [Scale; 2],
    style: &impl Fn(&Record) -> Style,
    points: impl Fn(&Record) -> Vec<Point>,
) -> (Plot, bool) {
    let mut plot = Plot::new(title, x, y);
    let mut has_line = false;
    for same in group(records.iter().copied(), Record::contender) {
        let mut points: Vec<Point> = same.iter().flat_map(|record| points(record)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        has_line |= points.windows(2).any(|pair| pair[0].0 < pair[1].0);
        if !points.is_empty() {
            plot = plot.with(Series::line(same[0].contender(), style(same[0]), points));
        }
    }
    (plot, has_line)
}

/// The `points` that no other beats in both time and error, the fastest first.
fn pareto_front(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    points.dedup_by(|slower, kept| slower.1 >= kept.1);
    points
}

/// Measured error against time, at every tolerance and every effort that was tried.
pub(super) fn accuracy(results: &Results) -> Charts {
    let style = results.styles();
    let points = |record: &Record| -> Vec<Point> {
        let lesser = &record.attempts[..record.attempts.len().saturating_sub(1)];
        let tried = lesser.iter().map(|attempt| Some(attempt.seconds).zip(attempt.error));
        let all = tried.chain([record.seconds.zip(record.error())]).flatten();
        all.filter(|&(_, error)| error <= 1.0)
            .map(|(seconds, error)| (seconds, error.max(LEAST_ERROR)))
            .collect()
    };
    let sound = |record: &Record| {
        record.accuracy.is_some() && matches!(record.status, Status::Ok | Status::Inaccurate)
    };
    let chart = |facet: Facet| {
        let front = pareto_front(facet.records.iter().flat_map(|record| points(record)).collect());
        let (plot, _) = lines(&facet, [Scale::log("seconds"), Scale::log("error")], &style, points);
        // Between two points of the front, the faster one is still the best to be had.
        let steps = front.windows(2).flat_map(|pair| [pair[0], (pair[1].0, pair[0].1), pair[1]]);
        let plot = if front.len() > 1 { plot.with(Series::outline("best trade-off", steps)) } else { plot };
        (facet.title, plot.into())
    };
    results
        .facets(&[Axis::Tolerance], sound)
        .into_iter()
        .filter(|facet| facet.records.len() > 1)
        .map(chart)
        .collect()
}

/// Where `record` lies along `axis`, and what that axis is called.
fn position(record: &Record, axis: Axis) -> Option<(f64, &'static str)> {
    Some(match (axis, record.case.rank, record.rows.min(record.columns), record.entries) {
        (Axis::Threads, ..) => (record.case.threads as f64, "threads"),
        (Axis::Rank, Some(Rank::Percent(percent)), None, _) => (percent, "rank, % of full"),
        (Axis::Rank, rank, short, _) => (rank?.of(short.unwrap_or(0)) as f64, "rank"),
        (.., Some(entries)) => (entries as f64, "matrix entries"),
        _ => (record.text_bytes? as f64 / 1e6, "MB of text"),
    })
}

/// `y` along `axis`, for each of the `facets` in which it has more than one value.
fn along(
    results: &Results,
    facets: Vec<Facet>,
    axis: Axis,
    y: impl Fn(&Record) -> Option<(f64, Scale)>,
) -> Charts {
    let style = results.styles();
    let chart = |facet: Facet| {
        let ((_, unit), (_, y_scale)) = (position(facet.records[0], axis)?, y(facet.records[0])?);
        let x = |record: &Record| position(record, axis).filter(|position| position.1 == unit);
        let point = |record: &Record| Vec::from_iter(x(record).zip(y(record)).map(|(x, y)| (x.0, y.0)));
        let x_scale =
            if matches!(unit, "threads" | "rank") { Scale::log(unit).whole() } else { Scale::log(unit) };
        let (plot, has_line) = lines(&facet, [x_scale, y_scale], &style, point);
        has_line.then(|| (facet.title, plot.into()))
    };
    facets.into_iter().filter_map(chart).collect()
}

/// Time along the rank, the size of the data or the threads.
pub(super) fn scaling(results: &Results, axis: Axis) -> Charts {
    let facets =
        results.facets(&[axis], |record| record.status == Status::Ok && record.case.stage != Stage::Eval);
    along(results, facets, axis, |record| Some((record.seconds?, Scale::log("seconds"))))
}

/// The headline score along the rank.
pub(super) fn quality(results: &Results) -> Charts {
    let facets = results.facets(&[Axis::Rank], |record| !record.figures.is_empty());
    along(results, facets, Axis::Rank, |record| {
        record.figures.first().map(|figure| (figure.value, Scale::linear(&figure.name)))
    })
}

/// Each case's time, or its score if it has one, in all the `runs` up to the latest `results`.
pub(super) fn history(results: &Results, runs: &[Results]) -> Charts {
    let mut trails: HashMap<&str, Vec<Point>> = HashMap::new();
    for (number, run) in (1..).zip(runs) {
        for record in &run.cases {
            let value = record.time().map(|time| record.figures.first().map_or(time, |figure| figure.value));
            trails.entry(&record.name).or_default().extend(value.map(|value| (f64::from(number), value)));
        }
    }
    let style = results.styles();
    let chart = |facet: Facet| {
        let figure = facet.records.iter().find_map(|record| record.figures.first());
        let y = figure.map_or(Scale::log("seconds"), |figure| Scale::linear(&figure.name));
        let (plot, has_line) = lines(&facet, [Scale::linear("run").whole(), y], &style, |record| {
            trails[record.name.as_str()].clone()
        });
        has_line.then(|| (facet.title, plot.into()))
    };
    results.facets(&[], |_| true).into_iter().filter_map(chart).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_keeps_what_nothing_beats_in_both() {
        let points = vec![(3.0, 0.2), (1.0, 0.5), (2.0, 0.1), (1.0, 0.4), (4.0, 0.1), (5.0, 0.01)];
        assert_eq!(pareto_front(points), [(1.0, 0.4), (2.0, 0.1), (5.0, 0.01)]);
    }
}

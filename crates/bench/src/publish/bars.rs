//! Bar charts: the contenders on one problem.

use crosslsa_report::{Bars, Style, rounded};

use super::facets::{Charts, Facet};
use super::races::races;
use crate::{Record, Results, Stage, Status};

/// What a bar shows of a record.
struct Measure {
    length: f64,
    note: String,
    interval: Option<[f64; 2]>,
}

impl Measure {
    fn new(length: f64, note: String) -> Self {
        Self { length, note, interval: None }
    }
}

/// A chart for each facet, the best bar first. A case that does not count has its status for a bar.
fn charts(results: &Results, facets: Vec<Facet>, measure: impl Fn(&Record) -> Option<Measure>) -> Charts {
    let style = results.styles();
    let mut charts = Charts::new();
    for Facet { title, records } in facets {
        let counted = |record: &Record| if record.status == Status::Ok { measure(record) } else { None };
        let mut entries = Vec::from_iter(records.iter().map(|&record| (record, counted(record))));
        if entries.iter().all(|(_, measure)| measure.is_none()) {
            continue;
        }
        let order = |(record, measure): &(&Record, Option<Measure>)| match measure {
            Some(score) if record.case.stage == Stage::Eval => -score.length,
            Some(cost) => cost.length,
            None => f64::INFINITY,
        };
        entries.sort_by(|a, b| order(a).total_cmp(&order(b)));

        // A metric that all share is named once, in the title.
        let metric = |record: &Record| record.figures.first().map(|figure| format!(": {}", figure.name));
        let mut metrics = Vec::from_iter(records.iter().filter_map(|record| metric(record)));
        metrics.dedup();
        let is_shared = metrics.len() == 1;
        let mut bars = Bars::new(if is_shared { format!("{title}{}", metrics[0]) } else { title.clone() });
        for (record, measure) in entries {
            let Measure { length, note, interval } =
                measure.unwrap_or_else(|| Measure::new(0.0, record.status.name().to_owned()));
            let mut label = record.contender();
            if !is_shared {
                label.extend(metric(record));
            }
            bars = bars.bar(label, style(record), length, note);
            if let Some(ends) = interval {
                bars = bars.interval(ends);
            }
        }
        charts.push((title, bars.into()));
    }
    charts
}

/// The timed problems that have something to compare.
fn contests(results: &Results) -> Vec<Facet<'_>> {
    let mut facets = results.facets(&[], |record| record.case.stage != Stage::Eval);
    facets.retain(|facet| facet.records.len() > 1);
    facets
}

pub(super) fn seconds(results: &Results) -> Charts {
    charts(results, contests(results), |record| {
        record.seconds.map(|seconds| Measure::new(seconds, format!("{} s", rounded(seconds))))
    })
}

pub(super) fn memory(results: &Results) -> Charts {
    charts(results, contests(results), |record| {
        record.mebibytes().map(|size| Measure::new(size as f64, format!("{size} MiB")))
    })
}

/// The headline score of each weighting, the best first.
pub(super) fn quality(results: &Results) -> Charts {
    let facets = results.facets(&[], |record| record.case.stage == Stage::Eval);
    charts(results, facets, |record| {
        let figure = record.figures.first()?;
        Some(Measure { length: figure.value, note: rounded(figure.value), interval: figure.interval })
    })
}

/// crosslsa beside the fastest outside solver, on every problem in one picture.
pub(super) fn speed_up(results: &Results) -> Charts {
    let mut bars = None;
    for race in races(results) {
        let Some([(ours, time), (peer, peer_time)]) = race.against_peers() else { continue };
        let note = |record: &Record, seconds| {
            format!("{} s, error {}", rounded(seconds), rounded(record.error().unwrap_or(0.0)))
        };
        let chart = bars.unwrap_or_else(|| Bars::new("crosslsa and the fastest outside solver"));
        let chart = chart.group(format!("{}: {:.1}×", race.title, peer_time / time));
        let chart = chart.bar("crosslsa", Style::nth(0), time, note(ours, time));
        bars = Some(chart.bar(peer.contender(), Style::nth(5), peer_time, note(peer, peer_time)));
    }
    bars.map(|bars| (String::new(), bars.into())).into_iter().collect()
}

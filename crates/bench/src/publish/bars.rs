//! Bar charts: the contenders on one problem.

use crosslsa_report::{Bars, Style};

use super::facets::{Charts, Facet};
use super::winners::races;
use crate::{Record, Results, Stage, Status};

/// `value` to three figures, without an exponent.
fn rounded(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}

/// A chart for each facet, the least `value` first. A case that does not count has its status for a bar.
fn charts(results: &Results, facets: Vec<Facet>, value: impl Fn(&Record) -> Option<(f64, String)>) -> Charts {
    let style = results.styles();
    let chart = |Facet { title, records }: Facet| {
        let value = |record: &Record| value(record).filter(|_| record.status == Status::Ok);
        let mut entries: Vec<_> = records.into_iter().map(|record| (record, value(record))).collect();
        entries.iter().any(|(_, value)| value.is_some()).then_some(())?;
        let order = |entry: &(_, Option<(f64, _)>)| entry.1.as_ref().map_or(f64::INFINITY, |value| value.0);
        entries.sort_by(|a, b| order(a).total_cmp(&order(b)));
        let bars = entries.into_iter().fold(Bars::new(&title), |bars, (record, value)| {
            let (length, note) = value.unwrap_or((0.0, record.status.name().to_owned()));
            bars.bar(record.contender(), style(record), length.abs(), note)
        });
        Some((title, bars.into()))
    };
    facets.into_iter().filter_map(chart).collect()
}

/// The timed problems that have something to compare.
fn contests(results: &Results) -> Vec<Facet<'_>> {
    let mut facets = results.facets(&[], |record| record.case.stage != Stage::Eval);
    facets.retain(|facet| facet.records.len() > 1);
    facets
}

pub(super) fn seconds(results: &Results) -> Charts {
    charts(results, contests(results), |record| {
        record.seconds.map(|seconds| (seconds, format!("{} s", rounded(seconds))))
    })
}

pub(super) fn memory(results: &Results) -> Charts {
    charts(results, contests(results), |record| {
        record.mebibytes().map(|size| (size as f64, format!("{size} MiB")))
    })
}

/// The headline score of each weighting, the best first.
pub(super) fn quality(results: &Results) -> Charts {
    let facets = results.facets(&[], |record| record.case.stage == Stage::Eval);
    charts(results, facets, |record| {
        record.figures.first().map(|figure| (-figure.value.max(0.0), format!("{:.3}", figure.value)))
    })
}

/// crosslsa beside the fastest outside solver, on every problem in one picture.
pub(super) fn speed_up(results: &Results) -> Charts {
    let mut bars = None;
    for race in races(results) {
        let Some([(ours, time), (peer, peer_time)]) = race.against_peers() else { continue };
        let note = |record: &Record, seconds| {
            format!("{} s, error {:.0e}", rounded(seconds), record.error().unwrap_or(0.0))
        };
        let chart = bars.unwrap_or_else(|| Bars::new("crosslsa and the fastest outside solver"));
        let chart = chart.group(format!("{}: {:.1}x", race.title, peer_time / time));
        let chart = chart.bar("crosslsa", Style::nth(0), time, note(ours, time));
        bars = Some(chart.bar(peer.contender(), Style::nth(5), peer_time, note(peer, peer_time)));
    }
    bars.map(|bars| (String::new(), bars.into())).into_iter().collect()
}

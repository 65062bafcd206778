//! Feeds for github-action-benchmark and Bencher. They hold only the cases that count.

use serde_json::{Map, Value, json};

use crate::{Record, Results, Stage, Status};

fn mebibytes(record: &Record) -> Option<f64> {
    Some(record.peak_bytes? as f64 / f64::from(1 << 20))
}

fn counted(results: &Results) -> impl Iterator<Item = &Record> {
    results.cases.iter().filter(|record| record.status == Status::Ok)
}

/// An evaluator runs once, so its time is too noisy to track.
fn tracked_seconds(record: &Record) -> Option<f64> {
    if record.case.stage == Stage::Eval { None } else { record.seconds }
}

/// Time, memory and error, for `customSmallerIsBetter`.
pub(super) fn github_smaller(results: &Results) -> Value {
    let mut entries = Vec::new();
    for record in counted(results) {
        let Some(seconds) = tracked_seconds(record) else { continue };
        let (name, range) = (&record.name, format!("± {:.2e}", record.spread.unwrap_or(0.0) / 2.0));
        let extra = format!("median of {} runs on {}", record.samples.len(), results.machine);
        entries.push(json!({ "name": name, "unit": "s", "value": seconds, "range": range, "extra": extra }));
        for (measure, unit, value) in
            [("memory", "MiB", mebibytes(record)), ("error", "per-vector error", record.error())]
        {
            entries.extend(
                value.map(
                    |value| json!({ "name": format!("{name} {measure}"), "unit": unit, "value": value }),
                ),
            );
        }
    }
    entries.into()
}

/// Each task's headline score, for `customBiggerIsBetter`.
pub(super) fn github_bigger(results: &Results) -> Value {
    let entry = |record: &Record| {
        let figure = record.figures.first()?;
        Some(json!({ "name": record.name, "unit": figure.name, "value": figure.value }))
    };
    counted(results).filter_map(entry).collect()
}

/// A case's measures, with the names that this version gives to a latency's middle and bounds.
fn measures(record: &Record, [middle, lower, upper]: [&str; 3]) -> Value {
    let mut measures = Map::new();
    if let Some(seconds) = tracked_seconds(record) {
        let bound = |pick: fn(f64, f64) -> f64| record.samples.iter().copied().fold(seconds, pick) * 1e9;
        // Bencher's own measure of latency is in nanoseconds.
        measures.insert(
            "latency".into(),
            json!({ middle: seconds * 1e9, lower: bound(f64::min), upper: bound(f64::max) }),
        );
    }
    let figures = record.figures.iter().map(|figure| (figure.name.replace('@', "-at-"), Some(figure.value)));
    let others = [("peak-mib", mebibytes(record)), ("per-vector-error", record.error())];
    for (name, value) in others.map(|(name, value)| (name.to_owned(), value)).into_iter().chain(figures) {
        measures.extend(value.map(|value| (name, json!({ "value": value }))));
    }
    measures.into()
}

/// For the adapter `json_v0`.
pub(super) fn bencher_v0(results: &Results) -> Value {
    let entry =
        |record: &Record| (record.name.clone(), measures(record, ["value", "lower_value", "upper_value"]));
    counted(results).map(entry).collect::<Map<_, _>>().into()
}

/// For the adapter `json_v1`.
pub(super) fn bencher_v1(results: &Results) -> Value {
    let entry = |record: &Record| {
        (record.name.clone(), json!([{ "measures": measures(record, ["median", "min", "max"]) }]))
    };
    counted(results).map(entry).collect::<Map<_, _>>().into()
}

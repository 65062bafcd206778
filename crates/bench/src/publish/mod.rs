//! Results as files: JSON, tables, dashboard feeds, plots and a page.

mod bars;
mod dashboards;
mod facets;
mod findings;
mod gallery;
mod page;
mod plots;
mod races;
mod rankings;
mod seeds;
mod tables;
mod terms;

use std::path::Path;

use crosslsa_core::Result;
use crosslsa_core::output::Outputs;

use crate::Results;

/// The files that [`publish`] writes, beside the plots in `plots/`.
pub const FILES: [&str; 9] = [
    "results.json",
    "results.schema.json",
    "github-smaller.json",
    "github-bigger.json",
    "bencher-v0.json",
    "bencher-v1.json",
    "results.csv",
    "results.md",
    "index.html",
];

/// Writes [`FILES`] and the plots to `directory`. The page shows the `earlier` runs, oldest first, as history.
pub fn publish(results: &Results, earlier: &[Results], directory: &Path) -> Result<()> {
    let [json, schema, smaller, bigger, bencher_v0, bencher_v1, csv, markdown, html] =
        FILES.map(|name| directory.join(name));
    let mut outputs = Outputs::default();
    outputs.stage(&json, |out| Ok(serde_json::to_writer_pretty(out, results)?))?;
    outputs.stage(&schema, |out| out.write_all(include_bytes!("../../results.schema.json")))?;
    for (path, feed) in [
        (smaller, dashboards::github_smaller(results)),
        (bigger, dashboards::github_bigger(results)),
        (bencher_v0, dashboards::bencher_v0(results)),
        (bencher_v1, dashboards::bencher_v1(results)),
    ] {
        outputs.stage(&path, |out| Ok(serde_json::to_writer_pretty(out, &feed)?))?;
    }
    outputs.stage(&csv, |out| tables::write_csv(&results.full_table(), out))?;
    outputs.stage(&markdown, |out| out.write_all(tables::markdown(results).as_bytes()))?;

    let runs = Vec::from_iter(earlier.iter().chain([results]).map(Results::pooled));
    let sections = page::sections(&runs);
    outputs.stage(&html, |out| out.write_all(page::page(results, &runs, &sections).to_html().as_bytes()))?;
    gallery::write(&sections, &directory.join("plots"))?;
    outputs.commit()
}

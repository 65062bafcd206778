//! Cases that differ only in their seed, taken as one. The findings and charts see these.

use super::facets::group;
use crate::case::Axis;
use crate::{Figure, Record, Results, Status};

impl Results {
    /// These results with one record for all the seeds of a case.
    pub(super) fn pooled(&self) -> Self {
        let cases = group(&self.cases, |record| record.case.key(&[Axis::Seed]));
        Self { cases: cases.iter().map(|seeds| pool(seeds)).collect(), ..self.clone() }
    }
}

/// A case counts only if it does under every seed, and has the error of its worst.
fn pool(seeds: &[&Record]) -> Record {
    let failed = seeds.iter().find(|record| record.status != Status::Ok);
    let worst = seeds.iter().max_by(|a, b| a.error().unwrap_or(0.0).total_cmp(&b.error().unwrap_or(0.0)));
    let mut pooled = Record::clone(failed.or(worst).unwrap_or(&seeds[0]));
    if pooled.case.seed.take().is_some() {
        pooled.name = pooled.case.name();
    }
    if failed.is_some() || seeds.len() == 1 {
        return pooled;
    }
    pooled.samples = seeds.iter().flat_map(|record| &record.samples).copied().collect();
    pooled.cpu_samples = seeds.iter().flat_map(|record| &record.cpu_samples).copied().collect();
    pooled.peak_bytes = seeds.iter().filter_map(|record| record.peak_bytes).max();
    pooled.load = seeds.iter().filter_map(|record| record.load).reduce(f64::max);
    pooled.summarise();
    for figure in &mut pooled.figures {
        let same = seeds.iter().flat_map(|record| &record.figures).filter(|other| other.name == figure.name);
        *figure = Figure::over_seeds(&Vec::from_iter(same));
    }
    pooled
}

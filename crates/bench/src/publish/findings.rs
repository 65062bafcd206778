//! The main results in words.

use std::cmp::Reverse;

use super::facets::group;
use super::winners::{Race, backend, races, rankings};
use crate::{Results, Status};

impl Results {
    /// When, what and where.
    pub(super) fn provenance(&self) -> String {
        let commit = self.commit.as_ref().map(|commit| format!(" at {commit}")).unwrap_or_default();
        let load = self.load().map(|load| format!(", at a load of up to {load:.1}")).unwrap_or_default();
        format!("crosslsa {}{commit}, {}, on {}{load}.", self.crosslsa, self.started, self.machine)
    }

    /// The main results, a sentence each.
    pub fn findings(&self) -> Vec<String> {
        let races = races(self);
        [most_wins(&races), speed_up(&races), best_weightings(self), uncounted(self)]
            .into_iter()
            .flatten()
            .collect()
    }
}

fn most_wins(races: &[Race]) -> Option<String> {
    let mut wins = group(races.iter().filter_map(|race| Some(race.winner()?.0)), backend);
    wins.sort_by_key(|wins| Reverse(wins.len()));
    let (most, others) = wins.split_first()?;
    let others: String =
        others.iter().map(|wins| format!(", {} on {}", backend(wins[0]), wins.len())).collect();
    let (name, count, total) = (backend(most[0]), most.len(), races.len());
    Some(format!("{name} is the fastest accurate backend on {count} of {total} problems{others}."))
}

fn speed_up(races: &[Race]) -> Option<String> {
    let mut ratios: Vec<f64> =
        races.iter().filter_map(Race::against_peers).map(|[ours, peer]| peer.1 / ours.1).collect();
    ratios.sort_by(f64::total_cmp);
    let basis = match ratios[..] {
        [] => return None,
        [_] => String::new(),
        [least, .., most] => {
            format!(" (the geometric mean over {} problems, from {least:.1} to {most:.1})", ratios.len())
        }
    };
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    Some(format!(
        "At the same tolerance, crosslsa has {mean:.1} times the speed of the fastest outside solver{basis}."
    ))
}

fn best_weightings(results: &Results) -> Option<String> {
    let best = rankings(results).filter_map(|ranking| {
        let best = ranking.first()?;
        Some(format!("{} for {} ({} {:.3})", best.weighting, best.task, best.metric, best.mean))
    });
    let best: Vec<String> = best.collect();
    (!best.is_empty()).then(|| format!("The best weighting is {}.", best.join(", ")))
}

fn uncounted(results: &Results) -> Option<String> {
    let records = results.cases.iter().filter(|record| record.status != Status::Ok);
    let statuses = group(records, |record| record.status.name().to_owned());
    let counts: Vec<String> =
        statuses.iter().map(|same| format!("{} {}", same.len(), same[0].status.name())).collect();
    (!counts.is_empty())
        .then(|| format!("Not counted, of {} cases: {}.", results.cases.len(), counts.join(", ")))
}

//! The main results in words.

use std::cmp::Reverse;

use crosslsa_report::rounded;

use super::facets::group;
use super::races::{Race, backend, races};
use super::rankings::{Standing, rankings};
use crate::{Results, Status};

impl Results {
    /// The main results, after a warning if the times are doubtful.
    pub fn findings(&self) -> Vec<String> {
        warning(self).into_iter().chain(findings(self)).collect()
    }
}

pub(super) fn warning(results: &Results) -> Option<String> {
    let doubt = results.doubt()?;
    Some(format!("The times of this run are doubtful: {doubt}. Measure them again on an idle machine."))
}

pub(super) fn findings(results: &Results) -> Vec<String> {
    let pooled = results.pooled();
    let races = races(&pooled);
    let hedge = if results.doubt().is_some() { "Under that load, " } else { "" };
    let speed = [most_wins(&races), speed_up(&races)].into_iter().flatten();
    let mut findings = Vec::from_iter(speed.map(|finding| format!("{hedge}{finding}")));
    findings.extend(rankings(&pooled).filter_map(|ranking| best_weighting(&ranking)));
    findings.extend(uncounted(results));
    findings
}

/// When, what and where, with the version of each outside solver.
pub(super) fn provenance(results: &Results) -> String {
    let Results { crosslsa, started, machine, .. } = results;
    let commit = results.commit.as_ref().map(|commit| format!(" at {commit}")).unwrap_or_default();
    let load = results.load().map(|load| format!(", at a load of up to {load:.1}")).unwrap_or_default();
    let mut text = format!("crosslsa {crosslsa}{commit}, {started}, on {machine}{load}.");
    let solvers = results.cases.iter().filter(|record| record.outside && record.seconds.is_some());
    let versions = Vec::from_iter(group(solvers, |record| record.contender()).iter().map(|same| {
        format!("{} ({})", same[0].contender(), same[0].version.as_deref().unwrap_or("no version given"))
    }));
    if !versions.is_empty() {
        text += &format!(" Outside solvers: {}.", listed(&versions));
    }
    text
}

/// `a`, `a and b`, `a, b and c`.
fn listed(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

fn problems(count: usize) -> String {
    format!("{count} problem{}", if count == 1 { "" } else { "s" })
}

fn most_wins(races: &[Race]) -> Option<String> {
    let leaders = Vec::from_iter(races.iter().map(Race::leaders));
    let ties = leaders.iter().filter(|leaders| leaders.len() > 1).count();
    let mut wins =
        group(leaders.iter().filter(|leaders| leaders.len() == 1).map(|leaders| leaders[0].0), backend);
    wins.sort_by_key(|wins| Reverse(wins.len()));
    let mut finding = match wins.split_first() {
        None if ties == 0 => return None,
        None => format!("crosslsa finds no winner: the fastest backends tie on {}", problems(ties)),
        Some((most, others)) => {
            let (name, count, total) = (backend(most[0]), most.len(), problems(races.len()));
            let mut clauses = vec![format!("{name} is the fastest accurate backend on {count} of {total}")];
            clauses.extend(others.iter().map(|wins| format!("{} on {}", backend(wins[0]), wins.len())));
            let tied = if ties > 0 { format!("; there is a tie on {ties}") } else { String::new() };
            listed(&clauses) + &tied
        }
    };
    let choices = Vec::from_iter(races.iter().filter_map(Race::auto_chose_a_leader));
    if !choices.is_empty() {
        let (good, total) = (choices.iter().filter(|&&good| good).count(), choices.len());
        finding +=
            &format!(". The backend that auto chose has or shares the first place on {good} of {total}");
    }
    Some(finding + ".")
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
        "crosslsa has {mean:.1} times the speed of the fastest outside solver at the same tolerance{basis}."
    ))
}

fn best_weighting(ranking: &[Standing]) -> Option<String> {
    let (Standing { task, weighting, score, .. }, others) = ranking.split_first()?;
    let figure = format!("{} {}", score.name, rounded(score.value));
    let Some([low, high]) = score.interval.map(|ends| ends.map(rounded)) else {
        return Some(format!(
            "For {task}, {weighting} has the highest score ({figure}, with no known interval)."
        ));
    };
    let figure = format!("{figure}, 95% interval {low} to {high}");
    let tied = others.iter().filter(|other| !score.beats(&other.score));
    let tied = Vec::from_iter(tied.map(|other| other.weighting.clone()));
    Some(if tied.is_empty() {
        format!("For {task}, the best weighting is {weighting} ({figure}).")
    } else {
        format!(
            "For {task}, {weighting} scores highest ({figure}), but cannot be told from {}.",
            listed(&tied)
        )
    })
}

fn uncounted(results: &Results) -> Option<String> {
    let records = results.cases.iter().filter(|record| record.status != Status::Ok);
    let statuses = group(records, |record| record.status.name().to_owned());
    let counts: Vec<String> =
        statuses.iter().map(|same| format!("{} {}", same.len(), same[0].status.name())).collect();
    (!counts.is_empty())
        .then(|| format!("Not counted, of {} cases: {}.", results.cases.len(), counts.join(", ")))
}

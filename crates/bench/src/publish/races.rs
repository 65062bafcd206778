//! Which backend is fastest on which problem. Only cases that count can win.

use crosslsa_core::{Table, row};

use super::facets::{Facet, narrowed};
use crate::{Record, Results, Stage};

/// A few runs can agree by chance, so a time must also be this share longer than another to be slower.
const LEAST_LEAD: f64 = 0.1;

/// What [`is_tie`] and [`Race::new`] do, for the page.
pub(super) const RULE: &str = "Only backends that reached the tolerance take part. One wins if the next is \
    slower by more than a tenth, and by more than their two spreads together; otherwise they tie. auto \
    takes part as the backend that it chose, unless that is entered by name too. Other times are multiples \
    of the fastest.";

/// A case that counts, with its median time.
pub(super) type Timed<'a> = (&'a Record, f64);

fn is_tie((fastest, least): Timed, (other, seconds): Timed) -> bool {
    let noise = fastest.spread.unwrap_or(0.0) + other.spread.unwrap_or(0.0);
    seconds - least <= noise.max(LEAST_LEAD * least)
}

/// The backends on one matrix at one rank, tolerance and thread count, the fastest first.
pub(super) struct Race<'a> {
    pub title: String,
    /// Without `auto` if the backend that it chose is here by name.
    field: Vec<Timed<'a>>,
    auto: Option<Timed<'a>>,
}

impl<'a> Race<'a> {
    fn new(Facet { title, records }: Facet<'a>) -> Self {
        let mut field: Vec<Timed> =
            records.iter().filter_map(|&record| Some((record, record.time()?))).collect();
        field.sort_by(|a, b| a.1.total_cmp(&b.1));
        let is_auto = |record: &Record| record.case.named_backend().is_none();
        let auto = field.iter().copied().find(|entry| is_auto(entry.0));
        if let Some((auto, _)) = auto
            && field.iter().any(|&(other, _)| !is_auto(other) && backend(other) == backend(auto))
        {
            field.retain(|entry| !is_auto(entry.0));
        }
        Self { title, field, auto }
    }

    /// The fastest backend and those that tie with it.
    pub fn leaders(&self) -> Vec<Timed<'a>> {
        self.field.iter().copied().filter(|&entry| is_tie(self.field[0], entry)).collect()
    }

    /// Whether the backend that `auto` chose is among the leaders, if it ran.
    pub fn auto_chose_a_leader(&self) -> Option<bool> {
        let chosen = backend(self.auto?.0);
        Some(self.leaders().iter().any(|leader| backend(leader.0) == chosen))
    }

    /// What a user of crosslsa gets, and the fastest outside solver.
    pub fn against_peers(&self) -> Option<[Timed<'a>; 2]> {
        let fastest = |outside| self.field.iter().copied().find(|(record, _)| record.outside == outside);
        Some([self.auto.or(fastest(false))?, fastest(true)?])
    }
}

/// The backend that ran, which for `auto` is the one chosen.
pub(super) fn backend(record: &Record) -> String {
    match (record.case.named_backend(), &record.setting) {
        (None, Some(spec)) => spec.split(':').next().unwrap_or(spec).to_owned(),
        _ => record.contender(),
    }
}

/// Every problem that two or more backends were set.
pub(super) fn races(results: &Results) -> Vec<Race<'_>> {
    let facets = results.facets(&[], |record| record.case.stage == Stage::Svd);
    facets.into_iter().filter(|facet| facet.records.len() > 1).map(Race::new).collect()
}

/// The outcome of each race.
pub(super) fn table(results: &Results) -> Table {
    let rows = races(results).into_iter().filter_map(|race| {
        let &(fastest, seconds) = race.field.first()?;
        let leaders = Vec::from_iter(race.leaders().iter().map(|leader| backend(leader.0)));
        let winner =
            if leaders.len() > 1 { format!("tie: {}", leaders.join(", ")) } else { backend(fastest) };
        let relative = |(record, time): Timed| format!("{}, {:.1}×", backend(record), time / seconds);
        let next = race.field.get(1).copied().map(relative);
        let peer = race.against_peers().map(|[_, peer]| relative(peer));
        let shape = fastest.rows.zip(fastest.columns).map(|(rows, columns)| format!("{rows} × {columns}"));
        Some(row![&race.title, winner, seconds, next, race.auto.map(relative), peer, fastest.error(), shape])
    });
    let columns =
        ["problem", "winner", "seconds", "second", "auto chose", "fastest outside", "error", "matrix"];
    narrowed(Table::new(&columns, rows), |_| true)
}

//! Fleiss' kappa between judges, and between judges and a system that counts as one more.

use crosslsa_core::{Cell, Run, Table, row};
use foldhash::HashSet;

/// Fleiss' kappa of `items`, each of which is its number of votes in every category.
///
/// Items may differ in their number of judges. Each counts once, in the observed agreement and in the
/// shares of the categories, which is Fleiss' own formula where the numbers are equal. Items with fewer than
/// two votes are left out. There is no kappa if none is left, or if all votes are in one category.
pub fn fleiss_kappa(items: impl IntoIterator<Item = impl AsRef<[u32]>>) -> Option<f64> {
    let mut count = 0.0;
    let mut observed = 0.0;
    let mut shares = Vec::new();
    for item in items {
        let votes = || item.as_ref().iter().copied().map(f64::from);
        let judges: f64 = votes().sum();
        if judges >= 2.0 {
            count += 1.0;
            observed += votes().map(|votes| votes * (votes - 1.0)).sum::<f64>() / (judges * (judges - 1.0));
            shares.resize(shares.len().max(votes().len()), 0.0);
            shares.iter_mut().zip(votes()).for_each(|(share, votes)| *share += votes / judges);
        }
    }
    let chance: f64 = shares.iter().map(|share| (share / count).powi(2)).sum();
    (shares.iter().filter(|&&share| share > 0.0).count() > 1)
        .then(|| (observed / count - chance) / (1.0 - chance))
}

/// A link that was judged.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    /// The concept.
    pub source: &'a str,
    /// The sense.
    pub target: &'a str,
    /// How many judges said no, and how many yes.
    pub votes: [u32; 2],
}

/// A method's answers. It says yes to each link of a run, and no to all others.
#[derive(Clone, Debug)]
pub struct System {
    /// Its column.
    pub name: String,
    /// One run, or several of a method that depends on chance. Their figures are averaged.
    pub runs: Vec<Run>,
}

/// The kappas of the links that had at least some number of judges.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// That number.
    pub judges: u32,
    /// The concepts that those links are from.
    pub concepts: usize,
    /// The links.
    pub items: usize,
    /// Of the judges alone, and then with each system.
    pub kappas: Vec<Option<f64>>,
}

/// Table 5 of Margaretha and Manurung.
#[derive(Clone, Debug, PartialEq)]
pub struct Agreement {
    /// The name of each system.
    pub systems: Vec<String>,
    /// From two judges up to the most that any link had. With a single judge, from one.
    pub levels: Vec<Level>,
}

/// The mean of `values`, if there are some and each is defined.
fn mean(values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let values: Vec<f64> = values.collect::<Option<_>>()?;
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

impl Agreement {
    /// Measures how the judges of `items` agree with each other and with each of `systems`.
    pub fn new(items: &[Item], systems: &[System]) -> Self {
        let verdicts = |run: &Run| {
            let chosen: HashSet<_> = run.links.iter().map(|link| (&*link.source, &*link.target)).collect();
            Vec::from_iter(items.iter().map(|item| chosen.contains(&(item.source, item.target))))
        };
        let verdicts: Vec<Vec<_>> =
            systems.iter().map(|system| system.runs.iter().map(verdicts).collect()).collect();
        let judges = |item: &Item| item.votes[0] + item.votes[1];
        let level = |least: u32| {
            let chosen = || items.iter().enumerate().filter(move |(_, item)| judges(item) >= least);
            let with = |verdicts: &Vec<bool>| {
                fleiss_kappa(chosen().map(|(index, &Item { mut votes, .. })| {
                    votes[usize::from(verdicts[index])] += 1;
                    votes
                }))
            };
            let alone = fleiss_kappa(chosen().map(|(_, item)| item.votes));
            Level {
                judges: least,
                concepts: HashSet::from_iter(chosen().map(|(_, item)| item.source)).len(),
                items: chosen().count(),
                kappas: [alone]
                    .into_iter()
                    .chain(verdicts.iter().map(|runs| mean(runs.iter().map(with))))
                    .collect(),
            }
        };
        let most = items.iter().map(judges).max().unwrap_or(0);
        let systems = systems.iter().map(|system| system.name.clone()).collect();
        Self { systems, levels: (most.clamp(1, 2)..=most).map(level).collect() }
    }

    /// `judges concepts links alone`, then a column for each system. The last row averages the others.
    /// A cell is empty where there is no kappa.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&["judges", "concepts", "links", "alone"], []);
        table.columns.extend(self.systems.iter().cloned());
        for Level { judges, concepts, items, kappas } in &self.levels {
            let kappas = kappas.iter().map(|&kappa| kappa.into()).collect();
            table.rows.push([row![format!("{judges} or more"), *concepts, *items], kappas].concat());
        }
        let average = |column: usize| {
            mean(self.levels.iter().map(|level| level.kappas[column]).filter(Option::is_some))
        };
        let averages = (0..=self.systems.len()).map(|column| average(column).into()).collect();
        table.rows.push([row!["average", Cell::Empty, Cell::Empty], averages].concat());
        table
    }
}

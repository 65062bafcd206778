//! Several methods on one set of suggestions, against gold links or beside judges.

use std::collections::HashSet;

use crosslsa_core::{Error, Evaluator, Link, Rank, Result, Scores, Spec, Table};
use crosslsa_corpus::Skipped;
use crosslsa_eval::concepts::{Item, System};

use super::mapper::{Mapper, Scorer};
use super::{Agreement, Judgements, Lexicon, Mapping, Method, Options, Problem, canonical_id};
use crate::Context;

/// The runs over which the random baseline is averaged, as in the paper.
const RANDOM_RUNS: u64 = 10;

/// The systems to compare.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contest {
    /// By default all, though `freq` only if the problem has a matrix.
    pub methods: Vec<Method>,
    /// `lsa` runs at each of these, a share being one of the training matrix. By default, at the model's rank.
    pub ranks: Vec<Rank>,
}

/// The scores of each system, by name.
#[derive(Clone, Debug, PartialEq)]
pub struct Accuracy(pub Vec<(String, Scores)>);

impl Accuracy {
    /// `system metric at value`.
    pub fn table(&self) -> Table {
        let rows = self.0.iter().flat_map(|(name, scores)| {
            scores.table().rows.into_iter().map(move |row| [vec![name.into()], row].concat())
        });
        Table::new(&["system", "metric", "at", "value"], rows)
    }
}

fn ids(lexicon: &Lexicon) -> HashSet<&str> {
    lexicon.senses.iter().map(|sense| &*sense.id).collect()
}

impl Context<'_> {
    /// Scores each system against `gold`. Without that, a concept's right sense is the one with its ILI or id, as
    /// between two wordnets. The `method` and `top` of `options` give way to `contest` and `evaluator`.
    pub fn eval_concepts(
        &self,
        problem: &Problem,
        gold: Option<&[Link]>,
        options: &Options,
        contest: &Contest,
        evaluator: &Spec,
    ) -> Result<Accuracy> {
        let evaluator = self.registry.build::<dyn Evaluator>(evaluator)?;
        let link = |source: &str, target: &str, score| Link {
            source: canonical_id(source).into(),
            target: canonical_id(target).into(),
            score,
        };
        let (origin, gold): (_, Vec<Link>) = match gold {
            Some(gold) => {
                ("the gold links", gold.iter().map(|l| link(&l.source, &l.target, l.score)).collect())
            }
            None => (
                &*problem.target.origin,
                problem
                    .source
                    .shared_concepts(problem.target)
                    .iter()
                    .map(|ids| link(ids.0, ids.1, 1.0))
                    .collect(),
            ),
        };
        let pairs: Vec<_> = gold.iter().map(|link| (&*link.source, &*link.target)).collect();
        let options = Options { top: evaluator.depth(), ..options.clone() };
        let mut accuracy = Vec::new();
        for System { name, runs } in self.systems(problem, &pairs, origin, &options, contest)? {
            let mut scores = evaluator.evaluate(&runs[0], &gold)?;
            for run in &runs[1..] {
                let more = evaluator.evaluate(run, &gold)?.metrics;
                scores.metrics.iter_mut().zip(more).for_each(|(sum, metric)| sum.value += metric.value);
            }
            scores.metrics.iter_mut().for_each(|sum| sum.value /= runs.len() as f64);
            accuracy.push((name, scores));
        }
        Ok(Accuracy(accuracy))
    }

    /// Fleiss' kappa of the judges alone, and with each system as one more judge, who accepts the `top`
    /// senses of each concept and no others.
    pub fn agreement(
        &self,
        problem: &Problem,
        judgements: &Judgements,
        options: &Options,
        contest: &Contest,
    ) -> Result<Agreement> {
        let pairs: Vec<_> = judgements.votes().map(|(source, target, _)| (source, target)).collect();
        let systems = self.systems(problem, &pairs, "the judgements", options, contest)?;
        let (sources, targets) = (ids(problem.source), ids(problem.target));
        let mut items = Vec::new();
        let mut foreign = Skipped::default();
        for (source, target, votes) in judgements.votes() {
            match sources.contains(source) && targets.contains(target) {
                true => items.push(Item { source, target, votes }),
                false => foreign.add(format_args!("{source} {target}")),
            }
        }
        foreign.report(self.monitor, "the judgements", "link", "with an id that the lexicons lack");
        if items.is_empty() {
            return Err(Error::in_file(&problem.target.origin, "it has no sense that was judged"));
        }
        let agreement = Agreement::new(&items, &systems);
        let lowest = agreement.levels[0].judges;
        let mut lone = Skipped::default();
        for item in items.iter().filter(|item| item.votes.iter().sum::<u32>() < lowest) {
            lone.add(format_args!("{} {}", item.source, item.target));
        }
        lone.report(self.monitor, "the judgements", "link", "with only one judge");
        if agreement.levels.iter().any(|level| level.kappas.contains(&None)) {
            self.monitor
                .notice("an empty cell has no kappa: there is one judge, or all verdicts are the same");
        }
        Ok(agreement)
    }

    /// Each system's answers for the sources of `pairs`, which come from `origin`.
    fn systems(
        &self,
        problem: &Problem,
        pairs: &[(&str, &str)],
        origin: &str,
        options: &Options,
        contest: &Contest,
    ) -> Result<Vec<System>> {
        let Problem { space, source, target, matrix, .. } = *problem;
        source.ensure_same_build(pairs.iter().map(|pair| pair.0), origin)?;
        target.ensure_same_build(pairs.iter().map(|pair| pair.1), origin)?;
        let asked: HashSet<&str> = pairs.iter().map(|pair| pair.0).collect();
        let concepts =
            Vec::from_iter((0..source.senses.len()).filter(|&at| asked.contains(&*source.senses[at].id)));
        if concepts.is_empty() {
            return Err(Error::in_file(
                &source.origin,
                format!("none of the {} ids of {origin} is here", asked.len()),
            ));
        }
        let words = self.word_pipeline(Some(space))?;
        let mapper = Mapper::new(problem, &words, options)?;
        let run = |scorer: Scorer<'_>| {
            let outcomes = mapper.rank(&concepts, scorer, options)?;
            Ok(Mapping::new(problem, &concepts, outcomes).run())
        };

        let possible = Method::ALL.into_iter().filter(|&method| method != Method::Freq || matrix.is_some());
        let methods = if contest.methods.is_empty() { possible.collect() } else { contest.methods.clone() };
        let mut systems = Vec::new();
        for method in methods {
            if method == Method::Lsa && !contest.ranks.is_empty() {
                for &rank in &contest.ranks {
                    let runs = vec![run(Scorer::Lsa(&space.truncated(dimensions(problem, rank)?)))?];
                    systems.push(System { name: format!("{method} {rank}"), runs });
                }
            } else {
                let seeds = 0..if method == Method::Random { RANDOM_RUNS } else { 1 };
                let runs = seeds.map(|step| {
                    let seed = options.seed.wrapping_add(step);
                    run(Scorer::new(problem, &Options { method, seed, ..options.clone() })?)
                });
                systems.push(System { name: method.to_string(), runs: runs.collect::<Result<_>>()? });
            }
        }
        Ok(systems)
    }
}

fn dimensions(Problem { space, .. }: &Problem, rank: Rank) -> Result<usize> {
    let sides = &space.features.sides;
    let terms: usize = sides.iter().map(|side| side.vocabulary.len()).sum();
    match rank.of(terms.min(sides[0].collection.documents)) {
        dimensions if dimensions <= space.rank() => Ok(dimensions),
        dimensions => Err(Error::invalid(format!(
            "the rank {rank} is {dimensions} dimensions, and the model has {}; train it at the rank {rank}",
            space.rank()
        ))),
    }
}

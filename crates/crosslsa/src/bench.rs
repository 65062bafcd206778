//! Benchmarks: plans, their results, grids of experiments and generated data.

pub use crosslsa_bench::*;
use crosslsa_core::{Link, Result, Table};
use crosslsa_corpus::dictionary;

use crate::{Engine, align, clean, concepts, identify, links, pair, search, words};

/// The task behind each evaluator. Those that have a space run on it alone, so that they tell weightings apart.
const TASKS: &[Task] = &[
    Task { evaluator: "words", inputs: &["space", "dictionary"], run: words },
    Task { evaluator: "search", inputs: &["space", "test"], run: search },
    Task { evaluator: "concepts", inputs: &["space", "lexicons", "dictionary"], run: concepts },
    Task { evaluator: "pair", inputs: &["space", "documents", "pairs"], run: pair },
    Task { evaluator: "identify", inputs: &["pipeline", "cases"], run: identify },
    Task { evaluator: "align", inputs: &["rows", "beads"], run: align },
    Task { evaluator: "links", inputs: &["rows", "links"], run: links },
    Task { evaluator: "clean", inputs: &["rows", "labels"], run: clean },
];

impl Engine {
    /// This engine's components, for reading a [`Plan`] or performing a [`Job`].
    pub fn bench_host(&self) -> Host<'_> {
        Host {
            registry: &self.registry,
            monitor: &self.monitor,
            stop_words: |sources| crate::stop_words(sources),
            tasks: TASKS,
        }
    }
}

fn engine(trial: &Trial) -> Engine {
    Engine { registry: trial.host.registry.clone(), monitor: trial.host.monitor.clone() }
}

fn read_pairs(trial: &Trial, name: &str) -> Result<Vec<Link>> {
    dictionary::read(trial.path(name)?, trial.host.monitor)
}

fn words(trial: &Trial) -> Result<Table> {
    let engine = engine(trial);
    let options = words::Options { method: Some(words::Method::Lsa), ..Default::default() };
    let mapper = engine.model_mapper(&trial.space()?, &options)?;
    let scoring = words::EvalOptions { evaluator: trial.evaluator.clone(), ..Default::default() };
    Ok(engine.eval_words(&mapper, &read_pairs(trial, "dictionary")?, &scoring)?.table())
}

fn search(trial: &Trial) -> Result<Table> {
    let engine = engine(trial);
    let [queries, documents] = trial.sides("test")?.map(|side| engine.open_side(&side));
    let options = search::Options { method: search::Method::Lsa, ..Default::default() };
    let (scores, _) =
        engine.eval_search(&trial.space()?, [queries?, documents?], None, &options, &trial.evaluator)?;
    Ok(scores.table())
}

fn concepts(trial: &Trial) -> Result<Table> {
    let engine = engine(trial);
    let space = trial.space()?;
    let [source, target] = trial.sides("lexicons")?;
    let (source, target) = (engine.lexicon(&source)?, engine.lexicon(&target)?);
    let dictionary = read_pairs(trial, "dictionary")?;
    let mut problem = concepts::Problem::new(&space, &source, &target);
    problem.dictionary = Some(&dictionary);
    let options = concepts::Options { seed: trial.seed, ..Default::default() };
    let contest = concepts::Contest { methods: vec![concepts::Method::Lsa], ..Default::default() };
    Ok(engine.eval_concepts(&problem, None, &options, &contest, &trial.evaluator)?.table())
}

fn pair(trial: &Trial) -> Result<Table> {
    let engine = engine(trial);
    let space = trial.space()?;
    let [source, target] = trial.sides("documents")?.map(|side| engine.open_side(&side));
    let pairing =
        engine.pair([source?, target?], &pair::Options { model: Some(&space), ..Default::default() })?;
    Ok(engine.eval_pair(&pairing, &read_pairs(trial, "pairs")?, Some(&trial.evaluator))?.table())
}

fn identify(trial: &Trial) -> Result<Table> {
    let cases = identify::read_cases(trial.path("cases")?)?;
    let settings = trial.settings(identify::defaults())?;
    engine(trial).eval_identify(&cases, &trial.evaluator, identify::Options::default(), &settings)
}

fn align(trial: &Trial) -> Result<Table> {
    let engine = engine(trial);
    let gold = align::read_gold(trial.path("beads")?)?;
    let options = align::Options { segments: align::Segments::Lines, seed: trial.seed, ..Default::default() };
    let alignment = engine.align(engine.open_documents(&trial.corpus("rows")?)?, &options)?;
    Ok(engine.eval_align(&alignment, &gold, Some(&trial.evaluator))?.table())
}

fn links(trial: &Trial) -> Result<Table> {
    let engine = engine(trial);
    let gold = links::Gold::read(trial.path("links")?)?;
    let options = links::Options { pretokenized: true, ..Default::default() };
    let linking = engine.links(engine.open_lines(&trial.corpus("rows")?)?, &options)?;
    Ok(engine.eval_links(&linking, &gold, Some(&trial.evaluator))?.table())
}

fn clean(trial: &Trial) -> Result<Table> {
    let engine = engine(trial);
    let labels = clean::read_labels(trial.path("labels")?)?;
    let cleaning = engine.clean(engine.open_lines(&trial.corpus("rows")?)?, &clean::Options::default())?;
    Ok(engine.eval_clean(&cleaning, &labels, Some(&trial.evaluator))?.table())
}

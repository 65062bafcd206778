//! Each task in turn, on the demo's files.

use std::path::Path;

use crosslsa_core::{Corpus, Result, Scores, Table, row};
use crosslsa_corpus::{Side, dictionary};
use crosslsa_report::{Page, Plot};
use crosslsa_space::Space;

use super::corpus::{UNPAIRED, same_article, sentences, unpack};
use crate::words::Method;
use crate::{
    CorpusFiles, Engine, Input, align, concepts, harvest, identify, links, pair, search, train, words,
};

/// Rows shown of a long result.
const SAMPLE: usize = 5;

/// One task of the demo, with what it found.
#[derive(Clone, Debug)]
pub struct Stop {
    /// The question that it answers.
    pub title: &'static str,
    /// How to do the same in the demo's directory.
    pub command: &'static str,
    /// The result in a sentence.
    pub finding: String,
    /// Some of the result.
    pub table: Table,
    /// For the report.
    pub plots: Vec<Plot>,
}

impl Engine {
    /// Writes the demo's files to `directory`, and runs every task on them.
    pub fn demo(&self, directory: &Path) -> Result<Vec<Stop>> {
        unpack(directory)?;
        let tour = Tour { engine: self, directory };
        let space = self.train(sentences(), &train::defaults())?;
        Ok(vec![
            tour.identify()?,
            tour.pair()?,
            tour.align()?,
            tour.harvest()?,
            tour.words()?,
            tour.links()?,
            tour.search(&space)?,
            tour.concepts(&space)?,
        ])
    }
}

/// The report of a demo.
pub fn page(stops: &[Stop]) -> Page {
    let page = Page::new("crosslsa demo").lead(
        "Every task, on 42 short articles in English and Indonesian. The text is model-written and the \
         dictionary and sense links are model-labelled, so the figures are an illustration, not a benchmark.",
    );
    stops.iter().fold(page, |page, stop| {
        page.heading(stop.title)
            .paragraph(&stop.finding)
            .code(stop.command)
            .table(&stop.table)
            .plots(stop.plots.clone())
    })
}

struct Tour<'a> {
    engine: &'a Engine,
    directory: &'a Path,
}

impl Tour<'_> {
    fn side(&self, language: &str, name: &str) -> Side {
        Side { language: language.to_owned(), path: self.directory.join(name) }
    }

    fn open(&self, language: &str, name: &str) -> Result<Corpus> {
        self.engine.open_side(&self.side(language, name))
    }

    fn identify(&self) -> Result<Stop> {
        let texts = vec![self.open("en", "en.txt")?, self.open("id", "id.txt")?];
        let found = self.engine.identify(texts, identify::Options::default(), &identify::defaults())?;
        Ok(Stop {
            title: "Is it a translation?",
            command: "crosslsa identify en=en.txt id=id.txt",
            finding: identify::sentence(&found, &found.comparisons[0]),
            table: found.verdicts(),
            plots: identify::plots(&found).into_iter().take(4).map(|(_, plot)| plot).collect(),
        })
    }

    fn pair(&self) -> Result<Stop> {
        let sides = [self.open("en", "articles-en.txt")?, self.open("id", "articles-id.txt")?];
        let pairing = self.engine.pair(sides, &pair::Options::default())?;
        let right = pairing.pairs.iter().filter(|pair| same_article(pair.source, pair.target)).count();
        let (found, possible) = (pairing.pairs.len(), pairing.sides[0].ids.len() - UNPAIRED);
        let rows = pairing
            .pairs
            .iter()
            .zip(pairing.texts())
            .map(|(pair, [en, id])| row![opening(en), opening(id), pair.score]);
        Ok(Stop {
            title: "Which documents belong together?",
            command: "crosslsa pair en=articles-en.txt id=articles-id.txt",
            finding: format!(
                "With no dictionary, {found} pairs are found and {right} are right; there are {possible}."
            ),
            table: Table::new(&["source", "target", "score"], rows.take(SAMPLE)),
            plots: Vec::new(),
        })
    }

    fn align(&self) -> Result<Stop> {
        let inputs = [("en", "articles-en.txt"), ("id", "id.txt")]
            .map(|(tag, name)| Input::Side(self.side(tag, name)));
        let files = CorpusFiles { inputs: inputs.into(), ..CorpusFiles::default() };
        let alignment = self.engine.align(self.engine.open_documents(&files)?, &align::Options::default())?;
        let rows = alignment
            .units(align::CONFIDENT)
            .map(|(unit, score)| row![&unit.texts[0], &unit.texts[1], score]);
        Ok(Stop {
            title: "Which sentences translate each other?",
            command: "crosslsa align en=articles-en.txt id=id.txt -o memory.tmx --report sentences.html",
            finding: format!(
                "The English text lacks {UNPAIRED} articles. There are {}.",
                alignment.summary()
            ),
            table: Table::new(&["source", "target", "score"], rows.take(SAMPLE)),
            plots: Vec::new(),
        })
    }

    fn harvest(&self) -> Result<Stop> {
        let crawl = Input::File(self.directory.join("crawl"));
        let harvest = self.engine.harvest(&[crawl], ["en", "id"], &harvest::Options::default())?;
        Ok(Stop {
            title: "What translations are in a folder of unsorted files?",
            command: "crosslsa harvest crawl --langs en,id -o memory.tmx",
            finding: format!(
                "The files are sorted by language, paired, aligned and cleaned in one go. That gives {}.",
                harvest.summary()
            ),
            table: harvest.table(),
            plots: Vec::new(),
        })
    }

    fn words(&self) -> Result<Stop> {
        let gold = dictionary::read(&self.directory.join("dictionary.tsv"), &self.engine.monitor)?;
        let mapper = |method| {
            let options = words::Options { method: Some(method), ..words::Options::default() };
            self.engine.mapper(sentences(), &words::defaults(), &options)
        };
        let mut shares = Vec::new();
        for method in Method::ALL {
            let scores = self.engine.eval_words(&mapper(method)?, &gold, &words::EvalOptions::default())?;
            shares.push(format!("{method} {}", headline(&scores)));
        }
        let words = ["water", "japan", "film", "doctor", "rice"].map(str::to_owned).to_vec();
        let request = words::Request { words, top: 1, ..words::Request::default() };
        Ok(Stop {
            title: "What do the words translate to?",
            command: "crosslsa words en=en.txt id=id.txt --top 1 --word water --word japan --word film --word doctor --word rice",
            finding: format!("The first candidate is in the dictionary, by method: {}.", shares.join(", ")),
            table: mapper(Method::default())?.translate(&request, &self.engine.monitor)?.table(),
            plots: Vec::new(),
        })
    }

    fn links(&self) -> Result<Stop> {
        let linking = self.engine.links(sentences(), &links::Options::default())?;
        let mut table = linking.locate(&self.engine.monitor)?.table();
        let (found, pairs) = (table.rows.len(), linking.ids.len());
        table.rows.truncate(SAMPLE);
        Ok(Stop {
            title: "Which words of each sentence go together?",
            command: "crosslsa links en=en.txt id=id.txt -o links.jsonl",
            finding: format!("There are {found} links in {pairs} sentence pairs."),
            table,
            plots: Vec::new(),
        })
    }

    fn search(&self, space: &Space) -> Result<Stop> {
        let queries = Corpus::from_texts([("en", ["the doctor gives medicine"])])?;
        let options = search::Options { top: 3, passages: true, ..search::Options::default() };
        Ok(Stop {
            title: "Which Indonesian sentences match an English query?",
            command: "crosslsa train en=en.txt id=id.txt -o en-id.model\n\
                      crosslsa search en-id.model id=id.txt --top 3 --query 'the doctor gives medicine'",
            finding: format!("The space has {} dimensions.", space.rank()),
            table: self.engine.search(space, queries, self.open("id", "id.txt")?, &options)?.table(),
            plots: Vec::new(),
        })
    }

    fn concepts(&self, space: &Space) -> Result<Stop> {
        let source = self.engine.lexicon(&self.side("en", "senses-en.tsv"))?;
        let target = self.engine.lexicon(&self.side("id", "senses-id.tsv"))?;
        let gold = dictionary::read(&self.directory.join("sense-links.tsv"), &self.engine.monitor)?;
        let options = concepts::Options { top: 1, ..concepts::Options::default() };
        let links =
            self.engine.concepts(&concepts::Problem::new(space, &source, &target), &options)?.run().links;
        let right = links
            .iter()
            .filter(|link| gold.iter().any(|g| (&g.source, &g.target) == (&link.source, &link.target)));
        let show = |lexicon: &concepts::Lexicon, id: &str| {
            let sense = lexicon.senses.iter().find(|sense| sense.id == id);
            sense.map(|sense| opening(&format!("{}: {}", sense.words.join(", "), sense.gloss)))
        };
        let rows = links
            .iter()
            .map(|link| row![show(&source, &link.source), show(&target, &link.target), link.score]);
        Ok(Stop {
            title: "Which dictionary senses mean the same?",
            command: "crosslsa concepts en-id.model en=senses-en.tsv id=senses-id.tsv --top 1",
            finding: format!(
                "The first sense is right for {} of {} concepts.",
                right.count(),
                source.senses.len()
            ),
            table: Table::new(&["source", "target", "score"], rows.take(SAMPLE)),
            plots: Vec::new(),
        })
    }
}

fn opening(text: &str) -> String {
    text.split_whitespace().take(7).chain(["…"]).collect::<Vec<_>>().join(" ")
}

fn headline(scores: &Scores) -> String {
    scores.metrics.first().map(|metric| format!("{:.0}%", 100.0 * metric.value)).unwrap_or_default()
}

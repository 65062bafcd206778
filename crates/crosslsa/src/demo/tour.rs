//! Each task in turn, on the demo's files.

use std::path::Path;

use crosslsa_core::{Cell, Corpus, Link, Result, Table, row};
use crosslsa_corpus::{Side, dictionary};
use crosslsa_report::{Page, Plot};
use crosslsa_space::Space;

use super::corpus::{ENGLISH, INDONESIAN, UNPAIRED, same_article, sentences, unpack};
use crate::{
    CorpusFiles, Engine, Input, align, concepts, harvest, identify, links, pair, search, train, words,
};

/// Rows shown of a long result.
const SAMPLE: usize = 3;
/// The columns of a table of translations.
const PAIRS: [&str; 3] = ["English", "Indonesian", "score"];

/// One task of the demo, with what it found.
#[derive(Clone, Debug)]
pub struct Stop {
    /// The question that it answers.
    pub title: &'static str,
    /// What goes in, and what the task does with it.
    pub explanation: &'static str,
    /// How to do the same in the demo's directory.
    pub command: &'static str,
    /// The result in a sentence.
    pub finding: String,
    /// Some of the result.
    pub table: Table,
    /// For the report: a plot, and how to read it.
    pub plot: Option<(Plot, &'static str)>,
}

impl Engine {
    /// Writes the demo's files to `directory`, and runs every task on them.
    pub fn demo(&self, directory: &Path) -> Result<Vec<Stop>> {
        unpack(directory)?;
        let tour = Tour { engine: self, directory };
        let space = self.train(sentences(), &train::defaults())?;
        Ok(vec![
            tour.harvest()?,
            tour.pair()?,
            tour.align()?,
            tour.identify()?,
            tour.words()?,
            tour.links()?,
            tour.search(&space)?,
            tour.concepts(&space)?,
        ])
    }
}

/// The report of a demo.
pub fn page(stops: &[Stop]) -> Page {
    let mut page = Page::new("crosslsa demo")
        .lead(
            "crosslsa finds what translates what: documents, sentences, words and meanings. Here it works on \
             42 short articles in English (en) and Indonesian (id), and learns all that it knows from them.",
        )
        .note(
            "Each command runs in the folder of this page. Each table is a sample of its result, in which a \
             higher score means a surer match. The text is model-written and the right answers are \
             model-labelled, so the figures are an illustration, not a benchmark.",
        );
    for stop in stops {
        page = page.heading(stop.title).paragraph(stop.explanation).code(stop.command);
        page = page.table(&stop.table).paragraph(&stop.finding);
        if let Some((plot, reading)) = &stop.plot {
            page = page.plots([plot.clone()]).note(*reading);
        }
    }
    page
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

    fn gold(&self, name: &str) -> Result<Vec<Link>> {
        dictionary::read(&self.directory.join(name), &self.engine.monitor)
    }

    fn harvest(&self) -> Result<Stop> {
        let crawl = Input::File(self.directory.join("crawl"));
        let harvest = self.engine.harvest(&[crawl], ["en", "id"], &harvest::Options::default())?;
        let units = &harvest.units;
        let files = harvest.files.len();
        let rows = units.iter().map(|unit| row![&unit.segment.texts[0], &unit.segment.texts[1], unit.score]);
        Ok(Stop {
            title: "What translations are in a folder of unsorted files?",
            explanation: "The folder crawl has articles in both languages, under names that say nothing. One \
                command makes a translation memory of it: a file of sentences with their translations.",
            command: "crosslsa harvest crawl --langs en,id -o memory.tmx",
            finding: format!(
                "The memory has {} sentence pairs, from {files} pairs of files. The next two commands show \
                 its main steps alone.",
                units.len()
            ),
            table: Table::new(&PAIRS, rows.take(SAMPLE)),
            plot: None,
        })
    }

    fn pair(&self) -> Result<Stop> {
        let sides = [self.open("en", "articles-en.txt")?, self.open("id", "articles-id.txt")?];
        let pairing = self.engine.pair(sides, &pair::Options::default())?;
        let right = pairing.pairs.iter().filter(|pair| same_article(pair.source, pair.target)).count();
        let found = pairing.pairs.len();
        let possible = pairing.sides[0].ids.len() - UNPAIRED;
        let rows = pairing
            .pairs
            .iter()
            .zip(pairing.texts())
            .map(|(pair, [en, id])| row![opening(en), opening(id), pair.score]);
        Ok(Stop {
            title: "Which documents translate each other?",
            explanation: "Each file has an article on each line. The orders differ, and some articles have \
                no translation.",
            command: "crosslsa pair en=articles-en.txt id=articles-id.txt",
            finding: format!(
                "It finds {right} of the {possible} true pairs, and {} false ones.",
                found - right
            ),
            table: Table::new(&PAIRS, rows.take(SAMPLE)),
            plot: None,
        })
    }

    fn align(&self) -> Result<Stop> {
        let inputs = [("en", "articles-en.txt"), ("id", "id.txt")]
            .map(|(tag, name)| Input::Side(self.side(tag, name)));
        let files = CorpusFiles { inputs: inputs.into(), ..CorpusFiles::default() };
        let alignment = self.engine.align(self.engine.open_documents(&files)?, &align::Options::default())?;
        let units = alignment.units(align::CONFIDENT);
        let mut rows = Vec::from_iter(units.map(|(unit, score)| row![&unit.texts[0], &unit.texts[1], score]));
        let pairs = rows.len();
        let all = INDONESIAN.lines().count();
        rows.truncate(SAMPLE);
        Ok(Stop {
            title: "Which sentences translate each other?",
            explanation: "These are a text and its translation, but the English one lacks the first \
                articles.",
            command: "crosslsa align en=articles-en.txt id=id.txt --report sentences.html",
            finding: format!(
                "It pairs {pairs} of the {all} Indonesian sentences. The command's report shows both texts \
                 side by side, with the rest marked as gaps."
            ),
            table: Table::new(&PAIRS, rows),
            plot: None,
        })
    }

    fn identify(&self) -> Result<Stop> {
        let texts = vec![self.open("en", "articles-en.txt")?, self.open("id", "id.txt")?];
        let found = self.engine.identify(texts, identify::Options::default(), &identify::defaults())?;
        let judgement = &found.comparisons[0].judgement;
        let outcome =
            row![judgement.verdict.to_string(), judgement.closeness.map(|closeness| closeness.score)];
        let reading = "Each point of the line is a place in the English text and the place that translates it. \
            The line starts above the corner, because the English text lacks the beginning.";
        Ok(Stop {
            title: "Are two texts translations at all?",
            explanation: "Texts are called parallel if one translates the other. Their closeness is the \
                share of both that has a counterpart, and p bounds how often unrelated texts would agree so \
                well.",
            command: "crosslsa identify en=articles-en.txt id=id.txt",
            finding: identify::sentence(&found, &found.comparisons[0]),
            table: Table::new(&["verdict", "closeness"], [outcome]),
            plot: identify::plots(&found).into_iter().next().map(|(_, plot)| (plot, reading)),
        })
    }

    fn words(&self) -> Result<Stop> {
        let mapper = self.engine.mapper(sentences(), &words::defaults(), &words::Options::default())?;
        let scores = self.engine.eval_words(&mapper, &self.gold("dictionary.tsv")?, &Default::default())?;
        let words = ["water", "japan", "doctor"].map(str::to_owned).to_vec();
        let request = words::Request { words, top: 1, ..words::Request::default() };
        let found = mapper.translate(&request, &self.engine.monitor)?.candidates;
        Ok(Stop {
            title: "What do the words translate to?",
            explanation: "Each line of en.txt translates that line of id.txt. Words that keep standing \
                together in those lines make a dictionary.",
            command: "crosslsa words en=en.txt id=id.txt --top 1 --word water --word japan --word doctor",
            finding: format!(
                "The first translation is right for {:.0}% of the {} words that the demo has answers for.",
                100.0 * scores.metrics[0].value,
                scores.used
            ),
            table: Table::new(&PAIRS, found.iter().map(|word| row![&word.source, &word.target, word.score])),
            plot: None,
        })
    }

    fn links(&self) -> Result<Stop> {
        let linking = self.engine.links(sentences(), &links::Options::default())?;
        let table = linking.locate(&self.engine.monitor)?.table();
        let column = |name| table.columns.iter().position(|column| column == name);
        let columns = ["source_text", "target_text", "probability"].map(column);
        let cells = |row: &Vec<Cell>| columns.iter().flatten().map(|&column| row[column].clone()).collect();
        let [english, indonesian] = [ENGLISH, INDONESIAN].map(|text| line(text, "1").unwrap_or_default());
        Ok(Stop {
            title: "Which words of each sentence go together?",
            explanation: "A link ties a word to its translation in one sentence pair. One with a low score \
                may be wrong.",
            command: "crosslsa links en=en.txt id=id.txt -o links.jsonl",
            finding: format!(
                "These are the first of {} links, from \"{english}\" and \"{indonesian}\"",
                table.rows.len()
            ),
            table: Table::new(&PAIRS, table.rows.iter().take(SAMPLE).map(cells)),
            plot: None,
        })
    }

    fn search(&self, space: &Space) -> Result<Stop> {
        let queries = Corpus::from_texts([("en", ["the doctor gives medicine"])])?;
        let options = search::Options { top: SAMPLE, ..search::Options::default() };
        let hits = self.engine.search(space, queries, self.open("id", "id.txt")?, &options)?.links();
        let rows =
            hits.iter().map(|hit| row![line(INDONESIAN, &hit.target), line(ENGLISH, &hit.target), hit.score]);
        Ok(Stop {
            title: "Which Indonesian sentences answer an English query?",
            explanation: "The first command saves what the sentence pairs teach about both languages, as a \
                model. The second searches Indonesian text with it.",
            command: "crosslsa train en=en.txt id=id.txt -o en-id.model\n\
                      crosslsa search en-id.model id=id.txt --top 3 --query 'the doctor gives medicine'",
            finding: "The best match comes first. The English is added here so that you can judge them."
                .to_owned(),
            table: Table::new(&["sentence found", "in English", "score"], rows),
            plot: None,
        })
    }

    fn concepts(&self, space: &Space) -> Result<Stop> {
        let source = self.engine.lexicon(&self.side("en", "senses-en.tsv"))?;
        let target = self.engine.lexicon(&self.side("id", "senses-id.tsv"))?;
        let gold = self.gold("sense-links.tsv")?;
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
            explanation: "A word such as bank has several senses, each with a definition. With the same \
                model, each English sense is matched to one of an Indonesian dictionary.",
            command: "crosslsa concepts en-id.model en=senses-en.tsv id=senses-id.tsv --top 1",
            finding: format!(
                "The match is right for {} of the {} senses.",
                right.count(),
                source.senses.len()
            ),
            table: Table::new(&PAIRS, rows.take(SAMPLE)),
            plot: None,
        })
    }
}

fn opening(text: &str) -> String {
    text.split_whitespace().take(7).chain(["…"]).collect::<Vec<_>>().join(" ")
}

/// The line of `text` that has this `id`: its number from 1.
fn line<'a>(text: &'a str, id: &str) -> Option<&'a str> {
    text.lines().nth(id.parse::<usize>().ok()?.checked_sub(1)?)
}

//! The steps of a harvest, one after another.

use std::path::PathBuf;

use crosslsa_core::{Corpus, Error, Result, Segment, same_language};
use crosslsa_corpus::{Collection, Input};
use crosslsa_space::{Pipeline, Settings};
use crosslsa_text::{Analyzer, language, on_both};

use super::{Harvest, Options, Step, Unit, trim};
use crate::clean::Verdict;
use crate::comparison::model_side;
use crate::pile::{self, Pile, Sorting};
use crate::{Context, Texts, align, pair};

/// The other languages that the summary names.
const NAMED: usize = 5;
/// The aligner stops once this share of the sentences has a firm counterpart, which on most sites is at once.
const ENOUGH: f32 = 0.95;

pub(super) fn run(
    context: &Context,
    inputs: &[Input],
    tags: [&str; 2],
    options: &Options,
) -> Result<Harvest> {
    if inputs.is_empty() {
        return Err(Error::invalid("no file or folder is given"));
    }
    if tags[0].eq_ignore_ascii_case(tags[1]) {
        return Err(Error::invalid(format!("the language {} is given twice", tags[0])));
    }
    if let Some(model) = options.model {
        for tag in tags {
            model_side(model, tag)?;
        }
    }
    let words = context.pipeline(&Settings::default())?;
    let harvest = Harvest { languages: tags.map(str::to_owned), ..Harvest::default() };
    let mut run = Run { context, options, tags, words, harvest };

    let (documents, given) = run.read(inputs)?;
    let pile = Pile::new(&Vec::from_iter(documents.iter().map(|it| it.texts[0].as_str())), tags, &run.words)?;
    let sorting = pile::sort(&pile, tags, &given, context.monitor)?;
    let sides = run.sort(&sorting);
    if sides.iter().any(Vec::is_empty) {
        return Ok(run.harvest);
    }
    let sides = run.deduplicate(&pile, sides, &sorting);
    let pairs = run.pair(&documents, &sides)?;
    if pairs.is_empty() {
        return Ok(run.harvest);
    }
    let texts = run.strip(&pile, &documents, &sides, &pairs);
    drop((pile, documents));
    if texts.is_empty() {
        return Ok(run.harvest);
    }
    let units = run.align(texts)?;
    if !units.is_empty() {
        let units = run.trim(units)?;
        run.clean(units)?;
    }
    Ok(run.harvest)
}

struct Run<'a> {
    context: &'a Context<'a>,
    options: &'a Options<'a>,
    tags: [&'a str; 2],
    words: Pipeline,
    harvest: Harvest,
}

impl Run<'_> {
    /// The documents of `inputs`, each with its side if that is given.
    fn read(&mut self, inputs: &[Input]) -> Result<(Vec<Segment>, Vec<Option<usize>>)> {
        let mut groups: [(Option<usize>, Vec<PathBuf>); 3] =
            [None, Some(0), Some(1)].map(|side| (side, Vec::new()));
        for input in inputs {
            let group = match input {
                Input::File(_) => 0,
                Input::Side(side) => {
                    let exact = self.tags.iter().position(|tag| tag.eq_ignore_ascii_case(&side.language));
                    let found = exact.or(self.tags.iter().position(|tag| same_language(tag, &side.language)));
                    1 + found.ok_or_else(|| Error::unknown("language", &side.language, self.tags))?
                }
            };
            groups[group].1.push(input.path().to_owned());
        }
        let (mut documents, mut given) = (Vec::new(), Vec::new());
        let mut step = Step::new("read", "documents", 0);
        for (side, paths) in groups.into_iter().filter(|(_, paths)| !paths.is_empty()) {
            let collection = Collection::read(&paths, self.context.registry, self.context.monitor)?;
            documents.extend(collection.documents);
            given.resize(documents.len(), side);
            for omission in collection.skipped {
                // The notices have said what is wrong with each.
                step.discard(1, omission.reason.split(':').next().unwrap_or_default());
            }
        }
        self.harvest.steps.push(Step { kept: documents.len(), ..step });
        Ok((documents, given))
    }

    /// The documents of each side.
    fn sort(&mut self, sorting: &Sorting) -> [Vec<usize>; 2] {
        let on = |side| (0..sorting.languages.len()).filter(move |&document| sorting.side(document) == side);
        let sides = [0, 1].map(|side| Vec::from_iter(on(Some(side))));
        let mut step = Step::new("sort", "documents", sides[0].len() + sides[1].len());
        let others = language::census(on(None).map(|document| sorting.languages[document]));
        for (rank, (code, count)) in others.into_iter().enumerate() {
            step.discard(count, format!("in {}", if rank < NAMED { code } else { "other languages" }));
        }
        let unclear = on(None).filter(|&document| sorting.languages[document].is_none());
        step.discard(unclear.count(), "in no clear language");
        self.harvest.steps.push(step);
        let [source, target] = [0, 1].map(|side| format!("{} in {}", sides[side].len(), self.tags[side]));
        self.context.monitor.notice(format!("of the documents, {source} and {target}"));
        sides
    }

    fn deduplicate(&mut self, pile: &Pile, sides: [Vec<usize>; 2], sorting: &Sorting) -> [Vec<usize>; 2] {
        let distinct = on_both(|side| pile::without_duplicates(pile, &sides[side], sorting.wanted[side]));
        let mut step = Step::new("deduplicate", "documents", distinct[0].len() + distinct[1].len());
        for side in 0..2 {
            step.discard(
                sides[side].len() - distinct[side].len(),
                format!("duplicate in {}", self.tags[side]),
            );
        }
        self.harvest.steps.push(step);
        distinct
    }

    fn pair(&mut self, documents: &[Segment], sides: &[Vec<usize>; 2]) -> Result<Vec<[usize; 2]>> {
        let texts = [0, 1].map(|side| {
            let segment = |&document: &usize| {
                let Segment { id, texts, .. } = &documents[document];
                // Two captures of one address have one name, and must stay two documents.
                Ok(Segment { id: format!("{id} ({document})"), texts: texts.clone(), ..Segment::default() })
            };
            let segments = Vec::from_iter(sides[side].iter().map(segment));
            Texts::read(Corpus::new([self.origin(side)], segments.into_iter()))
        });
        let [source, target] = texts;
        let found = pair::likely_pairs([source?, target?], &self.words, self.options.model)?;
        let pairs = Vec::from_iter(found.into_iter().map(|pair| [0, 1].map(|side| sides[side][pair[side]])));
        let mut step = Step::new("pair", "documents", 2 * pairs.len());
        for (documents, tag) in sides.iter().zip(self.tags) {
            step.discard(documents.len() - pairs.len(), format!("in {tag} with no translation"));
        }
        self.harvest.steps.push(step);
        self.harvest.files =
            pairs.iter().map(|pair| pair.map(|document| documents[document].id.clone())).collect();
        Ok(pairs)
    }

    /// The two texts of each pair, without boilerplate and the paragraphs that both have. The id is its place.
    fn strip(
        &mut self,
        pile: &Pile,
        documents: &[Segment],
        sides: &[Vec<usize>; 2],
        pairs: &[[usize; 2]],
    ) -> Vec<Segment> {
        let is_boilerplate = on_both(|side| pile::boilerplate(pile, &sides[side]));
        let mut step = Step::new("strip", "paragraphs", 0);
        let mut texts = Vec::new();
        for (place, &pair) in pairs.iter().enumerate() {
            let copies = pile::copies(pile, pair);
            let mut both = Segment { id: place.to_string(), ..Segment::default() };
            for side in 0..2 {
                let reason = |paragraph: usize| {
                    if is_boilerplate[side][paragraph] {
                        Some("boilerplate")
                    } else if copies.contains(&paragraph) {
                        Some("untranslated")
                    } else {
                        None
                    }
                };
                for occurrence in &pile.documents[pair[side]] {
                    match reason(occurrence.paragraph) {
                        Some(reason) => step.discard(1, reason),
                        None => step.kept += 1,
                    }
                }
                both.extend(pile.extract(pair[side], &documents[pair[side]], |it| reason(it).is_none()));
            }
            if both.texts.iter().all(|text| text.contains(char::is_alphanumeric)) {
                texts.push(both);
            }
        }
        self.harvest.steps.push(step);
        texts
    }

    /// The confident beads, each of which names the place of its files as its document.
    fn align(&mut self, texts: Vec<Segment>) -> Result<Vec<Segment>> {
        let mut options =
            align::Options { model: self.options.model, seed: self.options.seed, ..Default::default() };
        options.parameters.enough = ENOUGH;
        let alignment = self.context.align(self.corpus(texts), &options)?;
        let mut step = Step::new("align", "sentences", 0);
        let mut units = Vec::new();
        for document in &alignment.documents {
            let own = align::Units::new(document);
            for bead in &document.beads {
                let sentences = bead.sentences[0].len() + bead.sentences[1].len();
                if !bead.is_pair() {
                    step.discard(sentences, "with no counterpart");
                } else if bead.probability < align::CONFIDENT {
                    step.discard(sentences, "in doubt");
                } else if trim::joins_paragraphs(document, bead) {
                    step.discard(sentences, "across paragraphs");
                } else {
                    step.kept += sentences;
                    units.push(Segment { id: (units.len() + 1).to_string(), ..own.of(bead) });
                }
            }
        }
        self.harvest.steps.push(step);
        Ok(units)
    }

    fn trim(&mut self, mut units: Vec<Segment>) -> Result<Vec<Segment>> {
        units.iter_mut().for_each(trim::strip_markers);
        let sources = Vec::from_iter(units.iter().map(|unit| &unit.texts[0]));
        let sources =
            Analyzer::new(&self.words.tokenizer, self.tags[0]).encode(&sources, self.context.monitor)?;
        let mut step = Step::new("trim", "units", 0);
        let mut kept = Vec::new();
        for (unit, words) in units.into_iter().zip(sources.segments()) {
            if words.len() < self.options.min_words {
                step.discard(1, "too short");
            } else if trim::is_listing(&unit) {
                step.discard(1, "from listings");
            } else {
                kept.push(unit);
            }
        }
        self.harvest.steps.push(Step { kept: kept.len(), ..step });
        Ok(kept)
    }

    fn clean(&mut self, units: Vec<Segment>) -> Result<()> {
        let mut step = Step::new("clean", "units", 0);
        for judged in self.context.verdicts(self.corpus(units), self.options.model)? {
            let (mut segment, Verdict { score, reason }) = judged?;
            let files = segment.document.take().and_then(|place| place.parse().ok());
            let files = files.expect("`strip` numbers the documents");
            if let Some(reason) = reason {
                step.discard(1, reason);
                self.harvest.rejected.push((Unit { segment, files, score }, reason));
            } else {
                step.kept += 1;
                segment.id = step.kept.to_string();
                self.harvest.units.push(Unit { segment, files, score });
            }
        }
        self.harvest.steps.push(step);
        Ok(())
    }

    fn corpus(&self, segments: Vec<Segment>) -> Corpus {
        Corpus::new([0, 1].map(|side| self.origin(side)), segments.into_iter().map(Ok))
    }

    /// The tag of a side, and what messages call it.
    fn origin(&self, side: usize) -> (String, String) {
        (self.tags[side].to_owned(), format!("the {} documents", self.tags[side]))
    }
}

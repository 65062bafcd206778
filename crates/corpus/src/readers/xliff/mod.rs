//! XLIFF 1.x, whose pairs are `trans-unit`s or their marked segments, and 2.x, whose pairs are the
//! `segment`s of a `unit`.

mod status;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::mem::take;

use crosslsa_core::{Corpus, Monitor, Result, Source};
use foldhash::HashMap;

use self::status::Status;
use super::units::{self, Naming, SOURCE, TARGET, Tags, Unit};
use super::{Format, Holds};
use crate::inline::{Coded, Inline};
use crate::xml::Xml;
use crate::{Skipped, language};

pub(super) const FORMAT: Format = Format {
    name: "xliff",
    summary: "XLIFF 1.2 and 2.0",
    extensions: &["xlf", "xliff", "sdlxliff", "mqxliff", "mxliff"],
    holds: Holds::Translations,
    read,
};

fn read(source: Source, wanted: &[String], monitor: &Monitor) -> Result<Corpus> {
    let tags = Tags::new(&source.path, Naming::Catalogue);
    let xml = Xml::open(source, "xliff", monitor)?;
    let mut document = Document {
        languages: [xml.attribute("srcLang")?, xml.attribute("trgLang")?],
        xml,
        side: units::is_side(wanted).then(|| wanted[0].clone()),
        scopes: Vec::new(),
        id: String::new(),
        ready: VecDeque::new(),
        unfinished: Skipped::default(),
    };
    let reporter = monitor.clone();
    units::corpus(tags, wanted, monitor, move |tags| {
        let unit = document.next_unit(tags)?;
        if unit.is_none() {
            let file = document.xml.text().path().display();
            document.unfinished.report(&reporter, file, "unit", "marked as not translated");
        }
        Ok(unit)
    })
}

struct Document {
    xml: Xml,
    languages: [Option<String>; 2],
    /// The one language that is read, if the file is a side.
    side: Option<String>,
    /// The depth of each open element that says whether its content is to be translated, and what it says.
    scopes: Vec<(usize, bool)>,
    /// The name or id of the current unit.
    id: String,
    /// The segments of that unit that are yet to be given.
    ready: VecDeque<Unit>,
    unfinished: Skipped,
}

/// The content of a `trans-unit` or `segment`.
#[derive(Default)]
struct Pair {
    tags: [Option<usize>; 2],
    texts: [Coded; 2],
    /// The parts of `seg-source` and of `target`, by their `mid`.
    segments: [Vec<(String, Coded)>; 2],
    status: Status,
    /// The status of each part, where the tool keeps one.
    statuses: HashMap<String, Status>,
}

impl Document {
    fn next_unit(&mut self, tags: &mut Tags) -> Result<Option<Unit>> {
        while self.ready.is_empty() && self.xml.next_element()? {
            let xml = &self.xml;
            self.scopes.truncate(self.scopes.partition_point(|&(depth, _)| depth < xml.depth()));
            if !matches!(xml.name(), "file" | "group" | "unit" | "trans-unit" | "segment" | "bin-unit") {
                continue;
            }
            if let Some(translate) = xml.attribute("translate")? {
                self.scopes.push((xml.depth(), translate != "no"));
            }
            if self.side.is_some() && matches!(xml.name(), "unit" | "trans-unit") {
                self.id = xml
                    .attribute("resname")?
                    .or(xml.attribute("name")?)
                    .or(xml.attribute("id")?)
                    .unwrap_or_default();
            }
            match xml.name() {
                "file" if xml.attribute("source-language")?.is_some() => {
                    self.languages = [xml.attribute("source-language")?, xml.attribute("target-language")?];
                }
                "trans-unit" | "segment" => {
                    let pair = self.read_pair(tags)?;
                    self.split(pair);
                }
                _ => {}
            }
        }
        Ok(self.ready.pop_front())
    }

    fn read_pair(&mut self, tags: &mut Tags) -> Result<Pair> {
        let (xml, mut inline) = (&mut self.xml, Inline::default());
        let mut pair = Pair { status: status::of_unit(xml)?, ..Pair::default() };
        let mut languages = self.languages.each_ref().map(|language| language.as_deref().map(Cow::from));
        while xml.next_child()? {
            match xml.name() {
                name @ (SOURCE | TARGET) => {
                    let side = usize::from(name == TARGET);
                    if languages[side].is_none() {
                        languages[side] = Some(
                            xml.attribute("xml:lang")?.map_or([SOURCE, TARGET][side].into(), Into::into),
                        );
                    }
                    if side == 1 {
                        pair.status = pair.status.max(status::of_target(xml)?);
                    }
                    pair.texts[side] = inline.read(xml)?;
                    let segments = take(&mut inline.segments);
                    if pair.segments[side].is_empty() {
                        pair.segments[side] = segments;
                    }
                }
                "seg-source" => {
                    inline.read(xml)?;
                    pair.segments[0] = take(&mut inline.segments);
                }
                "seg-defs" => pair.statuses = status::of_segments(xml)?,
                _ => xml.skip()?,
            }
        }
        if let [Some(source), Some(target)] = &languages
            && source == target
        {
            // Beside its translations, a project keeps such a file for the source language.
            if self.side.as_ref().is_none_or(|side| !language::matches(side, source)) {
                return Err(xml.error(format!("the source and the target are both {source}")));
            }
            languages[usize::from(pair.texts[1].text.is_empty())] = Some(SOURCE.into());
        }
        for (tag, language) in pair.tags.iter_mut().zip(languages) {
            *tag = language.map(|language| tags.index(&language)).transpose()?;
        }
        Ok(pair)
    }

    /// Makes a unit of each segment of `pair`, or of the whole if its sides are not cut alike.
    fn split(&mut self, pair: Pair) {
        let Pair { tags, texts, segments: [sources, targets], status, statuses } = pair;
        if sources.is_empty() && statuses.is_empty() {
            return self.add(tags, texts, status);
        }
        let count = targets.len();
        let mut targets: HashMap<String, Coded> = targets.into_iter().collect();
        let is_cut = targets.len() == count && sources.iter().any(|(id, _)| targets.contains_key(id));
        if !is_cut {
            return self.add(tags, texts, statuses.into_values().fold(status, Status::max));
        }
        for (id, source) in sources {
            let own = statuses.get(&id).copied().unwrap_or_default();
            self.add(tags, [source, targets.remove(&id).unwrap_or_default()], status.max(own));
        }
    }

    fn add(&mut self, tags: [Option<usize>; 2], [source, mut target]: [Coded; 2], status: Status) {
        let is_translated = match status {
            Status::Done => true,
            Status::Draft => source.text != target.text,
            Status::StandIn => false,
        };
        let is_translatable = self.scopes.last().is_none_or(|&(_, translate)| translate);
        if !is_translatable || !is_translated {
            self.unfinished.add(format_args!("line {}", self.xml.line()));
            // The source of a side may be translated in another file.
            if !(is_translatable && self.side.is_some()) {
                return;
            }
            target = Coded::default();
        }
        let mut unit = Unit { context: self.id.clone(), ..Unit::default() };
        for (tag, text) in tags.into_iter().zip([source, target]) {
            if let Some(tag) = tag {
                unit.push(tag, text);
            }
        }
        self.ready.push_back(unit);
    }
}

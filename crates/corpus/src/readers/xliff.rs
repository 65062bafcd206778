//! XLIFF 1.x, whose pairs are `trans-unit`s, and 2.x, whose pairs are the `segment`s of a `unit`.

use crosslsa_core::{Corpus, Monitor, Result, Source};

use super::Format;
use super::languages::{Naming, SOURCE, TARGET};
use super::units::{self, Tags, Unit};
use crate::Skipped;
use crate::xml::Xml;

pub(super) const FORMAT: Format = Format {
    name: "xliff",
    summary: "XLIFF 1.2 and 2.0",
    extensions: &["xlf", "xliff", "sdlxliff", "mqxliff", "mxliff"],
    read,
};

fn read(source: Source, wanted: &[String], monitor: &Monitor) -> Result<Corpus> {
    let tags = Tags::new(&source.path);
    let mut xml = Xml::open(source, "xliff", monitor)?;
    let mut languages = [xml.attribute("srcLang")?, xml.attribute("trgLang")?];
    let (mut unfinished, reporter) = (Skipped::default(), monitor.clone());
    units::corpus(tags, Naming::Tags, wanted, monitor, move |tags| {
        while xml.next_element()? {
            match xml.name() {
                "file" if xml.attribute("source-language")?.is_some() => {
                    languages = [xml.attribute("source-language")?, xml.attribute("target-language")?];
                }
                "trans-unit" | "segment" => match read_pair(&mut xml, &languages, tags)? {
                    Some(unit) => return Ok(Some(unit)),
                    None => unfinished.add(format_args!("line {}", xml.text().line())),
                },
                _ => {}
            }
        }
        unfinished.report(&reporter, xml.text().path().display(), "unit", "marked as not translated");
        Ok(None)
    })
}

/// The pair in the current element, unless its target is a stand-in, which is often a copy of the source.
fn read_pair(xml: &mut Xml, languages: &[Option<String>; 2], tags: &mut Tags) -> Result<Option<Unit>> {
    let mut translated = xml.attribute("translate")?.as_deref() != Some("no");
    let mut unit = Unit::default();
    while xml.next_child()? {
        let Some(side) = [SOURCE, TARGET].iter().position(|&name| name == xml.name()) else {
            xml.skip()?;
            continue;
        };
        translated &= !matches!(xml.attribute("state")?.as_deref(), Some("new" | "needs-translation"));
        let tag = match &languages[side] {
            Some(language) => tags.index(language)?,
            None => tags.index(xml.attribute("xml:lang")?.as_deref().unwrap_or([SOURCE, TARGET][side]))?,
        };
        unit.texts.push((tag, xml.segment()?));
    }
    if let [(source, _), (target, _)] = unit.texts[..]
        && source == target
    {
        return Err(xml.error(format!("the source and the target are both {}", tags.name(source))));
    }
    if let Some(target) = &languages[1] {
        tags.index(target)?;
    }
    Ok(translated.then_some(unit))
}

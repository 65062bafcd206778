//! TMX translation memories, versions 1.1 to 1.4.

use crosslsa_core::{Corpus, Monitor, Result, Source};

use super::units::{self, Naming, Tags, Unit};
use super::{Format, Holds};
use crate::inline::{self, Inline};
use crate::xml::Xml;

pub(super) const FORMAT: Format = Format {
    name: "tmx",
    summary: "TMX translation memory",
    extensions: &["tmx"],
    holds: Holds::Translations,
    read,
};

fn read(source: Source, wanted: &[String], monitor: &Monitor) -> Result<Corpus> {
    let (tags, is_side) = (Tags::new(&source.path, Naming::Tags), units::is_side(wanted));
    let mut xml = Xml::open(source, "tmx", monitor)?;
    let mut is_first = true;
    units::corpus(tags, wanted, monitor, move |tags| {
        while xml.next_element()? {
            let is_unit = xml.name() == "tu";
            // The header names the source language, or leaves that to each unit.
            if is_first && tags.source.is_none() {
                tags.source = xml.attribute("srclang")?.filter(|language| language != "*all*");
            }
            if is_unit {
                is_first = false;
                let id = if is_side { xml.attribute("tuid")? } else { None };
                return Ok(Some(Unit { context: id.unwrap_or_default(), ..read_unit(&mut xml, tags)? }));
            }
        }
        Ok(None)
    })
}

fn read_unit(xml: &mut Xml, tags: &mut Tags) -> Result<Unit> {
    let (mut unit, mut inline) = (Unit::default(), Inline::default());
    while xml.next_child()? {
        match xml.name() {
            "tuv" => {
                let language = match xml.attribute("xml:lang")? {
                    Some(language) => language,
                    None => xml.attribute("lang")?.ok_or_else(|| xml.error("this <tuv> has no xml:lang"))?,
                };
                // Reading the `tuv` rather than its `seg` also serves files that leave `seg` out.
                let (tag, text) = (tags.index(&language)?, inline.read(xml)?);
                // A second text in one language is an alternative to the first.
                if !text.text.is_empty() && unit.text(tag).is_empty() {
                    unit.push(tag, text);
                }
            }
            "prop" if xml.attribute("type")?.as_deref() == Some("x-document") => {
                unit.document = Some(inline::text(xml)?).filter(|document| !document.is_empty());
            }
            _ => xml.skip()?,
        }
    }
    Ok(unit)
}

//! TMX translation memories, versions 1.1 to 1.4.

use crosslsa_core::{Corpus, Monitor, Result, Source, same_language};

use super::Format;
use super::languages::Naming;
use super::units::{self, Tags, Unit};
use crate::xml::Xml;

pub(super) const FORMAT: Format =
    Format { name: "tmx", summary: "TMX translation memory", extensions: &["tmx"], read };

fn read(source: Source, wanted: &[String], monitor: &Monitor) -> Result<Corpus> {
    let tags = Tags::new(&source.path);
    let mut xml = Xml::open(source, "tmx", monitor)?;
    let mut source_language: Option<String> = None;
    units::corpus(tags, Naming::Tags, wanted, monitor, move |tags| {
        while xml.next_element()? {
            match xml.name() {
                "header" => source_language = xml.attribute("srclang")?,
                "tu" => {
                    let mut unit = read_unit(&mut xml, tags)?;
                    // The first unit sets the order of the languages.
                    if let Some(source) = source_language.take() {
                        unit.texts.sort_by_key(|&(tag, _)| !same_language(tags.name(tag), &source));
                    }
                    return Ok(Some(unit));
                }
                _ => {}
            }
        }
        Ok(None)
    })
}

fn read_unit(xml: &mut Xml, tags: &mut Tags) -> Result<Unit> {
    let mut unit = Unit::default();
    while xml.next_child()? {
        match xml.name() {
            "tuv" => {
                let language = match xml.attribute("xml:lang")? {
                    Some(language) => language,
                    None => xml.attribute("lang")?.ok_or_else(|| xml.error("this <tuv> has no xml:lang"))?,
                };
                // Reading the `tuv` rather than its `seg` also serves files that leave `seg` out.
                unit.texts.push((tags.index(&language)?, xml.segment()?));
            }
            "prop" if xml.attribute("type")?.as_deref() == Some("x-document") => {
                unit.document = Some(xml.segment()?).filter(|document| !document.is_empty());
            }
            _ => xml.skip()?,
        }
    }
    Ok(unit)
}

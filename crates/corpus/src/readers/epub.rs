//! An EPUB book: the pages of its spine, in order.

use crosslsa_core::{Corpus, Error, Monitor, Result, Segment, Source};
use foldhash::{HashMap, HashSet};

use super::{Format, Holds, html, one_document};
use crate::archive::{Archive, resolve};
use crate::limits::{self, RECORD_BYTES};
use crate::xml::Xml;

pub(super) const FORMAT: Format = Format {
    name: "epub",
    summary: "An EPUB book, as one document",
    extensions: &["epub"],
    holds: Holds::Text,
    read,
};

const ENCRYPTION: &str = "META-INF/encryption.xml";

fn read(source: Source, languages: &[String], monitor: &Monitor) -> Result<Corpus> {
    one_document(source, languages, |source| {
        let mut archive = Archive::read(source)?;
        let (pages, encrypted) = (spine(&mut archive, monitor)?, encrypted(&mut archive, monitor)?);
        if pages.iter().any(|page| encrypted.contains(page)) {
            return Err(Error::in_file(
                archive.path(),
                "its text is encrypted (DRM); get a copy that is not",
            ));
        }
        let mut book = Segment { texts: vec![String::new()], ..Segment::default() };
        for page in pages {
            let text = html::visible_text(&html::decode(archive.member(&page)?, None)?);
            book.append(Segment { texts: vec![text], ..Segment::default() });
            if book.texts[0].len() > RECORD_BYTES {
                return Err(limits::too_long(&archive.path().join(page), 1, "book"));
            }
        }
        Ok(book)
    })
}

/// The members that are the book's pages, each once, without its table of contents.
fn spine(archive: &mut Archive, monitor: &Monitor) -> Result<Vec<String>> {
    let mut container = Xml::open(archive.member("META-INF/container.xml")?, "container", monitor)?;
    while container.next_element()? && container.name() != "rootfile" {}
    let package = container.attribute("full-path")?.ok_or_else(|| container.error("it names no package"))?;
    let package = resolve("", &package);

    let mut xml = Xml::open(archive.member(&package)?, "package", monitor)?;
    let (mut items, mut order) = (HashMap::default(), Vec::new());
    while xml.next_child()? {
        while xml.next_child()? {
            let value = |name| xml.attribute(name).map(Option::unwrap_or_default);
            match xml.name() {
                "item" if value("properties")?.split(' ').any(|property| property == "nav") => {}
                "item" if value("media-type")?.contains("html") => {
                    items.insert(value("id")?, resolve(&package, &value("href")?));
                }
                "itemref" => order.push(value("idref")?),
                _ => {}
            }
            xml.skip()?;
        }
    }
    Ok(order.iter().filter_map(|id| items.remove(id)).collect())
}

/// The members that are encrypted. In most books those are only fonts.
fn encrypted(archive: &mut Archive, monitor: &Monitor) -> Result<HashSet<String>> {
    let mut members = HashSet::default();
    if archive.has(ENCRYPTION) {
        let mut xml = Xml::open(archive.member(ENCRYPTION)?, "encryption", monitor)?;
        while xml.next_element()? {
            members.extend(xml.attribute("URI")?.map(|member| resolve("", &member)));
        }
    }
    Ok(members)
}

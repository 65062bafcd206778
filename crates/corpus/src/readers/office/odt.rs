//! OpenDocument text, as LibreOffice saves it.

use crosslsa_core::{Corpus, Error, Monitor, Result, Source};

use super::{Dialect, Role};
use crate::archive::Archive;
use crate::readers::prose::{self, LINE};
use crate::readers::{Format, Holds, one_document};
use crate::xml::Xml;

pub(crate) const FORMAT: Format = Format {
    name: "odt",
    summary: "An OpenDocument text, as one document",
    extensions: &["odt", "ott"],
    holds: Holds::Text,
    read,
};

const OPEN_DOCUMENT: Dialect = Dialect { role, has_bare_text: true };

const MANIFEST: &str = "META-INF/manifest.xml";

fn read(source: Source, languages: &[String], monitor: &Monitor) -> Result<Corpus> {
    one_document(source, languages, |source| {
        let (mut archive, mut gathered) = (Archive::read(source)?, String::new());
        if archive.has(MANIFEST) {
            let mut manifest = Xml::open(archive.member(MANIFEST)?, "manifest", monitor)?;
            while manifest.next_element()? {
                if manifest.name() == "encryption-data" {
                    return Err(Error::in_file(archive.path(), "it has a password; save it without one"));
                }
            }
        }
        let mut xml = Xml::open(archive.member("content.xml")?, "document-content", monitor)?;
        OPEN_DOCUMENT.gather(&mut xml, &mut gathered)?;
        Ok(prose::document(&gathered))
    })
}

fn role(xml: &Xml) -> Result<Role> {
    Ok(match xml.name() {
        "p" | "h" => Role::Paragraph,
        "s" | "tab" => Role::Stands(" "),
        "line-break" => Role::Stands(LINE),
        "tracked-changes" | "annotation" | "table-of-content" | "ruby-text" | "object" => Role::Hides(0),
        "section" if xml.local_attribute("display")?.as_deref() == Some("none") => Role::Hides(0),
        // Fields that show nothing, or a number that the layout gives.
        "note-citation" | "number" | "page-number" | "hidden-text" | "script" => Role::Hides(0),
        // Beside its paragraphs, a drawing or a note holds only descriptions and data.
        "note" | "note-body" => Role::Container,
        _ if xml.prefix() == "text" => Role::Text,
        _ => Role::Container,
    })
}

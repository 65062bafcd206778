//! Word's documents (ECMA-376): the body, then the footnotes and endnotes.

use crosslsa_core::{Corpus, Monitor, Result, Source};

use super::{Dialect, Role, gather};
use crate::archive::Archive;
use crate::package;
use crate::readers::prose::{self, LINE};
use crate::readers::{Format, Holds, one_document};
use crate::xml::Xml;

pub(crate) const FORMAT: Format = Format {
    name: "docx",
    summary: "A Word document, as one document",
    extensions: &["docx", "docm", "dotx"],
    holds: Holds::Text,
    read,
};

fn read(source: Source, languages: &[String], monitor: &Monitor) -> Result<Corpus> {
    one_document(source, languages, |source| {
        let mut archive = Archive::read(source)?;
        let main = package::main_part(&mut archive, "DOCX")?;
        let mut gathered = gather(Word, Xml::open(archive.member(&main)?, "document", monitor)?)?;
        let links = package::relationships(&mut archive, &main)?;
        for notes in ["footnotes", "endnotes"] {
            if let Some(link) = links.iter().find(|link| link.kind == notes && archive.has(&link.target)) {
                gathered += &gather(Word, Xml::open(archive.member(&link.target)?, notes, monitor)?)?;
            }
        }
        Ok(prose::document(&gathered))
    })
}

struct Word;

impl Dialect for Word {
    const HAS_BARE_TEXT: bool = false;

    fn role(&mut self, xml: &Xml) -> Result<Role> {
        let value = || xml.local_attribute("val");
        Ok(match xml.name() {
            "p" => Role::Paragraph,
            "t" => Role::Text,
            "tab" | "ptab" | "sym" | "oMath" => Role::Stands(" "),
            "br" | "cr" => Role::Stands(LINE),
            "noBreakHyphen" => Role::Stands("-"),
            // A large initial is a paragraph of its own.
            "framePr" if xml.local_attribute("dropCap")?.is_some_and(|kind| kind != "none") => Role::RunsOn,
            // Tab stops, tracked changes, a ruby annotation, and the copy of a text box for older programs.
            "tabs" | "pPrChange" | "rPrChange" | "sdtEndPr" | "del" | "moveFrom" | "rt" | "Fallback" => {
                Role::Hides(0)
            }
            // A hidden run: r, rPr, vanish.
            "vanish" if !matches!(value()?.as_deref(), Some("0" | "false" | "off")) => Role::Hides(2),
            // A form's prompt: sdt, sdtPr, showingPlcHdr.
            "showingPlcHdr" => Role::Hides(2),
            // The headings again, with their page numbers: sdt, sdtPr, docPartObj, docPartGallery.
            "docPartGallery" if value()?.as_deref() == Some("Table of Contents") => Role::Hides(3),
            _ => Role::Container,
        })
    }
}

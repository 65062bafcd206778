//! Word's documents (ECMA-376): the body, then the footnotes and endnotes.

use crosslsa_core::{Corpus, Monitor, Result, Source};
use foldhash::{HashMap, HashSet};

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

/// The most styles through which one is followed to those that it is based on. They may form a circle.
const ANCESTORS: usize = 32;

fn read(source: Source, languages: &[String], monitor: &Monitor) -> Result<Corpus> {
    one_document(source, languages, |source| {
        let mut archive = Archive::read(source)?;
        let main = package::main_part(&mut archive, "DOCX")?;
        let body = Xml::open(archive.member(&main)?, "document", monitor)?;
        let links = package::relationships(&mut archive, &main)?;
        let mut word = Word::default();
        if let Some(styles) = package::open_part(&mut archive, &links, "styles", "styles", monitor)? {
            word.hidden_styles = hidden_styles(styles)?;
        }
        let mut gathered = gather(&mut word, body)?;
        for kind in ["footnotes", "endnotes"] {
            if let Some(notes) = package::open_part(&mut archive, &links, kind, kind, monitor)? {
                gathered += &gather(&mut word, notes)?;
            }
        }
        Ok(prose::document(&gathered))
    })
}

/// The ids of the styles that hide their text, by themselves or by the style that they are based on.
fn hidden_styles(mut xml: Xml) -> Result<HashSet<String>> {
    let mut id = String::new();
    let mut bases = HashMap::<String, String>::default();
    let mut hides = HashMap::<String, bool>::default();
    while xml.next_element()? {
        match xml.name() {
            "style" => id = xml.local_attribute("styleId")?.unwrap_or_default(),
            "basedOn" => _ = bases.insert(id.clone(), xml.local_attribute("val")?.unwrap_or_default()),
            "vanish" => _ = hides.insert(id.clone(), is_on(&xml)?),
            "rPrChange" => xml.skip()?,
            _ => {}
        }
    }
    let mut hidden = HashSet::default();
    for id in bases.keys().chain(hides.keys()) {
        let ancestors = std::iter::successors(Some(id), |&id| bases.get(id));
        if ancestors.take(ANCESTORS).find_map(|id| hides.get(id)) == Some(&true) {
            hidden.insert(id.clone());
        }
    }
    Ok(hidden)
}

/// Whether the property last entered is switched on.
fn is_on(xml: &Xml) -> Result<bool> {
    Ok(!matches!(xml.local_attribute("val")?.as_deref(), Some("0" | "false" | "off")))
}

#[derive(Default)]
struct Word {
    hidden_styles: HashSet<String>,
    /// The depth of the open paragraph that has such a style.
    hidden_paragraph: Option<usize>,
    /// Whether the styles hide the current run.
    is_run_hidden: bool,
}

impl Word {
    /// ECMA-376, 17.7.3: a run's style toggles that of its paragraph, and its own property overrides both.
    fn follow_styles(&mut self, xml: &Xml) -> Result<()> {
        if self.hidden_paragraph.is_some_and(|depth| xml.depth() <= depth) {
            self.hidden_paragraph = None;
        }
        let style = || xml.local_attribute("val").map(Option::unwrap_or_default);
        match xml.name() {
            "pStyle" if self.hidden_styles.contains(&style()?) => {
                self.hidden_paragraph = xml.depth().checked_sub(2);
            }
            "r" => self.is_run_hidden = self.hidden_paragraph.is_some(),
            "rStyle" if self.hidden_styles.contains(&style()?) => self.is_run_hidden = !self.is_run_hidden,
            "vanish" => self.is_run_hidden = is_on(xml)?,
            _ => {}
        }
        Ok(())
    }
}

impl Dialect for Word {
    const HAS_BARE_TEXT: bool = false;

    fn role(&mut self, xml: &Xml) -> Result<Role> {
        if !self.hidden_styles.is_empty() {
            self.follow_styles(xml)?;
        }
        Ok(match xml.name() {
            "p" => Role::Paragraph,
            "t" | "noBreakHyphen" if self.is_run_hidden => Role::Hides(0),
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
            "vanish" if is_on(xml)? => Role::Hides(2),
            // A form's prompt: sdt, sdtPr, showingPlcHdr.
            "showingPlcHdr" => Role::Hides(2),
            // The headings again, with their page numbers: sdt, sdtPr, docPartObj, docPartGallery.
            "docPartGallery" if xml.local_attribute("val")?.as_deref() == Some("Table of Contents") => {
                Role::Hides(3)
            }
            _ => Role::Container,
        })
    }
}

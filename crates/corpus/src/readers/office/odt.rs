//! OpenDocument text, as LibreOffice saves it.

use crosslsa_core::{Corpus, Error, Monitor, Result, Source};
use foldhash::HashSet;

use super::{Dialect, Role, gather};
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

const MANIFEST: &str = "META-INF/manifest.xml";
const STYLES: &str = "styles.xml";

fn read(source: Source, languages: &[String], monitor: &Monitor) -> Result<Corpus> {
    one_document(source, languages, |source| {
        let mut archive = Archive::read(source)?;
        if archive.has(MANIFEST) {
            let mut manifest = Xml::open(archive.member(MANIFEST)?, "manifest", monitor)?;
            while manifest.next_element()? {
                if manifest.name() == "encryption-data" {
                    return Err(Error::in_file(archive.path(), "it has a password; save it without one"));
                }
            }
        }
        let mut dialect = OpenDocument::default();
        if archive.has(STYLES) {
            // It defines the named styles. Its own text is that of headers and footers.
            gather(&mut dialect, Xml::open(archive.member(STYLES)?, "document-styles", monitor)?)?;
        }
        let xml = Xml::open(archive.member("content.xml")?, "document-content", monitor)?;
        Ok(prose::document(&gather(&mut dialect, xml)?))
    })
}

#[derive(Default)]
struct OpenDocument {
    /// The name of the style last defined, and those of the styles that hide their text.
    style: String,
    hidden: HashSet<String>,
}

impl OpenDocument {
    /// Notes whether the style last defined hides its text.
    fn set_hidden(&mut self, is_hidden: bool) {
        if is_hidden {
            self.hidden.insert(self.style.clone());
        } else {
            self.hidden.remove(&self.style);
        }
    }
}

impl Dialect for OpenDocument {
    const HAS_BARE_TEXT: bool = true;

    fn role(&mut self, xml: &Xml) -> Result<Role> {
        let value = |name| xml.local_attribute(name).map(Option::unwrap_or_default);
        match xml.name() {
            "style" => {
                self.style = value("name")?;
                let parent = xml.local_attribute("parent-style-name")?;
                self.set_hidden(parent.is_some_and(|parent| self.hidden.contains(&parent)));
            }
            "text-properties" => {
                if let Some(display) = xml.local_attribute("display")? {
                    self.set_hidden(display == "none");
                }
            }
            _ => {}
        }
        Ok(match xml.name() {
            "p" | "h" | "span" if !self.hidden.is_empty() && self.hidden.contains(&value("style-name")?) => {
                Role::Hides(0)
            }
            "p" | "h" => Role::Paragraph,
            "s" | "tab" => Role::Stands(" "),
            "line-break" => Role::Stands(LINE),
            "tracked-changes" | "annotation" | "table-of-content" | "ruby-text" | "object" => Role::Hides(0),
            "section" if value("display")? == "none" => Role::Hides(0),
            // Fields that show nothing, or a number that the layout gives.
            "note-citation" | "number" | "page-number" | "hidden-text" | "script" => Role::Hides(0),
            // Beside its paragraphs, a drawing or a note holds only descriptions and data.
            "note" | "note-body" => Role::Container,
            _ if xml.prefix() == "text" => Role::Text,
            _ => Role::Container,
        })
    }
}

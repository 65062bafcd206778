//! The documents of word processors: XML in a zip archive, walked by one set of rules for each format.

pub(super) mod docx;
pub(super) mod odt;

use crosslsa_core::Result;

use super::prose::PARAGRAPH;
use crate::limits::{self, RECORD_BYTES};
use crate::xml::Xml;

/// What an element means for the text.
enum Role {
    Paragraph,
    /// Its characters are text.
    Text,
    /// Only the elements in it may hold text.
    Container,
    /// It is this text, whatever it holds.
    Stands(&'static str),
    /// Its paragraph runs on into the next.
    RunsOn,
    /// It is no text, and neither is the rest of so many elements around it.
    Hides(usize),
}

/// The rules of a format.
trait Dialect {
    /// Whether the characters directly in a paragraph are text.
    const HAS_BARE_TEXT: bool;

    /// The role of the element last entered.
    fn role(&mut self, xml: &Xml) -> Result<Role>;
}

/// What an element holds.
#[derive(Default)]
struct Content {
    /// The text of the paragraph that it is a part of.
    running: String,
    /// The paragraphs within it. A note or a text box thus follows the paragraph that it interrupts.
    paragraphs: String,
    runs_on: bool,
}

/// The paragraphs of the document or part on whose root `xml` stands.
fn gather(dialect: &mut impl Dialect, mut xml: Xml) -> Result<String> {
    let mut content = Content::default();
    walk(dialect, &mut xml, false, &mut content)?;
    Ok(content.paragraphs)
}

/// Leaves the current element, and adds what it holds to `content`.
fn walk<D: Dialect>(dialect: &mut D, xml: &mut Xml, is_text: bool, content: &mut Content) -> Result<()> {
    let depth = xml.depth();
    while xml.depth() >= depth {
        let has_child = if is_text { xml.next_child_after(&mut content.running)? } else { xml.next_child()? };
        if content.running.len() + content.paragraphs.len() > RECORD_BYTES {
            return Err(limits::too_long(xml.text().path(), xml.text().line(), "document"));
        }
        if !has_child {
            break;
        }
        match dialect.role(xml)? {
            Role::Paragraph => {
                xml.renew();
                let mut own = Content::default();
                walk(dialect, xml, D::HAS_BARE_TEXT, &mut own)?;
                let end = if own.runs_on { "" } else { PARAGRAPH };
                content.paragraphs.extend([&own.running, end, &own.paragraphs]);
            }
            Role::Text => walk(dialect, xml, true, content)?,
            Role::Container => walk(dialect, xml, false, content)?,
            Role::Stands(text) => {
                content.running.push_str(text);
                xml.skip()?;
            }
            Role::RunsOn => {
                content.runs_on = true;
                xml.skip()?;
            }
            Role::Hides(levels) => (0..xml.depth().min(levels + 1)).try_for_each(|_| xml.skip())?,
        }
    }
    Ok(())
}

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
    /// It is no text, and neither is the rest of so many elements around it.
    Hides(usize),
}

/// The rules of a format.
struct Dialect {
    /// The role of the element last entered.
    role: fn(&Xml) -> Result<Role>,
    /// Whether the characters directly in a paragraph are text.
    has_bare_text: bool,
}

/// What an element holds.
#[derive(Default)]
struct Content {
    /// The text of the paragraph that it is a part of.
    running: String,
    /// The paragraphs within it. A note or a text box thus follows the paragraph that it interrupts.
    paragraphs: String,
}

impl Dialect {
    /// Leaves the current element, and adds its paragraphs to `gathered`.
    fn gather(&self, xml: &mut Xml, gathered: &mut String) -> Result<()> {
        let mut content = Content { paragraphs: std::mem::take(gathered), ..Content::default() };
        self.walk(xml, false, &mut content)?;
        *gathered = content.paragraphs;
        Ok(())
    }

    fn walk(&self, xml: &mut Xml, is_text: bool, content: &mut Content) -> Result<()> {
        let depth = xml.depth();
        while xml.depth() >= depth {
            let has_child =
                if is_text { xml.next_child_after(&mut content.running)? } else { xml.next_child()? };
            if content.running.len() + content.paragraphs.len() > RECORD_BYTES {
                return Err(limits::too_long(xml.text().path(), xml.text().line(), "document"));
            }
            if !has_child {
                break;
            }
            match (self.role)(xml)? {
                Role::Paragraph => {
                    xml.renew();
                    let mut own = Content::default();
                    self.walk(xml, self.has_bare_text, &mut own)?;
                    content.paragraphs.extend([&own.running, PARAGRAPH, &own.paragraphs]);
                }
                Role::Text => self.walk(xml, true, content)?,
                Role::Container => self.walk(xml, false, content)?,
                Role::Stands(text) => {
                    content.running.push_str(text);
                    xml.skip()?;
                }
                Role::Hides(levels) => (0..xml.depth().min(levels + 1)).try_for_each(|_| xml.skip())?,
            }
        }
        Ok(())
    }
}

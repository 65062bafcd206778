//! Walking an XML document.

use std::fmt::Display;
use std::io::{Read, Take};

use crosslsa_core::{Error, Monitor, Result, Source};
use encoding_rs::Encoding;
use quick_xml::escape::{escape, resolve_xml_entity};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::limits::{self, RECORD_BYTES, XML_DEPTH};
use crate::{Skipped, Text, source};

/// Whether XML 1.0 allows `c`.
pub(crate) fn is_xml_char(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// `text` as XML content or an attribute's value. XML cannot hold most control characters, even as
/// references, so those become spaces.
pub(crate) fn escaped(text: &str) -> String {
    escape(text.replace(|c| !is_xml_char(c), " ")).into_owned()
}

/// A language tag as the value of `xml:lang`, which has no underscores.
pub(crate) fn escaped_tag(language: &str) -> String {
    escaped(&language.replace('_', "-"))
}

/// The encoding in the XML declaration with which `head` starts.
pub(crate) fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&head[..head.len().min(1024)]);
    let Ok(Event::Decl(declaration)) = Reader::from_str(head.trim_start()).read_event() else { return None };
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())
}

/// The parser's errors keep their detail in their source.
fn explain(error: &quick_xml::Error) -> String {
    std::error::Error::source(error).map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"))
}

/// A cursor over elements. It reads no DTD, so it neither expands nor loads a declared entity.
pub(crate) struct Xml {
    /// The limit is what the current unit may still take.
    reader: Reader<Take<Text>>,
    buffer: Vec<u8>,
    /// The content of the start tag last read, and the length of its name.
    tag: (String, usize),
    depth: usize,
    cleaned: Skipped,
    monitor: Monitor,
}

impl Xml {
    /// Opens a document, and stands on its root, which must be called `root`.
    pub fn open(source: Source, root: &str, monitor: &Monitor) -> Result<Self> {
        let mut reader = Reader::from_reader(Text::declared(source, declared_encoding)?.take(0));
        reader.config_mut().expand_empty_elements = true;
        let (cleaned, monitor) = (Skipped::default(), monitor.clone());
        let mut xml =
            Self { reader, buffer: Vec::new(), tag: Default::default(), depth: 0, cleaned, monitor };
        if !xml.next_element()? || xml.name() != root {
            return Err(xml.error(format!("expected the root element <{root}>")));
        }
        Ok(xml)
    }

    pub fn text(&self) -> &Text {
        self.reader.get_ref().get_ref()
    }

    /// The current line. It is counted only if it is shown.
    pub fn line(&self) -> impl Display {
        struct Line<'a>(&'a Text);
        impl Display for Line<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.line().fmt(f)
            }
        }
        Line(self.text())
    }

    /// The number of open elements.
    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::at_line(self.text().path(), self.text().line(), cause)
    }

    /// The name of the element last entered, without its prefix.
    pub fn name(&self) -> &str {
        let name = &self.tag.0[..self.tag.1];
        name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
    }

    /// The prefix of that name.
    pub fn prefix(&self) -> &str {
        self.tag.0[..self.tag.1].split_once(':').map_or("", |(prefix, _)| prefix)
    }

    /// The raw value of the attribute that is called `name` after its prefix, whatever that is.
    pub fn local_attribute(&self, name: &str) -> Result<Option<String>> {
        let mut found = None;
        self.each_attribute(|key, value| {
            if key.rsplit(':').next() == Some(name) {
                found = Some(value.to_owned());
            }
        })?;
        Ok(found)
    }

    /// An attribute of the element last entered, unless it is missing or blank.
    pub fn attribute(&self, name: &str) -> Result<Option<String>> {
        if self.tag.0.len() == self.tag.1 {
            return Ok(None);
        }
        let tag = BytesStart::from_content(&self.tag.0, self.tag.1);
        let Some(found) = tag.try_get_attribute(name).map_err(|cause| self.error(cause))? else {
            return Ok(None);
        };
        let value =
            found.normalized_value(XmlVersion::Implicit1_0).map_err(|cause| self.error(explain(&cause)))?;
        Ok(Some(value.trim().to_owned()).filter(|value| !value.is_empty()))
    }

    /// Calls `visit` on the name and the raw value of each attribute of the element last entered.
    pub fn each_attribute(&self, mut visit: impl FnMut(&str, &str)) -> Result<()> {
        for attribute in BytesStart::from_content(&self.tag.0, self.tag.1).attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| self.error(cause))?;
            visit(attribute.key.as_ref(), &attribute.value);
        }
        Ok(())
    }

    /// Starts a unit, which may take [`RECORD_BYTES`].
    pub fn renew(&mut self) {
        self.reader.get_mut().set_limit(RECORD_BYTES as u64);
    }

    /// Enters the next element at any depth, with a fresh allowance of bytes. False at the end.
    pub fn next_element(&mut self) -> Result<bool> {
        loop {
            self.renew();
            let inside = self.depth > 0;
            if self.step(None)? {
                return Ok(true);
            }
            if !inside {
                let reason = "that XML forbids, reading each as a space";
                self.cleaned.report(&self.monitor, self.text().path().display(), "control character", reason);
                return Ok(false);
            }
        }
    }

    /// Enters the next child of the current element, or leaves that element and returns false.
    pub fn next_child(&mut self) -> Result<bool> {
        self.step(None)
    }

    /// Leaves the current element.
    pub fn skip(&mut self) -> Result<()> {
        let depth = self.depth;
        while self.depth >= depth {
            self.step(None)?;
        }
        Ok(())
    }

    /// As [`next_child`](Self::next_child), adding the characters on the way to `text`.
    pub fn next_child_after(&mut self, text: &mut String) -> Result<bool> {
        self.step(Some(text))
    }

    /// Makes a space of each control character that XML forbids, and counts it.
    pub fn clean(&mut self, text: &mut String) {
        let is_forbidden = |c: char| c < ' ' && !is_xml_char(c);
        // No early exit, so that the scan is vectorised.
        if text.bytes().fold(false, |found, byte| found | (byte < b' ' && !is_xml_char(byte.into()))) {
            let line = self.text().line();
            text.matches(is_forbidden).for_each(|_| self.cleaned.add(format_args!("line {line}")));
            *text = text.replace(is_forbidden, " ");
        }
    }

    /// Reads to the next start tag (true), or end of an element or of the file (false).
    fn step(&mut self, mut text: Option<&mut String>) -> Result<bool> {
        let cause = loop {
            self.buffer.clear();
            match (self.reader.read_event_into(&mut self.buffer), &mut text) {
                (Ok(Event::Start(_)), _) if self.depth == XML_DEPTH => {
                    let cause = format!("elements nest deeper than the limit of {XML_DEPTH}");
                    return Err(limits::exceeded(self.text().path(), self.text().line(), cause));
                }
                (Ok(Event::Start(tag)), _) => {
                    self.tag.0.clear();
                    self.tag.0.push_str(&tag);
                    (self.tag.1, self.depth) = (tag.name().as_ref().len(), self.depth + 1);
                    return Ok(true);
                }
                (Ok(Event::End(_)), _) => {
                    self.depth -= 1;
                    return Ok(false);
                }
                (Ok(Event::Eof), _) if self.depth == 0 && self.reader.get_ref().limit() > 0 => {
                    return Ok(false);
                }
                (Ok(Event::Eof), _) => {
                    break "the file ends inside an element; it may be cut short".to_owned();
                }
                (Ok(Event::Text(part)), Some(text)) => text.push_str(&part.xml10_content()),
                (Ok(Event::CData(part)), Some(text)) => text.push_str(&part.xml10_content()),
                (Ok(Event::GeneralRef(name)), Some(text)) => {
                    match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                        (Ok(Some(c)), _) => text.push(c),
                        (_, Some(value)) => text.push_str(value),
                        (Err(cause), _) => break explain(&cause),
                        _ => break format!("only XML's own entities are expanded; replace &{};", &*name),
                    }
                }
                (Ok(_), _) => {}
                (Err(quick_xml::Error::Io(cause)), _) => {
                    let cause =
                        std::sync::Arc::into_inner(cause).unwrap_or_else(|| std::io::ErrorKind::Other.into());
                    return Err(source::failure(self.text().path(), cause));
                }
                (Err(cause), _) => break explain(&cause),
            }
        };
        if self.reader.get_ref().limit() == 0 {
            return Err(limits::too_long(self.text().path(), self.text().line(), "element"));
        }
        Err(self.error(cause))
    }
}

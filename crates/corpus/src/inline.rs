//! The inline elements that TMX and XLIFF share: out of a text as [`Code`]s, and back into TMX.

use std::fmt::Write;
use std::mem::take;

use crosslsa_core::{Code, CodeKind, Result, Segment};
use foldhash::HashMap;

use crate::limits::XML_DEPTH;
use crate::xml::{Xml, escaped, is_xml_char};

/// The attributes that may number a code, the most telling first.
const ID_NAMES: [&str; 5] = ["x", "rid", "startRef", "id", "i"];

/// The first number for ids that are names, above those that files use.
const NAMED_IDS: u32 = 1_000_000;

/// A text, and the codes that were taken out of it. Their side is not set.
#[derive(Clone, Default)]
pub(crate) struct Coded {
    pub text: String,
    pub codes: Vec<Code>,
}

impl Coded {
    fn push(&mut self, kind: CodeKind, native: String) {
        let at = self.text.len();
        self.codes.push(Code { side: 0, range: at..at, kind, native });
    }

    fn append(&mut self, other: Self) {
        let start = self.text.len();
        let shift = |code: Code| Code { range: start + code.range.start..start + code.range.end, ..code };
        self.codes.extend(other.codes.into_iter().map(shift));
        self.text.push_str(&other.text);
    }

    fn trim(&mut self) {
        self.text.truncate(self.text.trim_end().len());
        let start = self.text.len() - self.text.trim_start().len();
        self.text.drain(..start);
        let place = |at: usize| at.saturating_sub(start).min(self.text.len());
        for code in &mut self.codes {
            code.range = place(code.range.start)..place(code.range.end);
        }
    }

    /// A placeholder stands for a break, an image or a variable, so between two words it is a space.
    fn part_words(&mut self) {
        let (mut parted, mut done) = (String::new(), 0);
        for code in &mut self.codes {
            parted.push_str(&self.text[done..code.range.start]);
            done = code.range.start;
            let (start, length) = (parted.len(), code.range.len());
            code.range = start..start + length;
            if matches!(code.kind, CodeKind::Placeholder(_))
                && parted.ends_with(|c: char| !c.is_whitespace())
                && self.text[done..].starts_with(char::is_alphanumeric)
            {
                parted.push(' ');
                code.range.end += 1;
            }
        }
        self.text = parted + &self.text[done..];
    }
}

/// What the start tag of a code says.
#[derive(Default)]
struct Attributes {
    number: u32,
    index: Option<u32>,
    is_end: bool,
    /// Whether it gives a text that stands for the code.
    has_equivalent: bool,
}

/// Reads the texts of one unit, whose codes share their numbers.
#[derive(Default)]
pub(crate) struct Inline {
    /// The number of each id that is not one itself.
    numbers: HashMap<String, u32>,
    /// The `i` and the number of each open `bpt`. TMX pairs it with its `ept` by the first.
    open: Vec<(u32, u32)>,
    /// Text inside native code, such as a footnote.
    asides: String,
    /// The parts of the text last read that XLIFF 1.2 marks as segments, by their `mid`.
    pub segments: Vec<(String, Coded)>,
}

impl Inline {
    /// Leaves the current element, and returns its content.
    pub fn read(&mut self, xml: &mut Xml) -> Result<Coded> {
        let mut coded = Coded::default();
        let outer = take(&mut self.asides);
        self.content(xml, &mut coded)?;
        coded.text.push_str(&std::mem::replace(&mut self.asides, outer));
        xml.clean(&mut coded.text);
        coded.trim();
        if coded.codes.iter().any(|code| matches!(code.kind, CodeKind::Placeholder(_))) {
            coded.part_words();
        }
        Ok(coded)
    }

    fn content(&mut self, xml: &mut Xml, coded: &mut Coded) -> Result<()> {
        while xml.next_child_after(&mut coded.text)? {
            match xml.name() {
                "ph" | "x" | "bpt" | "bx" | "sc" | "ept" | "ex" | "ec" | "it" | "ut" => {
                    let attributes = self.attributes(xml)?;
                    let kind = self.kind(xml.name(), &attributes);
                    let equivalent = if attributes.has_equivalent {
                        xml.attribute("equiv-text")?.or(xml.attribute("equiv")?)
                    } else {
                        None
                    };
                    let native = self.native(xml)?;
                    coded.push(kind, if native.is_empty() { equivalent.unwrap_or_default() } else { native });
                }
                "g" | "pc" | "hi" => {
                    let number = self.attributes(xml)?.number;
                    coded.push(CodeKind::Start(number), String::new());
                    self.content(xml, coded)?;
                    coded.push(CodeKind::End(number), String::new());
                }
                "mrk" => self.marked(xml, coded)?,
                "note" | "prop" => xml.skip()?,
                "cp" => {
                    let point = xml.attribute("hex")?.and_then(|hex| u32::from_str_radix(&hex, 16).ok());
                    coded
                        .text
                        .push(point.and_then(char::from_u32).filter(|&c| is_xml_char(c)).unwrap_or(' '));
                    xml.skip()?;
                }
                _ => self.content(xml, coded)?,
            }
        }
        Ok(())
    }

    /// Reads a `mrk`. Trados and memoQ keep tracked deletions in one.
    fn marked(&mut self, xml: &mut Xml, coded: &mut Coded) -> Result<()> {
        match xml.attribute("mtype")?.as_deref() {
            Some("x-sdl-deleted" | "x-sdl-feedback-deleted") => xml.skip(),
            Some("x-mq-tc") if xml.attribute("mq:tctype")?.as_deref() == Some("del") => xml.skip(),
            Some("seg") => {
                let id = xml.attribute("mid")?.unwrap_or_default();
                // Segments do not nest.
                let earlier = take(&mut self.segments);
                let segment = self.read(xml)?;
                self.segments = earlier;
                if coded.text.ends_with(|c: char| !c.is_whitespace()) {
                    coded.text.push(' ');
                }
                coded.append(segment.clone());
                self.segments.push((id, segment));
                Ok(())
            }
            _ => self.content(xml, coded),
        }
    }

    fn attributes(&mut self, xml: &Xml) -> Result<Attributes> {
        let (mut found, mut best) = (Attributes::default(), ID_NAMES.len());
        xml.each_attribute(|name, value| {
            found.is_end |= name == "pos" && matches!(value, "end" | "close");
            found.has_equivalent |= name.starts_with("equiv");
            let Some(rank) = ID_NAMES.iter().position(|&id| id == name) else { return };
            let next = NAMED_IDS + self.numbers.len() as u32;
            let number =
                value.parse().unwrap_or_else(|_| *self.numbers.entry(value.to_owned()).or_insert(next));
            if name == "i" {
                found.index = Some(number);
            }
            if rank < best {
                (found.number, best) = (number, rank);
            }
        })?;
        Ok(found)
    }

    fn kind(&mut self, name: &str, &Attributes { number, index, is_end, .. }: &Attributes) -> CodeKind {
        match (name, index) {
            ("bpt", Some(index)) => {
                self.open.push((index, number));
                CodeKind::Start(number)
            }
            ("ept", Some(index)) => {
                let start =
                    self.open.iter().enumerate().rev().take(XML_DEPTH).find(|(_, open)| open.0 == index);
                CodeKind::End(start.map(|(at, _)| at).map_or(number, |at| self.open.remove(at).1))
            }
            ("ph" | "x", _) => CodeKind::Placeholder(number),
            ("ept" | "ex" | "ec", _) => CodeKind::End(number),
            _ if is_end => CodeKind::End(number),
            _ => CodeKind::Start(number),
        }
    }

    /// Leaves a code, and returns what it stands for. A `sub` inside it is text of its own.
    fn native(&mut self, xml: &mut Xml) -> Result<String> {
        let mut native = String::new();
        while xml.next_child_after(&mut native)? {
            let aside = self.read(xml)?.text;
            self.asides.extend([" ", &aside]);
        }
        Ok(native)
    }
}

/// Leaves the current element, and returns its text.
pub(crate) fn text(xml: &mut Xml) -> Result<String> {
    Ok(Inline::default().read(xml)?.text)
}

/// The content of the TMX `seg` for one side of `segment`.
pub(crate) fn as_tmx(segment: &Segment, side: usize) -> String {
    let text = &segment.texts[side];
    let codes: Vec<&Code> = segment.codes.iter().filter(|code| code.side == side).collect();
    let (mut content, mut done) = (String::new(), 0);
    for (code, pair) in codes.iter().zip(pair_numbers(&codes)) {
        // A text that was changed after it was read no longer fits its codes.
        let Some(before) = text.get(done..code.range.start) else { return escaped(text) };
        let (before, native) = (escaped(before), escaped(&code.native));
        done = code.range.end;
        _ = match (code.kind, pair) {
            (CodeKind::Accelerator, _) => write!(content, "{before}{native}"),
            (CodeKind::Placeholder(x), _) => write!(content, r#"{before}<ph x="{x}">{native}</ph>"#),
            (CodeKind::Start(x), Some(i)) => {
                write!(content, r#"{before}<bpt i="{i}" x="{x}">{native}</bpt>"#)
            }
            (CodeKind::End(_), Some(i)) => write!(content, r#"{before}<ept i="{i}">{native}</ept>"#),
            (CodeKind::Start(x), None) => write!(content, r#"{before}<it pos="begin" x="{x}">{native}</it>"#),
            (CodeKind::End(x), None) => write!(content, r#"{before}<it pos="end" x="{x}">{native}</it>"#),
        };
    }
    text.get(done..).map_or_else(|| escaped(text), |rest| content + &escaped(rest))
}

/// For each code whose other half is among `codes`, a number that only those two have.
fn pair_numbers(codes: &[&Code]) -> Vec<Option<usize>> {
    let mut pairs = vec![None; codes.len()];
    let mut open = HashMap::<u32, Vec<usize>>::default();
    for (index, code) in codes.iter().enumerate() {
        match code.kind {
            CodeKind::Start(number) => open.entry(number).or_default().push(index),
            CodeKind::End(number) => {
                if let Some(start) = open.get_mut(&number).and_then(Vec::pop) {
                    pairs[start] = Some(start + 1);
                    pairs[index] = Some(start + 1);
                }
            }
            _ => {}
        }
    }
    pairs
}

//! The content of a web page, as one document.

mod content;
mod elements;
mod page;

use crosslsa_core::{Corpus, Monitor, Result, Segment, Source};
use encoding_rs::Encoding;
use html5gum::{DefaultEmitter, Token, Tokenizer};

use self::page::Page;
use super::{Format, Holds, charset_parameter, one_document};
use crate::{Text, source, xml};

pub(super) const FORMAT: Format = Format {
    name: "html",
    summary: "A web page, as one document",
    extensions: &["html", "htm", "xhtml"],
    holds: Holds::Text,
    read,
};

fn read(source: Source, languages: &[String], _: &Monitor) -> Result<Corpus> {
    one_document(source, languages, |source| document(source, None))
}

/// The title and content of a page. The charset that it was `served` in overrides its own declaration.
pub(super) fn document(source: Source, served: Option<&'static Encoding>) -> Result<Segment> {
    let texts = vec![content::of(Page::parse(&decode(source, served)?))];
    Ok(Segment { texts, ..Segment::default() })
}

/// All that `html` shows, for markup that has no site around it.
pub(super) fn visible_text(html: &str) -> String {
    content::visible(Page::parse(html))
}

pub(super) fn decode(source: Source, served: Option<&'static Encoding>) -> Result<String> {
    let declarations = match &*source::extension(&source.path) {
        "xhtml" => [xml::declared_encoding, meta_encoding],
        _ => [meta_encoding, xml::declared_encoding],
    };
    Text::declared(source, |head| served.or_else(|| declarations.iter().find_map(|find| find(head))))?
        .into_string()
}

/// The encoding that the first `meta` element to name one names, before the first paragraph.
fn meta_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let tags = Tokenizer::new_with_emitter(head, emitter).filter_map(|token| match token {
        Ok(Token::StartTag(tag)) => Some(tag),
        _ => None,
    });
    tags.take_while(|tag| **tag.name != *b"p").filter(|tag| **tag.name == *b"meta").find_map(|tag| {
        let attribute = |name: &[u8]| tag.attributes.get(name).map(|value| String::from_utf8_lossy(value));
        match (attribute(b"charset"), attribute(b"http-equiv")) {
            (Some(label), _) => Encoding::for_label(label.as_bytes()),
            (_, Some(header)) if header.eq_ignore_ascii_case("content-type") => {
                charset_parameter(&attribute(b"content")?)
            }
            _ => None,
        }
    })
}

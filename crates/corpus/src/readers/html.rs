//! The visible text of a web page, as one document.

use crosslsa_core::{Corpus, Monitor, Result, Segment, Source};
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer, naive_next_state};

use super::{Format, only_side};
use crate::Text;

pub(super) const FORMAT: Format = Format {
    name: "html",
    summary: "A web page, as one document",
    extensions: &["html", "htm", "xhtml"],
    read,
};

fn read(source: Source, languages: &[String], _: &Monitor) -> Result<Corpus> {
    let side = only_side(&source, languages)?;
    let page = Text::declared(source, "charset=", 1024)?.into_string()?;
    let segment = Segment { id: "1".to_owned(), texts: vec![visible_text(&page)], ..Segment::default() };
    Ok(Corpus::new([side], std::iter::once(Ok(segment))))
}

/// Elements whose content is no running text: code, fallbacks and ruby annotations.
const HIDDEN: [&str; 8] = ["script", "style", "template", "noscript", "iframe", "noembed", "rt", "rp"];

/// Elements that may stand inside a word. Any other ends a line.
const INLINE: [&str; 36] = [
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins",
    "kbd", "mark", "nobr", "q", "rb", "rp", "rt", "ruby", "s", "samp", "small", "span", "strike", "strong",
    "sub", "sup", "time", "tt", "u", "var", "wbr",
];

/// The text of `page`, a block a line, with runs of white space made one.
fn visible_text(page: &str) -> String {
    let mut text = Vec::with_capacity(page.len());
    let (mut tag, mut hidden) = (Vec::new(), None);
    let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::String { value } if hidden.is_none() => push_words(&mut text, value),
            CallbackEvent::OpenStartTag { name } | CallbackEvent::EndTag { name } => {
                name.clone_into(&mut tag);
                let closes = matches!(event, CallbackEvent::EndTag { .. });
                // An annotation needs no end tag, so any tag ends it.
                hidden.take_if(|open: &mut &str| {
                    matches!(*open, "rt" | "rp") || closes && open.as_bytes() == name
                });
                if !INLINE.iter().any(|one| one.as_bytes() == name) && !text.is_empty() {
                    text.truncate(text.trim_ascii_end().len());
                    text.push(b'\n');
                }
            }
            // XHTML has `<script/>`, after which the tokenizer must not look for an end tag.
            CallbackEvent::CloseStartTag { self_closing: false } => {
                hidden = hidden.or_else(|| HIDDEN.into_iter().find(|one| one.as_bytes() == tag));
                return naive_next_state(&tag);
            }
            _ => {}
        }
        None
    });
    let mut tokenizer = Tokenizer::new_with_emitter(page, emitter);
    while let Some(Ok(state)) = tokenizer.next() {
        tokenizer.set_state(state);
    }
    drop(tokenizer);
    text.truncate(text.trim_ascii_end().len());
    String::from_utf8(text).unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned())
}

fn push_words(text: &mut Vec<u8>, words: &[u8]) {
    let mut after_space = text.last().is_none_or(|&last| last <= b' ');
    let mut end = text.len();
    text.resize(end + words.len(), 0);
    // Without a branch, which every space would mispredict.
    for &byte in words {
        text[end] = byte.max(b' ');
        end += usize::from(byte > b' ' || !after_space);
        after_space = byte <= b' ';
    }
    text.truncate(end);
}

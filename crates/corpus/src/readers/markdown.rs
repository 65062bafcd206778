//! Markdown: CommonMark with the extensions of GitHub and of site generators.

use crosslsa_core::{Corpus, Monitor, Result, Segment, Source};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::prose::{self, LINE, PARAGRAPH};
use super::{Format, Holds, html, one_document};
use crate::Text;

pub(super) const FORMAT: Format = Format {
    name: "markdown",
    summary: "Markdown, as one document",
    extensions: &["md", "markdown"],
    holds: Holds::Text,
    read,
};

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_DEFINITION_LIST)
    .union(Options::ENABLE_GFM);

fn read(source: Source, languages: &[String], _: &Monitor) -> Result<Corpus> {
    one_document(source, languages, |source| Ok(document(&Text::new(source).into_document()?)))
}

fn document(markdown: &str) -> Segment {
    let (title, body) = split_front_matter(markdown).unwrap_or(("", markdown));
    let mut gathered = [title, PARAGRAPH].concat();
    // The HTML block that is being read, and how many of the open elements hide their content.
    let (mut block, mut hidden) = (String::new(), 0);
    let mut is_code = false;
    for event in Parser::new_ext(body, EXTENSIONS) {
        match event {
            Event::Start(_) if hidden > 0 => hidden += 1,
            Event::End(_) if hidden > 0 => hidden -= 1,
            _ if hidden > 0 => {}
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                gathered.push_str(PARAGRAPH);
                hidden = 1;
            }
            Event::Start(
                Tag::Image { .. } | Tag::Strikethrough | Tag::Link { link_type: LinkType::Email, .. },
            ) => {
                gathered.push(' ');
                hidden = 1;
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. }) => {}
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            Event::Html(markup) => block.push_str(&markup),
            Event::End(TagEnd::HtmlBlock) => {
                let text = html::visible_text(&std::mem::take(&mut block));
                gathered.push_str(&text.replace("\n\n", PARAGRAPH).replace('\n', LINE));
            }
            Event::Start(tag) => {
                is_code = matches!(tag, Tag::CodeBlock(_));
                gathered.push_str(PARAGRAPH);
            }
            Event::End(_) | Event::Rule => {
                is_code = false;
                gathered.push_str(PARAGRAPH);
            }
            // Site generators indent the prose of a note as CommonMark does code.
            Event::Text(text) if is_code => {
                gathered.push_str(&text.replace("\n\n", PARAGRAPH).replace('\n', LINE))
            }
            Event::Text(text) | Event::Code(text) => gathered.push_str(&text),
            // Chinese and Japanese are wrapped where there is no space.
            Event::SoftBreak
                if gathered.ends_with(|c| matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')) => {
            }
            Event::SoftBreak => gathered.push(' '),
            Event::HardBreak => gathered.push_str(LINE),
            Event::InlineHtml(tag) if tag.to_ascii_lowercase().starts_with("<br") => gathered.push_str(LINE),
            _ => {}
        }
    }
    prose::document(&gathered)
}

/// The title in the YAML or TOML with which `markdown` starts, and what follows that.
fn split_front_matter(markdown: &str) -> Option<(&str, &str)> {
    let mut lines = markdown.split_inclusive('\n');
    let fence = lines.next().filter(|line| ["---", "+++"].contains(&line.trim_end()))?;
    let (mut title, mut length) = ("", fence.len());
    for (index, line) in lines.enumerate() {
        length += line.len();
        if [fence.trim_end(), "..."].contains(&line.trim_end()) {
            return Some((title, &markdown[length..]));
        }
        match line.split_once([':', '=']) {
            Some((key, value)) if key.trim_end() == "title" => {
                title = value.trim().trim_start_matches(['>', '|']).trim_matches(['"', '\'']);
            }
            // A rule, with prose below it.
            None if index == 0 && !line.starts_with(['#', '[']) => return None,
            _ => {}
        }
    }
    None
}

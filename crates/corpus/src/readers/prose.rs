//! The text of a document, from what a reader has gathered: white space made plain, and URLs taken out.

use crosslsa_core::{Code, CodeKind, Segment};

/// What a reader writes for the end of a line. A line feed in its source is only a space.
pub(super) const LINE: &str = "\u{2028}";

/// What it writes for the end of a paragraph.
pub(super) const PARAGRAPH: &str = "\u{2029}";

/// `gathered` as a document, with a blank line between its paragraphs. A URL becomes a code.
pub(super) fn document(gathered: &str) -> Segment {
    let (mut text, mut codes) = (String::with_capacity(gathered.len()), Vec::new());
    for paragraph in gathered.split(PARAGRAPH) {
        let (mut gap, mut urls) = ("\n\n", 0);
        for line in paragraph.split(LINE) {
            let (start, earlier) = (text.len(), codes.len());
            let mut has_text = false;
            let words = line.split(|c: char| c <= ' ').filter(|word| !word.is_empty());
            for (index, mut word) in words.enumerate() {
                text.push_str(if index > 0 {
                    " "
                } else if start > 0 {
                    gap
                } else {
                    ""
                });
                while let Some([before, url, after]) = split_at_url(word) {
                    text.push_str(before);
                    urls += 1;
                    let (range, kind) = (text.len()..text.len(), CodeKind::Placeholder(urls));
                    codes.push(Code { side: 0, range, kind, native: url.to_owned() });
                    has_text |= !before.is_empty();
                    word = after;
                }
                text.push_str(word);
                has_text |= !word.trim().is_empty();
            }
            if has_text {
                gap = "\n";
            } else {
                text.truncate(start);
                codes.truncate(earlier);
            }
        }
    }
    Segment { texts: vec![text], codes, ..Segment::default() }
}

/// What stands before the first URL in `word`, the URL, and what follows it.
fn split_at_url(word: &str) -> Option<[&str; 3]> {
    if word.len() < "www.a.b".len() {
        return None;
    }
    let is_start = |&at: &usize| {
        let rest = &word.as_bytes()[at..];
        matches!(rest[0], b'h' | b'f' | b'w')
            && ["http://", "https://", "ftp://", "www."]
                .iter()
                .any(|start| rest.starts_with(start.as_bytes()))
            && !word[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
    };
    let (before, rest) = word.split_at((0..word.len()).find(is_start)?);
    // Chinese and Japanese go on without a space.
    let ends = |c: char| c >= '\u{2000}' || c.is_whitespace() || "<>\"»«".contains(c);
    let mut url =
        rest[..rest.find(ends).unwrap_or(rest.len())].trim_end_matches(['.', ',', ':', ';', '!', '?', '\'']);
    if !url.contains(['(', '[']) {
        url = url.trim_end_matches([')', ']', '.']);
    }
    Some([before, url, &rest[url.len()..]])
}

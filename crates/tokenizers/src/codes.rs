//! Placeholders and inline markup, which are no words: `%s`, `{name}`, `$(ARG)`, `<b>`, `&amp;`.
//!
//! A text does not say which format it came from, so each syntax is known wherever prose is unlikely to
//! mean anything else by it. `20%ige`, `$5`, `R&D` and `a < b` are prose.

use std::ops::Range;

/// No placeholder or tag is longer, in bytes, and no choice of plural forms is longer than `LONGEST_CHOICE`.
const LONGEST: usize = 512;
const LONGEST_CHOICE: usize = 4096;

/// How many bytes are searched at once.
const WIDTH: usize = 16;

/// `text` with spaces in the place of its codes, so that all else keeps its offset. `room` may be used for
/// it. Where `percent_leads`, as in Turkish, `%5` is a percentage.
#[inline]
pub(crate) fn blank<'a>(text: &'a str, percent_leads: bool, room: &'a mut String) -> &'a str {
    // It stays empty until there is a code.
    room.clear();
    let mut at = 0;
    loop {
        let bytes = if room.is_empty() { text } else { room.as_str() }.as_bytes();
        let Some(skipped) = seek(&bytes[at..]) else { break };
        at += skipped;
        let before = at.checked_sub(1).map_or(b' ', |before| bytes[before]);
        let rest = &bytes[at + 1..bytes.len().min(at + LONGEST)];
        let head = if bytes[at] == b'{' { choice(rest) } else { None };
        let length = match bytes[at] {
            b'%' if before.is_ascii_digit() => None,
            b'%' if percent_leads && rest.first().is_some_and(u8::is_ascii_digit) && !is_positional(rest) => {
                None
            }
            b'%' => percent(rest),
            b'$' => dollar(
                rest,
                before,
                &text.as_bytes()[at.saturating_sub(LONGEST)..text.len().min(at + LONGEST)],
            ),
            b'<' => closing(rest).or_else(|| tag(rest)),
            b'&' => entity(rest),
            b'\\' => escape(rest, before),
            _ => head.or_else(|| opening(rest)).or_else(|| braces(rest)),
        };
        let end = at + 1 + length.unwrap_or(0);
        if length.is_some() {
            if room.is_empty() {
                room.push_str(text);
            }
            erase(room, at..end);
        }
        if head.is_some() {
            blank_selectors(room, end);
        }
        at = end;
    }
    if room.is_empty() { text } else { room }
}

/// Makes spaces of `code`, which begins and ends with ASCII.
fn erase(text: &mut String, code: Range<usize>) {
    const SPACES: &str = match str::from_utf8(&[b' '; LONGEST]) {
        Ok(spaces) => spaces,
        Err(_) => unreachable!(),
    };
    text.replace_range(code.clone(), &SPACES[..code.len()]);
}

/// The place of the first byte that may open a code.
#[inline(always)]
fn seek(bytes: &[u8]) -> Option<usize> {
    let (blocks, rest) = bytes.as_chunks::<WIDTH>();
    for (index, block) in blocks.iter().enumerate() {
        // This test has no branches, so it is vectorised.
        let mut found = [0; WIDTH];
        found.iter_mut().zip(block).for_each(|(found, &byte)| *found = may_open(byte).into());
        let found = u128::from_le_bytes(found);
        if found != 0 {
            return Some(index * WIDTH + found.trailing_zeros() as usize / 8);
        }
    }
    rest.iter().position(|&byte| may_open(byte)).map(|at| blocks.len() * WIDTH + at)
}

#[inline(always)]
fn may_open(byte: u8) -> bool {
    (byte == b'%') | (byte == b'$') | (byte == b'&') | (byte == b'<') | (byte == b'\\') | (byte == b'{')
}

// Each of the functions below takes the bytes after the opening character, and says how many are the code's.

fn percent(rest: &[u8]) -> Option<usize> {
    let name = run(rest, is_name);
    let capitals = run(rest, |byte| byte.is_ascii_uppercase() || byte == b'_');
    match rest {
        [b'%', ..] => Some(1),
        // Python's `%(total)d`, and Ruby's `%<total>d` and `%{total}`.
        [b'(', ..] => enclosed(rest, b')').map(|name| name + conversion(&rest[name..]).unwrap_or(0)),
        [b'<', ..] => enclosed(rest, b'>').map(|name| name + conversion(&rest[name..]).unwrap_or(0)),
        [b'{', ..] => enclosed(rest, b'}'),
        // `%count%` and `%PRODUCTNAME`.
        _ if name >= 3 && rest.get(name) == Some(&b'%') && run(&rest[name + 1..], is_name) == 0 => {
            Some(name + 1)
        }
        _ if capitals >= 3 && capitals == name => Some(name),
        // Qt's `%L1` and `%1`.
        [b'L', b'1'..=b'9', ..] => Some(2),
        _ => conversion(rest).or(matches!(rest, [b'1'..=b'9', ..] if digits(rest) == 1).then_some(1)),
    }
}

fn is_positional(rest: &[u8]) -> bool {
    rest.get(digits(rest)) == Some(&b'$')
}

/// What follows the `%` of `printf` or `strftime`, such as `1$-5.2lf`.
fn conversion(rest: &[u8]) -> Option<usize> {
    let mut at = if is_positional(rest) { digits(rest) + 1 } else { 0 };
    at += run(&rest[at..], |byte| b"-+#'".contains(&byte));
    at += run(&rest[at..], |byte| byte.is_ascii_digit() || b".*".contains(&byte));
    let size = run(&rest[at..], |byte| b"hljz".contains(&byte));
    if size <= 2 && rest.get(at + size).is_some_and(|byte| b"diufxXs".contains(byte)) {
        at += size;
    }
    match rest[at..] {
        // These are common enough to be known even where a word follows at once.
        [b's' | b'd' | b'i' | b'u' | b'f' | b'@', ..] => Some(at + 1),
        [_, next, ..] if next.is_ascii_lowercase() => None,
        [letter, ..] if letter.is_ascii_alphabetic() => Some(at + 1),
        _ => None,
    }
}

/// `${name}`, `$(ARG1)`, `$NAME$`, `$name` and `$1`. `around` is the text near it.
fn dollar(rest: &[u8], before: u8, around: &[u8]) -> Option<usize> {
    match rest {
        [b'{', ..] => enclosed(rest, b'}'),
        [b'(', ..] => enclosed(rest, b')'),
        _ if before.is_ascii_alphanumeric() => None,
        [first, ..] if first.is_ascii_alphabetic() => Some(run(rest, is_name)),
        // Arguments count from 1, so `$5` by itself is a price.
        [last @ b'1'..=b'9', ..] if is_argument(rest) => {
            let has = |number| {
                (0..around.len())
                    .any(|at| around[at..].starts_with(&[b'$', number]) && is_argument(&around[at + 1..]))
            };
            (b'1'..*last).all(has).then_some(1)
        }
        _ => None,
    }
}

/// Whether the digit with which `rest` starts is all of its number, as it is not in `$1.50` or `$1 million`.
fn is_argument(rest: &[u8]) -> bool {
    let word = rest[1..].trim_ascii_start();
    let is_sum = [&b"million"[..], b"billion", b"trillion", b"bn"].iter().any(|size| word.starts_with(size));
    !is_sum && !matches!(rest, [_, b'0'..=b'9', ..] | [_, b'.' | b',', b'0'..=b'9', ..])
}

/// The name of one of Phrase's tags: a number, or marks of style such as `b`, `bi` and `u^`.
fn style(rest: &[u8]) -> Option<usize> {
    let length = run(&rest[..rest.len().min(5)], |byte| is_name(byte) || byte == b'^');
    (1..=4).contains(&length).then_some(length)
}

/// Phrase's `{b>`, which an export may have escaped.
fn opening(rest: &[u8]) -> Option<usize> {
    let name = style(rest)?;
    [&b">"[..], b"&gt;"].iter().find(|end| rest[name..].starts_with(end)).map(|end| name + end.len())
}

/// Its `<b}`.
fn closing(rest: &[u8]) -> Option<usize> {
    style(rest).filter(|&name| rest.get(name) == Some(&b'}')).map(|name| name + 1)
}

/// `{0}`, `{name!r:>8}`, `{0,number}`, `{ $name }`, `{{name}}` and `{% tag %}`.
fn braces(rest: &[u8]) -> Option<usize> {
    let close = rest.iter().position(|&byte| byte == b'}')?;
    let inside = rest[..close].trim_ascii();
    let is_code = match inside {
        [b'{', ..] => rest.get(close + 1) == Some(&b'}'),
        [b'%', .., b'%'] => true,
        _ => match &inside[run(inside, |byte| is_name(byte) || b"$.-[]".contains(&byte))..] {
            [] | [b':' | b'!' | b'(', ..] => true,
            [b',', style @ ..] => {
                let kinds: [&[u8]; 4] = [b"number", b"date", b"time", b"-"];
                digits(style) > 0 || kinds.iter().any(|kind| style.trim_ascii().starts_with(kind))
            }
            _ => false,
        },
    };
    is_code.then_some(close + 1)
}

/// The head of one of ICU's choices, as in `{count, plural, one {a file} other {# files}}`.
fn choice(rest: &[u8]) -> Option<usize> {
    let name = run(rest, |byte| is_name(byte) || byte.is_ascii_whitespace());
    let rest = rest[name..].strip_prefix(b",")?;
    let kind = rest.iter().position(|&byte| byte == b',')?;
    matches!(rest[..kind].trim_ascii(), b"plural" | b"select" | b"selectordinal").then_some(name + kind + 2)
}

/// Blanks a choice's cases from `start` on, but for their messages, whose opening braces would pass for
/// placeholders.
fn blank_selectors(text: &mut String, start: usize) {
    let mut depth = 0;
    for at in start..text.len().min(start + LONGEST_CHOICE) {
        let byte = text.as_bytes()[at];
        let is_outside = depth == 0;
        match byte {
            b'}' if is_outside => return,
            b'}' => depth -= 1,
            b'{' => depth += 1,
            _ => {}
        }
        if is_outside && byte.is_ascii() {
            erase(text, at..at + 1);
        }
    }
}

/// `<b>`, `</0>`, `<br />` and `<a href="x">`.
fn tag(rest: &[u8]) -> Option<usize> {
    let close = rest.iter().position(|&byte| byte == b'>' || byte == b'<').filter(|&at| rest[at] == b'>')?;
    let inside = rest[..close].strip_prefix(b"/").unwrap_or(&rest[..close]);
    let name = run(inside, |byte| is_name(byte) || b":-".contains(&byte));
    let after = inside[name..].trim_ascii();
    let has_attribute = after.get(run(after, |byte| is_name(byte) || b":-".contains(&byte))) == Some(&b'=');
    let is_tag = matches!(after, b"" | b"/") || (has_attribute && inside[0].is_ascii_alphabetic());
    (name > 0 && is_tag).then_some(close + 1)
}

/// `&nbsp;`, `&#160;` and `&brand.name;`.
fn entity(rest: &[u8]) -> Option<usize> {
    if let Some(tag) = rest.strip_prefix(b"lt;").and_then(closing) {
        return Some("lt;".len() + tag);
    }
    let name = run(rest, |byte| is_name(byte) || b"#.".contains(&byte));
    (name >= 2 && rest.get(name) == Some(&b';')).then_some(name + 1)
}

/// A `\n` or `\t` that was left as it was written, but not that of `C:\new`.
fn escape(rest: &[u8], before: u8) -> Option<usize> {
    let is_path = (before == b':' || is_name(before)) && rest.get(1).is_some_and(u8::is_ascii_lowercase);
    (matches!(rest, [b'n' | b't' | b'r', ..]) && !is_path).then_some(1)
}

/// A name between the first byte and `close`.
fn enclosed(rest: &[u8], close: u8) -> Option<usize> {
    let end = 1 + run(&rest[1..], |byte| is_name(byte) || b".-:".contains(&byte));
    (rest.get(end) == Some(&close)).then_some(end + 1)
}

fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn digits(bytes: &[u8]) -> usize {
    run(bytes, |byte| byte.is_ascii_digit())
}

fn run(bytes: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| belongs(byte)).count()
}

//! Placeholders and inline markup, which are no words: `%s`, `{name}`, `$(ARG)`, `<b>`, `&amp;`.
//!
//! A text does not say which format it came from, so each syntax is known wherever prose is unlikely to
//! mean anything else by it. `20%ige`, `$5`, `R&D` and `a < b` are prose.

/// No placeholder or tag is longer, in bytes, and no choice of plural forms is longer than `LONGEST_CHOICE`.
const LONGEST: usize = 512;
const LONGEST_CHOICE: usize = 4096;

/// `text` with spaces in the place of its codes, so that all else keeps its offset. `room` may be used for
/// it. Where `percent_leads`, as in Turkish, `%5` is a percentage.
#[inline]
pub(crate) fn blank<'a>(text: &'a str, percent_leads: bool, room: &'a mut Vec<u8>) -> &'a str {
    // Most texts have none, and this test has no branches.
    if !text.bytes().fold(false, |any, byte| any | may_open(byte)) {
        return text;
    }
    text.as_bytes().clone_into(room);
    let mut at = 0;
    while let Some(skipped) = room[at..].iter().position(|&byte| may_open(byte)) {
        at += skipped;
        let before = at.checked_sub(1).map_or(b' ', |before| room[before]);
        let rest = &room[at + 1..room.len().min(at + LONGEST)];
        let length = match room[at] {
            b'%' if before.is_ascii_digit() => None,
            b'%' if percent_leads && rest.first().is_some_and(u8::is_ascii_digit) && !is_positional(rest) => {
                None
            }
            b'%' => percent(rest),
            b'$' => dollar(rest, before),
            b'<' => tag(rest),
            b'&' => entity(rest),
            b'\\' => escape(rest, before),
            _ => match choice(rest) {
                Some(length) => {
                    blank_selectors(&mut room[at + 1 + length..]);
                    Some(length)
                }
                None => braces(rest),
            },
        };
        let end = at + 1 + length.unwrap_or(0);
        if length.is_some() {
            room[at..end].fill(b' ');
        }
        at = end;
    }
    str::from_utf8(room).expect("every code begins and ends with ASCII")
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

/// `${name}`, `$(ARG1)`, `$NAME$` and `$name`.
fn dollar(rest: &[u8], before: u8) -> Option<usize> {
    match rest {
        [b'{', ..] => enclosed(rest, b'}'),
        [b'(', ..] => enclosed(rest, b')'),
        [first, ..] if first.is_ascii_alphabetic() && !before.is_ascii_alphanumeric() => {
            Some(run(rest, is_name))
        }
        _ => None,
    }
}

/// `{0}`, `{name!r:>8}`, `{0,number}`, `{ $name }`, `{{name}}` and `{% tag %}`.
fn braces(rest: &[u8]) -> Option<usize> {
    // Phrase opens a pair of tags with `{b>`, and closes it with `<b}`.
    if let name @ 1..=3 = run(rest, is_name)
        && rest.get(name) == Some(&b'>')
    {
        return Some(name + 1);
    }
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
    let mut parts = rest.splitn(3, |&byte| byte == b',');
    let (name, kind, _) = (parts.next()?, parts.next()?, parts.next()?);
    let is_choice = matches!(kind.trim_ascii(), b"plural" | b"select" | b"selectordinal");
    (is_choice && name.trim_ascii().iter().copied().all(is_name)).then_some(name.len() + kind.len() + 2)
}

/// Blanks all of a choice's `cases` but their messages, whose opening braces would pass for placeholders.
fn blank_selectors(cases: &mut [u8]) {
    let mut depth = 0;
    for byte in cases.iter_mut().take(LONGEST_CHOICE) {
        let is_outside = depth == 0;
        match *byte {
            b'}' if is_outside => return,
            b'}' => depth -= 1,
            b'{' => depth += 1,
            _ => {}
        }
        if is_outside && byte.is_ascii() {
            *byte = b' ';
        }
    }
}

/// `<b>`, `</0>`, `<br />` and `<a href="x">`.
fn tag(rest: &[u8]) -> Option<usize> {
    if let name @ 1..=3 = run(rest, is_name)
        && rest.get(name) == Some(&b'}')
    {
        return Some(name + 1);
    }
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

//! The syntax of a catalogue: comments, keywords and C strings.

use crosslsa_core::Result;
use encoding_rs::Encoding;

use crate::limits::{self, RECORD_BYTES};
use crate::{Lines, Skipped, Text};

/// The keyword that a string continues.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Field {
    #[default]
    None,
    Context,
    Source,
    Plural,
    Target,
    Form,
}

/// A message, or the header.
#[derive(Default)]
pub(super) struct Entry {
    pub line: u64,
    pub is_fuzzy: bool,
    pub context: String,
    pub source: String,
    pub plural: String,
    /// `msgstr`, or `msgstr[0]`.
    pub target: String,
    /// The forms from `msgstr[1]` on.
    pub forms: Vec<String>,
    field: Field,
    bytes: usize,
}

impl Entry {
    pub fn is_header(&self) -> bool {
        self.source.is_empty() && self.context.is_empty()
    }
}

pub(super) struct Entries {
    lines: Lines,
    /// The entry being read.
    entry: Entry,
    /// Bytes that were written as escapes, and may be only the start of a character.
    escaped: Vec<u8>,
    pub obsolete: Skipped,
}

impl Entries {
    pub fn new(text: Text) -> Self {
        Self {
            lines: Lines::new(text),
            entry: Entry::default(),
            escaped: Vec::new(),
            obsolete: Skipped::default(),
        }
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        let encoding = self.lines.encoding();
        while let Some((number, line)) = self.lines.next_line()? {
            let (entry, line) = (&mut self.entry, line.trim());
            let (keyword, strings) =
                line.split_at(memchr::memchr(b'"', line.as_bytes()).unwrap_or(line.len()));
            let field = match keyword.trim_end() {
                _ if line.is_empty() => continue,
                _ if line.starts_with('#') => Field::None,
                "" if entry.field != Field::None => entry.field,
                "msgctxt" => Field::Context,
                "msgid" => Field::Source,
                "msgid_plural" if entry.field == Field::Source => Field::Plural,
                "msgstr" | "msgstr[0]" if (Field::Source..Field::Target).contains(&entry.field) => {
                    Field::Target
                }
                other
                    if entry.field >= Field::Target
                        && other == format!("msgstr[{}]", entry.forms.len() + 1) =>
                {
                    entry.forms.push(String::new());
                    Field::Form
                }
                _ => {
                    return Err(self
                        .lines
                        .error("expected a comment, or msgctxt, msgid and msgstr in order"));
                }
            };
            if !keyword.is_empty() && !self.escaped.is_empty() {
                return Err(self
                    .lines
                    .error(format!("the escaped bytes above this line are not {}", encoding.name())));
            }
            let is_next = !keyword.is_empty() && field <= Field::Source && entry.field >= Field::Source;
            let finished = if is_next { Some(std::mem::take(entry)) } else { None };

            if field == Field::None {
                if let Some(flags) = line.strip_prefix("#,") {
                    entry.is_fuzzy |= flags.split(',').any(|flag| flag.trim() == "fuzzy");
                } else if line.strip_prefix("#~").is_some_and(|rest| rest.trim_start().starts_with("msgid "))
                {
                    self.obsolete.add(format_args!("line {number}"));
                    entry.is_fuzzy = false;
                }
            } else {
                if entry.field < Field::Source {
                    entry.line = number;
                }
                entry.field = field;
                entry.bytes += line.len();
                let text = match (field, entry.forms.last_mut()) {
                    (Field::Context, _) => &mut entry.context,
                    (Field::Source, _) => &mut entry.source,
                    (Field::Plural, _) => &mut entry.plural,
                    (Field::Form, Some(form)) => form,
                    _ => &mut entry.target,
                };
                if let Err(cause) = unquote(strings, text, &mut self.escaped, encoding) {
                    return Err(self.lines.error(cause));
                } else if entry.bytes > RECORD_BYTES {
                    return Err(limits::too_long(self.lines.path(), number, "message"));
                }
            }
            if finished.is_some() {
                return Ok(finished);
            }
        }
        if !self.escaped.is_empty() {
            return Err(self.lines.error(format!("the escaped bytes are not {}", encoding.name())));
        }
        Ok(Some(std::mem::take(&mut self.entry)).filter(|entry| entry.field >= Field::Source))
    }
}

/// Appends the C strings that make up `line` to `text`. An escape such as `\303` is a byte of `encoding`,
/// which waits in `escaped` until its character is whole.
fn unquote(
    mut line: &str,
    text: &mut String,
    escaped: &mut Vec<u8>,
    encoding: &'static Encoding,
) -> Result<(), String> {
    const UNQUOTED: &str = "expected a string in double quotes";
    let decode = |escaped: &mut Vec<u8>, text: &mut String| {
        if let Some(decoded) = encoding.decode_without_bom_handling_and_without_replacement(escaped) {
            text.push_str(&decoded);
            escaped.clear();
        }
    };
    loop {
        line = line.strip_prefix('"').ok_or(UNQUOTED)?;
        loop {
            let (plain, rest) = line.split_at(memchr::memchr2(b'"', b'\\', line.as_bytes()).ok_or(UNQUOTED)?);
            let pending = escaped.len();
            if pending > 0 && (!plain.is_empty() || pending > 3) {
                return Err(format!("the escaped bytes are not {}", encoding.name()));
            }
            text.push_str(plain);
            line = &rest[1..];
            if rest.starts_with('"') {
                break;
            }
            line = unescape(line, escaped).ok_or(UNQUOTED)?;
            decode(escaped, text);
        }
        line = line.trim_start();
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
    }
}

/// Appends the byte of the escape that follows a backslash, and returns the rest of the line.
fn unescape<'a>(line: &'a str, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let (digits, radix, most) = match line.bytes().next()? {
        b'x' => (&line[1..], 16, 2),
        b'0'..=b'7' => (line, 8, 3),
        0x80.. => return Some(line),
        first => {
            bytes.push(match first {
                b'n' => b'\n',
                b't' => b'\t',
                b'r' | b'a' | b'b' | b'f' | b'v' => b' ',
                other => other,
            });
            return Some(&line[1..]);
        }
    };
    let (digits, rest) = digits.split_at(digits.chars().take(most).take_while(|c| c.is_digit(radix)).count());
    bytes.push(u8::from_str_radix(digits, radix).ok()?);
    Some(rest)
}

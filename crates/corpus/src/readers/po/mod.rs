//! gettext catalogues, as PO or compiled to MO, streamed a message at a time.

mod compiled;
mod entries;
mod header;
mod plural;

use std::io::Cursor;
use std::mem::take;

use crosslsa_core::{Corpus, Monitor, Result, Source};
use encoding_rs::{Encoding, WINDOWS_1252};

use self::compiled::Compiled;
use self::entries::{Entries, Entry};
use self::header::field;
use super::units::{self, Naming, SOURCE, TARGET, Tags, Unit};
use super::{Format, Holds};
use crate::{Skipped, Text, language};

pub(super) const PO: Format = Format {
    name: "po",
    summary: "gettext catalogue",
    extensions: &["po", "pot"],
    holds: Holds::Translations,
    read: |source, wanted, monitor| read(source, false, wanted, monitor),
};
pub(super) const MO: Format = Format {
    name: "mo",
    summary: "Compiled gettext catalogue",
    extensions: &["mo", "gmo"],
    holds: Holds::Translations,
    read: |source, wanted, monitor| read(source, true, wanted, monitor),
};

/// The count whose form translates `msgid_plural`. Lower ones have a dual or a paucal in some languages.
const MANY: u64 = 5;

/// A catalogue's entries, in either form.
enum Messages {
    Text(Box<Entries>),
    Compiled(Compiled),
}

impl Messages {
    fn open(source: Source, is_compiled: bool) -> Result<Self> {
        Ok(match is_compiled {
            true => Self::Compiled(Compiled::read(source)?),
            false => Self::Text(Box::new(Entries::new(Text::declared(source, declared_encoding)?))),
        })
    }

    fn next_entry(&mut self) -> Result<Option<Entry>> {
        match self {
            Self::Text(entries) => entries.next_entry(),
            Self::Compiled(file) => file.next_entry(),
        }
    }
}

/// The language that `source` pairs with English, if it names one.
pub(super) fn language(source: Source, is_compiled: bool) -> Result<Option<String>> {
    let path = source.path.clone();
    let first = Messages::open(source, is_compiled)?.next_entry()?.filter(Entry::is_header);
    let header = first.unwrap_or_default().target;
    let target = header::target_language(&header, &path);
    let is_english = target.as_ref().is_some_and(|tag| language::matches(tag, "en"));
    Ok(if is_english { header::source_language(&header).or(target) } else { target })
}

fn read(source: Source, is_compiled: bool, wanted: &[String], monitor: &Monitor) -> Result<Corpus> {
    let mut tags = Tags::new(&source.path, Naming::Catalogue);
    // A msgid is English by convention, unless the header or the user says otherwise.
    let english = wanted.len() != 2 || wanted.iter().any(|wanted| language::matches(wanted, "en"));
    let mut catalogue = Catalogue {
        entries: Messages::open(source, is_compiled)?,
        is_side: units::is_side(wanted),
        languages: [if english { "en" } else { SOURCE }, TARGET].map(str::to_owned),
        forms: None,
        monitor: monitor.clone(),
        plural: None,
        fuzzy: Skipped::default(),
    };
    // A catalogue may have no header.
    catalogue.read_header("", &mut tags);
    units::corpus(tags, wanted, monitor, move |tags| {
        let unit = catalogue.next_unit(tags)?;
        if let (None, Messages::Text(entries)) = (&unit, &catalogue.entries) {
            let file = tags.path.display();
            catalogue.fuzzy.report(&catalogue.monitor, &file, "message", "marked fuzzy");
            entries.obsolete.report(&catalogue.monitor, &file, "message", "marked obsolete");
        }
        Ok(unit)
    })
}

/// The charset of the header, which is the first entry.
fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let head = Source { path: "".into(), bytes: Box::new(Cursor::new(head.to_vec())) };
    let first =
        Entries::new(Text::encoded(head, WINDOWS_1252)).next_entry().ok()?.filter(Entry::is_header)?;
    header::encoding(&first.target)
}

struct Catalogue {
    entries: Messages,
    is_side: bool,
    languages: [String; 2],
    /// The forms that translate `msgid` and `msgid_plural`, if the header has a rule.
    forms: Option<[usize; 2]>,
    monitor: Monitor,
    /// The plural of the message last given.
    plural: Option<Unit>,
    fuzzy: Skipped,
}

impl Catalogue {
    fn next_unit(&mut self, tags: &mut Tags) -> Result<Option<Unit>> {
        if self.plural.is_some() {
            return Ok(self.plural.take());
        }
        while let Some(mut entry) = self.entries.next_entry()? {
            if entry.is_header() {
                self.read_header(&entry.target, tags);
                continue;
            }
            if entry.is_fuzzy {
                self.fuzzy.add(format_args!("line {}", entry.line));
                // The source of a side may be translated in another file.
                if !self.is_side {
                    continue;
                }
                entry.target.clear();
                entry.forms.clear();
            }
            let (source_tag, target_tag) = (tags.index(&self.languages[0])?, tags.index(&self.languages[1])?);
            let unit = |source, target, context| Unit {
                texts: vec![(source_tag, source), (target_tag, target)],
                context,
                ..Unit::default()
            };
            if !entry.plural.is_empty() {
                let [one, many] = self.forms.unwrap_or([0, 1]);
                entry.forms.insert(0, take(&mut entry.target));
                let mut form = |index: usize| entry.forms.get_mut(index).map(take).unwrap_or_default();
                entry.target = form(one);
                if many != one {
                    self.plural = Some(unit(entry.plural, form(many), entry.context.clone()));
                }
            }
            return Ok(Some(unit(entry.source, entry.target, entry.context)));
        }
        Ok(None)
    }

    fn read_header(&mut self, header: &str, tags: &mut Tags) {
        let named = [header::source_language(header), header::target_language(header, &tags.path)];
        for (language, named) in self.languages.iter_mut().zip(named) {
            if let Some(named) = named {
                *language = named;
            }
        }
        if self.languages[0] == self.languages[1] {
            self.languages[0] = SOURCE.to_owned();
        }
        tags.accelerator = field(header, "X-Accelerator-Marker").and_then(|mark| mark.chars().next());
        // A template leaves the rule to be filled in. Without a rule, gettext takes that of English.
        let rule = field(header, "Plural-Forms").filter(|rule| !rule.contains("EXPRESSION"));
        self.forms = rule.and_then(|rule| Some([plural::form(rule, 1)?, plural::form(rule, MANY)?]));
        if rule.is_some() && self.forms.is_none() {
            let file = tags.path.display();
            self.monitor.notice(format!(
                "{file}: `Plural-Forms` is no rule, so msgstr[0] and [1] are taken as in English"
            ));
        }
    }
}

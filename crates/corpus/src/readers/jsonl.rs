//! JSON Lines, with a key for each language.

use std::borrow::Cow;
use std::fmt;

use crosslsa_core::{Corpus, Monitor, Result, Source};
use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::units::{self, Naming, Tags, Unit};
use super::{Format, Holds};
use crate::{Lines, Text};

pub(super) const FORMAT: Format = Format {
    name: "jsonl",
    summary: "One JSON object a line, a key a language",
    extensions: &["jsonl", "ndjson", "json"],
    holds: Holds::Translations,
    read,
};

fn read(source: Source, wanted: &[String], monitor: &Monitor) -> Result<Corpus> {
    let tags = Tags::new(&source.path, Naming::Fields);
    let mut lines = Lines::new(Text::new(source));
    units::corpus(tags, wanted, monitor, move |tags| {
        while let Some((_, line)) = lines.next_line()? {
            if line.trim_start().is_empty() {
                continue;
            }
            let (mut json, mut unit) = (serde_json::Deserializer::from_str(line), Unit::default());
            let parsed = Object { tags, unit: &mut unit }.deserialize(&mut json).and_then(|()| json.end());
            return parsed.map(|()| Some(unit)).map_err(|cause| {
                let cause = cause.to_string().replace("at line 1 column", "at column");
                lines.error(format!("{cause}; each line must be one JSON object"))
            });
        }
        Ok(None)
    })
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// Reads the members of an object into a unit. A map would lose their order, and so the source.
struct Object<'a> {
    tags: &'a mut Tags,
    unit: &'a mut Unit,
}

impl<'de> DeserializeSeed<'de> for Object<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Object<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut members: M) -> Result<(), M::Error> {
        let mut nested = false;
        while let Some(Key(key)) = members.next_key()? {
            // Hugging Face data sets nest the languages under this key. An `id` beside it is the row's.
            if key == "translation" {
                self.unit.texts.retain(|&(tag, _)| self.tags.names[tag] != "id");
                members.next_value_seed(Object { tags: self.tags, unit: self.unit })?;
                nested = true;
                continue;
            }
            let text = match members.next_value()? {
                Value::String(text) => text,
                Value::Number(number) => number.to_string(),
                _ => String::new(),
            };
            if !(nested && key == "id") {
                self.unit.texts.push((self.tags.index(&key).map_err(de::Error::custom)?, text));
            }
        }
        Ok(())
    }
}

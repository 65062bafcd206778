//! The header of a catalogue, which is the translation of the empty message.

use std::path::Path;

use encoding_rs::Encoding;

use crate::readers::charset_parameter;

/// The value of a field, unless it is blank.
pub(super) fn field<'a>(header: &'a str, name: &str) -> Option<&'a str> {
    let mut fields = header.lines().filter_map(|line| line.split_once(':'));
    let (_, value) = fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?;
    Some(value.trim()).filter(|value| !value.is_empty())
}

pub(super) fn encoding(header: &str) -> Option<&'static Encoding> {
    charset_parameter(field(header, "Content-Type")?)
}

/// The language of the messages, if it is named.
pub(super) fn source_language(header: &str) -> Option<String> {
    tag(field(header, "X-Source-Language")?)
}

/// The language of the translations. Older catalogues tell it only by their place: `de/LC_MESSAGES/tar.mo`.
pub(super) fn target_language(header: &str, path: &Path) -> Option<String> {
    let installed =
        || path.parent().filter(|folder| folder.ends_with("LC_MESSAGES"))?.parent()?.file_name()?.to_str();
    tag(field(header, "Language").or_else(installed)?)
}

/// The tag of a POSIX locale such as `sr_RS.UTF-8@latin`.
fn tag(locale: &str) -> Option<String> {
    let parts = locale.split('@').map(|part| part.split('.').next().unwrap_or(part));
    (locale != "C").then(|| parts.collect::<Vec<_>>().join("-"))
}

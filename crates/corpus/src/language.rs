//! Language tags as files and users spell them: BCP 47, and POSIX locales such as `sr_RS@latin`.

use icu_locale::subtags::{Script, Variants, script};
use icu_locale::{LanguageIdentifier, Locale, LocaleCanonicalizer, LocaleExpander};

use crosslsa_core::{primary_language, same_language};

/// The canonical form of a tag, in which `eng` is `en` and `iw` is `he`.
fn parse(tag: &str) -> Option<LanguageIdentifier> {
    let mut locale = Locale::try_from_str(&tag.trim().replace(['_', '@'], "-")).ok()?;
    if !locale.extensions.is_empty() {
        return None;
    }
    // gettext names a script as BCP 47 names a variant.
    let script = match locale.id.variants.first().map(|variant| variant.as_str()) {
        Some("latin") => Some(script!("Latn")),
        Some("cyrillic") => Some(script!("Cyrl")),
        _ => None,
    };
    if script.is_some() {
        locale.id.script = script;
        locale.id.variants = Variants::new();
    }
    LocaleCanonicalizer::new_common().canonicalize(&mut locale);
    Some(locale.id)
}

/// The usual code of the language of `tag`: `en` for `EN-gb` and for `eng`.
pub fn canonical(tag: &str) -> String {
    let primary = primary_language(tag);
    parse(&primary).map_or(primary, |id| id.language.to_string())
}

/// The script that `tag` names, or else the one that is usual for its language and region.
pub(crate) fn script(tag: &str) -> Option<Script> {
    likely_script(parse(tag).or_else(|| parse(&primary_language(tag)))?)
}

fn likely_script(mut id: LanguageIdentifier) -> Option<Script> {
    LocaleExpander::new_common().maximize(&mut id);
    id.script
}

/// Whether `tag` says nothing but the language.
pub(crate) fn is_bare(tag: &str) -> bool {
    !tag.contains(['-', '_'])
}

/// Whether two tags differ only in case, or in `_` for `-`.
pub(crate) fn is_same_tag(a: &str, b: &str) -> bool {
    a.len() == b.len() && same_language(a, b)
}

/// Whether two tags can mean the same language: they agree in all that both say. `en` matches `en_US` and
/// `eng`, and `zh-Hant` matches `zh-TW` but not `zh-CN`.
pub(crate) fn matches(a: &str, b: &str) -> bool {
    fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
        a.is_none() || b.is_none() || a == b
    }
    if same_language(a, b) {
        return true;
    }
    let (Some(a), Some(b)) = (parse(a), parse(b)) else { return false };
    let script =
        |id: &LanguageIdentifier| id.script.or_else(|| id.region.and_then(|_| likely_script(id.clone())));
    a.language == b.language
        && agree(a.region, b.region)
        && agree(a.variants.first(), b.variants.first())
        && agree(script(&a), script(&b))
}

/// Which of `tags` is the language `wanted`: the same tag if there is one, or else one that matches, in
/// the same script if it can be.
pub(crate) fn find(tags: &[impl AsRef<str>], wanted: &str) -> Option<usize> {
    let matching = (0..tags.len()).filter(|&index| matches(tags[index].as_ref(), wanted));
    matching.min_by_key(|&index| {
        let tag = tags[index].as_ref();
        (!is_same_tag(tag, wanted), script(tag) != script(wanted))
    })
}

/// The length of the primary subtag, if the column or extension `name` has the form of a language tag.
/// Short suffixes pass, as in `en_src`. `is_valid` would be a variant of Icelandic, so that needs a hyphen.
pub(crate) fn tag_length(name: &str) -> Option<usize> {
    let mut subtags = name.split(['-', '_']);
    let primary = subtags.next()?;
    let is_short =
        |part: &str| (1..=4).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric());
    let is_primary = (2..=3).contains(&primary.len()) && primary.bytes().all(|b| b.is_ascii_alphabetic());
    let is_tag = is_primary && (subtags.all(is_short) || Locale::try_from_str(name).is_ok());
    is_tag.then_some(primary.len())
}

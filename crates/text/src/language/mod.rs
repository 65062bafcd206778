//! The language of a text: named by whatlang, learnt from many others, or judged against the text of two sides.

mod sides;
mod sorting;

use crosslsa_core::primary_language;
use whatlang::{Detector, Lang};

pub use self::sides::{Leaning, leanings};
pub use self::sorting::{Label, census, sort};
use crate::ceil_char_boundary;

/// The bytes from which a language is named, and the most texts that they are taken from.
const SAMPLE: usize = 2000;
const SAMPLED_TEXTS: usize = 16;
/// Fewer letters may be a name or a formula.
const FEWEST_LETTERS: usize = 12;

/// The ISO 639-1 code of each of whatlang's languages, with its own.
const CODES: &str = "af:afr ak:aka am:amh ar:ara az:aze be:bel bg:bul bn:ben ca:cat cs:ces cy:cym da:dan de:deu \
    el:ell en:eng eo:epo es:spa et:est fa:pes fi:fin fr:fra gu:guj he:heb hi:hin hr:hrv hu:hun hy:hye id:ind \
    it:ita ja:jpn jv:jav ka:kat km:khm kn:kan ko:kor la:lat lt:lit lv:lav mk:mkd ml:mal mr:mar my:mya nb:nob \
    ne:nep nl:nld or:ori pa:pan pl:pol pt:por ro:ron ru:rus si:sin sk:slk sl:slv sn:sna sr:srp sv:swe ta:tam \
    te:tel th:tha tk:tuk tl:tgl tr:tur uk:ukr ur:urd uz:uzb vi:vie yi:yid zh:cmn zu:zul";

/// Languages that whatlang knows in only one of their scripts.
const DIGRAPHIC: [Lang; 4] = [Lang::Srp, Lang::Uzb, Lang::Pan, Lang::Jpn];

/// The ISO 639-1 code of the language of `text`, if that is clear. A language that whatlang lacks may get the
/// code of a relative; [`leanings`] needs no names.
fn name(text: &str) -> Option<&'static str> {
    code(whatlang::detect(text).filter(whatlang::Info::is_reliable)?.lang())
}

/// What `texts` look like, such as `ru` or `Cyrillic script`, if they are clearly not in the language `tag`.
/// Nothing is said of a language that whatlang lacks.
pub fn contradiction(tag: &str, texts: &[impl AsRef<str>]) -> Option<String> {
    let claimed = named_by(tag)?;
    let sample = sample(texts);
    let found = whatlang::detect(&sample)?;
    if found.lang() == claimed || sample.chars().filter(|c| c.is_alphabetic()).count() < FEWEST_LETTERS {
        return None;
    }
    if found.script().langs().contains(&claimed) {
        let duel = Detector::with_allowlist(vec![claimed, found.lang()]).detect(&sample)?;
        let is_clear = found.is_reliable() && duel.is_reliable() && duel.lang() != claimed;
        return if is_clear { code(found.lang()).map(str::to_owned) } else { None };
    }
    // A tag such as `hi-Latn` says that the script is not the usual one.
    if DIGRAPHIC.contains(&claimed) || tag.split(['-', '_']).skip(1).any(|subtag| subtag.len() == 4) {
        return None;
    }
    Some(name(&sample).map_or_else(|| format!("{} script", found.script().name()), str::to_owned))
}

/// The code that [`sort`] gives to text in the language `tag`, unless whatlang lacks it.
pub fn label_of(tag: &str) -> Label {
    code(named_by(tag)?)
}

/// The language of `tag`, by its ISO 639-1 code where that is known: `de` for `de-AT` and for `deu`.
pub fn short_code(tag: &str) -> String {
    let primary = primary_language(tag);
    if primary.len() == 3
        && let Some(code) = label_of(&primary)
    {
        return code.to_owned();
    }
    primary
}

fn named_by(tag: &str) -> Option<Lang> {
    let primary = primary_language(tag);
    let codes = CODES.split(' ').find(|codes| codes.split(':').any(|code| code == primary))?;
    Lang::from_code(&codes[3..])
}

fn code(language: Lang) -> Option<&'static str> {
    CODES.split(' ').find_map(|codes| codes.strip_suffix(language.code())?.strip_suffix(':'))
}

/// The middles of some texts from all over `texts`. Their ends are often menus.
fn sample(texts: &[impl AsRef<str>]) -> String {
    let chosen = texts.iter().step_by(texts.len().div_ceil(SAMPLED_TEXTS).max(1));
    let share = SAMPLE / chosen.len().max(1);
    let mut sample = String::new();
    for text in chosen.map(AsRef::as_ref) {
        let start = text.len().saturating_sub(share) / 2;
        let middle = ceil_char_boundary(text, start)..ceil_char_boundary(text, start + share);
        sample.extend([&text[middle], " "]);
    }
    sample
}

#[cfg(test)]
mod tests {
    use super::*;

    const GERMAN: &str = "Der alte Mann ging jeden Morgen mit seinem Hund an den Fluss, und wenn die Sonne \
        schien, blieben sie dort bis zum Mittag. Niemand wusste, worüber er dann nachdachte.";

    #[test]
    fn every_language_has_its_code() {
        assert_eq!(
            Vec::from_iter(Lang::all().iter().filter(|&&language| code(language).is_none())),
            [&Lang::Eng; 0]
        );
        assert_eq!(name(GERMAN), Some("de"));
    }

    #[test]
    fn a_code_of_three_letters_is_shortened_if_it_can_be() {
        assert_eq!(["de-AT", "deu", "ENG_us", "gsw"].map(short_code), ["de", "de", "en", "gsw"]);
    }

    #[test]
    fn only_a_clear_mistake_contradicts_a_tag() {
        assert_eq!(contradiction("en-GB", &[GERMAN]).as_deref(), Some("de"));
        assert!(contradiction("en", &["наводнение в городе"]).is_some());
        for (tag, text) in
            [("de", GERMAN), ("deu", GERMAN), ("gsw", GERMAN), ("left", GERMAN), ("ru", "iPhone")]
        {
            assert_eq!(contradiction(tag, &[text]), None, "{tag}");
        }
        assert_eq!(contradiction("sr", &["Starac je svakog jutra išao na reku."]), None);
    }
}

//! Where sentences end: where ICU says so (UAX 29), but not after an abbreviation or at a wrapped line.

use icu_segmenter::SentenceSegmenter;

use crate::language::short_code;
use crate::spelling::romanise;

/// Abbreviations that stand before a name or a number. Those with no vowel, such as `Mrs`, need no listing.
const ABBREVIATIONS: &str = "approx avv capt cf col dott dra esq fig gen gov hon ing ir messrs mlle mme mons prof \
    rep rev sen sig sra srta ste vs bzw ca ggf vgl им проф тов ул डॉ";

/// The languages that write ordinals with a dot, as in `am 3. Oktober`.
const DOTTED_ORDINALS: &str = "bs cs da de et fi hr hu is lv nb nn no pl sk sl sr tr";

/// The mark that closes a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A full stop, or no mark.
    Stop,
    /// A question mark.
    Question,
    /// An exclamation mark.
    Exclamation,
}

/// Cuts all of `text`, which is in the language `tag`, into sentences. Each keeps the quotation marks and the
/// space that follow it. A blank line always ends one; a single line end is a space.
pub fn split<'a>(text: &'a str, tag: &str) -> Vec<(&'a str, Ending)> {
    let language = short_code(tag);
    let is_cased = text.contains(char::is_uppercase);
    let marked = mark_plainly(text, &language, is_cased);
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut has_letter = false;
    let mut last = 0;
    for end in SentenceSegmenter::new(Default::default()).segment_str(&marked) {
        has_letter |= text[last..end].contains(char::is_alphabetic);
        // All that stands between two words is judged together, as in `...?" "`.
        let before = text[last..end].trim_end_matches(|c: char| !is_in_word(c));
        let gap = last + before.len();
        last = end;
        // What has no letter, such as the `1.` of a list, goes with the sentence after it.
        if !has_letter || before.is_empty() {
            continue;
        }
        let next = text[gap..].find(char::is_alphanumeric).map_or(text.len(), |length| gap + length);
        let (between, after) = (&text[gap..next], &text[next..]);
        let goes_on = (is_cased && after.starts_with(char::is_lowercase))
            || (between.trim_end() == "." && is_abbreviation(before, after, &language));
        if after.is_empty() || between.matches('\n').count() > 1 || !goes_on {
            let end = if after.is_empty() { next } else { gap + closing_part(between) };
            sentences.push((&text[start..end], ending(between, &language)));
            start = end;
            has_letter = false;
        }
    }
    if start < text.len() {
        sentences.push((&text[start..], Ending::Stop));
    }
    sentences
}

/// `text`, byte for byte, with the marks that ICU does not know in ones that it does.
fn mark_plainly(text: &str, language: &str, is_cased: bool) -> String {
    let mut marked = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let body = line.trim_end_matches(['\r', '\n']);
        marked.push_str(body);
        let end = if body.trim_start().is_empty() { '\n' } else { ' ' };
        marked.extend(std::iter::repeat_n(end, line.len() - body.len()));
    }
    // The ellipsis, the Greek question mark and the Tibetan shad; and dashes, which open speech, but for
    // ICU carry a sentence on.
    let mut marks = vec![("…", "..."), ("\u{37e}", "؟"), ("།", "。"), ("—", "•"), ("–", "•"), ("-", "*")];
    if is_greek(language) {
        marks.push((";", "?"));
    }
    // ICU ends no sentence at a dot before a small letter, which is all that lower-cased text has.
    if !is_cased {
        // The Armenian full stop takes as many bytes, and always counts.
        marks.push((". ", "\u{589}"));
    }
    for (mark, plain) in marks {
        if marked.contains(mark) {
            marked = marked.replace(mark, plain);
        }
    }
    marked
}

fn is_greek(language: &str) -> bool {
    matches!(language, "el" | "gre")
}

/// Marks are a part of their word, but for `is_alphanumeric` only some are.
fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&c)
}

/// Whether a dot between `before` and `after` ends only a word.
fn is_abbreviation(before: &str, after: &str, language: &str) -> bool {
    let word = &before[before.trim_end_matches(is_in_word).len()..];
    let letters = word.chars().take(7).count();
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        let stands_alone = before[..before.len() - word.len()].ends_with(char::is_whitespace);
        return letters <= 2 && stands_alone && DOTTED_ORDINALS.split(' ').any(|other| other == language);
    }
    let is_capital = word.starts_with(char::is_uppercase);
    let is_title = is_capital && !word.ends_with(char::is_uppercase);
    let has_vowel = || word.chars().flat_map(romanise).any(|letter| b"aeiouy".contains(&letter));
    match letters {
        // An initial, but not the pronoun.
        1 if is_capital => !(word == "I" && language == "en"),
        1 => !has_vowel(),
        // `Mr. Smith`, `No. 5`.
        ..=4 if is_title && (!has_vowel() || after.starts_with(char::is_numeric)) => true,
        ..=6 => {
            let word = word.to_lowercase();
            ABBREVIATIONS.split(' ').any(|other| other == word)
        }
        _ => false,
    }
}

/// How many bytes of the marks `between` two sentences belong to the first.
fn closing_part(between: &str) -> usize {
    if let Some((line_end, _)) = between.match_indices('\n').skip(1).last() {
        return line_end + 1;
    }
    // Marks that touch the next word open it, as do these even before a space.
    let opens = between.find(['(', '[', '¿', '¡', '„', '「', '『', '（', '《']);
    let dash = between.rfind(" « ").or(between.rfind(" — ")).map(|space| space + 1);
    let touching = between.rsplit_once(char::is_whitespace).map(|(_, rest)| between.len() - rest.len());
    [opens, dash, touching.or(between.find('“'))].into_iter().flatten().min().unwrap_or(between.len())
}

fn ending(marks: &str, language: &str) -> Ending {
    let ending = marks.chars().find_map(|mark| match mark {
        '?' | '？' | '؟' | '፧' | '\u{37e}' => Some(Ending::Question),
        ';' if is_greek(language) => Some(Ending::Question),
        '!' | '！' => Some(Ending::Exclamation),
        _ => None,
    });
    ending.unwrap_or(Ending::Stop)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_split(tag: &str, expected: &[&str]) {
        let text = expected.concat();
        assert_eq!(Vec::from_iter(split(&text, tag).into_iter().map(|(sentence, _)| sentence)), expected);
    }

    #[test]
    fn titles_decimals_and_line_ends_close_no_sentence() {
        let expected = [
            ("Mrs. Hudson paid 3.50 for\r\nthe goose. ", Ending::Stop),
            ("«Vraiment ?» ", Ending::Question),
            ("是的。", Ending::Stop),
            ("Well!... ", Ending::Exclamation),
            ("\"It sank", Ending::Stop),
        ];
        let text = expected.map(|(sentence, _)| sentence).concat();
        assert_eq!(split(&text, "en"), expected);
        assert_eq!(split("", "en"), []);
    }

    #[test]
    fn a_short_name_is_no_abbreviation() {
        assert_split(
            "en",
            &["I met Tom. ", "He left. ", "So did I. ", "Prof. J. R. Lee of the U.S. Navy read No. 5."],
        );
        for tag in ["de", "deu"] {
            assert_split(tag, &["Er kam am 3. Oktober bzw. Montag. ", "Es war 1990. ", "Dann z. B. Regen."]);
        }
        assert_split("ru", &["Он жил на ул. Мира в г. Туле. ", "Это я. ", "Да."]);
    }

    #[test]
    fn paragraphs_lists_and_quotations_are_cut_where_a_reader_would() {
        assert_split("en", &["A heading\n\n", "1. Boil the water… ", "“Why?” she asked. ", "(No one knew.)"]);
        assert_split("fr", &["« Vraiment ? » ", "— Oui. ", "--Ah ! dit-il. ", "« Non. »"]);
        assert_split("zh", &["他说：“好。”", "“不！”", "她走了。"]);
        assert_split("el", &["Τι είναι; ", "Νερό."]);
        assert_split("en", &["it rained. ", "we left."]);
    }

    #[test]
    fn no_byte_is_lost() {
        let pieces = [
            "A", "b", "1", ". ", "?", "\n", "\r", " ", "…", "«", "。", "\u{301}", "\u{37e}", "(", "\u{2029}",
        ];
        for number in 0..pieces.len().pow(4) {
            let text = String::from_iter(
                (0..4).map(|place| pieces[number / pieces.len().pow(place) % pieces.len()]),
            );
            assert_eq!(String::from_iter(split(&text, "en").into_iter().map(|(sentence, _)| sentence)), text);
        }
    }
}

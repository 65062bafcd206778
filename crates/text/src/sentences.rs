//! Where sentences end, in any language that marks it.

/// A capitalised word of up to this many letters before a dot is a title or an initial.
const LONGEST_TITLE: usize = 3;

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

/// Cuts all of `text` into sentences. Each keeps the quotation marks and the space that follow it.
pub fn split(mut text: &str) -> impl Iterator<Item = (&str, Ending)> {
    std::iter::from_fn(move || {
        let (end, ending) = first_end(text).unwrap_or((text.len(), Ending::Stop));
        let sentence;
        (sentence, text) = text.split_at(end);
        (end > 0).then_some((sentence, ending))
    })
}

fn first_end(text: &str) -> Option<(usize, Ending)> {
    let mut from = 0;
    loop {
        // All that stands between two words is judged together, as in `...?" "`.
        let mark = from + text[from..].find(|c| ending(c, true).is_some())?;
        let before = text[..mark].trim_end_matches(|c: char| !c.is_alphanumeric());
        from = text[mark..].find(char::is_alphanumeric).map_or(text.len(), |length| mark + length);
        let gap = &text[before.len()..from];
        let is_title = gap.trim_end() == "." && ends_in_title(before);
        let dots_count = gap.contains(char::is_whitespace) && !is_title;
        if let Some(ending) = gap.chars().find_map(|c| ending(c, dots_count)) {
            let opening = text[mark..from].rsplit_once(char::is_whitespace).map_or(0, |(_, rest)| rest.len());
            return Some((from - opening, ending));
        }
    }
}

fn ending(mark: char, dots_count: bool) -> Option<Ending> {
    match mark {
        '?' | '？' | '؟' | '\u{37e}' | '፧' => Some(Ending::Question),
        '!' | '！' => Some(Ending::Exclamation),
        '。' | '｡' | '।' | '॥' | '۔' | '։' | '።' | '။' | '។' | '།' => Some(Ending::Stop),
        '.' | '…' | '．' if dots_count => Some(Ending::Stop),
        _ => None,
    }
}

fn ends_in_title(text: &str) -> bool {
    let word = &text[text.trim_end_matches(char::is_alphabetic).len()..];
    word.starts_with(char::is_uppercase) && word.chars().count() <= LONGEST_TITLE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_decimals_and_line_ends_close_no_sentence() {
        let expected = [
            ("Mrs. Hudson paid 3.50 for\nthe goose. ", Ending::Stop),
            ("«Vraiment ?» ", Ending::Question),
            ("是的。", Ending::Stop),
            ("Well!... ", Ending::Exclamation),
            ("\"It sank", Ending::Stop),
        ];
        let text = expected.map(|(sentence, _)| sentence).concat();
        assert_eq!(Vec::from_iter(split(&text)), expected);
        assert_eq!(split("").count(), 0);
    }
}

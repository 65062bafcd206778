//! Subtitles in SRT and WebVTT: what is said, without numbers, times and styles.

use crosslsa_core::{Corpus, Error, Monitor, Result, Segment, Source};

use super::prose::{self, LINE, PARAGRAPH};
use super::{Format, Holds, html, one_document};
use crate::Text;

// The two differ in name alone: files are often called one and written as the other.
pub(super) const SRT: Format = Format {
    name: "srt",
    summary: "SubRip subtitles, as one document",
    extensions: &["srt"],
    holds: Holds::Text,
    read,
};
pub(super) const VTT: Format =
    Format { name: "vtt", summary: "WebVTT subtitles, as one document", extensions: &["vtt"], ..SRT };

/// Subtitles have punctuation if one cue in so many ends a sentence.
const PUNCTUATED: usize = 10;

/// The most lines that captions keep on the screen as they roll up.
const ROLLING_LINES: usize = 3;

/// The lines of one cue, as they are written.
type Cue<'a> = Vec<&'a str>;

fn read(source: Source, languages: &[String], _: &Monitor) -> Result<Corpus> {
    one_document(source, languages, |source| {
        let path = source.path.clone();
        let text = Text::new(source).into_document()?;
        match cues(&text) {
            cues if cues.is_empty() && !text.trim().is_empty() && !text.starts_with("WEBVTT") => {
                Err(Error::in_file(path, "no line gives a cue's times, as in 00:00:01,000 --> 00:00:02,500"))
            }
            cues => Ok(document(&cues)),
        }
    })
}

fn cues(text: &str) -> Vec<Cue<'_>> {
    let is_vtt = text.trim_start().starts_with("WEBVTT");
    let mut cues: Vec<Cue> = Vec::new();
    let mut lines = text.lines().map(|line| line.trim_start_matches('\u{feff}')).peekable();
    // Whether the lines belong to a cue, and whether the last one was blank.
    let (mut in_cue, mut after_blank) = (false, true);
    while let Some(line) = lines.next() {
        let is_number = line.trim().parse::<u64>().is_ok();
        let precedes_times = lines.peek().is_some_and(|next| is_timing(next));
        let first_word = line.split_whitespace().next().unwrap_or_default();
        if is_timing(line) {
            cues.push(Vec::new());
            in_cue = true;
        } else if is_vtt && after_blank && ["NOTE", "STYLE", "REGION", "WEBVTT"].contains(&first_word) {
            in_cue = false;
        } else if precedes_times && (is_number || after_blank && is_vtt) {
            // The name of the next cue.
        } else if first_word.is_empty() {
            // In a file whose line ends were doubled, a blank line follows that name.
            let next_number = cues.len() + 1;
            if precedes_times && let Some(cue) = cues.last_mut() {
                cue.pop_if(|last| last.trim().parse() == Ok(next_number));
            }
        } else if in_cue && let Some(cue) = cues.last_mut() {
            cue.push(line);
        }
        after_blank = first_word.is_empty();
    }
    cues
}

/// Whether `line` starts as `00:01:02,500 --> 00:01:04,000` does.
fn is_timing(line: &str) -> bool {
    let is_time =
        |time: &str| time.contains(':') && time.chars().all(|c| c.is_ascii_digit() || ":,. -".contains(c));
    line.split_once("-->").is_some_and(|(start, _)| is_time(start.trim()))
}

/// Each cue is a line. Those that share a sentence are one paragraph, and each speaker's turn starts one.
fn document(cues: &[Cue]) -> Segment {
    let lines = |cue: &Cue| cue.iter().map(|line| plain(line)).filter(|line| !line.is_empty()).collect();
    let said = without_repeats(cues.iter().map(lines).collect());
    let is_finished = |cue: &&Vec<String>| cue.last().is_some_and(|line| ends_sentence(line));
    let is_punctuated = PUNCTUATED * said.iter().filter(is_finished).count() >= said.len();
    let mut gathered = String::new();
    for cue in &said {
        for (index, line) in cue.iter().enumerate() {
            let turn = line
                .strip_prefix(['-', '–', '—'])
                .filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
            let goes_on = line.trim_start_matches(['.', '…', ' ']).starts_with(char::is_lowercase);
            gathered.push_str(match turn {
                Some(_) => PARAGRAPH,
                None if index > 0 => " ",
                None if is_punctuated && (goes_on || !ends_sentence(&gathered)) => LINE,
                None => PARAGRAPH,
            });
            gathered.push_str(turn.unwrap_or(line));
        }
    }
    prose::document(&gathered)
}

/// The cues that say something new. Captions that roll up start with the last lines of the cue before.
fn without_repeats(mut cues: Vec<Vec<String>>) -> Vec<Vec<String>> {
    let repeated = |pair: &[Vec<String>]| {
        (1..=pair[1].len().min(ROLLING_LINES))
            .rev()
            .find(|&lines| pair[0].ends_with(&pair[1][..lines]))
            .unwrap_or(0)
    };
    let repeats: Vec<usize> = cues.windows(2).map(repeated).collect();
    // In other subtitles, what is shown twice is said twice.
    if 2 * repeats.iter().filter(|&&lines| lines > 0).count() > cues.len() {
        cues.iter_mut().skip(1).zip(repeats).for_each(|(cue, lines)| _ = cue.drain(..lines));
    }
    cues.retain(|cue| !cue.is_empty());
    cues
}

/// Whether `text` ends with the end of a sentence, a song's line or the name of a sound.
fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end_matches(['"', '\'', '”', '’', '»', '」', ' ']);
    text.ends_with(['.', '!', '?', '…', '。', '！', '？', '؟', '।', '♪', ']', ')'])
}

/// `line` without its tags, such as `<i>`, `<v Ana>`, `<00:01.500>` and `{\an8}`, and with its entities read.
fn plain(mut line: &str) -> String {
    let mut markup = String::new();
    while let Some(at) = line.find(['<', '{']) {
        markup.push_str(&line[..at]);
        let rest = &line[at + 1..];
        let is_tag = line[at..].starts_with('<');
        let end = rest
            .find(if is_tag { ['>', '<'] } else { ['}', '{'] })
            .filter(|&end| rest[end..].starts_with(['>', '}']));
        line = match end.map(|end| rest.split_at(end)) {
            Some((inside, after)) if !is_tag && inside.starts_with('\\') => &after[1..],
            // Only these tags change the text, as they do in HTML.
            Some((inside, after))
                if is_tag && inside.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/') =>
            {
                if ["rt", "/rt", "ruby", "/ruby", "br", "br/"].contains(&inside) {
                    markup.extend(["<", inside, ">"]);
                }
                &after[1..]
            }
            _ => {
                markup.push_str(if is_tag { "&lt;" } else { "{" });
                rest
            }
        };
    }
    markup.push_str(line);
    let text = if markup.contains(['<', '&']) { html::visible_text(&markup) } else { markup };
    text.replace("\\N", " ").trim().to_owned()
}

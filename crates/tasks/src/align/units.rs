//! A bead as a unit of a translation memory.

use crosslsa_core::{Code, CodeKind, Segment};

use super::{Bead, Document};

/// The two sides of `bead`, each on one line, with the codes that stood in them.
pub(crate) fn unit(document: &Document, bead: &Bead, number: usize) -> Segment {
    let whole = &document.segment;
    let mut unit = Segment { id: number.to_string(), document: Some(whole.id.clone()), ..Segment::default() };
    for (side, text) in whole.texts.iter().enumerate() {
        let bytes = document.bytes(bead, side);
        // A code between two sentences goes with the first if it closes something.
        let is_inside = |code: &&Code| match code.kind {
            CodeKind::End(_) => code.range.start > bytes.start && code.range.start <= bytes.end,
            _ => {
                bytes.contains(&code.range.start) || code.range.start == bytes.end && bytes.end == text.len()
            }
        };
        let start = bytes.end - text[bytes.clone()].trim_start().len();
        let end = start + text[start..bytes.end].trim_end().len();
        let mut own = String::new();
        let mut done = start;
        for code in whole.codes.iter().filter(|code| code.side == side).filter(is_inside) {
            let [from, to] = [code.range.start, code.range.end].map(|at| at.clamp(done, end));
            own.push_str(&one_line(&text[done..from]));
            unit.codes.push(Code { range: own.len()..own.len() + to - from, ..code.clone() });
            own.push_str(&text[from..to]);
            done = to;
        }
        unit.texts.push(own + &one_line(&text[done..end]));
    }
    unit
}

/// `text` with each line end, and the space around it, as one space; or as none between two characters of a
/// script that has no spaces.
pub(super) fn one_line(text: &str) -> String {
    let is_wide = |c: char| matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    let mut line = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\n') {
        line.push_str(before.trim_end());
        rest = after.trim_start();
        if !(line.ends_with(is_wide) && rest.starts_with(is_wide)) {
            line.push(' ');
        }
    }
    line + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_stay_with_their_sentence_when_lines_are_joined() {
        let code =
            |at: usize, kind, native: &str| Code { side: 0, range: at..at, kind, native: native.to_owned() };
        let segment = Segment {
            texts: vec!["Go\n  home. Now.".to_owned(), "回\n家。现在。".to_owned()],
            codes: vec![
                code(5, CodeKind::Start(1), "<b>"),
                code(11, CodeKind::End(1), "</b>"),
                code(11, CodeKind::Accelerator, "_"),
            ],
            ..Segment::default()
        };
        let document =
            Document { segment, sentences: [vec![0..11, 11..15], vec![0..10, 10..19]], beads: Vec::new() };
        let written = |at: usize| {
            let unit = unit(&document, &Bead { sentences: [at..at + 1, at..at + 1], probability: 1.0 }, 1);
            [0, 1].map(|side| unit.written(side).into_owned())
        };
        assert_eq!([written(0), written(1)], [["Go <b>home.</b>", "回家。"], ["_Now.", "现在。"]]);
    }
}

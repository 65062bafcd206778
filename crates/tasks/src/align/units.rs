//! A bead as a unit of a translation memory.

use crosslsa_core::{Code, CodeKind, Segment};

use super::{Bead, Document};

/// Makes units of the beads of one document.
pub(crate) struct Units<'a> {
    document: &'a Document,
    /// Those of each side, in order.
    codes: [Vec<&'a Code>; 2],
}

impl<'a> Units<'a> {
    pub fn new(document: &'a Document) -> Self {
        let codes =
            [0, 1].map(|side| document.segment.codes.iter().filter(|code| code.side == side).collect());
        Self { document, codes }
    }

    /// The two sides of `bead`, each on one line, with the codes that stood in them. It has no id yet.
    pub fn of(&self, bead: &Bead) -> Segment {
        let whole = &self.document.segment;
        let mut unit = Segment { document: Some(whole.id.clone()), ..Segment::default() };
        for (side, (text, codes)) in whole.texts.iter().zip(&self.codes).enumerate() {
            let bytes = self.document.bytes(bead, side);
            let first = codes.partition_point(|code| code.range.start < bytes.start);
            let near = codes[first..].iter().copied().take_while(|code| code.range.start <= bytes.end);
            // A code between two sentences goes with the first if it closes something.
            let is_inside = |code: &&Code| match code.kind {
                CodeKind::End(_) => code.range.start > bytes.start,
                _ => code.range.start < bytes.end || bytes.end == text.len(),
            };
            let start = bytes.end - text[bytes.clone()].trim_start().len();
            let end = start + text[start..bytes.end].trim_end().len();
            let mut own = String::new();
            let mut done = start;
            for code in near.filter(is_inside) {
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
            let unit =
                Units::new(&document).of(&Bead { sentences: [at..at + 1, at..at + 1], probability: 1.0 });
            [0, 1].map(|side| unit.written(side).into_owned())
        };
        assert_eq!([written(0), written(1)], [["Go <b>home.</b>", "回家。"], ["_Now.", "现在。"]]);
    }
}

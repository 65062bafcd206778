//! The text of a picture. SVG breaks no lines, so that is done here, and no label is ever cut.

/// The width of every picture, and the margin inside it.
pub(crate) const WIDTH: f64 = 360.0;
pub(crate) const MARGIN: f64 = 12.0;
/// From one baseline to the next.
pub(crate) const LINE: f64 = 15.0;
const FONT_SIZE: f64 = 11.0;
/// How much wider a heading is than other text.
const BOLD: f64 = 1.25;

/// One line, at its anchor and baseline.
pub(crate) struct Line {
    pub x: f64,
    pub y: f64,
    pub text: String,
}

/// Hands out baselines from the top of a picture down.
pub(crate) struct Cursor {
    /// The last baseline.
    pub y: f64,
}

impl Cursor {
    pub fn top() -> Self {
        Self { y: 2.0 }
    }

    /// Sets `text` at `x`, on as many lines as it takes to fit in `room`.
    pub fn text(&mut self, text: &str, x: f64, room: f64) -> Vec<Line> {
        let line = |text: &str| {
            self.y += LINE;
            Line { x, y: self.y, text: text.to_owned() }
        };
        wrap(text, room).into_iter().map(line).collect()
    }

    /// Sets bold `text` across the picture.
    pub fn heading(&mut self, text: &str) -> Vec<Line> {
        self.text(text, MARGIN, (WIDTH - 2.0 * MARGIN) / BOLD)
    }
}

/// The width of `text` in a broad sans-serif font. The reader's own is not known, so it errs on the wide side.
pub(crate) fn width(text: &str) -> f64 {
    text.chars().map(advance).sum()
}

fn advance(character: char) -> f64 {
    let ems = match character {
        ' ' | '.' | ',' | ':' | ';' | '/' | '\'' | 'i' | 'j' | 'l' => 0.34,
        '(' | ')' | '-' | 'f' | 'r' | 't' => 0.42,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 1.0,
        'a'..='z' | '0'..='9' | '_' => 0.64,
        '\u{300}'..='\u{36f}' => 0.0,
        // The scripts of East Asia, and emoji.
        '\u{2e80}'.. => 1.1,
        _ => 0.8,
    };
    ems * FONT_SIZE
}

/// Lines that end after a space or a separator of paths and specs, or anywhere if there is none.
fn wrap(mut text: &str, room: f64) -> Vec<&str> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let mut used = 0.0;
        let overflow = text.char_indices().find(|&(at, character)| {
            used += advance(character);
            at > 0 && used > room
        });
        let end = match overflow {
            Some((at, _)) => {
                text[..at].rfind([' ', '/', '\\', ',', ':', '_', '-']).map_or(at, |last| last + 1)
            }
            None => text.len(),
        };
        lines.push(&text[..end]);
        text = &text[end..];
    }
    lines
}

/// A measured number as every table and chart shows it: to three figures, or two and an exponent if it is tiny.
pub fn rounded(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        ..0.001 => format!("{number:.1e}"),
        // The exponent is that of the rounded number, so that 0.9996 has no more decimals than 1 does.
        size => format!("{number:.*}", (2.0 - (size / 0.9995).log10().floor()).max(0.0) as usize),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_loses_nothing_and_every_line_fits() {
        for text in ["corpora/news/2020/first-draft/en.txt", &"W".repeat(90), &"新闻".repeat(30)] {
            let lines = wrap(text, 100.0);
            assert_eq!(lines.concat(), text);
            assert!(lines.len() > 1 && lines.iter().all(|line| width(line) <= 100.0), "{lines:?}");
        }
        assert_eq!(wrap("corpora/news/english.txt", 100.0), ["corpora/news/", "english.txt"]);
    }

    #[test]
    fn numbers_have_three_figures() {
        let shown = [0.0, 6e-6, 0.010_74, 0.4826, 0.9996, -12.34, 4321.6].map(rounded);
        assert_eq!(shown, ["0", "6.0e-6", "0.0107", "0.483", "1.00", "-12.3", "4322"]);
    }
}

//! Horizontal bar charts, as SVG.

use askama::Template;

use crate::Style;
use crate::label::{self, Cursor, Line, MARGIN, WIDTH};

/// The height of a bar with its gap.
const ROW: f64 = 17.0;
/// If a label is wider than this, all stand above their bars instead of beside them.
const WIDEST_BESIDE: f64 = 110.0;

/// Labelled bars under a title. Each group is scaled to its own longest bar.
#[derive(Clone, Debug)]
pub struct Bars {
    title: String,
    groups: Vec<(Option<String>, Vec<Bar>)>,
}

#[derive(Clone, Debug)]
struct Bar {
    label: String,
    style: Style,
    length: f64,
    note: String,
    interval: Option<[f64; 2]>,
}

impl Bar {
    fn reach(&self) -> f64 {
        self.interval.map_or(self.length, |[_, high]| high.max(self.length))
    }
}

impl Bars {
    /// An empty chart.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), groups: vec![(None, Vec::new())] }
    }

    /// Starts a group.
    pub fn group(mut self, heading: impl Into<String>) -> Self {
        self.groups.push((Some(heading.into()), Vec::new()));
        self
    }

    /// Adds a bar, with a short `note` at its end. A length that is not positive leaves only the note.
    pub fn bar(
        mut self,
        label: impl Into<String>,
        style: Style,
        length: f64,
        note: impl Into<String>,
    ) -> Self {
        let length = if length.is_finite() { length.max(0.0) } else { 0.0 };
        if let Some((_, bars)) = self.groups.last_mut() {
            bars.push(Bar { label: label.into(), style, length, note: note.into(), interval: None });
        }
        self
    }

    /// Draws an interval across the end of the last bar.
    pub fn interval(mut self, ends: [f64; 2]) -> Self {
        if let Some(bar) = self.groups.last_mut().and_then(|(_, bars)| bars.last_mut()) {
            bar.interval = Some(ends.map(|end| end.max(0.0)));
        }
        self
    }

    /// The picture, which stands alone as a file or inside a page.
    pub fn to_svg(&self) -> String {
        let widest = |text: fn(&Bar) -> &str| {
            let bars = self.groups.iter().flat_map(|(_, bars)| bars);
            bars.map(|bar| label::width(text(bar))).fold(0.0, f64::max).round() + 4.0
        };
        let labels = widest(|bar| &bar.label);
        let is_beside = labels <= WIDEST_BESIDE;
        let left = if is_beside { MARGIN + labels } else { MARGIN };
        let room = (WIDTH - MARGIN / 2.0 - left - widest(|bar| &bar.note)).max(0.0);

        let mut cursor = Cursor::top();
        let mut headings = cursor.heading(&self.title);
        let mut rows = Vec::new();
        for (heading, bars) in &self.groups {
            if let Some(heading) = heading {
                cursor.y += 6.0;
                headings.extend(cursor.heading(heading));
            }
            let longest = bars.iter().map(Bar::reach).fold(f64::MIN_POSITIVE, f64::max);
            let scaled = |length: f64| (length / longest * room * 10.0).ceil() / 10.0;
            for bar in bars {
                let label = if is_beside {
                    vec![Line { x: left - 4.0, y: cursor.y + ROW, text: bar.label.clone() }]
                } else {
                    cursor.y += 4.0;
                    let lines = cursor.text(&bar.label, MARGIN, WIDTH - 2.0 * MARGIN);
                    cursor.y -= 2.0;
                    lines
                };
                cursor.y += ROW;
                rows.push(Row {
                    bar,
                    label,
                    y: cursor.y,
                    width: scaled(bar.length),
                    interval: bar.interval.map(|ends| ends.map(|end| (left + scaled(end)).round())),
                    note_x: (left + scaled(bar.reach()) + 4.0).round(),
                });
            }
        }
        crate::render(&Svg { title: &self.title, left, is_beside, height: cursor.y + MARGIN, headings, rows })
    }
}

struct Row<'a> {
    bar: &'a Bar,
    label: Vec<Line>,
    /// The baseline.
    y: f64,
    width: f64,
    interval: Option<[f64; 2]>,
    note_x: f64,
}

#[derive(Template)]
#[template(path = "bars.svg", escape = "html")]
struct Svg<'a> {
    title: &'a str,
    left: f64,
    is_beside: bool,
    height: f64,
    headings: Vec<Line>,
    rows: Vec<Row<'a>>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_are_in_proportion_within_their_group() {
        let bar = |bars: Bars, length| bars.bar("<a>", Style::nth(0), length, "n");
        let svg = bar(bar(bar(bar(Bars::new("t"), 4.0), 1.0), f64::NAN).group("g"), 0.5).to_svg();
        let widths =
            svg.split("<rect x=").skip(1).map(|rest| rest.split('"').nth(5).unwrap().parse().unwrap());
        assert_eq!(widths.collect::<Vec<f64>>(), [302.0, 75.5, 0.0, 302.0]);
        assert!(!svg.contains("<a>"));
    }
}

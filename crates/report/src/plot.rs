//! Line and scatter plots, as SVG.

use askama::Template;

use crate::axis::Scale;
use crate::label::{self, Cursor, LINE, Line, MARGIN, WIDTH};
use crate::{Axis, Style};

/// The right edge of the frame, and its height.
const RIGHT: f64 = 342.0;
const HEIGHT: f64 = 170.0;
/// The room that a sample of a line takes in the legend, before its name.
const SAMPLE: f64 = 33.0;
/// More markers than this on a line would hide it.
const MARKERS_ON_A_LINE: usize = 24;

/// Named points, drawn in one style.
#[derive(Clone, Debug)]
pub struct Series {
    name: String,
    style: Style,
    /// The points of a stroke are joined.
    strokes: Vec<Vec<(f64, f64)>>,
}

impl Series {
    /// Points joined in the order given.
    pub fn line(name: impl Into<String>, style: Style, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::strokes(name, style, [points])
    }

    /// Points that are not joined.
    pub fn scatter(
        name: impl Into<String>,
        style: Style,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self::strokes(name, style, points.into_iter().map(|point| [point]))
    }

    /// A grey line without markers, which runs through the points of other series.
    pub fn outline(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::line(name, Style::OUTLINE, points)
    }

    /// Several separate lines under one name.
    pub fn strokes(
        name: impl Into<String>,
        style: Style,
        strokes: impl IntoIterator<Item = impl IntoIterator<Item = (f64, f64)>>,
    ) -> Self {
        Self { name: name.into(), style, strokes: strokes.into_iter().map(Vec::from_iter).collect() }
    }

    /// The SVG paths of its lines and of its markers.
    fn paths(&self, x: &Scale, y: &Scale) -> (String, String) {
        let (mut lines, mut markers) = (String::new(), String::new());
        for stroke in &self.strokes {
            let points = stroke
                .iter()
                .filter_map(|point| Some(format!("{} {}", x.position(point.0)?, y.position(point.1)?)));
            let points: Vec<String> = points.collect();
            if points.len() > 1 {
                lines.extend(["M", &points.join("L")]);
            }
            if self.style.marker.is_empty() {
                continue;
            }
            for point in points.iter().step_by(points.len().div_ceil(MARKERS_ON_A_LINE).max(1)) {
                markers.extend(["M", point, self.style.marker]);
            }
        }
        (lines, markers)
    }
}

/// Series on a pair of axes. Points that an axis cannot show, such as NaN, are left out.
#[derive(Clone, Debug)]
pub struct Plot {
    title: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
}

impl Plot {
    /// An empty plot.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, series: Vec::new() }
    }

    /// Adds a series.
    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// The picture, which stands alone as a file or inside a page.
    pub fn to_svg(&self) -> String {
        let points = || self.series.iter().flat_map(|series| series.strokes.iter().flatten());
        let mut cursor = Cursor::top();
        let title = cursor.heading(&self.title);
        let y_label = cursor.text(&self.y.label, MARGIN, WIDTH - 2.0 * MARGIN);
        let top = cursor.y + 12.0;
        let bottom = top + HEIGHT;

        let y = self.y.scale(points().map(|point| point.1), bottom, top);
        let y_ticks = y.ticks(|_| LINE);
        let widest = y_ticks.iter().map(|(_, text)| label::width(text)).fold(20.0, f64::max);
        let left = (MARGIN + widest + 4.0).round();
        let x = self.x.scale(points().map(|point| point.0), left, RIGHT);
        let mut x_ticks = x.ticks(|text| label::width(text) + 6.0);
        x_ticks.retain(|(at, text)| at + label::width(text) / 2.0 <= WIDTH);

        cursor.y = bottom + LINE;
        let x_label = cursor.text(&self.x.label, (left + RIGHT) / 2.0, RIGHT - left);
        cursor.y += 4.0;
        let drawn = self.draw(&x, &y, &mut cursor);
        let height = cursor.y + MARGIN;
        crate::render(&Svg {
            plot: self,
            title,
            x_label,
            y_label,
            left,
            top,
            bottom,
            height,
            x_ticks,
            y_ticks,
            drawn,
        })
    }

    /// Each series with its place in the legend, where short names share a row.
    fn draw(&self, x: &Scale, y: &Scale, cursor: &mut Cursor) -> Vec<Drawn<'_>> {
        let mut drawn = Vec::new();
        let mut free = WIDTH;
        for series in &self.series {
            let width = (SAMPLE + label::width(&series.name)).ceil();
            if free + width <= WIDTH - MARGIN {
                cursor.y -= LINE;
            } else {
                free = MARGIN;
            }
            let sample = (free, cursor.y + LINE - 4.0);
            let name = cursor.text(&series.name, free + SAMPLE, WIDTH - MARGIN - free - SAMPLE);
            cursor.y = cursor.y.max(sample.1 + 4.0);
            free += width + 10.0;
            let (lines, markers) = series.paths(x, y);
            drawn.push(Drawn { series, lines, markers, sample, name });
        }
        drawn
    }
}

struct Drawn<'a> {
    series: &'a Series,
    lines: String,
    markers: String,
    sample: (f64, f64),
    name: Vec<Line>,
}

#[derive(Template)]
#[template(path = "plot.svg", escape = "html")]
struct Svg<'a> {
    plot: &'a Plot,
    title: Vec<Line>,
    x_label: Vec<Line>,
    y_label: Vec<Line>,
    /// The edges of the frame.
    left: f64,
    top: f64,
    bottom: f64,
    height: f64,
    x_ticks: Vec<(f64, String)>,
    y_ticks: Vec<(f64, String)>,
    drawn: Vec<Drawn<'a>>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_land_in_proportion_and_bad_ones_are_left_out() {
        let points = [(0.0, 1.0), (1.0, 10.0), (1.5, f64::NAN), (1.6, 0.0), (2.0, 100.0)];
        let plot =
            Plot::new("t", Axis::linear("x"), Axis::log("y")).with(Series::line("s", Style::nth(0), points));
        let svg = plot.to_svg();
        // The middle point is the frame's centre, and the ends lie 4/108 of it inside the corners.
        assert!(svg.contains("M48.3 207.7L189.5 129L330.7 50.3\""), "{svg}");
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
    }
}

//! Where two texts match, and the paper's dimensions, as plots.

use crosslsa_report::{Axis, Plot, Series, Style};

use super::findings::names;
use super::{Comparison, Identification};

/// A gap below this share of its text is too small to see, and does not break the line.
const VISIBLE: f64 = 0.002;

/// Every plot, with a file name for it.
pub fn plots(found: &Identification) -> Vec<(String, Plot)> {
    let spans = found.comparisons.iter().filter(|pair| !pair.judgement.spans.is_empty());
    let spans = spans
        .map(|pair| (format!("spans-{}-{}.svg", pair.source + 1, pair.target + 1), matching(found, pair)));
    let dimensions =
        dimensions(found).zip(1..).map(|(plot, number)| (format!("dimension-{number:02}.svg"), plot));
    spans.chain(dimensions).collect()
}

/// The place of each matching passage in the target against its place in the source.
pub(super) fn matching(found: &Identification, pair: &Comparison) -> Plot {
    let names = names(found);
    let [x, y] = [pair.source, pair.target].map(|text| {
        Axis::linear(format!("words into {}", names[text]))
            .including(0.0)
            .including(found.texts[text].words as f64)
    });
    let strokes = strokes(found, pair).into_iter().map(|stroke| stroke.map(Into::into));
    Plot::new("Where the texts match", x, y).with(Series::strokes(
        "matching passages",
        Style::nth(0).plain(),
        strokes,
    ))
}

/// The first and last point of each run of matches that has no visible gap, or of each span if there are no matches.
fn strokes(found: &Identification, pair: &Comparison) -> Vec<[[f64; 2]; 2]> {
    if pair.judgement.matches.is_empty() {
        let words = pair.judgement.spans.iter().map(|span| [&span.source.words, &span.target.words]);
        return words
            .map(|words| [words.map(|run| run.start as f64), words.map(|run| run.end as f64)])
            .collect();
    }
    let texts = [pair.source, pair.target].map(|text| &found.texts[text]);
    let mut strokes: Vec<[[f64; 2]; 2]> = Vec::new();
    for tokens in pair.judgement.matches.iter().map(|found| &found.tokens) {
        let start = [0, 1].map(|side| texts[side].running.words_before(tokens[side].start));
        let end = [0, 1].map(|side| texts[side].running.words_before(tokens[side].end));
        let touches = |last: &[f64; 2]| {
            (0..2).all(|side| (start[side] - last[side]).abs() < VISIBLE * texts[side].words as f64)
        };
        match strokes.last_mut() {
            Some([_, last]) if touches(last) => *last = end,
            _ => strokes.push([start, end]),
        }
    }
    strokes
}

/// The paper's figures: a panel for each dimension, a line for each text.
pub(super) fn dimensions(found: &Identification) -> impl Iterator<Item = Plot> {
    let styles = Style::for_languages(found.texts.iter().map(|text| text.language.as_str()));
    let names = names(found);
    let rank = found.texts.iter().map(|text| text.coordinates.rows()).min().unwrap_or(0);
    (0..rank).map(move |dimension| {
        let plot = Plot::new(
            format!("Dimension {}", dimension + 1),
            Axis::linear("passage").whole(),
            Axis::linear("coordinate"),
        );
        found.texts.iter().zip(&names).zip(&styles).fold(plot, |plot, ((text, name), &style)| {
            let points = (1..).map(f64::from).zip(text.coordinates.row(dimension).iter().copied());
            plot.with(Series::line(name, style, points))
        })
    })
}

//! The findings in words, as plots and as a page.

use std::path::Path;

use crosslsa_core::{Result, Table, output, row};
use crosslsa_report::{Axis, Page, Plot, Series, Style};

use super::{
    Comparison, Identification, MATE_THRESHOLD, Span, Stretch, TERMS_TO_RULE_OUT, Verdict, WORDS_TO_RULE_OUT,
};

/// Spans that hold less of a text than this are said to be a part of it.
const WHOLE: f64 = 0.9;

/// The verdict on two texts, in a plain sentence.
pub fn sentence(found: &Identification, comparison: &Comparison) -> String {
    let [source, target] = [comparison.source, comparison.target].map(|text| &found.texts[text]);
    let both = format!("{} ({}) and {} ({})", source.origin, source.language, target.origin, target.language);
    let judgement = &comparison.judgement;
    let p = match judgement.p_value {
        ..0.0001 => "p < 0.0001".to_owned(),
        p => format!("p = {p:.4}"),
    };
    let covered = |stretch: fn(&Span) -> &Stretch, words: usize| {
        judgement.spans.iter().map(|span| stretch(span).words.len()).sum::<usize>() as f64 / words as f64
    };
    let shares = [covered(|span| &span.source, source.words), covered(|span| &span.target, target.words)];
    match judgement.verdict {
        Verdict::Parallel if shares[0].min(shares[1]) >= WHOLE => {
            format!("Parallel: {both} are versions of one text ({p}).")
        }
        Verdict::Parallel => {
            let [first, second] = shares.map(|share| (100.0 * share).ceil().min(100.0));
            format!(
                "Parallel in part: of {both}, {first}% of the first matches {second}% of the second ({p})."
            )
        }
        Verdict::NotParallel => {
            format!("Not parallel: {both} have no stretch that was found to match ({p}).")
        }
        Verdict::TooShort => format!(
            "Too short to judge: {both} have {} and {} words, and ruling out a translation takes \
             {WORDS_TO_RULE_OUT} a side, {TERMS_TO_RULE_OUT} of them different.",
            source.words, target.words
        ),
    }
}

/// Writes the [`page`] to the file `report` and the [`plots`] into `directory`.
pub fn save(found: &Identification, report: Option<&Path>, directory: Option<&Path>) -> Result<()> {
    if let Some(path) = report {
        output::write(path, |out| out.write_all(page(found).to_html().as_bytes()))?;
    }
    if let Some(directory) = directory {
        for (name, plot) in plots(found) {
            output::write(&directory.join(name), |out| out.write_all(plot.to_svg().as_bytes()))?;
        }
    }
    Ok(())
}

/// Every plot, with a file name for it.
pub fn plots(found: &Identification) -> Vec<(String, Plot)> {
    let spans = span_plots(found)
        .map(|(pair, plot)| (format!("spans-{}-{}.svg", pair.source + 1, pair.target + 1), plot));
    let dimensions =
        dimension_plots(found).zip(1..).map(|(plot, number)| (format!("dimension-{number:02}.svg"), plot));
    spans.chain(dimensions).collect()
}

/// The report: the verdicts, then the plots and tables behind them.
pub fn page(found: &Identification) -> Page {
    let sentences = found.comparisons.iter().map(|comparison| sentence(found, comparison));
    let mut page = sentences.fold(Page::new("Is it a translation?"), Page::lead);
    if found.comparisons.iter().any(|comparison| !comparison.judgement.spans.is_empty()) {
        page = page
            .heading("Which parts match")
            .paragraph(
                "Each line joins the start of a matching span to its end. \
                 A whole translation runs from corner to corner.",
            )
            .plots(span_plots(found).map(|(_, plot)| plot))
            .table(&span_table(found));
    }
    let texts =
        found.texts.iter().map(|text| row![&text.name, &text.origin, text.words, text.coordinates.columns()]);
    page.heading("The figures")
        .paragraph(format!(
            "The p-value bounds how often unrelated texts agree this well; at {} or less the texts are called parallel. \
             Closeness is the share of both texts that has a counterpart, with its 95% interval from low to high. \
             Rank orders the translations of one source by it.",
            found.options.alpha
        ))
        .table(&found.verdicts())
        .table(&Table::new(&["text", "path", "words", "passages"], texts))
        .heading(format!("Latent dimensions, {} space", found.options.spaces))
        .paragraph("Each panel is a row of ΣVᵀ: where each passage lies along one dimension. \
             A translation repeats the shape of its source, perhaps upside down or in another panel.")
        .plots(dimension_plots(found))
        .heading("Mate dimensions")
        .paragraph(format!(
            "Katsnelson and Nicholas call texts parallel when two dimensions correlate beyond ±{MATE_THRESHOLD}. \
             Short unrelated texts often do, so that rule does not decide the verdict."
        ))
        .table(&found.mates())
}

/// Two rows for each span, so that its two stretches can be read one above the other.
fn span_table(found: &Identification) -> Table {
    let spans =
        found.comparisons.iter().flat_map(|pair| pair.judgement.spans.iter().map(move |span| (pair, span)));
    let rows = spans.zip(1usize..).flat_map(|((pair, span), number)| {
        [(pair.source, &span.source), (pair.target, &span.target)].map(|(text, stretch)| {
            let Stretch { words, documents: [first, last], opening, closing } = stretch;
            let (words, documents) =
                (format!("{}–{}", words.start + 1, words.end), format!("{first}–{last}"));
            row![
                number,
                &found.texts[text].name,
                words,
                documents,
                format!("{opening}…"),
                format!("…{closing}")
            ]
        })
    });
    Table::new(&["span", "text", "words", "lines or files", "begins", "ends"], rows)
}

fn span_plots(found: &Identification) -> impl Iterator<Item = (&Comparison, Plot)> {
    found.comparisons.iter().filter(|pair| !pair.judgement.spans.is_empty()).map(|pair| {
        let [source, target] = [pair.source, pair.target].map(|text| &found.texts[text]);
        let [x, y] = [source, target].map(|text| {
            Axis::linear(format!("words of {}", text.name)).including(0.0).including(text.words as f64)
        });
        let strokes = pair.judgement.spans.iter().map(|Span { source, target }| {
            [(source.words.start, target.words.start), (source.words.end, target.words.end)]
                .map(|(x, y)| (x as f64, y as f64))
        });
        let plot = Plot::new(format!("{} and {}", source.name, target.name), x, y);
        (pair, plot.with(Series::strokes("matching span", Style::nth(1), strokes)))
    })
}

/// The paper's figures: a panel for each dimension, a line for each text.
fn dimension_plots(found: &Identification) -> impl Iterator<Item = Plot> {
    let styles = Style::for_languages(found.texts.iter().map(|text| text.language.as_str()));
    let rank = found.texts.iter().map(|text| text.coordinates.rows()).min().unwrap_or(0);
    (0..rank).map(move |dimension| {
        let plot = Plot::new(
            format!("Dimension {}", dimension + 1),
            Axis::linear("passage"),
            Axis::linear("coordinate"),
        );
        found.texts.iter().zip(&styles).fold(plot, |plot, (text, &style)| {
            let points = (1..).map(f64::from).zip(text.coordinates.row(dimension).iter().copied());
            plot.with(Series::line(&text.name, style, points))
        })
    })
}

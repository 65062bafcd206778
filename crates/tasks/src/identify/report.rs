//! The page: the answer in words, then the passages and the gaps, then the figures.

use std::path::Path;

use crosslsa_core::{Result, Table, output, row};
use crosslsa_report::{Coverage, Page};

use super::findings::{closest, names, percent, sentence};
use super::gaps::Gaps;
use super::plots::{dimensions, matching, plots};
use super::quotes::{Quoter, place};
use super::{Comparison, Identification, MATE_THRESHOLD, NOTABLE, Spaces, Stretch};

/// The columns of the strip that shows a text's gaps.
const STRIP_PARTS: usize = 200;
/// So many of the longest gaps are quoted in the open, and so many with those that are folded away.
const OPEN_GAPS: usize = 3;
const QUOTED_GAPS: usize = 30;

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

/// The report.
pub fn page(found: &Identification) -> Page {
    let sentences = found.comparisons.iter().map(|comparison| sentence(found, comparison));
    let mut page =
        closest(found).into_iter().chain(sentences).fold(Page::new("Is it a translation?"), Page::lead);
    page = page.note(format!(
        "Parallel means that one text translates the other, or both a third. p bounds how often unrelated \
         texts agree this well; at {} or less, texts are called parallel.",
        found.options.alpha
    ));
    if found.comparisons.len() > 1 {
        page = page.contents();
    }
    let names = names(found);
    for pair in found.comparisons.iter().filter(|pair| !pair.judgement.spans.is_empty()) {
        let quoter = Quoter {
            texts: [pair.source, pair.target].map(|text| &found.texts[text]),
            names: [pair.source, pair.target].map(|text| names[text].as_str()),
        };
        page = page.heading(quoter.names.join(" and "));
        if let Some(gaps) = Gaps::of(found, pair) {
            page = overview(page, pair, &quoter, &gaps);
            page = page.subheading("Passages that match").passages(quoter.samples(&pair.judgement.matches));
            page = longest_gaps(page, &quoter, &gaps);
        }
        page = order(page, found, pair, &quoter);
    }
    let texts = found.texts.iter().zip(&names).map(|(text, name)| row![name, text.words, &text.origin]);
    page = page.heading("The texts").table(&Table::new(&["text", "words", "path"], texts));
    if found.options.spaces == Spaces::None {
        return page.fold("The figures", |page| page.table(&found.verdicts()));
    }
    page.fold("The figures, and the plots of Katsnelson and Nicholas's method", |page| figures(page, found))
}

/// The closeness, and a strip for each text.
fn overview(mut page: Page, pair: &Comparison, quoter: &Quoter, gaps: &[Gaps; 2]) -> Page {
    if let Some(closeness) = pair.judgement.closeness {
        let [score, low, high] = [closeness.score, closeness.low, closeness.high].map(percent);
        page = page.paragraph(format!(
            "Their closeness is {score} (95% interval: {low} to {high}). That is the share of both texts \
             that has a counterpart, in which a doubtful match counts only in part. Each strip is a text \
             from start to end, red where no counterpart was found."
        ));
    }
    if pair.judgement.untranslated >= NOTABLE {
        let share = percent(pair.judgement.untranslated);
        page = page.paragraph(format!(
            "{share} of them is the same untranslated text, which adds nothing to the closeness."
        ));
    }
    for (name, gaps) in quoter.names.iter().zip(gaps) {
        let caption = match (gaps.all.len(), percent(gaps.share())) {
            (0, _) => format!("{name} has no gap."),
            (1, share) => format!("{name} has one gap, with {share} of its words."),
            (count, share) => format!("{name} has {count} gaps, with {share} of its words."),
        };
        page = page.coverage(Coverage { caption, missing: gaps.profile(STRIP_PARTS) });
    }
    page
}

fn longest_gaps(page: Page, quoter: &Quoter, gaps: &[Gaps; 2]) -> Page {
    let mut longest = Vec::from_iter(gaps.iter().flat_map(|gaps| &gaps.all));
    if longest.is_empty() {
        return page;
    }
    longest.sort_by(|a, b| b.words.total_cmp(&a.words));
    longest.truncate(QUOTED_GAPS);
    let (open, folded) = longest.split_at(OPEN_GAPS.min(longest.len()));
    let page = page.subheading("The longest gaps").note(
        "Each stands between the matching passages around it. A very free translation can show as a gap too. \
         The command crosslsa align --report sets the whole of both texts side by side.",
    );
    let page = open.iter().fold(page, |page, gap| page.passages(quoter.around(gap)));
    if folded.is_empty() {
        return page;
    }
    page.fold(format!("The next longest ({})", folded.len()), |page| {
        folded.iter().fold(page, |page, gap| page.passages(quoter.around(gap)))
    })
}

/// The plot of the matches, and the spans with two rows each, so that their stretches can be read one above the other.
fn order(page: Page, found: &Identification, pair: &Comparison, quoter: &Quoter) -> Page {
    let mut rows = Vec::new();
    for (span, number) in pair.judgement.spans.iter().zip(1usize..) {
        for (name, stretch) in quoter.names.into_iter().zip([&span.source, &span.target]) {
            let Stretch { documents: [first, last], opening, closing, .. } = stretch;
            rows.push(row![number, name, place([first, last]), format!("{opening}…"), format!("…{closing}")]);
        }
    }
    let spans = Table::new(&["span", "text", "place", "begins", "ends"], rows);
    page.subheading("The order of the passages")
        .paragraph(
            "A whole translation runs from corner to corner. The line breaks at a gap, and a passage that \
             was moved lies off it.",
        )
        .plots([matching(found, pair)])
        .fold(
            format!("The spans that correspond, with small gaps bridged ({})", pair.judgement.spans.len()),
            |page| page.table(&spans),
        )
}

fn figures(page: Page, found: &Identification) -> Page {
    let rule = format!(
        "Whether that is above {MATE_THRESHOLD}, where the paper calls texts parallel. Short unrelated \
         texts often pass, so this does not decide the verdict."
    );
    page.table(&found.verdicts())
        .terms([
            ("low, high", "The 95% interval of the closeness."),
            ("rank", "The place of the target among the translations of its source, the closest first."),
            (
                "max_correlation",
                "The strongest correlation between a dimension of each text, in the plots below.",
            ),
            ("paper_rule", &rule),
        ])
        .subheading(format!("Latent dimensions, in a {} space", found.options.spaces))
        .paragraph(format!(
            "Each text is cut into {} passages, and latent semantic analysis finds the dimensions along \
             which their wording varies most. Each panel shows where the passages lie along one of them. A \
             translation repeats the shape of its source, perhaps upside down or in another panel.",
            found.texts[0].coordinates.columns()
        ))
        .plots(dimensions(found))
        .subheading("The dimensions that correlate most")
        .table(&found.mates())
}

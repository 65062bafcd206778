//! A page, built from top to bottom.

use askama::Template;
use crosslsa_core::Table;

use crate::passages::Passages;
use crate::table::TableView;
use crate::{Bars, Coverage, Excerpt, Plot};

/// One HTML page. All the text given to it stays text.
#[derive(Clone, Debug, Template)]
#[template(path = "page.html")]
pub struct Page {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
enum Block {
    Lead(String),
    Warning(String),
    Contents,
    Heading(String),
    Subheading(String),
    Paragraph(String),
    Note(String),
    Code(String),
    Terms(Vec<(String, String)>),
    Table(TableView),
    Plots(Vec<Chart>),
    Passages(Passages),
    Coverage(Coverage),
    /// The blocks up to the next `FoldEnd` are hidden behind this summary.
    Fold(String),
    FoldEnd,
}

/// A picture of either kind.
#[derive(Clone, Debug)]
pub struct Chart(String);

impl Chart {
    /// The picture, which stands alone as a file or inside a page.
    pub fn to_svg(&self) -> &str {
        &self.0
    }
}

impl From<Plot> for Chart {
    fn from(plot: Plot) -> Self {
        Self(plot.to_svg())
    }
}

impl From<Bars> for Chart {
    fn from(bars: Bars) -> Self {
        Self(bars.to_svg())
    }
}

impl Page {
    /// An empty page under `title`.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    /// Adds a finding that stands out.
    pub fn lead(self, text: impl Into<String>) -> Self {
        self.with(Block::Lead(text.into()))
    }

    /// Adds a reason to distrust what follows.
    pub fn warning(self, text: impl Into<String>) -> Self {
        self.with(Block::Warning(text.into()))
    }

    /// Adds a link to each section of the page.
    pub fn contents(self) -> Self {
        self.with(Block::Contents)
    }

    /// Starts a section.
    pub fn heading(self, text: impl Into<String>) -> Self {
        self.with(Block::Heading(text.into()))
    }

    /// Starts a part of a section.
    pub fn subheading(self, text: impl Into<String>) -> Self {
        self.with(Block::Subheading(text.into()))
    }

    /// Adds a paragraph.
    pub fn paragraph(self, text: impl Into<String>) -> Self {
        self.with(Block::Paragraph(text.into()))
    }

    /// Adds a paragraph in small print.
    pub fn note(self, text: impl Into<String>) -> Self {
        self.with(Block::Note(text.into()))
    }

    /// Adds terms, each with its meaning.
    pub fn terms<'a>(self, terms: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        self.with(Block::Terms(
            terms.into_iter().map(|(term, meaning)| (term.into(), meaning.into())).collect(),
        ))
    }

    /// Adds preformatted text, such as a command.
    pub fn code(self, text: impl Into<String>) -> Self {
        self.with(Block::Code(text.into()))
    }

    /// Adds a table. Its first column stays in view while the others scroll sideways.
    pub fn table(self, table: &Table) -> Self {
        self.with(Block::Table(TableView::new(table)))
    }

    /// Adds a table that the reader can sort, and filter by an exact value of each column of `keys`, which has a row
    /// for each of its own. Without scripts it is a plain one.
    pub fn explorer(self, table: &Table, keys: &Table) -> Self {
        self.with(Block::Table(TableView::explorer(table, keys)))
    }

    /// Adds passages beside their counterparts. A row that lacks one of the two is marked as a gap.
    pub fn passages(self, rows: impl IntoIterator<Item = [Option<Excerpt>; 2]>) -> Self {
        self.with(Block::Passages(Passages { rows: rows.into_iter().collect() }))
    }

    /// Adds the strip of a text.
    pub fn coverage(self, coverage: Coverage) -> Self {
        self.with(Block::Coverage(coverage))
    }

    /// Adds what `content` does, folded away behind `summary`.
    pub fn fold(self, summary: impl Into<String>, content: impl FnOnce(Self) -> Self) -> Self {
        content(self.with(Block::Fold(summary.into()))).with(Block::FoldEnd)
    }

    /// Adds plots, as many to a row as fit.
    pub fn plots(self, plots: impl IntoIterator<Item = impl Into<Chart>>) -> Self {
        self.with(Block::Plots(plots.into_iter().map(Into::into).collect()))
    }

    /// The whole document.
    pub fn to_html(&self) -> String {
        crate::render(self)
    }

    fn with(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }
}

#[cfg(test)]
mod tests {
    use crosslsa_core::row;

    use super::*;
    use crate::{Axis, Series, Style};

    #[test]
    fn markup_in_any_string_stays_text() {
        let markup = "<u a=\"b\">&\u{1}";
        let plot = Plot::new(markup, Axis::linear(markup), Axis::linear(markup)).with(Series::scatter(
            markup,
            Style::nth(0),
            [(0.0, 1.0)],
        ));
        let page = Page::new(markup).lead(markup).heading(markup).paragraph(markup).code(markup);
        let table = Table::new(&[markup], [row![markup], row!["plain"]]);
        let excerpt = Excerpt { place: markup.into(), language: markup.into(), text: markup.into() };
        let html = page
            .warning(markup)
            .contents()
            .subheading(markup)
            .note(markup)
            .fold(markup, |page| page.terms([(markup, markup)]))
            .explorer(&table, &table)
            .passages([[Some(excerpt), None]])
            .coverage(Coverage { caption: markup.into(), missing: vec![0.5] })
            .plots([plot])
            .to_html();
        assert!(!html.contains("<u") && !html.contains("\"b\"") && !html.contains('\u{1}'));
        assert!(html.matches("&#60;u a=").count() >= 28);
    }
}

//! Quoting two texts side by side, and showing where a text has gaps.

use askama::Template;

/// A passage of one text.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// Which text it is from, and where.
    pub place: String,
    /// Its language tag.
    pub language: String,
    /// The passage.
    pub text: String,
}

/// Rows of a passage beside its counterpart. A row that lacks one of them is a gap.
#[derive(Clone, Debug, Template)]
#[template(path = "passages.html")]
pub(crate) struct Passages {
    pub rows: Vec<[Option<Excerpt>; 2]>,
}

/// A text from start to end as a strip, which is filled where it has gaps.
#[derive(Clone, Debug, Template)]
#[template(path = "coverage.html")]
pub struct Coverage {
    /// What stands above the strip.
    pub caption: String,
    /// For each of some equal parts of the text, the share that has no counterpart.
    pub missing: Vec<f64>,
}

impl Coverage {
    /// An SVG path with a column for each part, in a box that is 100 high.
    fn columns(&self) -> String {
        let heights = self.missing.iter().map(|share| (100.0 * share).round()).enumerate();
        heights
            .filter(|&(_, height)| height > 0.0)
            .map(|(at, height)| format!("M{at} 100h1v-{height}h-1z"))
            .collect()
    }
}

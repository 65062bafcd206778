//! A text beside its translation, however long.

use std::ops::Range;

use askama::Template;

/// Rows in a block. The browser lays out only the blocks that are in view.
const BLOCK: usize = 50;

/// One HTML page of aligned sentences, with buttons that step through the marked ones. All text stays text.
#[derive(Clone, Debug, Template)]
#[template(path = "side_by_side.html")]
pub struct SideBySide {
    title: String,
    lead: String,
    languages: [String; 2],
    documents: Vec<(Option<String>, Vec<Row>)>,
}

/// Some sentences of each text.
#[derive(Clone, Debug)]
pub struct Row {
    /// Their indices. The page counts from 1.
    pub sentences: [Range<usize>; 2],
    /// The sentences.
    pub texts: [String; 2],
    /// From 0 to 1.
    pub score: f32,
    /// Why it deserves a look.
    pub mark: Mark,
}

/// What is special about a [`Row`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Nothing.
    None,
    /// Its score is low.
    Doubtful,
    /// One side is empty. A run of these is one stop.
    Gap,
    /// The second text has it in another place.
    Moved,
}

impl Mark {
    fn name(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Doubtful => "doubtful",
            Self::Gap => "gap",
            Self::Moved => "moved",
        }
    }
}

impl Row {
    fn numbers(&self, side: &usize) -> String {
        let Range { start, end } = self.sentences[*side];
        match end - start {
            0 => String::new(),
            1 => end.to_string(),
            _ => format!("{}–{end}", start + 1),
        }
    }
}

impl SideBySide {
    /// An empty page under `title` and `lead`, for texts in two `languages`.
    pub fn new(title: String, lead: String, languages: [String; 2]) -> Self {
        Self { title, lead, languages: languages.map(|tag| tag.replace('_', "-")), documents: Vec::new() }
    }

    /// Adds the rows of a document, under its name if it has one.
    pub fn document(mut self, name: Option<String>, rows: Vec<Row>) -> Self {
        self.documents.push((name, rows));
        self
    }

    /// The whole page.
    pub fn to_html(&self) -> String {
        crate::render(self)
    }

    fn blocks(rows: &[Row]) -> std::slice::Chunks<'_, Row> {
        rows.chunks(BLOCK)
    }
}

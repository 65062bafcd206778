//! The embedded, model-written data.

use std::fs;
use std::path::Path;

use crosslsa_core::output::Outputs;
use crosslsa_core::{Corpus, Error, Result, Segment};

/// How many articles each file of whole articles leaves out.
pub(super) const UNPAIRED: usize = 4;

/// The English sentences, one a line.
pub const ENGLISH: &str = include_str!("../../demo/en.txt");

/// Their Indonesian translations.
pub const INDONESIAN: &str = include_str!("../../demo/id.txt");

/// The article of each line.
pub const ARTICLES: &str = include_str!("../../demo/docids.txt");

/// The sentence pairs, each a document by itself.
pub fn sentences() -> Corpus {
    corpus(false)
}

/// The sentence pairs, grouped into articles.
pub fn articles() -> Corpus {
    corpus(true)
}

fn corpus(grouped: bool) -> Corpus {
    let lines = (1..).zip(ARTICLES.lines()).zip(ENGLISH.lines().zip(INDONESIAN.lines()));
    let segments = lines.map(move |((number, article), (english, indonesian)): ((usize, &str), _)| {
        let document = grouped.then(|| article.to_owned());
        Ok(Segment {
            id: number.to_string(),
            document,
            texts: vec![english.to_owned(), indonesian.to_owned()],
            ..Segment::default()
        })
    });
    Corpus::new(["en", "id"].map(|tag| (tag.to_owned(), "the demo corpus".to_owned())), segments)
}

/// Each article of `text` as one line.
fn whole_articles(text: &str) -> Vec<String> {
    let lines: Vec<(&str, &str)> = ARTICLES.lines().zip(text.lines()).collect();
    let join =
        |article: &[(&str, &str)]| article.iter().map(|line| line.1).collect::<Vec<_>>().join(" ") + "\n";
    lines.chunk_by(|a, b| a.0 == b.0).map(join).collect()
}

/// Writes the demo's files to `directory`. It never replaces a file with other content.
pub(super) fn unpack(directory: &Path) -> Result<()> {
    // For `pair`: the sides are in opposite orders, and each has articles that the other lacks.
    let (english, mut indonesian) = (whole_articles(ENGLISH), whole_articles(INDONESIAN));
    indonesian.reverse();
    let files = [
        ("en.txt", ENGLISH),
        ("id.txt", INDONESIAN),
        ("docids.txt", ARTICLES),
        ("articles-en.txt", &english[UNPAIRED..].concat()),
        ("articles-id.txt", &indonesian[UNPAIRED..].concat()),
        ("dictionary.tsv", include_str!("../../demo/dictionary.tsv")),
        ("senses-en.tsv", include_str!("../../demo/senses-en.tsv")),
        ("senses-id.tsv", include_str!("../../demo/senses-id.tsv")),
        ("sense-links.tsv", include_str!("../../demo/sense-links.tsv")),
    ];
    // For `harvest`: the same articles in one folder, under names that say nothing.
    let articles = english[UNPAIRED..].iter().chain(&indonesian[UNPAIRED..]).zip(1..);
    let crawl = articles.map(|(text, number)| (format!("crawl/{:02}.txt", number * 37 % 97), text.as_str()));
    let mut outputs = Outputs::default();
    for (name, content) in files.into_iter().map(|(name, content)| (name.to_owned(), content)).chain(crawl) {
        let path = directory.join(name);
        if fs::read(&path).is_ok_and(|old| old != content.as_bytes()) {
            return Err(Error::in_file(path, "the demo would replace this file; choose another directory"));
        }
        outputs.stage(&path, |out| out.write_all(content.as_bytes()))?;
    }
    outputs.commit()
}

/// Whether lines `english` and `indonesian` of the files of articles, counted from 0, are one article.
pub(super) fn same_article(english: usize, indonesian: usize) -> bool {
    english + indonesian + 2 * UNPAIRED + 1 == whole_articles(ENGLISH).len()
}

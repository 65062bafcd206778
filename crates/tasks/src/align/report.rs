//! Both texts side by side.

use crosslsa_report::{Mark, Row, SideBySide};

use super::{Alignment, Bead, Document};

/// The page of an alignment, on which beads below `min_score` are marked as doubtful.
pub fn report(alignment: &Alignment, min_score: f32) -> SideBySide {
    let [source, target] = &alignment.languages;
    let mut page = SideBySide::new(
        format!("Sentences aligned: {source} and {target}"),
        alignment.summary(),
        alignment.languages.clone(),
    );
    for document in &alignment.documents {
        let name = (alignment.documents.len() > 1).then(|| document.segment.id.clone());
        page = page.document(name, rows(document, min_score));
    }
    page
}

fn rows(document: &Document, min_score: f32) -> Vec<Row> {
    let mut rows = Vec::new();
    // The sentence of the second text that would come next if nothing had moved.
    let mut next = 0;
    for bead in &document.beads {
        let Bead { sentences, probability } = bead;
        let mark = if !bead.is_pair() {
            Mark::Gap
        } else if *probability < min_score {
            Mark::Doubtful
        } else if sentences[1].start != next {
            Mark::Moved
        } else {
            Mark::None
        };
        if !sentences[1].is_empty() {
            next = sentences[1].end;
        }
        let texts = [0, 1].map(|side| document.text(bead, side));
        rows.push(Row { sentences: sentences.clone(), texts, score: *probability, mark });
    }
    rows
}

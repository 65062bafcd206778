//! The minimum document frequency, for text that keeps its order.

use crosslsa_core::{Error, Result, Segment};
use crosslsa_space::number_documents;
use crosslsa_text::WrittenSide;

/// Takes the words that are in fewer than `min_df` documents out of a side of `segments`.
pub fn drop_rare(written: &mut WrittenSide, segments: &[Segment], min_df: usize) -> Result<()> {
    let side = &written.encoded;
    let (documents, document_of) = number_documents(segments.iter());
    let mut segments: Vec<usize> = (0..segments.len()).collect();
    segments.sort_by_key(|&segment| document_of[segment]);
    let mut seen = vec![(0, None); side.vocabulary.len()];
    for segment in segments {
        let document = Some(document_of[segment]);
        for &word in side.segment(segment) {
            let (frequency, last) = &mut seen[word as usize];
            *frequency += usize::from(std::mem::replace(last, document) != document);
        }
    }
    let is_kept = |word: usize| seen[word].0 >= min_df;
    let vocabulary = side.vocabulary.filtered(is_kept);
    if vocabulary.is_empty() {
        let (tag, total) = (&side.language.tag, documents.len());
        return Err(Error::invalid(format!(
            "no {tag} word is in {min_df} of the {total} documents; lower min-df"
        )));
    }
    let mut renumbering = vec![0; seen.len()];
    (0..seen.len()).filter(|&word| is_kept(word)).zip(0..).for_each(|(old, new)| renumbering[old] = new);

    written.retain(&Vec::from_iter(side.terms.iter().map(|&word| is_kept(word as usize))));
    written.encoded.terms.iter_mut().for_each(|word| *word = renumbering[*word as usize]);
    written.encoded.vocabulary = vocabulary;
    Ok(())
}

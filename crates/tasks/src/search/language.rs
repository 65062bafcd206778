//! Whether queries or documents are text of the language that they are said to be in.

use crosslsa_core::{Error, Monitor, Result};
use crosslsa_index::search::Index;

use crate::Texts;
use crate::comparison::doubt_side;

/// The texts from which the language of all is judged.
const SAMPLE: usize = 200;

/// The side of the model that `texts` are in. It is an error if they have no word for the `purpose`, and a notice
/// if they look like another language.
pub fn side_of(index: &Index, texts: &Texts, purpose: &str, monitor: &Monitor) -> Result<usize> {
    let side = index.space().features.side(&texts.language)?;
    let analyzer = index.analyzer(side);
    let mut has_word = false;
    for text in &*texts.texts {
        has_word = analyzer.tokens(&[text])?.of(0).len() > 0;
        if has_word {
            break;
        }
    }
    if !has_word {
        return Err(Error::in_file(&texts.origin, format!("there is no word or number to {purpose}")));
    }
    let sample = Vec::from_iter(texts.texts.iter().step_by(texts.texts.len().div_ceil(SAMPLE)));
    let words = analyzer.encode(&sample, &Monitor::default())?.vocabulary;
    doubt_side(index.space(), side, &words, &texts.texts, &texts.origin, monitor);
    Ok(side)
}

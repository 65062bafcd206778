//! A corpus for the methods that read it more than once.

use std::sync::Arc;

use crosslsa_core::{Corpus, Result, Segment};
use crosslsa_space::number_documents;

/// A corpus kept in memory.
#[derive(Clone)]
pub struct StoredCorpus {
    pub(crate) sides: Vec<(String, String)>,
    pub(crate) segments: Arc<Vec<Segment>>,
}

impl StoredCorpus {
    /// Reads all of `corpus`.
    pub fn read(corpus: Corpus) -> Result<Self> {
        Ok(Self { sides: corpus.sides(), segments: Arc::new(corpus.collect::<Result<_>>()?) })
    }

    /// The corpus again.
    pub fn corpus(&self) -> Corpus {
        let segments = Arc::clone(&self.segments);
        Corpus::new(self.sides.clone(), (0..segments.len()).map(move |at| Ok(segments[at].clone())))
    }
}

/// Reads all of `corpus`. Returns the id of each document, and its segments.
pub fn read_documents(corpus: Corpus) -> Result<(Vec<String>, Vec<Vec<Segment>>)> {
    let segments = corpus.collect::<Result<Vec<_>>>()?;
    let (ids, numbers) = number_documents(segments.iter());
    // Most often a segment is a document, and a first push would make room for four.
    let mut documents = Vec::from_iter(ids.iter().map(|_| Vec::with_capacity(1)));
    numbers.into_iter().zip(segments).for_each(|(number, segment)| documents[number as usize].push(segment));
    Ok((ids, documents))
}

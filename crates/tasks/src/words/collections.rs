//! Random collections of documents, each inside every larger one.

use crosslsa_core::{Corpus, Result, Segment};
use crosslsa_kernels::seeded;
use rand::seq::SliceRandom;

use crate::stored::read_documents;

/// The documents of a corpus, in a random order.
pub struct Collections {
    sides: Vec<(String, String)>,
    documents: Vec<Vec<Segment>>,
}

impl Collections {
    /// Reads all of `corpus`, and shuffles its documents by `seed`.
    pub fn draw(corpus: Corpus, seed: u64) -> Result<Self> {
        let sides = corpus.sides();
        let (_, mut documents) = read_documents(corpus)?;
        documents.shuffle(&mut seeded(seed));
        Ok(Self { sides, documents })
    }

    /// The number of documents, which is the size of the largest collection.
    pub fn largest(&self) -> usize {
        self.documents.len()
    }

    /// The collection of `size` documents.
    pub fn of(&self, size: usize) -> Corpus {
        let segments: Vec<Segment> = self.documents.iter().take(size).flatten().cloned().collect();
        Corpus::new(self.sides.clone(), segments.into_iter().map(Ok))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn collections_are_nested_seeded_and_of_whole_documents() {
        let ids = |seed, size| {
            let segment = |n: usize| Segment {
                id: n.to_string(),
                document: Some((n % 50).to_string()),
                ..Segment::default()
            };
            let collections =
                Collections::draw(Corpus::new([], (0..100).map(segment).map(Ok)), seed).unwrap();
            Vec::from_iter(collections.of(size).map(|segment| segment.unwrap().id))
        };
        assert_eq!(ids(1, 5), ids(1, 20)[..10]);
        assert_ne!(ids(1, 5), ids(2, 5));
    }
}

//! The score of a pair of documents, with no dictionary to start from.
//!
//! Two documents are alike if they have the same [`SharedFeatures`] at the same relative positions. The first
//! are numbers, punctuation and words that sound alike; the entries of a learnt lexicon then join them.

mod collection;
mod features;
mod profile;

pub use self::collection::{Collection, Document, LIMIT, fit_lengths};
pub use self::features::SharedFeatures;
pub use self::profile::{Sheet, Spot, reach};

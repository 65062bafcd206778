//! Counting, fitting, folding in and the model file of crosslsa.
//!
//! Each step returns another type, so nothing unfitted can be queried:
//!
//! ```text
//! Corpus --count--> Counted --weigh--> Weighted --fit--> Space <--> model file
//! ```
//!
//! A [`Pipeline`] holds the components for these steps, and reaches them only through their traits.

mod count;
mod features;
mod grid;
mod model;
mod peers;
mod pipeline;
mod scan;
mod space;
mod stop_words;
mod terms;
mod weigh;

pub use count::{Counted, CountedSide};
pub use crosslsa_svd::{Decomposition, Solver};
pub use crosslsa_text::{Vocabulary, tokenize};
pub use features::{Features, SideFeatures, Weighted, find_language};
pub use grid::{Grid, Point, Reduced};
pub use model::{Dictionary, Entry, Phrases, Wording, Words, container, is_model};
pub use peers::Peers;
pub use pipeline::{Pipeline, Settings};
pub use scan::number_documents;
pub use space::{Provenance, Space};
pub use stop_words::StopWords;
pub use terms::Terms;
pub use weigh::{fit_weights, weigh};

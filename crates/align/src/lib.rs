//! What translates what, at three scales: [`documents`], [`beads`] of sentences and [`links`] of tokens. The
//! [`lexicon`] that one of them learns serves the others, and [`parting`] tells whether a corpus is aligned at all.

pub mod beads;
pub mod documents;
pub mod lexicon;
pub mod links;
pub mod parting;
pub mod phrases;
pub mod significance;

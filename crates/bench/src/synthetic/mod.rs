//! Seeded data of any size whose structure is known.

mod graph;
mod matrix;
mod text;

pub use graph::PowerLaw;
pub use matrix::{DenseSpectrum, KnownSpectrum, Mesh};
pub use text::{LANGUAGES, ParallelText, ZipfText};

//! The model file: a [`Space`](crate::Space) as a safetensors container. `docs/model.md` lists its parts.

pub mod container;

mod dictionary;
mod header;
mod load;
mod phrases;
mod save;
mod words;

pub use container::is_model;
pub use dictionary::Dictionary;
pub use phrases::{Entry, Phrases, Wording};
pub use words::Words;

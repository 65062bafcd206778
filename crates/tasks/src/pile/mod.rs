//! Documents in any languages, as `harvest` and `pair` sort them: paragraph by paragraph, since the pages of a real
//! site are often translated only in part.

mod languages;
mod paragraphs;
mod repeats;

pub use self::languages::{Sorting, sort};
pub use self::paragraphs::Pile;
pub use self::repeats::{boilerplate, copies, without_duplicates};

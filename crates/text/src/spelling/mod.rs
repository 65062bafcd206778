//! What spelling says about words, in any language and with no list of endings.

mod cognates;
mod roman;
mod stems;

pub use self::cognates::{Bigrams, Key, keys, mark};
pub use self::roman::{is_han, romanise, romanised};
pub use self::stems::{Stems, is_form_of, nearest_form};

//! The mistakes in a call that several tasks refuse.

use crosslsa_core::{Corpus, Error, Result};

/// Fails unless the `value` of the option `name` is from 0 to 1.
pub fn ensure_fraction(name: &str, value: f32) -> Result<()> {
    if !(0.0..=1.0).contains(&value) {
        return Err(Error::invalid(format!("{name} must be from 0 to 1, not {value}")));
    }
    Ok(())
}

/// Fails if the `value` of the option `name` is 0.
pub fn ensure_positive(name: &str, value: usize) -> Result<()> {
    if value == 0 {
        return Err(Error::invalid(format!("{name} must be 1 or more")));
    }
    Ok(())
}

/// The tag and the origin of each side of `corpus`, of which `task` needs exactly two.
pub fn two_sides(corpus: &Corpus, task: &str) -> Result<[(String, String); 2]> {
    corpus.sides().try_into().map_err(|_| {
        let tags = corpus.languages().join(", ");
        Error::invalid(format!(
            "{task} needs two languages, and this corpus has {tags}; give two sides, or choose two with the option \
             `langs`"
        ))
    })
}

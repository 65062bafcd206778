//! The native half of the `crosslsa` Python package. It converts arguments, calls the `crosslsa` library
//! without the GIL, and converts the results. `crosslsa/_native.pyi` holds the types.

mod align;
mod clean;
mod concepts;
mod errors;
mod estimator;
mod glossary;
mod harvest;
mod job;
mod links;
mod matrix;
mod model;
mod operator;
mod options;
mod search;
mod svd;
mod table;
mod tasks;
mod text;
mod tokens;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::align::align_sentences;
    #[pymodule_export]
    use crate::clean::clean_rows;
    #[pymodule_export]
    use crate::concepts::concepts;
    #[pymodule_export]
    use crate::errors::{ConvergenceError, Notice};
    #[pymodule_export]
    use crate::estimator::fit;
    #[pymodule_export]
    use crate::glossary::find_terms;
    #[pymodule_export]
    use crate::harvest::harvest_memory;
    #[pymodule_export]
    use crate::links::link_words;
    #[pymodule_export]
    use crate::model::{Model, load, load_plugin, train};
    #[pymodule_export]
    use crate::search::{Index, index, open_index, search};
    #[pymodule_export]
    use crate::svd::svds;
    #[pymodule_export]
    use crate::tasks::{identify, pair, words};

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "this is its name in Python")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}

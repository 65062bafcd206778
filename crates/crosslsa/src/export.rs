//! Writing matrices, factors and spaces for other programs. Each set of files is written whole or not at all.

use std::cmp::Reverse;
use std::path::Path;

use crosslsa_core::output::{self, Outputs};
use crosslsa_core::{Dense, Result, Svd, input};
use crosslsa_corpus::matrix::{write_dense, write_matrix, write_npy};
use crosslsa_space::{Space, Weighted};

/// The files that [`npy`] writes.
pub const NPY_FILES: [&str; 3] = ["u.npy", "s.npy", "terms.tsv"];

/// Writes the matrix to `path` as Matrix Market, or as `.npz` or `.npy` if the name says so, and its rows' terms to `terms`.
pub fn matrix(weighted: &Weighted, path: &Path, terms: Option<&Path>) -> Result<()> {
    let mut outputs = Outputs::default();
    outputs.stage(path, |out| write_matrix(out, weighted.matrix.view(), &input::extension(path)))?;
    if let Some(terms) = terms {
        outputs.stage(terms, |out| weighted.features.terms().write_tsv(out))?;
    }
    outputs.commit()
}

/// Writes U, the values and Vᵀ to `directory`, as `crosslsa svd` does.
pub fn factors(svd: &Svd, directory: &Path) -> Result<()> {
    crate::factors::write(svd, Default::default(), directory)
}

/// Writes [`NPY_FILES`] to `directory`, with the rows in the order of [`matrix`].
pub fn npy(space: &Space, directory: &Path) -> Result<()> {
    let [u, s, terms] = NPY_FILES.map(|name| directory.join(name));
    let mut outputs = Outputs::default();
    outputs.stage(&u, |out| write_dense(out, space.u()))?;
    outputs.stage(&s, |out| write_npy(out, &[space.rank()], space.values()))?;
    outputs.stage(&terms, |out| space.features.terms().write_tsv(out))?;
    outputs.commit()
}

/// Writes the term vectors (rows of UΣ) to `path` in the format of word2vec: those of one `language`
/// under their terms, or those of all under keys such as `en:house`. In each language the most frequent
/// come first, as the programs that load only the first n expect.
pub fn word2vec(space: &Space, path: &Path, language: Option<&str>, binary: bool) -> Result<()> {
    let terms = space.terms(language)?;
    let sides = space.features.sides.iter().enumerate();
    let places =
        sides.flat_map(|(index, side)| side.totals.iter().map(move |&total| (index, Reverse(total))));
    let places: Vec<_> = places.skip(terms.rows().start).take(terms.rows().len()).collect();
    let mut order: Vec<usize> = (0..places.len()).collect();
    order.sort_by_key(|&term| places[term]);

    let (keys, vectors) = (terms.keys(), terms.vectors());
    let keys: Vec<String> = order.iter().map(|&term| keys[term].clone()).collect();
    let vectors = Dense::from_fn(order.len(), space.rank(), |row, column| vectors.row(order[row])[column]);
    output::write(path, |out| crosslsa_corpus::word2vec::write(out, &keys, &vectors, binary))
}

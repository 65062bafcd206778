//! The SVD as its users call it, against answers that are known by construction.

mod inputs;
mod pca;
mod plain;
mod spectra;

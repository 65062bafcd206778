//! The program that child processes run.

use std::path::PathBuf;

use crosslsa_core::Result;

/// The `crosslsa` program that child processes run.
#[derive(Clone, Debug)]
pub struct Program {
    /// Its executable.
    pub path: PathBuf,
    /// The plugins that each child loads.
    pub plugins: Vec<PathBuf>,
    /// The seed of the cases that have none of their own.
    pub seed: u64,
    /// Fails on arguments that the program would refuse.
    pub check: fn(&[String]) -> Result<()>,
}

//! Outside solvers: the usual ones, which need only be named, and the plan's own.

use serde::Deserialize;

/// The solvers that `peers.py` has.
pub(super) const PEERS: [&str; 7] =
    ["arpack", "propack", "primme", "gram-lapack", "scikit-learn", "scikit-learn-pca", "gensim"];

/// How to run an outside solver.
#[derive(Clone, Debug)]
pub(crate) enum Outside {
    /// Through `peers.py`, in the plan's Python.
    Peer,
    /// By the plan's command.
    Own { command: Vec<String>, matrix: MatrixFormat },
}

/// The form in which a solver is given its matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MatrixFormat {
    #[default]
    Csr,
    Mtx,
}

/// A value of `[solvers]`.
#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a solver is a list of words, or a table with that list as `command` and a `matrix` of csr or mtx"
)]
pub(super) enum Entry {
    Command(Vec<String>),
    Table {
        command: Vec<String>,
        #[serde(default)]
        matrix: MatrixFormat,
    },
}

impl Entry {
    /// The solver, unless its command is empty.
    pub fn solver(self) -> Option<Outside> {
        let (command, matrix) = match self {
            Self::Command(command) => (command, MatrixFormat::default()),
            Self::Table { command, matrix } => (command, matrix),
        };
        (!command.is_empty()).then_some(Outside::Own { command, matrix })
    }
}

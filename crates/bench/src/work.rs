//! Where the files that cases share are kept. A file's name follows from the axes that decide its
//! content, so a shared stage is done exactly if its file exists.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Case;
use crate::case::Axis::{self, Backend, Program, Rank, Seed, Stage, Task, Threads, Tolerance};

/// The directory for the files of one data set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Work(pub PathBuf);

impl Work {
    /// A file that is named after `content`.
    pub fn file(&self, kind: &str, content: impl Hash) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        content.hash(&mut hasher);
        self.0.join(format!("{kind}-{:016x}", hasher.finish()))
    }

    fn shared(&self, kind: &str, case: &Case, ignored: &[Axis]) -> PathBuf {
        self.file(kind, case.key(&[&[Stage, Task, Threads, Program], ignored].concat()))
    }

    /// The matrix that solvers read.
    pub fn matrix(&self, case: &Case) -> PathBuf {
        self.shared("csr", case, &[Backend, Rank, Tolerance, Seed])
    }

    /// That matrix in Matrix Market form.
    pub fn market(&self, case: &Case) -> PathBuf {
        self.matrix(case).with_extension("mtx")
    }

    /// The adapter of the usual outside solvers.
    pub fn peers(&self) -> PathBuf {
        self.0.join("peers.py")
    }

    /// The true singular values of the matrix.
    pub fn reference(&self, case: &Case) -> PathBuf {
        self.matrix(case).with_extension("npy")
    }

    /// The space that evaluators open.
    pub fn space(&self, case: &Case) -> PathBuf {
        self.shared("space", case, &[])
    }

    /// The input `name` of a command line, which another command makes.
    pub fn made(&self, name: &str, case: &Case) -> PathBuf {
        self.shared(name, case, &[])
    }

    /// What the running case writes. It is removed before each run.
    pub fn output(&self) -> PathBuf {
        self.0.join("output")
    }
}

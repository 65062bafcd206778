//! How a case ended.

use serde::{Deserialize, Serialize};

/// How a case ended. Only `Ok` counts as a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Measured, and as accurate as was asked.
    #[default]
    Ok,
    /// The factors are sound, but miss the tolerance.
    Inaccurate,
    /// The factors are not those of the matrix.
    Wrong,
    /// It ended with an error.
    Failed,
    /// It was ended by a signal.
    Crashed,
    /// It passed the time limit.
    Timeout,
    /// It passed the memory limit.
    OutOfMemory,
    /// Its solver or its data is not on this machine, or the rank does not fit the matrix.
    Skipped,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        ["ok", "inaccurate", "wrong", "failed", "crashed", "timeout", "out-of-memory", "skipped"]
            [self as usize]
    }
}

//! Runs grids of crosslsa experiments.
//!
//! ```text
//! Plan --run--> a child process for each Job --> Results --publish--> tables, dashboards, a page
//!                                                        \-compare--> regressions
//! ```
//!
//! [`Grid`] is the part that needs no second process, and [`synthetic`] makes data to run on.

mod accuracy;
mod case;
mod compare;
mod data;
mod figure;
mod job;
mod machine;
mod plan;
mod program;
mod publish;
mod results;
mod run;
mod status;
pub mod synthetic;
mod task;
mod work;

pub use accuracy::Accuracy;
pub use case::{Case, Stage};
pub use compare::{Comparison, compare};
pub use crosslsa_space::{Grid, Point, Reduced};
pub use figure::Figure;
pub use job::Job;
pub use machine::{Machine, peak_memory};
pub use plan::Plan;
pub use program::Program;
pub use publish::{FILES, publish};
pub use results::{Attempt, Record, Results};
pub use status::Status;
pub use task::{Host, Task, Trial};

//! Runs grids of crosslsa experiments.
//!
//! ```text
//! Plan --run--> a child process for each Job --> Results --publish--> tables, dashboards, a page
//!                                                        \-compare--> regressions
//! ```
//!
//! [`Grid`] is the part that needs no second process, and [`synthetic`] makes data to run on.

mod case;
mod compare;
mod job;
mod machine;
mod plan;
mod publish;
mod results;
mod run;
pub mod synthetic;

pub use case::{Case, Stage};
pub use compare::{Comparison, compare};
pub use crosslsa_space::{Grid, Point, Reduced};
pub use job::{Accuracy, Host, Job};
pub use machine::{Machine, peak_memory};
pub use plan::Plan;
pub use publish::{FILES, publish};
pub use results::{Attempt, Figure, Record, Results, Status};
pub use run::Program;

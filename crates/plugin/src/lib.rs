//! Write a crosslsa plugin in safe Rust: implement a trait, and [`export!`] its component.
//!
//! ```
//! use crosslsa_plugin::{Collection, Component, Counts, Fitted, Result, Weighting};
//!
//! crosslsa_plugin::export!(component());
//!
//! pub fn component() -> Component<dyn Weighting> {
//!     Component::<dyn Weighting>::new("root", "Square roots of the counts", |_| Ok(Box::new(Root)))
//! }
//!
//! struct Root;
//!
//! impl Weighting for Root {
//!     fn state_width(&self) -> usize {
//!         0
//!     }
//!
//!     fn fit(&self, _: Counts, _: &[f64], _: &Collection, _: &mut [f64]) -> Result<()> {
//!         Ok(())
//!     }
//!
//!     fn weigh(&self, documents: Counts, _: Fitted, weights: &mut [f32]) -> Result<()> {
//!         weights.iter_mut().zip(documents.values).for_each(|(weight, count)| *weight = count.sqrt());
//!         Ok(())
//!     }
//! }
//! ```
//!
//! The traits and types are those of `crosslsa-core`, so the same `component()` can join a [`Registry`]
//! as a built-in. A crate that exports must have `crate-type = ["cdylib"]`.

pub mod abi;
#[doc(hidden)]
pub mod raw;
#[doc(hidden)]
pub mod sdk;
#[doc(hidden)]
pub mod sized;

pub use crosslsa_core::*;

/// Exports one or more weightings, tokenizers and backends, each given as a [`Component`].
///
/// A panic in any of them stops at the boundary, and reaches the user as an error.
#[macro_export]
macro_rules! export {
    ($($component:expr),+ $(,)?) => {
        #[cfg(panic = "abort")]
        compile_error!("with panic = \"abort\", a panic in this plugin would end its host");

        #[doc(hidden)]
        #[unsafe(no_mangle)]
        pub extern "C" fn crosslsa_plugin_v1() -> *const $crate::abi::Plugin {
            $crate::sdk::entry(|| vec![$($crate::sdk::describe($component)),+])
        }
    };
}

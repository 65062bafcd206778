//! The HTML pages and SVG plots of crosslsa.
//!
//! A [`Page`] is one self-contained file: nothing fetched, every string escaped.
//!
//! ```
//! use crosslsa_core::{Table, row};
//! use crosslsa_report::{Axis, Page, Plot, Series, Style};
//!
//! let plot = Plot::new("Time by rank", Axis::linear("rank"), Axis::log("seconds"))
//!     .with(Series::line("lanczos", Style::nth(0), [(100.0, 0.2), (300.0, 0.6)]));
//! let html = Page::new("Backends")
//!     .lead("Time grows with the rank.")
//!     .plots([plot])
//!     .table(&Table::new(&["backend", "seconds"], [row!["lanczos", 0.2]]))
//!     .to_html();
//! assert!(html.contains("<svg"));
//! ```

mod axis;
mod bars;
mod label;
mod page;
mod passages;
mod plot;
mod side_by_side;
mod style;
mod table;

pub use axis::Axis;
pub use bars::Bars;
pub use label::rounded;
pub use page::{Chart, Page};
pub use passages::{Coverage, Excerpt};
pub use plot::{Plot, Series};
pub use side_by_side::{Mark, Row, SideBySide};
pub use style::Style;
pub use table::shown;

/// Renders a template without the control characters that XML forbids even when escaped.
fn render(template: &impl askama::Template) -> String {
    let forbidden = |c: char| {
        (c.is_control() && !c.is_ascii_whitespace()) || matches!(c, '\x0c' | '\u{fffe}' | '\u{ffff}')
    };
    template.render().expect("writing to a string cannot fail").replace(forbidden, "\u{fffd}")
}

//! The directory `plots/`, with each chart of the page as a file.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crosslsa_core::{Error, Result, output};

use super::page::Section;

/// The file that lists the plots of the last run, a name a line. Other files here are the user's.
const LIST: &str = ".written";
const LONGEST_NAME: usize = 100;

/// Writes the charts of `sections` to `directory`, and removes those that only the run before had.
pub(super) fn write(sections: &[Section], directory: &Path) -> Result<()> {
    let mut names = BTreeSet::new();
    for section in sections {
        for (title, chart) in &section.charts {
            let stem = slug(&format!("{} {title}", section.name));
            let mut name = format!("{stem}.svg");
            if names.contains(&name) {
                name = format!("{stem}_{}.svg", names.len());
            }
            // One by one, because staged files stay open, and a large plan has thousands of plots.
            output::write(&directory.join(&name), |out| out.write_all(chart.to_svg().as_bytes()))?;
            names.insert(name);
        }
    }

    let list = directory.join(LIST);
    let earlier = fs::read_to_string(&list).unwrap_or_default();
    let stale: BTreeSet<&str> = earlier.lines().filter(|&name| !names.contains(name)).collect();
    for file in fs::read_dir(directory).into_iter().flatten().flatten() {
        if file.file_name().to_str().is_some_and(|name| stale.contains(name)) {
            fs::remove_file(file.path()).map_err(|cause| Error::io(file.path(), cause))?;
        }
    }
    output::write(&list, |out| names.iter().try_for_each(|name| writeln!(out, "{name}")))
}

/// The ASCII letters and digits of `title`, with hyphens between its words.
fn slug(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(LONGEST_NAME).collect()
}

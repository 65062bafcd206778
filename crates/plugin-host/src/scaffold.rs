//! Writes a new plugin crate that builds, and passes its test, as it is.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use crosslsa_core::output::Outputs;
use crosslsa_core::{Error, Registry, Result};
use serde_json::json;

/// The kinds of component that a plugin can hold.
pub const KINDS: [&str; 3] = ["weighting", "tokenizer", "svd"];

const SOURCES: [&str; 3] = [
    include_str!("../templates/weighting.rs"),
    include_str!("../templates/tokenizer.rs"),
    include_str!("../templates/svd.rs"),
];

/// The checkout that this program was built in. It may be gone, or on another machine.
const BUILT_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// What to write.
#[derive(Clone, Copy, Debug)]
pub struct NewPlugin<'a> {
    /// The component's name, which also names the library.
    pub name: &'a str,
    /// One of [`KINDS`].
    pub kind: &'a str,
    /// A checkout of crosslsa, or its git URL. The default is the checkout that this program was built in.
    pub sdk: Option<&'a str>,
}

impl NewPlugin<'_> {
    /// Writes the crate into `directory`, which must be new or empty, and returns where
    /// `cargo build --release` will put its library. The name must be free in `registry`.
    pub fn write(&self, directory: &Path, registry: &Registry) -> Result<PathBuf> {
        let Self { name, kind, sdk } = *self;
        let source = KINDS.iter().position(|&known| known == kind).map(|index| SOURCES[index]);
        let source = source.ok_or_else(|| Error::unknown("plugin kind", kind, KINDS))?;
        let plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(plain) {
            return Err(Error::invalid(format!(
                "`{name}` cannot name a plugin: start with a letter, and use letters, digits, `-` and `_`"
            )));
        }
        if registry
            .descriptions()
            .iter()
            .any(|(other, description)| *other == kind && description.name == name)
        {
            return Err(Error::invalid(format!(
                "there is already a {kind} called `{name}`; choose another name"
            )));
        }
        if directory.is_file() || fs::read_dir(directory).is_ok_and(|mut files| files.next().is_some()) {
            return Err(Error::in_file(directory, "this is in use; choose a new or empty directory"));
        }
        // The suffix keeps a name such as `core` or `rayon` from colliding with another crate.
        let library = format!("{}_plugin", name.replace('-', "_").to_lowercase());
        let manifest = include_str!("../templates/manifest.toml")
            .replace("{library}", &library)
            .replace("{plugin}", &dependency("plugin", sdk, BUILT_IN)?)
            .replace("{conformance}", &dependency("conformance", sdk, BUILT_IN)?);
        let files = [
            ("Cargo.toml", manifest),
            ("src/lib.rs", source.replace("NAME", name)),
            (".gitignore", "/target\n".into()),
        ];
        let mut outputs = Outputs::default();
        for (file, text) in files {
            outputs.stage(&directory.join(file), |file| file.write_all(text.as_bytes()))?;
        }
        outputs.commit()?;
        Ok(directory.join("target/release").join(format!("{DLL_PREFIX}{library}{DLL_SUFFIX}")))
    }
}

/// The keys that tell Cargo where the SDK's crate in `crates/{folder}` is. A JSON string is a TOML string.
fn dependency(folder: &str, sdk: Option<&str>, default: &str) -> Result<String> {
    if let Some(url) = sdk.filter(|sdk| sdk.contains("://")) {
        return Ok(format!("git = {}", json!(url)));
    }
    // The path is that of a checkout, or of one of its crates.
    let given = Path::new(sdk.unwrap_or(default));
    let found =
        ["crates", ".."].iter().find_map(|crates| fs::canonicalize(given.join(crates).join(folder)).ok());
    let path = found.filter(|path| path.join("Cargo.toml").is_file()).ok_or_else(|| {
        let advice = "set `sdk` to the top directory of a checkout of crosslsa, or the URL (https://, ssh:// or \
                      file://) of the git repository that you installed it from";
        match sdk {
            Some(sdk) => Error::in_file(sdk, format!("the plugin SDK is not here; {advice}")),
            None => Error::invalid(format!(
                "a plugin needs crosslsa's source, and the checkout that built this program is gone; {advice}"
            )),
        }
    })?;
    Ok(format!("path = {}", json!(path.display().to_string())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_has_lost_its_checkout_says_what_to_give() {
        let message = dependency("plugin", None, "gone").unwrap_err().to_string();
        assert!(message.contains("is gone; set `sdk`"), "{message}");
        for sdk in [BUILT_IN, env!("CARGO_MANIFEST_DIR")] {
            let given = dependency("plugin", Some(sdk), "gone").unwrap();
            assert_eq!(given, dependency("plugin", None, BUILT_IN).unwrap());
        }
    }
}

//! The C header is generated from the `abi` module. `UPDATE_HEADER=1` makes this test rewrite it.

use std::{env, fs};

const PREAMBLE: &str = "\
/* The plugin ABI of crosslsa. docs/plugins.md gives its rules of ownership, threading and versions.
 * An optional field lies past the end of an older side's struct: check the host's `size` before you read one, and
 * set those of your own structs that you do not use to zero.
 * Generated from crates/plugin/src/abi: UPDATE_HEADER=1 cargo test --release --test header */";

const ENTRY: &str = r#"
#ifdef _WIN32
#define CROSSLSA_EXPORT __declspec(dllexport)
#else
#define CROSSLSA_EXPORT __attribute__((visibility("default")))
#endif

// The one function that a plugin exports.
#ifdef __cplusplus
extern "C"
#endif
CROSSLSA_EXPORT const CrosslsaPlugin *crosslsa_plugin_v1(void);"#;

#[test]
fn the_header_is_current() {
    let mut config = cbindgen::Config {
        language: cbindgen::Language::C,
        style: cbindgen::Style::Type,
        documentation_style: cbindgen::DocumentationStyle::C99,
        line_length: 130,
        usize_is_size_t: true,
        pragma_once: true,
        header: Some(PREAMBLE.into()),
        trailer: Some(ENTRY.trim_start().into()),
        ..Default::default()
    };
    config.export.prefix = Some("Crosslsa".into());
    config.export.include = ["Plugin", "Dense", "Factors", "Tokens"].map(String::from).into();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/abi/mod.rs")
        .generate()
        .unwrap()
        .write(&mut header);
    let header = String::from_utf8(header).unwrap();
    let header = header.replace("#define Crosslsa", "#define CROSSLSA_").replace("[Crosslsa", "[CROSSLSA_");

    let path = "include/crosslsa_plugin.h";
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(path, &header).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == header,
        "{path} is stale: run this test with UPDATE_HEADER=1"
    );
}

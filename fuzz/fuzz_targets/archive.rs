//! DOCX, ODT, EPUB and XLSX give an error or their text, whatever their members hold.
//!
//! An input is the name and the content of each member in turn, with a line feed after each.
#![no_main]

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use crosslsa::{Monitor, Reader, Registry, Source, Spec};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

static REGISTRY: LazyLock<Registry> = LazyLock::new(crosslsa::registry);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut lines = bytes.split(|&byte| byte == b'\n');
    while let (Some(name), Some(content)) = (lines.next(), lines.next()) {
        if archive.start_file(String::from_utf8_lossy(name), options).is_ok() {
            archive.write_all(content).unwrap();
        }
    }
    let packed = archive.finish().unwrap().into_inner();
    for name in ["docx", "odt", "epub", "xlsx"] {
        let reader = REGISTRY.build::<dyn Reader>(&Spec::named(name)).unwrap();
        let source = Source { path: "fuzz".into(), bytes: Box::new(Cursor::new(packed.clone())) };
        if let Ok(corpus) = reader.read(source, &["en".to_owned()], &Monitor::default()) {
            corpus.map_while(Result::ok).for_each(|segment| assert_eq!(segment.texts.len(), 1));
        }
    }
});

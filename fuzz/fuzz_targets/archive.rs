//! DOCX, ODT, EPUB, XLSX and OPUS give an error or their text, whatever their members hold.
//!
//! An input is the name and the content of each member in turn, with a line feed after each.
#![no_main]

use std::io::{Cursor, Write};

use crosslsa::{Monitor, Reader, Spec};
use crosslsa_fuzz::{ENGINE, source};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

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
    // The reader of OPUS opens the file anew.
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &packed).unwrap();
    for name in ["docx", "odt", "epub", "xlsx", "opus"] {
        let reader = ENGINE.registry.build::<dyn Reader>(&Spec::named(name)).unwrap();
        let source = source(&file, &packed);
        if let Ok(corpus) = reader.read(source, &["en".to_owned()], &Monitor::default()) {
            corpus.map_while(Result::ok).for_each(|segment| assert_eq!(segment.texts.len(), 1));
        }
    }
});

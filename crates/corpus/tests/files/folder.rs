//! A temporary directory to read from, which keeps the notices given meanwhile.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crosslsa_core::{Monitor, Observer, Registry, Result, Segment};
use crosslsa_corpus::{CorpusFiles, Input, Side};
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

#[derive(Default)]
struct Notices(Mutex<String>);

impl Observer for Notices {
    fn notice(&self, message: &str) {
        *self.0.lock().unwrap() += &format!("{message}\n");
    }
}

pub struct Folder {
    directory: TempDir,
    notices: Arc<Notices>,
}

pub fn registry() -> Registry {
    let mut registry = Registry::default();
    crosslsa_corpus::register(&mut registry).unwrap();
    registry
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// `text` in ISO 8859-1.
pub fn latin(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in: {text}");
}

impl Folder {
    pub fn new() -> Self {
        Self { directory: tempfile::tempdir().unwrap(), notices: Arc::default() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn monitor(&self) -> Monitor {
        Monitor::new(self.notices.clone())
    }

    pub fn notices(&self) -> String {
        self.local(&self.notices.0.lock().unwrap())
    }

    /// `message` without this directory's name.
    pub fn local(&self, message: &impl ToString) -> String {
        message.to_string().replace(&format!("{}/", self.directory.path().display()), "")
    }

    /// The corpus of `arguments`, which are written as on the command line.
    pub fn files(&self, arguments: &str) -> CorpusFiles {
        let mut files = CorpusFiles::default();
        let mut words = arguments.split(' ');
        while let Some(word) = words.next() {
            match word {
                "--doc-ids" => files.doc_ids = words.next().map(|name| self.path(name)),
                "--langs" => files.languages = words.next().unwrap().split(',').map(Into::into).collect(),
                "--reader" => files.reader = words.next().map(|spec| spec.parse().unwrap()),
                input => files.inputs.push(match input.parse().unwrap() {
                    Input::Side(side) => {
                        Input::Side(Side { path: self.directory.path().join(side.path), ..side })
                    }
                    Input::File(_) => Input::File(self.path(input)),
                }),
            }
        }
        files
    }

    pub fn segments(&self, arguments: &str) -> Result<Vec<Segment>> {
        self.files(arguments).open(&registry(), &self.monitor())?.collect()
    }

    /// Each segment as `id:text|text`.
    #[track_caller]
    pub fn read(&self, arguments: &str) -> Vec<String> {
        let segments = self.segments(arguments).unwrap();
        segments.iter().map(|segment| format!("{}:{}", segment.id, segment.texts.join("|"))).collect()
    }

    #[track_caller]
    pub fn error(&self, arguments: &str) -> String {
        self.local(&self.segments(arguments).unwrap_err())
    }
}

/// The segments of one file, whose name starts `arguments`, with the notices given; or its error.
pub fn parse(arguments: &str, content: impl AsRef<[u8]>) -> Result<(Vec<String>, String), String> {
    let folder = Folder::new();
    folder.write(arguments.split(' ').next().unwrap().rsplit('=').next().unwrap(), content);
    let segments = folder.segments(arguments).map_err(|error| folder.local(&error))?;
    Ok((segments.iter().map(|segment| segment.texts.join("|")).collect(), folder.notices()))
}

#[track_caller]
pub fn texts(arguments: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    parse(arguments, content).unwrap().0
}

#[track_caller]
pub fn assert_refused(arguments: &str, content: impl AsRef<[u8]>, fault: &str) {
    assert_has(&parse(arguments, content).unwrap_err(), fault);
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

//! A temporary directory to run the program in.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Output;

use assert_cmd::Command;
use crosslsa::demo;

/// One row of a result, by column name.
pub type Row = HashMap<String, String>;

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A sandbox that holds the demo corpus as `en.txt`, `id.txt` and `docids.txt`.
    pub fn with_demo() -> Self {
        let sandbox = Self::new();
        sandbox
            .write("en.txt", demo::ENGLISH)
            .write("id.txt", demo::INDONESIAN)
            .write("docids.txt", demo::ARTICLES);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Makes the folder of real data appear as `data`.
    pub fn with_real_data() -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::symlink;
        #[cfg(windows)]
        use std::os::windows::fs::symlink_dir as symlink;

        let (sandbox, data) =
            (Self::new(), std::env::var_os("CROSSLSA_DATA").expect("CROSSLSA_DATA is not set"));
        symlink(fs::canonicalize(data).unwrap(), sandbox.path("data")).unwrap();
        sandbox
    }

    /// The program with the arguments in `line`, which is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crosslsa"));
        command.current_dir(self.0.path()).env_remove("CROSSLSA_PLUGIN_PATH").args(line.split_whitespace());
        command
    }

    /// Runs a command that must succeed, and returns its rows and its standard error.
    pub fn run(&self, line: &str) -> (Vec<Row>, String) {
        let Output { status, stdout, stderr } =
            self.command(line).args(["--format", "tsv"]).output().unwrap();
        let (stdout, stderr) = (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
        assert!(status.success(), "`{line}` failed: {stderr}");
        let mut lines = stdout.lines().map(|line| line.split('\t').map(str::to_owned));
        let header: Vec<String> = lines.next().into_iter().flatten().collect();
        (lines.map(|cells| header.iter().cloned().zip(cells).collect()).collect(), stderr)
    }

    /// The rows of a command that must succeed.
    pub fn rows(&self, line: &str) -> Vec<Row> {
        self.run(line).0
    }

    /// Runs a command that must fail, without a panic, and with each of `parts` in its message.
    pub fn fails(&self, line: &str, parts: &[&str]) {
        let Output { status, stderr, .. } = self.command(line).output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(matches!(status.code(), Some(1 | 2)), "`{line}` ended with {status}: {stderr}");
        assert!(parts.iter().all(|part| stderr.contains(part)), "`{line}` should say {parts:?}: {stderr}");
    }
}

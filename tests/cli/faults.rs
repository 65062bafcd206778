//! Links, descriptors, a write that is stopped, want of memory and input past the limits lose nothing.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::sandbox::Sandbox;

/// Every way to write, with the files that it replaces.
const WRITERS: [(&str, &[&str]); 6] = [
    ("train en=en.txt id=id.txt --rank 20 -o out/model", &["model"]),
    ("matrix en=en.txt -o out/a.mtx --terms out/terms.tsv", &["a.mtx", "terms.tsv"]),
    ("svd a.mtx --rank 20 -o out", &["u.npy", "s.npy", "vt.npy"]),
    ("export model --as npy -o out", &["u.npy", "s.npy", "terms.tsv"]),
    ("export model --as word2vec -o out/a.vec", &["a.vec"]),
    ("pair en=en.txt id=id.txt -o out/pairs.tmx", &["pairs.tmx"]),
];

/// The demo corpus with a model and a matrix, and an old copy of every output.
fn prepared() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.rows("train en=en.txt id=id.txt --rank 20 -o model");
    sandbox.rows("matrix en=en.txt -o a.mtx");
    for name in WRITERS.iter().flat_map(|(_, names)| *names) {
        sandbox.write(&format!("out/{name}"), "old");
    }
    sandbox
}

/// The content of each file in `out`, hidden ones too.
fn outputs(sandbox: &Sandbox) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(sandbox.path("out")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.map(|name| (name.clone(), sandbox.read(&format!("out/{name}")))).collect()
}

/// Whether a process has a file in `out` open.
fn is_writing(sandbox: &Sandbox, process: u32) -> bool {
    let out = fs::canonicalize(sandbox.path("out")).unwrap();
    let open = fs::read_dir(format!("/proc/{process}/fd")).unwrap().flatten();
    open.flat_map(|descriptor| fs::read_link(descriptor.path())).any(|file| file.parent() == Some(&out))
}

/// The program in a shell that first runs `setup`. A test run in the background may ignore Ctrl-C.
fn in_shell(sandbox: &Sandbox, setup: &str, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("ulimit -c 0; {setup}; exec env --default-signal=INT \"$0\" {line}"));
    command.arg(env!("CARGO_BIN_EXE_crosslsa")).current_dir(sandbox.path(""));
    command
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_files_and_no_others() {
    let sandbox = prepared();
    let before = outputs(&sandbox);
    for (line, names) in WRITERS {
        let output = in_shell(&sandbox, "trap '' XFSZ; ulimit -f 8", line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(names[0]), "{line}: {message}");
        assert!(outputs(&sandbox) == before, "{line}");
    }
    sandbox.fails("matrix en=en.txt -o out/a.mtx --terms /dev/full", &["/dev/full", "No space left"]);
    assert!(outputs(&sandbox) == before);
    let full = in_shell(&sandbox, ":", "list > /dev/full").output().unwrap();
    assert!(
        full.status.code() == Some(1) && String::from_utf8_lossy(&full.stderr).contains("standard output")
    );
}

#[test]
fn death_in_the_middle_of_a_write_leaves_the_old_files_and_no_others() {
    let sandbox = prepared();
    let before = outputs(&sandbox);
    for (line, _) in WRITERS {
        // Passing the limit on file size raises a signal that ends the process on the spot.
        let status = in_shell(&sandbox, "ulimit -f 8", line).output().unwrap().status;
        assert!(!status.success() && outputs(&sandbox) == before, "{line}: {status}");
    }
}

#[test]
fn a_signal_between_two_outputs_replaces_neither() {
    for (name, number) in [("INT", 2), ("KILL", 9)] {
        let sandbox = Sandbox::with_demo();
        let before = outputs(sandbox.write("out/a.mtx", "old"));
        // With the matrix staged, the program waits for a reader of the pipe, and none comes.
        let line = "matrix en=en.txt --quiet -o out/a.mtx --terms pipe";
        let mut child = in_shell(&sandbox, "mkfifo pipe", line).spawn().unwrap();
        while !is_writing(&sandbox, child.id()) && child.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(5));
        }
        Command::new("sh").arg("-c").arg(format!("kill -{name} {}", child.id())).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert!(outputs(&sandbox) == before);
    }
}

#[test]
fn an_output_that_is_an_input_is_refused_under_any_name() {
    let sandbox = prepared();
    symlink("en.txt", sandbox.path("link")).unwrap();
    sandbox.write("pages/1.txt", "tea").write("stop", "the").write("in/u.npy", sandbox.read("a.mtx"));
    for (line, input) in [
        ("train en=en.txt id=id.txt -o ./id.txt", "id.txt"),
        ("train en=en.txt -o link", "en.txt"),
        ("train en=link -o out/../en.txt", "en.txt"),
        ("train en=en.txt --doc-ids docids.txt -o docids.txt", "docids.txt"),
        ("train en=en.txt --stopwords stop -o stop", "stop"),
        ("train en=pages -o pages/1.txt", "pages/1.txt"),
        ("matrix en=en.txt -o out/a.mtx --terms en.txt", "en.txt"),
        ("svd in/u.npy -o in", "in/u.npy"),
        ("export model --as word2vec -o model", "model"),
    ] {
        let before = sandbox.read(input);
        sandbox.fails(line, &["the input"]);
        assert!(sandbox.read(input) == before, "{line}");
    }
}

#[test]
fn standard_streams_that_are_an_input_are_refused() {
    let sandbox = Sandbox::with_demo();
    let before = sandbox.read("en.txt");
    for line in [
        "matrix en=- -o en.txt < en.txt",
        "matrix en=/dev/stdin -o en.txt < en.txt",
        "matrix en=en.txt -o - >> en.txt",
        "matrix en=en.txt -o /dev/fd/3 3>> en.txt",
        "matrix id=id.txt -o /dev/stdin < en.txt",
    ] {
        let output = in_shell(&sandbox, ":", line).output().unwrap();
        assert!(output.status.code() == Some(1) && sandbox.read("en.txt") == before, "{line}");
    }
}

#[test]
fn a_link_to_nowhere_gets_its_target_with_the_usual_mode() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("links/other", "");
    symlink("links/second", sandbox.path("first")).unwrap();
    symlink("../new/a.mtx", sandbox.path("links/second")).unwrap();
    assert!(in_shell(&sandbox, "umask 027", "matrix en=en.txt -o first").output().unwrap().status.success());
    assert!(sandbox.path("first").is_symlink() && sandbox.path("links/second").is_symlink());
    assert_eq!(fs::symlink_metadata(sandbox.path("new/a.mtx")).unwrap().mode(), 0o100640);

    symlink("later", sandbox.path("alias")).unwrap();
    sandbox.fails("matrix en=en.txt -o alias --terms later", &["the same file"]);
    symlink("loop", sandbox.path("loop")).unwrap();
    sandbox.fails("matrix en=en.txt -o loop", &["loop: ", "symbolic links"]);
}

#[test]
fn a_descriptor_is_written_where_it_stands() {
    let sandbox = Sandbox::with_demo();
    sandbox.rows("matrix en=en.txt -o a.mtx");
    let expected = [b"earlier\n", &sandbox.read("a.mtx")[..]].concat();
    for place in ["- >> log", "/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log"] {
        sandbox.write("log", "earlier\n");
        let line = format!("matrix en=en.txt --quiet -o {place}");
        assert!(in_shell(&sandbox, ":", &line).output().unwrap().status.success(), "{place}");
        assert!(sandbox.read("log") == expected, "{place}");
    }
    // This is what `-o >(gzip)` becomes.
    let piped = in_shell(&sandbox, "echo earlier", "matrix en=en.txt -o /dev/fd/3 3>&1 > /dev/null").output();
    assert!(piped.unwrap().stdout == expected);
}

#[test]
fn a_reader_that_leaves_early_is_no_failure_and_the_other_files_are_written() {
    let sandbox = Sandbox::with_demo();
    let mut command = in_shell(&sandbox, ":", "matrix en=en.txt -o /dev/stdout --terms terms.tsv");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success() && sandbox.read("terms.tsv").starts_with(b"language"));
}

#[test]
fn running_out_of_memory_anywhere_is_one_error_and_loses_nothing() {
    let sandbox = prepared();
    let before = outputs(&sandbox);
    let run = |mebibytes: u32, line: &str| {
        in_shell(&sandbox, &format!("ulimit -v {}", mebibytes << 10), line).output().unwrap()
    };
    let assert_refused = |mebibytes: u32, line: &str, output: Output| {
        let message = String::from_utf8_lossy(&output.stderr);
        let one_line = message.starts_with("error: ") && message.lines().count() == 1;
        assert!(
            output.status.code() == Some(1) && one_line && message.contains("memory"),
            "{line} in {mebibytes} MiB: {}, {message}",
            output.status
        );
        assert!(outputs(&sandbox) == before, "{line} in {mebibytes} MiB");
    };
    // With less, the system cannot even load the program.
    let least = (8..).step_by(2).find(|&mebibytes| run(mebibytes, "--version").status.success()).unwrap();

    let line = "list --threads 64";
    assert_refused(least + 8, line, run(least + 8, line));
    sandbox.write("tall.mtx", "%%MatrixMarket matrix coordinate real general\n30000000 5 2\n1 1 1\n9 2 3\n");
    let line = "svd tall.mtx --rank 2 --threads 2 -o out";
    assert_refused(600, line, run(600, line));

    let line = "train en=en.txt id=id.txt --rank 20 --threads 1 --quiet -o out/model";
    let mut mebibytes = least;
    loop {
        let output = run(mebibytes, line);
        if output.status.success() {
            break;
        }
        assert_refused(mebibytes, line, output);
        mebibytes += 1;
    }
    assert!(mebibytes > least + 2, "hardly a limit was met");
}

#[test]
fn input_past_a_limit_is_refused_under_a_cap_on_memory_and_time() {
    let sandbox = Sandbox::new();
    let banner = "%%MatrixMarket matrix coordinate real general\n";
    let diagonal: String = (1..=60_000).map(|row| format!("{row} {row} {row}\n")).collect();
    sandbox
        .write("entries.mtx", format!("{banner}9 9 900000000\n1 1 1\n"))
        .write("rows.mtx", format!("{banner}900000000 9 1\n1 1 1\n"))
        .write("diagonal.mtx", format!("{banner}60000 60000 60000\n{diagonal}"))
        .write("deep.tmx", format!("<tmx>{}", "<a>".repeat(1 << 20)))
        .write("deep.jsonl", format!("{{\"en\": {}", "[".repeat(1 << 20)));
    for (feed, line, cause) in [
        (":", "svd entries.mtx", "memory"),
        (":", "svd rows.mtx", "memory"),
        (":", "svd diagonal.mtx --rank 20000", "memory"),
        (":", "train deep.tmx", "nest deeper"),
        (":", "train deep.jsonl", "recursion limit"),
        ("yes | tr -d '\\n'", "train en=-", "longer than the limit"),
        (r#"yes "$(printf %99999s)" | gzip"#, "train en=-", "expands past the limit"),
    ] {
        let setup =
            format!("ulimit -v 1000000; ulimit -t 30; rm -f feed; mkfifo feed; {{ ({feed}) > feed 2>&- & }}");
        let output =
            in_shell(&sandbox, &setup, &format!("{line} --threads 2 -o out < feed")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && message.contains(cause),
            "{line}: {}, {message}",
            output.status
        );
    }
}

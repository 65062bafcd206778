//! `crosslsa demo`.

use crate::sandbox::Sandbox;

#[test]
fn the_demo_runs_every_task_and_writes_a_report() {
    let sandbox = Sandbox::new();
    let rows = sandbox.rows("demo -o .");
    assert_eq!(rows.len(), 8);
    assert_eq!(sandbox.rows("demo -o ."), rows);
    let report = String::from_utf8(sandbox.read("demo.html")).unwrap();
    assert!(["jepang", "model-written", "<svg"].iter().all(|part| report.contains(part)));
    assert!(report.contains("Dokter") && !report.contains("\"></td>"), "every cell is filled");
}

#[test]
fn the_demo_replaces_no_file_of_the_user() {
    let sandbox = Sandbox::new();
    sandbox.write("id.txt", "mine").fails("demo -o .", &["id.txt", "another directory"]);
    assert_eq!(sandbox.read("id.txt"), b"mine");
    assert!(!sandbox.path("en.txt").exists());
}

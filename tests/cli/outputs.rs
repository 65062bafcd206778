//! An output is what its name says, and goes where its name says.

use std::fs;
use std::io::Read;

use crosslsa::{files, input};

use crate::sandbox::Sandbox;

/// Every command that writes one file, with a name for it.
const WRITERS: [(&str, &str); 8] = [
    ("train en=en.txt --rank 5 -o", "m.model"),
    ("matrix en=en.txt -o", "a.mtx"),
    ("export model --as word2vec -o", "w.vec"),
    ("export model --as word2vec -o", "w.bin"),
    ("pair en=few-en.txt id=few-id.txt -o", "pairs.tsv"),
    ("pair en=few-en.txt id=few-id.txt -o", "pairs.tmx"),
    ("search model id=few-id.txt --query rain --run", "run.txt"),
    ("identify en=few-en.txt id=few-id.txt --report", "report.html"),
];

fn prepared() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.rows("train en=en.txt id=id.txt --rank 5 -o model");
    for (name, text) in [("few-en.txt", crosslsa::demo::ENGLISH), ("few-id.txt", crosslsa::demo::INDONESIAN)]
    {
        sandbox.write(name, String::from_iter(text.split_inclusive('\n').take(60)));
    }
    sandbox
}

#[test]
fn every_output_is_compressed_by_its_name_or_streamed() {
    let sandbox = prepared();
    for (command, name) in WRITERS {
        sandbox.rows(&format!("{command} {name}"));
        let plain = sandbox.read(name);
        for (ending, magic) in [("gz", &b"\x1f\x8b"[..]), ("ZST", b"\x28\xb5\x2f\xfd")] {
            let packed = format!("{name}.{ending}");
            sandbox.rows(&format!("{command} {packed}"));
            let mut unpacked = Vec::new();
            input::open(&sandbox.path(&packed)).unwrap().bytes.read_to_end(&mut unpacked).unwrap();
            assert!(sandbox.read(&packed).starts_with(magic) && unpacked == plain, "{packed}");
        }
        // These two are not what a name with no extension gets.
        if !["w.bin", "pairs.tmx"].contains(&name) {
            assert!(sandbox.command(&format!("{command} -")).output().unwrap().stdout == plain, "{command}");
        }
    }
    for command in ["svd a.mtx", "export model --as npy", "demo"] {
        sandbox.fails(&format!("{command} -o -"), &["standard output", "directory"]);
    }
    assert!(!sandbox.path("-").exists());
}

#[test]
fn a_matrix_takes_the_format_of_its_name() {
    let sandbox = prepared();
    let written = |name: &str| {
        sandbox.rows(&format!("matrix en=few-en.txt --weighting none -o {name}"));
        files::matrix::read(&sandbox.path(name)).unwrap()
    };
    let market = written("a.mtx");
    assert!(market.nnz() > 1000 && written("a.npz") == market && written("a.npy") == market);
    assert!(sandbox.read("a.npz").starts_with(b"PK") && sandbox.read("a.npy").starts_with(b"\x93NUMPY"));
}

#[test]
fn a_name_that_promises_another_format_is_refused_before_the_input_is_read() {
    let sandbox = Sandbox::new();
    for (line, remedy) in [
        ("matrix en=none -o a.mtx.xz", ".gz or .zst"),
        ("matrix en=none -o a.csv.gz", ".mtx"),
        ("matrix en=none -o a.mtx --terms terms.json", ".tsv"),
        ("train en=none -o model.npz", ".model"),
        ("export none --as word2vec -o w.npy", ".vec"),
        ("search none id=none --query rain --run run.json", ".txt"),
        ("identify en=none id=none --report report.pdf", ".html"),
    ] {
        sandbox.fails(line, &[remedy]);
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let sandbox = prepared();
    sandbox.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 1\n");
    let mut permissions =
        fs::metadata(sandbox.write("out/s.npy", "old").path("out/s.npy")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("out/s.npy"), permissions).unwrap();
    for line in ["svd a.mtx -o out", "export model --as npy -o out", "matrix en=en.txt -o out/s.npy"] {
        sandbox.fails(line, &["s.npy", "read-only"]);
    }
    assert!(crosslsa::output::write(&sandbox.path("out/s.npy"), |out| out.write_all(b"new")).is_err());
    assert!(sandbox.read("out/s.npy") == b"old" && !sandbox.path("out/u.npy").exists());
}

#[test]
fn a_compressed_or_piped_model_is_read() {
    let sandbox = prepared();
    sandbox.rows("train en=en.txt id=id.txt --rank 5 -o model.gz");
    for line in ["info MODEL", "words MODEL --word rain", "search MODEL id=few-id.txt --query rain"] {
        let [plain, packed] = ["model", "model.gz"].map(|name| sandbox.rows(&line.replace("MODEL", name)));
        assert!(!plain.is_empty() && plain == packed, "{line}");
    }
    let packed = sandbox.read("model.gz");
    let piped = sandbox.command("info -").write_stdin(&packed[..]).output().unwrap();
    assert_eq!(piped.stdout, sandbox.command("info model").output().unwrap().stdout);
    sandbox.write("cut.gz", &packed[..packed.len() / 2]).fails("info cut.gz", &["cut.gz", "cut short"]);
}

#[test]
fn columns_line_up_by_their_width_on_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("en.txt", "water\nelectricity\n").write("zh.txt", "水\n电\n");
    let line = "words zh=zh.txt en=en.txt --method freq --top 1 -q";
    let printed = String::from_utf8(sandbox.command(line).output().unwrap().stdout).unwrap();
    let expected = [
        "source  target       rank   score  source_count  target_count",
        "水      water           1  1.0000             1             1",
        "电      electricity     1  1.0000             1             1",
    ];
    assert_eq!(Vec::from_iter(printed.lines()), expected);
}

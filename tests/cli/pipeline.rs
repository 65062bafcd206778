//! From text to a matrix and a model.

use crate::sandbox::Sandbox;

#[test]
fn any_tokenizer_weighting_and_backend_combine() {
    let sandbox = Sandbox::with_demo();
    let components = sandbox.rows("list");
    let names = |kind: &str| {
        components.iter().filter(|row| row["kind"] == kind).map(|row| &row["name"]).collect::<Vec<_>>()
    };
    for tokenizer in names("tokenizer") {
        for weighting in names("weighting") {
            for svd in names("svd") {
                let flags = format!("--tokenizer {tokenizer} --weighting {weighting} --svd {svd} --rank 5");
                let rows =
                    sandbox.rows(&format!("train en=en.txt id=id.txt --doc-ids docids.txt {flags} -o model"));
                assert!(rows.iter().any(|row| row["property"] == "rank" && row["value"] == "5"), "{flags}");
            }
        }
    }
}

#[test]
fn an_unknown_name_or_parameter_gets_the_valid_ones() {
    let sandbox = Sandbox::with_demo();
    sandbox.fails("train en=en.txt --weighting idf -o model", &["idf", "log-entropy", "bm25"]);
    sandbox.fails("train en=en.txt --weighting bm25:k=1 -o model", &["`k`", "k1, b"]);
    sandbox.fails("train en=en.txt --svd lanczos:block=2000 -o model", &["block", "from 0 to"]);
}

#[test]
fn the_matrix_stacks_the_languages_and_groups_scattered_lines() {
    let sandbox = Sandbox::new();
    sandbox
        .write("en.txt", "b a\nfilm\nA a\n?!\n")
        .write("id.txt", "x\nfilm\nx\n...\n")
        .write("ids", "p\nq\np\nr\n");
    let flags = "--tokenizer word --weighting none --min-df 1 -o a.mtx --terms terms.tsv";
    let (_, notices) = sandbox.run(&format!("matrix en=en.txt id=id.txt --doc-ids ids {flags}"));
    let terms = "language\tterm\tcount\nen\ta\t3\nen\tb\t1\nen\tfilm\t1\nid\tfilm\t1\nid\tx\t2\n";
    assert_eq!(String::from_utf8(sandbox.read("terms.tsv")).unwrap(), terms);
    let matrix = crosslsa::files::matrix::read(&sandbox.path("a.mtx")).unwrap().to_dense();
    let expected = [[3., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., 1., 0.], [2., 0., 0.]];
    assert_eq!(matrix.as_slice().unwrap(), expected.as_flattened());
    assert!(notices.contains("1 of 3 en documents are empty"), "{notices}");
}

#[test]
fn the_matrix_does_not_depend_on_the_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "en.txt",
        (0..40).map(|n| crosslsa::demo::ENGLISH.replace(" the ", &format!(" the{n} "))).collect::<String>(),
    );
    sandbox.rows("matrix en=en.txt --tokenizer word --threads 1 -o one.mtx");
    sandbox.rows("matrix en=en.txt --tokenizer word --threads 5 -o five.mtx");
    assert!(sandbox.read("one.mtx") == sandbox.read("five.mtx"));
}

#[test]
fn stop_words_come_by_language_or_from_a_file() {
    let sandbox = Sandbox::new();
    sandbox
        .write("en.txt", "the red fox\n")
        .write("id.txt", "rubah yang merah\n")
        .write("stop", "# colours\nRED\n\nmerah\n");
    let terms = |flags: &str| {
        sandbox.rows(&format!(
            "matrix en=en.txt id=id.txt --tokenizer word --min-df 1 -o a.mtx --terms t {flags}"
        ));
        let table = String::from_utf8(sandbox.read("t")).unwrap();
        table.lines().skip(1).map(|line| line.split('\t').nth(1).unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(terms("--stopwords auto"), "fox red merah rubah");
    assert_eq!(terms("--stopwords stop"), "fox the rubah yang");
    assert_eq!(terms("--stopwords auto --stopwords en=stop"), "fox the merah rubah");
    sandbox.fails("matrix xx=en.txt --stopwords auto -o a.mtx", &["no built-in stop word list", "xx=FILE"]);
}

#[test]
fn bad_text_gets_a_clear_error_and_leaves_the_old_model() {
    let sandbox = Sandbox::new();
    sandbox.write("model", "old").write("four", "a\nb\nc\nd\n").write("five", "a\nb\nc\nd\ne\n");
    sandbox.write("latin", b"tea\ncaf\xe9 noir\n").write("marks", "?!\n...\n").write("one", "red fox\n");
    sandbox.fails("train en=four id=five -o model", &["four", "five", "4", "5"]);
    sandbox.fails("train en=latin -o model", &["latin", "line 2", "UTF-8"]);
    sandbox.fails("train en=marks -o model", &["marks", "vocabulary is empty"]);
    sandbox.fails("train en=one --tokenizer word --min-df 2 -o model", &["one", "min-df"]);
    sandbox.fails("train en=one -o one", &["is also the input"]);
    assert_eq!(sandbox.read("model"), b"old");
}

#[test]
fn a_rank_above_the_documents_is_lowered_and_recorded() {
    let sandbox = Sandbox::new();
    sandbox.write("en.txt", "a b\nb c\nc d\nd e\ne f\nf g\n");
    let (_, notices) = sandbox.run("train en=en.txt --tokenizer word --min-df 1 --rank 100 -o model");
    assert!(notices.contains("from 100 to 6"), "{notices}");
    assert!(sandbox.rows("info model").iter().any(|row| row["property"] == "rank" && row["value"] == "6"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    for arguments in [&["list"][..], &["completions", "bash"], &["list", "--format", "json"]] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_crosslsa"));
        let output = command.args(arguments).stdout(writer.try_clone().unwrap()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn scripts_without_spaces_yield_many_terms_a_sentence() {
    let sandbox = Sandbox::with_real_data();
    for language in ["zh", "ja", "th"] {
        let size = &sandbox
            .rows(&format!("matrix {language}=data/ntrex/{language}.txt --tokenizer word -o a.mtx"))[0];
        assert!(size["entries"].parse::<usize>().unwrap() > 10 * 1997, "{language}: {size:?}");
    }
}

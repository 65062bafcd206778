//! Degenerate input, followed through whole commands.

use crosslsa::Engine;

use crate::sandbox::{Row, Sandbox};

const BACKENDS: [&str; 3] = ["dense", "lanczos", "randomized"];
const WORDS: &str = "--tokenizer word --min-df 1";
const DEMO: &str = "en=en.txt id=id.txt";

/// The demo corpus, and `model`, trained on it.
fn trained() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.rows(&format!("train {DEMO} --rank 20 -o model"));
    sandbox
}

/// A corpus in which term i occurs `counts[j][i]` times in document j.
fn corpus(counts: &[[usize; 4]]) -> Vec<String> {
    let text = |counts: &[usize; 4]| {
        ["a ", "b ", "c ", "d "].iter().zip(counts).map(|(term, &n)| term.repeat(n)).collect()
    };
    counts.iter().map(text).collect()
}

fn links(rows: &[Row]) -> Vec<(&str, &str)> {
    rows.iter().map(|row| (&*row["source"], &*row["target"])).collect()
}

#[test]
fn a_model_of_an_outer_product_has_one_dimension_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("text", corpus(&[2, 3, 6].map(|factor| [1, 2, 2, 4].map(|n| n * factor))).join("\n"));
    for svd in BACKENDS {
        let (_, notices) =
            sandbox.run(&format!("train en=text {WORDS} --weighting none --rank 2 --svd {svd} -o model"));
        assert!(notices.contains("from 2 to 1"), "{svd}: {notices}");
        let space = Engine::default().load(sandbox.path("model")).unwrap();
        assert!(matches!(space.values(), [value] if (value - 35.0).abs() < 1e-4), "{svd}");
    }
}

/// A model stores no vector for a document, so the fold is held to its column of ΣVᵀ.
#[test]
fn a_folded_training_document_has_the_coordinates_that_the_svd_gave_it() {
    let (sandbox, texts) =
        (Sandbox::new(), corpus(&[[9, 1, 0, 0], [2, 5, 1, 0], [0, 1, 2, 1], [1, 0, 0, 1]]));
    sandbox.write("text", texts.join("\n")).rows(&format!("matrix en=text {WORDS} -o a.mtx"));
    for svd in BACKENDS {
        sandbox.rows(&format!("svd a.mtx --rank 2 --svd {svd} -o factors"));
        sandbox.rows(&format!("train en=text {WORDS} --rank 2 --svd {svd} -o model"));
        let vt = crosslsa::files::matrix::read(&sandbox.path("factors/vt.npy")).unwrap();
        let space = Engine::default().load(sandbox.path("model")).unwrap();
        let folded = space.fold(0, &texts).unwrap();
        for ((dimension, document), v) in vt.to_dense().indexed_iter() {
            let found = f64::from(folded.row(document)[dimension]);
            assert!((found - space.values()[dimension] * v).abs() < 1e-4, "{svd}: document {document}");
        }
    }
}

#[test]
fn a_document_that_plain_idf_gives_no_weight_is_reported_and_like_no_other() {
    let sandbox = Sandbox::new();
    let train = format!("train en=text {WORDS} --weighting tfidf:smooth=false,offset=0 -o model");
    let (_, notices) = sandbox.write("text", "red fox\nred fox den\n").run(&train);
    assert!(notices.contains("no weight; their cosines are 0"), "{notices}");
    let folded = Engine::default().load(sandbox.path("model")).unwrap().fold(0, &["red fox"]).unwrap();
    assert_eq!(folded.values(), [0.0]);

    let (rows, notices) = sandbox.run("search model en=text en=text --method lsa");
    assert_eq!(links(&rows), [("2", "2")]);
    assert!(notices.contains("1 of 2 queries"), "{notices}");
}

#[test]
fn a_last_document_with_no_word_is_counted_and_keeps_its_column() {
    let sandbox = Sandbox::new();
    let (_, notices) =
        sandbox.write("text", "red fox\nred hen\n?!\n").run(&format!("matrix en=text {WORDS} -o a.mtx"));
    assert!(notices.contains("1 of 3 en documents are empty"), "{notices}");
    assert_eq!(crosslsa::files::matrix::read(&sandbox.path("a.mtx")).unwrap().shape(), (3, 3));
}

#[test]
fn a_side_that_has_no_stemmer_is_named_and_the_other_is_stemmed() {
    let sandbox = Sandbox::new();
    sandbox.write("en", "rains\nbooks\n").write("sw", "mvua\nvitabu\n").write("query", "raining\n");
    let train = |tokenizer| sandbox.run(&format!("train en=en sw=sw --tokenizer {tokenizer} -o model")).1;
    assert!(!train("word").contains("stemmer"));
    let notices = train("word:stem=true");
    assert!(notices.contains("no stemmer for `sw`") && !notices.contains("`en`"), "{notices}");
    assert_eq!(links(&sandbox.rows("search model en=query sw=sw --top 1")), [("1", "1")]);
}

#[test]
fn a_threshold_that_removes_everything_is_named() {
    let (rows, notices) = Sandbox::with_demo().run(&format!("words {DEMO} --min-score 1"));
    assert!(rows.is_empty() && notices.contains("no candidate with a score of 1"), "{notices}");
}

#[test]
fn every_task_names_a_side_that_has_no_text() {
    let sandbox = trained();
    sandbox.write("nothing", "").write("blank", " \n\n").write("marks", "?!\n".repeat(462));
    for command in ["words", "identify", "pair", "search model", "train -o other"] {
        for side in ["nothing", "blank", "marks"] {
            sandbox.fails(&format!("{command} en=en.txt id={side}"), &[side]);
            sandbox.fails(&format!("{command} en={side} id=id.txt"), &[side]);
        }
    }
}

#[test]
fn every_evaluation_counts_the_items_when_none_is_usable() {
    let sandbox = trained();
    sandbox.write("gold", "qq\tzz\nxx\tyy\n").write("qrels", "qq 0 zz 1\nxx 0 yy 1\n");
    sandbox.write("senses", "id\twords\tgloss\nrice.1\trice\ta crop\n");
    for gold in ["words --dictionary gold", "pair --gold gold", "search model --qrels qrels"] {
        sandbox.fails(&format!("eval {gold} {DEMO}"), &["no usable entry", ": 2"]);
    }
    sandbox.fails("eval concepts model en=senses id=senses --gold gold", &["none of the 2"]);
}

#[test]
fn no_command_shares_standard_input_between_two_readers() {
    let sandbox = Sandbox::new();
    for line in ["identify en=- id=-", "pair en=- id=-", "matrix en=- --stopwords - -o a.mtx"] {
        let output = sandbox.command(line).write_stdin(crosslsa::demo::ENGLISH).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains("only once"), "{line}: {message}");
    }
}

#[test]
fn the_words_of_a_comment_are_no_stop_words() {
    let sandbox = Sandbox::new();
    sandbox.write("text", "the rice of java\n").write("stop", " | rice\nthe | as in the rice\nof # java\n");
    sandbox.rows(&format!("matrix en=text {WORDS} --stopwords stop -o a.mtx --terms terms"));
    let terms = String::from_utf8(sandbox.read("terms")).unwrap();
    let terms = terms.lines().skip(1).filter_map(|row| row.split('\t').nth(1));
    assert_eq!(Vec::from_iter(terms), ["java", "rice"]);
}

#[test]
fn qrels_whose_header_puts_the_document_first_are_refused() {
    let (sandbox, line) = (trained(), format!("eval search model {DEMO} --qrels qrels"));
    sandbox.write("qrels", "query-id\tcorpus-id\tscore\n1\t2\t1\n").rows(&line);
    sandbox.write("qrels", "corpus-id\tquery-id\tscore\n2\t1\t1\n").fails(&line, &["qrels, line 1"]);
}

#[test]
fn a_dictionary_of_the_other_direction_is_not_scored_on_the_shared_words() {
    let (sandbox, line) = (Sandbox::with_demo(), format!("eval words {DEMO} --dictionary gold"));
    sandbox.write("gold", "bank bank\nair water\npadi rice\nhujan rain\n");
    sandbox.fails(&line, &["gold", "1 of these pairs, but 4 in reverse"]);
    sandbox.rows(&format!("{line} --from id"));
}

#[test]
fn an_option_of_the_library_is_named_by_its_flag() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("gold", "99-0\n").fails(&format!("eval links {DEMO} --gold gold"), &["--pretokenized"]);
}

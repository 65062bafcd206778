//! The commands, and the paper's spaces.

use crosslsa::identify::{self, Options, Spaces};
use crosslsa::{Corpus, Engine, Rank, Settings, Spec};

use super::translation;
use crate::sandbox::{Row, Sandbox};

/// `source.txt`, its translation `target.txt` and the unrelated `other.txt`.
fn sandbox() -> Sandbox {
    let (sandbox, [source, target], [_, other]) = (Sandbox::new(), translation(300, 1), translation(300, 2));
    sandbox.write("source.txt", source.join("\n")).write("target.txt", target.join("\n"));
    sandbox.write("half.txt", target[..150].join("\n")).write("other.txt", other.join("\n"));
    sandbox
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[test]
fn translations_that_share_a_language_are_named_and_ranked() {
    let rows = sandbox().rows("identify en=source.txt el=half.txt el=other.txt el=target.txt");
    assert_eq!(column(&rows, "parallel"), ["true", "false", "true", "false", "true", "false"]);
    assert_eq!(column(&rows[..3], "target"), ["el=half.txt", "el=other.txt", "el=target.txt"]);
    assert_eq!(column(&rows[..3], "rank"), ["2", "", "1"]);
}

#[test]
fn a_directory_is_read_in_natural_order() {
    let sandbox = sandbox();
    for (chapter, lines) in (1..).zip(translation(300, 1)[1].chunks(25)) {
        sandbox.write(&format!("book/ch{chapter}.txt"), lines.join("\n"));
    }
    let spans = sandbox.rows("identify en=source.txt el=book --show spans");
    assert_eq!(column(&spans, "target_first_document"), ["ch1.txt"]);
    assert_eq!(column(&spans, "target_last_document"), ["ch12.txt"]);
}

#[test]
fn aligned_documents_are_the_passages_in_either_kind_of_space() {
    let sandbox = sandbox();
    sandbox.write("ids.txt", (0..300).map(|line| format!("d{}\n", line / 10)).collect::<String>());
    for space in ["mixed", "separate"] {
        let flags = format!("--aligned --doc-ids ids.txt --space {space} --show mates --report {space}.html");
        let mates = sandbox.rows(&format!("identify en=source.txt el=target.txt {flags}"));
        let sizes: Vec<f64> =
            column(&mates, "correlation").iter().map(|r| r.parse::<f64>().unwrap().abs()).collect();
        assert!(sizes[0] > 0.75 && sizes.is_sorted_by(|a, b| a >= b), "{sizes:?}");
        assert!(
            String::from_utf8(sandbox.read(&format!("{space}.html"))).unwrap().contains("into 30 passages")
        );
    }
    sandbox.fails("identify en=source.txt el=half.txt --aligned", &["300", "150"]);
}

#[test]
fn without_a_space_only_the_papers_columns_change() {
    let (sandbox, line) = (sandbox(), "identify en=source.txt el=half.txt el=other.txt");
    let mut expected = sandbox.rows(line);
    for row in &mut expected {
        row.extend(["max_correlation", "paper_rule"].map(|name| (name.to_owned(), String::new())));
    }
    assert_eq!(sandbox.rows(&format!("{line} --space none --report page.html")), expected);
    assert!(!String::from_utf8(sandbox.read("page.html")).unwrap().contains("Latent dimensions"));
}

/// At full rank VΣ²Vᵀ is AᵀA, so the coordinates must give back the products of the passages' counts.
#[test]
fn coordinates_keep_the_inner_products_of_the_counts() {
    let settings = Settings { tokenizer: Spec::named("word"), rank: Rank::FULL, ..identify::defaults() };
    for spaces in [Spaces::Mixed, Spaces::Separate] {
        let corpus =
            Corpus::from_texts([("en", ["a a b", "b c", "c"]), ("fr", ["x a", "y y", "x z"])]).unwrap();
        let options = Options { spaces, aligned: true, ..Options::default() };
        let texts = Engine::default().identify(vec![corpus], options, &settings).unwrap().texts;
        let product = |(a, i): (usize, usize), (b, j): (usize, usize)| {
            let (a, b) = (&texts[a].coordinates, &texts[b].coordinates);
            ((0..a.rows()).map(|row| a.row(row)[i] * b.row(row)[j]).sum::<f64>() * 1e3).round() / 1e3
        };
        assert_eq!(
            [product((0, 0), (0, 0)), product((0, 0), (0, 1)), product((1, 0), (1, 2))],
            [5.0, 1.0, 1.0]
        );
        if spaces == Spaces::Mixed {
            assert_eq!(product((0, 0), (1, 0)), 2.0, "`a` is one term in both languages");
        }
    }
}

#[test]
fn odd_sides_get_a_sensible_answer_or_a_clear_error() {
    let sandbox = sandbox();
    sandbox.write("echo.txt", "The cat sat on the mat.\n".repeat(500)).write("word.txt", "cat");
    sandbox.write("empty.txt", "").write("marks.txt", "?!\n");
    let (copy, notices) = sandbox.run("identify en=source.txt fr=source.txt");
    assert!(copy[0]["verdict"] == "not parallel" && notices.contains("100% of source.txt and"), "{notices}");
    let same = &sandbox.rows("identify en=source.txt en-GB=source.txt")[0];
    assert!(same["parallel"] == "true" && same["closeness"].parse::<f64>().unwrap() > 0.99);
    assert_eq!(same["max_correlation"], "1.0");
    for sides in ["en=echo.txt fr=echo.txt", "en=word.txt fr=source.txt"] {
        let (rows, notices) = sandbox.run(&format!("identify {sides} --report page.html"));
        assert!(rows[0]["verdict"] == "too short" && notices.contains("Too short to judge"), "{rows:?}");
        assert!(!String::from_utf8(sandbox.read("page.html")).unwrap().contains("NaN"));
    }
    sandbox.fails("identify en=source.txt fr=empty.txt", &["empty.txt"]);
    sandbox.fails("identify en=source.txt fr=marks.txt", &["marks.txt", "no words"]);
    sandbox.fails("identify en=source.txt el=target.txt --show all", &["verdicts, spans, mates"]);
    sandbox.fails("identify en=source.txt el=target.txt --alpha 5", &["alpha"]);
    sandbox.fails("identify en=source.txt el=target.txt --report target.txt", &["is also the input"]);
}

#[test]
fn eval_scores_the_verdicts_and_names_a_bad_line() {
    let sandbox = sandbox();
    // The last label is wrong, so one of two supposed translations is missed.
    let cases = "source,target,parallel\nen=../source.txt,el=../target.txt,true\n\
                 en=../source.txt,el=../other.txt,FALSE\nel=../half.txt,el=../other.txt,1\n";
    let rows = sandbox.write("gold/cases.csv", cases).rows("eval identify gold/cases.csv");
    assert_eq!(column(&rows[..5], "metric"), ["accuracy", "recall", "specificity", "precision", "used"]);
    assert_eq!(column(&rows[1..5], "value"), ["0.5", "1.0", "1.0", "3"]);
    assert_eq!(column(&rows[4..6], "method"), ["calibrated", "paper"]);
    sandbox.write("gold/cases.csv", cases.replace("FALSE", "maybe"));
    sandbox.fails("eval identify gold/cases.csv", &["cases.csv, line 3", "maybe"]);
}

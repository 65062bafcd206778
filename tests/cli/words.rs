//! `words` and `eval words`.

use crosslsa::bench::synthetic::{ParallelText, ZipfText};
use crosslsa::demo;

use crate::sandbox::{Row, Sandbox};

const DEMO: &str = "en=en.txt id=id.txt";

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

fn number(row: &Row, name: &str) -> f64 {
    row[name].parse().unwrap()
}

fn first(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    sandbox.rows(&format!("words {arguments} --top 1")).iter().map(|row| row["target"].clone()).collect()
}

/// Precision at 1.
fn accuracy(sandbox: &Sandbox, arguments: &str) -> f64 {
    number(&sandbox.rows(&format!("eval words {arguments} --min-count 5"))[0], "value")
}

/// A sandbox with generated sentences in `a` and `b`, their documents in `ids` and their dictionary in `gold`.
fn generated() -> (Sandbox, ParallelText) {
    let text = ZipfText { documents: 100, vocabulary: 2000, ..ZipfText::default() }.generate();
    let gold = text.dictionary.iter().map(|link| format!("{} {}\n", link.source, link.target));
    let sandbox = Sandbox::new();
    sandbox.write("a", text.sides[0].join("\n")).write("b", text.sides[1].join("\n"));
    sandbox.write("ids", text.documents.join("\n")).write("gold", String::from_iter(gold));
    (sandbox, text)
}

#[test]
fn every_method_translates_in_both_directions() {
    let sandbox = Sandbox::with_demo();
    for method in ["align", "lsa", "freq", "mi"] {
        assert_eq!(first(&sandbox, &format!("{DEMO} --method {method} --word WATER")), ["air"], "{method}");
        assert_eq!(first(&sandbox, &format!("{DEMO} --method {method} --from id --word air")), ["water"]);
    }
    sandbox.fails(&format!("words {DEMO} --method giza"), &["align, lsa, freq, mi"]);
}

#[test]
fn any_two_of_three_languages_are_mapped() {
    let sandbox = Sandbox::new();
    sandbox.write("en", "red fox\nred bird\nsmall fox\nsmall bird\n");
    sandbox.write("fr", "renard rouge\noiseau rouge\npetit renard\npetit oiseau\n");
    sandbox.write("ru", "рыжий лис\nрыжий дрозд\nмалый лис\nмалый дрозд\n");
    assert_eq!(first(&sandbox, "en=en fr=fr ru=ru --word red"), ["rouge"]);
    assert_eq!(first(&sandbox, "en=en fr=fr ru=ru --from ru --to fr --word лис"), ["renard"]);
    assert_eq!(first(&sandbox, "en=en fr=fr ru=ru --to en --word petit"), ["small"]);
    sandbox.fails("words en=en fr=fr --from en --to en", &["same language"]);
    sandbox.fails("words en=en fr=fr --to de", &["en, fr"]);
    sandbox.fails("words en=en", &["two languages"]);
}

#[test]
fn the_aligner_recovers_a_known_dictionary_however_the_text_is_cut() {
    let (sandbox, text) = generated();
    assert!(accuracy(&sandbox, "qaa=a qab=b --dictionary gold") > 0.97);

    let reversed = text.dictionary.iter().map(|link| format!("{} {}\n", link.target, link.source));
    sandbox.write("reversed", String::from_iter(reversed));
    assert!(accuracy(&sandbox, "qaa=a qab=b --from qab --dictionary reversed") > 0.97);

    sandbox.write("a", text.texts(0).join("\n")).write("b", text.texts(1).join("\n"));
    assert!(accuracy(&sandbox, "qaa=a qab=b --dictionary gold") > 0.97);

    // One enormous line, whose translation starts with a preface far longer than a band is wide.
    let preface = ZipfText { documents: 4, vocabulary: 2000, seed: 1, ..ZipfText::default() }.generate();
    sandbox.write("a", text.sides[0].join(" "));
    sandbox.write("b", [&preface.sides[1][..], &text.sides[1]].concat().join(" "));
    assert!(accuracy(&sandbox, "qaa=a qab=b --dictionary gold") > 0.95);
    sandbox.fails("words qaa=a qab=b --method freq", &["only one", "align"]);
}

#[test]
fn a_repeated_pair_counts_once_but_for_the_papers_methods() {
    let sandbox = Sandbox::with_demo();
    let scores = |method: &str| {
        let rows = sandbox.rows(&format!("words {DEMO} --top 1 --method {method}"));
        let mut scores = Vec::from_iter(
            rows.iter().map(|row| ["source", "target", "score"].map(|name| row[name].clone())),
        );
        scores.sort();
        scores
    };
    let once = ["align", "freq"].map(scores);
    for (name, text) in [("en.txt", demo::ENGLISH), ("id.txt", demo::INDONESIAN)] {
        sandbox.write(
            name,
            text.to_owned() + &String::from_iter(text.split_inclusive('\n').take(10)).repeat(100),
        );
    }
    assert!(scores("align") == once[0] && scores("freq") != once[1]);
}

#[test]
fn sides_that_part_or_never_meet_are_refused_and_noisy_ones_are_not() {
    let (sandbox, text) = generated();
    let [_, target] = &text.sides;
    let write = |lines: Vec<String>| sandbox.write("b", lines.join("\n"));
    for command in ["words", "words --method mi", "train -o model"] {
        write([&target[..300], &target[302..], &target[..2]].concat());
        let refusal = sandbox.command(&format!("{command} qaa=a qab=b")).output().unwrap();
        let message = String::from_utf8(refusal.stderr).unwrap();
        let is_near = (296..=306).any(|line| message.contains(&format!("part at about line {line},")));
        assert!(
            !refusal.status.success() && is_near && message.contains("qab side seems to lack 2"),
            "{message}"
        );

        write(Vec::from_iter((0..1000).map(|line| target[line * line % 997].clone())));
        sandbox.fails(&format!("{command} qaa=a qab=b"), &["do not translate each other", "crosslsa pair"]);
    }
    write([&target[..920], &target[921..], &target[..1]].concat());
    assert!(sandbox.run("words qaa=a qab=b").1.contains("out of step from about line 92"));
    write(Vec::from_iter(
        (0..1000).map(|line| target[if line % 4 == 0 { line } else { line * line % 997 }].clone()),
    ));
    assert!(!sandbox.rows("words qaa=a qab=b").is_empty());
}

#[test]
fn the_default_gives_the_same_bytes_on_any_number_of_threads() {
    let sandbox = Sandbox::with_demo();
    let rows = |threads| sandbox.rows(&format!("words {DEMO} --threads {threads}"));
    assert_eq!(rows(1), rows(3));
}

#[test]
fn full_rank_lsa_equals_freq_and_a_weight_for_each_word_changes_no_cosine() {
    let sandbox = Sandbox::with_demo();
    let scores = |flags: &str| {
        let line =
            format!("words {DEMO} --doc-ids docids.txt --word water --word the --top 9999 --min-score 0.001");
        let mut rows = sandbox.rows(&format!("{line} {flags}"));
        rows.sort_by_key(|row| (row["source"].clone(), row["target"].clone()));
        rows
    };
    for (a, b) in [
        ("--method freq", "--method lsa --rank full"),
        ("--method freq --weighting none", "--method freq --weighting tfidf:normalize=false"),
    ] {
        let (a, b) = (scores(a), scores(b));
        assert!(a.len() > 1000 && column(&a, "target") == column(&b, "target"));
        assert!(a.iter().zip(&b).all(|(a, b)| (number(a, "score") - number(b, "score")).abs() < 1e-4));
    }
}

#[test]
fn candidates_are_ranked_counted_and_thresholded() {
    let sandbox = Sandbox::with_demo();
    let all = sandbox.rows(&format!("words {DEMO} --top 3"));
    for list in all.chunk_by(|a, b| a["source"] == b["source"]) {
        assert_eq!(column(list, "rank"), ["1", "2", "3"][..list.len()]);
        assert!(list.is_sorted_by_key(|row| -number(row, "score")));
        assert!(list.iter().map(|row| number(row, "score")).sum::<f64>() < 1.0);
    }
    let count =
        demo::ENGLISH.to_lowercase().split(|c: char| !c.is_alphabetic()).filter(|w| *w == "the").count();
    assert_eq!((&*all[0]["source"], number(&all[0], "source_count")), ("the", count as f64));

    let (kept, notices) = sandbox.run(&format!("words {DEMO} --top 3 --min-score 0.5"));
    assert_eq!(kept, Vec::from_iter(all.into_iter().filter(|row| number(row, "score") >= 0.5)));
    assert!(!kept.is_empty() && notices.contains("no candidate with a score of 0.5"));
    sandbox.fails(&format!("words {DEMO} --min-score NaN"), &["from 0 to 1"]);
}

#[test]
fn min_df_drops_rare_words_for_the_aligner_as_for_the_others() {
    let sandbox = Sandbox::with_demo();
    let sources = |method: &str| {
        let rows =
            sandbox.rows(&format!("words {DEMO} --doc-ids docids.txt --min-df 4 --top 1 --method {method}"));
        column(&rows, "source").join(" ")
    };
    assert_eq!(sources("align"), sources("freq"));
    sandbox.fails(&format!("words {DEMO} --min-df 9999"), &["lower min-df"]);
}

#[test]
fn an_unknown_word_is_named_with_near_spellings() {
    let sandbox = Sandbox::with_demo();
    sandbox.fails(&format!("words {DEMO} --word watre"), &["`watre`", "near spellings: water"]);
    sandbox.fails(&format!("words {DEMO} --word dengan"), &["--from id"]);
    sandbox.fails(&format!("words {DEMO} --word the --stopwords auto"), &["`the` is a stop word"]);
    let (rows, notices) = sandbox.run(&format!("words {DEMO} --word qqqq --word water --top 1"));
    assert!(column(&rows, "target") == ["air"] && notices.contains("`qqqq`"));
}

#[test]
fn examples_are_sentence_pairs_even_inside_one_long_document() {
    let sandbox = Sandbox::with_demo();
    let pairs: Vec<_> = demo::ENGLISH.lines().zip(demo::INDONESIAN.lines()).collect();
    let examples = || sandbox.rows(&format!("words {DEMO} --word water --top 1 --examples 3"));
    let rows = examples();
    assert_eq!(rows.len(), 3);
    for row in rows {
        assert_eq!(pairs[number(&row, "segment") as usize - 1], (&*row["source_text"], &*row["target_text"]));
        assert!(row["source_text"].to_lowercase().contains("water"));
        assert!(row["target_text"].to_lowercase().contains("air"));
    }

    sandbox
        .write("en.txt", demo::ENGLISH.replace('\n', " "))
        .write("id.txt", demo::INDONESIAN.replace('\n', " "));
    let rows = examples();
    assert_eq!(rows.len(), 3);
    assert!(rows.iter().all(|row| pairs.contains(&(&row["source_text"], &row["target_text"]))), "{rows:?}");
}

#[test]
fn sides_with_few_words_give_a_result_or_name_the_cause() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a", "tea\n?!\n")
        .write("b", "teh\nkopi\n")
        .write("c", "...\n!\n")
        .write("d", "...\nkopi\n");
    assert_eq!(first(&sandbox, "en=a id=b --examples 1"), ["teh"]);
    sandbox.fails("words en=a id=c", &["c: ", "no term in the id text"]);
    for method in ["align", "freq", "mi", "lsa"] {
        let (rows, notices) = sandbox.run(&format!("words en=a id=d --method {method} --examples 1"));
        assert!(rows.is_empty() && notices.contains("1 of 1 words have no candidate"), "{method}: {rows:?}");
    }
}

#[test]
fn enormous_tokens_and_lopsided_lines_give_a_result() {
    let sandbox = Sandbox::new();
    let long = |last: &str| "a".repeat(200_000) + last;
    sandbox.write("a", format!("tea\ntea\n{}\nsun", "rain ".repeat(30_000)));
    sandbox.write("b", format!("{}\n{}\nhujan\n{}", long("b"), long(&long("c")), "surya ".repeat(30_000)));
    assert_eq!(first(&sandbox, "en=a id=b --word rain --word sun --word tea")[..2], ["hujan", "surya"]);
}

#[test]
fn a_model_answers_as_its_corpus_does() {
    let sandbox = Sandbox::with_demo();
    let flags = "--tokenizer word --weighting log-entropy --rank 50 --svd dense";
    sandbox.rows(&format!("train {DEMO} {flags} -o model"));
    assert_eq!(
        first(&sandbox, "model --method lsa --word Water --word rain"),
        first(&sandbox, &format!("{DEMO} {flags} --method lsa --word water --word rain"))
    );
    assert_eq!(sandbox.rows("words model --from id"), sandbox.rows(&format!("words {DEMO} --from id")));
    sandbox.fails("words model --method freq", &["give the corpus"]);
    sandbox.fails("words model --examples 1", &["give the corpus"]);
    sandbox.fails("words model --rank 5", &["already fitted", "--rank"]);
}

#[test]
fn evaluation_normalises_the_dictionary_and_accounts_for_every_entry() {
    let sandbox = Sandbox::with_demo();
    sandbox
        .write("gold", "Water\tAIR\nwater\tdan\n\nrain\tdengan\nqqqq\tair\nthe\tqqqq\nice cream\tes krim\n");
    let rows = sandbox.rows(&format!("eval words {DEMO} --dictionary gold --evaluator words:depth=1"));
    let figures: Vec<_> = rows.iter().map(|row| (&*row["metric"], number(row, "value"))).collect();
    let expected = [
        ("precision", 0.5),
        ("recall", 0.25),
        ("hit rate", 0.5),
        ("mrr", 0.5),
        ("used", 2.0),
        ("skipped: the word is not in the corpus", 1.0),
        ("skipped: no translation is a word of the corpus", 1.0),
        ("skipped: the word is a phrase", 1.0),
    ];
    assert_eq!(figures, expected);

    sandbox.write("useless", "qqqq air\nzzzz air\n");
    sandbox.fails(&format!("eval words {DEMO} --dictionary useless"), &["useless", "not in the corpus: 2"]);
}

#[test]
fn the_grid_prints_five_tables_that_share_one_mean() {
    let (sandbox, text) = generated();
    sandbox.write("stop", text.sides[0][0].replace('.', ""));
    let line = "eval words qaa=a qab=b --doc-ids ids --dictionary gold --stopwords stop --min-count 5 --grid";
    let rows = sandbox.rows(&format!("{line} --sizes 10,30"));
    let values = "10 30 10% 25% 50% 100% kept removed none log-entropy tfidf 1 10 50 100";
    assert_eq!(column(&rows, "value").join(" "), values);
    let means = rows.chunk_by(|a, b| a["table"] == b["table"]).map(|table| {
        let recalls: Vec<f64> = table.iter().filter_map(|row| row["lsa_recall"].parse().ok()).collect();
        recalls.iter().sum::<f64>() / recalls.len() as f64
    });
    let means: Vec<f64> = means.collect();
    assert!(means.len() == 5 && means.iter().all(|mean| (mean - means[0]).abs() < 1e-9));
    assert!(rows[2..5].is_sorted_by_key(|row| number(row, "lsa_recall")));
    sandbox.fails(line, &["500", "100 documents"]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn the_methods_keep_their_accuracy_on_real_text() {
    let sandbox = Sandbox::with_real_data();
    let accuracy = |sides: &str, language: &str, flags: &str| {
        let gold =
            format!("--dictionary data/dict/en-{language}.tsv --evaluator words:depth=1,identical=false");
        let sides = format!("en=data/{sides}/en.txt {language}=data/{sides}/{language}.txt");
        accuracy(&sandbox, &format!("{sides} {gold} {flags}"))
    };
    for (flags, least) in [
        ("", 0.72),
        ("--method mi", 0.68),
        ("--method freq", 0.61),
        ("--method freq --doc-ids data/panl/docids.txt", 0.57),
        ("--method lsa --doc-ids data/panl/docids.txt --rank 10%", 0.48),
    ] {
        assert!(accuracy("panl", "id", flags) > least, "{flags}");
    }
    for language in ["fr", "it", "ru"] {
        assert!(accuracy("ntrex", language, "") > accuracy("ntrex", language, "--method mi"), "{language}");
    }
    for (language, expected) in
        [("zh", ["总统", "警方"]), ("ja", ["大統領", "警察"]), ("th", ["ประธานาธิบดี", "ตำรวจ"])]
    {
        let sides = format!("en=data/ntrex/en.txt {language}=data/ntrex/{language}.txt");
        assert_eq!(first(&sandbox, &format!("{sides} --word president --word police")), expected);
    }
}

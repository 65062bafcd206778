//! `concepts` and `eval concepts`.

mod agreement;
mod lexicons;
mod review;
mod wordnets;

use crosslsa::concepts::{Lexicon, Method, Options, Problem, Sense};
use crosslsa::kernels::{cosine, normalize_rows};
use crosslsa::{Engine, Link, demo, train};

use crate::sandbox::{Row, Sandbox};

const LEXICONS: &str = "model en=en.tsv id=id.tsv";

fn trained(flags: &str) -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.rows(&format!("train en=en.txt id=id.txt {flags} -o model"));
    sandbox
        .write("en.tsv", include_str!("../../crates/crosslsa/demo/senses-en.tsv"))
        .write("id.tsv", include_str!("../../crates/crosslsa/demo/senses-id.tsv"))
        .write("links", include_str!("../../crates/crosslsa/demo/sense-links.tsv"))
        .write("dictionary", include_str!("../../crates/crosslsa/demo/dictionary.tsv"));
    sandbox
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| &*row[name]).collect()
}

fn accuracy(rows: &[Row], system: &str) -> f64 {
    rows.iter().find(|row| row["system"] == system && row["metric"] == "accuracy").unwrap()["value"]
        .parse()
        .unwrap()
}

#[test]
fn the_right_sense_is_found_among_hundreds_of_one_head_word() {
    let sandbox = trained("--rank 100");
    for (name, word, text) in [("en.tsv", "thing", demo::ENGLISH), ("id.tsv", "benda", demo::INDONESIAN)] {
        let rows = text
            .lines()
            .enumerate()
            .map(|(line, gloss)| format!("s{line}\t{word}\t{}\n", gloss.replace('"', "")));
        sandbox.write(name, "id\twords\tgloss\n".to_owned() + &String::from_iter(rows));
    }
    let rows =
        sandbox.write("one", "thing\tbenda\n").rows(&format!("concepts {LEXICONS} --dictionary one --top 1"));
    assert!(rows.iter().filter(|row| row["source"] == row["target"]).count() >= 455, "of 462");
}

#[test]
fn a_concept_has_the_same_links_when_it_is_asked_for_alone() {
    let sandbox = trained("--rank 50");
    let command = format!("concepts {LEXICONS} --dictionary dictionary");
    let mut all = sandbox.rows(&command);
    all.retain(|row| row["source"] == "bank.n.2");
    assert!(all.len() > 1 && sandbox.rows(&format!("{command} --concept bank.n.2")) == all);
}

#[test]
fn min_score_keeps_the_links_that_reach_it_and_those_are_right() {
    let sandbox = trained("--rank 100");
    let command = format!("concepts {LEXICONS} --dictionary dictionary");
    let mut sure = sandbox.rows(&command);
    sure.retain(|row| row["score"].parse::<f64>().unwrap() >= 0.5);
    let (rows, notices) = sandbox.run(&format!("{command} --min-score 0.5"));
    assert!(rows == sure && notices.contains("only low scores"), "{notices}");

    let gold = String::from_utf8(sandbox.read("links")).unwrap();
    let right = rows.iter().filter(|row| gold.contains(&format!("{}\t{}\n", row["source"], row["target"])));
    let precision = right.count() as f64 / rows.len() as f64;
    let cuts = sandbox.rows(&format!("eval {command} --gold links --precision"));
    let cut = cuts.iter().find(|cut| cut["min_score"] == "0.5").unwrap();
    assert_eq!((cut["links"].parse(), cut["precision"].parse()), (Ok(rows.len()), Ok(precision)));
    assert!(precision >= 0.8, "{rows:?}");
    sandbox.fails(&format!("{command} --min-score 80"), &["from 0 to 1"]);
}

#[test]
fn the_default_beats_chance_with_a_dictionary_or_without() {
    let sandbox = trained("--rank 100");
    for flags in ["--dictionary dictionary", ""] {
        let rows = sandbox.rows(&format!("eval concepts {LEXICONS} --gold links {flags}"));
        assert!(accuracy(&rows, "hybrid") >= 0.8 && accuracy(&rows, "random") < 0.6, "{rows:?}");
    }
    sandbox.write("useless", "bank.n.1\tnowhere.1\n");
    sandbox.fails(&format!("eval concepts {LEXICONS} --gold useless"), &["useless", "no usable entry"]);
}

#[test]
fn a_reversed_dictionary_is_refused_even_for_a_word_that_the_languages_share() {
    let sandbox = trained("--rank 20");
    let pairs = String::from_utf8(sandbox.read("dictionary")).unwrap();
    let reversed = pairs.lines().filter_map(|line| line.split_once('\t')).map(|(a, b)| format!("{b}\t{a}\n"));
    sandbox.write("reversed", String::from_iter(reversed));
    for line in ["concepts", "concepts --widen", "concepts --concept bank", "eval concepts --gold links"] {
        sandbox.fails(&format!("{line} {LEXICONS} --dictionary reversed"), &["from id to en", "swap"]);
    }
}

#[test]
fn the_papers_method_is_the_weighted_sum_of_three_mean_vectors() {
    let engine = Engine::default();
    let space = engine.train(demo::articles(), &train::classic()).unwrap();
    let lexicon = |language, [word, gloss, example]: [&str; 3]| {
        let (words, examples) = (vec![word.into()], vec![example.into()]);
        Lexicon::new(
            language,
            "test",
            vec![Sense { words, gloss: gloss.into(), examples, ..Sense::new("1") }],
        )
        .unwrap()
    };
    let (source, target) =
        (lexicon("en", ["river", "water water sea qqq", "rain"]), lexicon("id", ["kali", "air", ""]));
    let dictionary = [Link { source: "River".into(), target: "kali".into(), score: 1.0 }];
    let problem = Problem { dictionary: Some(&dictionary), ..Problem::new(&space, &source, &target) };
    let mapping = engine.concepts(&problem, &Options { method: Method::Lsa, ..Options::default() }).unwrap();

    let sum = |side: usize, terms: &[(&str, f32)]| {
        let (mut vectors, vocabulary) = (space.term_vectors(side), &space.features.sides[side].vocabulary);
        normalize_rows(&mut vectors);
        let at = |i| {
            terms.iter().map(|(term, share)| share * vectors.row(vocabulary.index(term).unwrap())[i]).sum()
        };
        (0..space.rank()).map(at).collect::<Vec<f32>>()
    };
    let concept = sum(0, &[("river", 0.6), ("water", 0.15), ("sea", 0.15), ("rain", 0.1)]);
    let expected = cosine(&concept, &sum(1, &[("kali", 0.6), ("air", 0.3)]));
    assert!((mapping.run().links[0].score - f64::from(expected)).abs() < 1e-5);
}

#[test]
fn lsa_at_full_rank_is_freq() {
    let sandbox = trained("--doc-ids docids.txt --tokenizer word --rank full");
    let command = format!("concepts {LEXICONS} --dictionary dictionary --method");
    sandbox.fails(&format!("{command} freq"), &["--corpus"]);
    let lsa = sandbox.rows(&format!("{command} lsa"));
    let freq = sandbox.rows(&format!("{command} freq --corpus id=id.txt en=en.txt --doc-ids docids.txt"));
    assert!(lsa.len() > 16 && column(&lsa, "target") == column(&freq, "target"));
    let score = |row: &Row| row["score"].parse::<f64>().unwrap();
    assert!(lsa.iter().zip(&freq).all(|(a, b)| (score(a) - score(b)).abs() < 1e-3));
}

#[test]
fn a_concept_with_no_known_word_is_unmapped_and_explained() {
    let sandbox = trained("--tokenizer word --rank 50");
    let table = "id\twords\tgloss\nodd\tqqq\tzzz xxx\nriver\triver\twater zzz\nsea\tsea\tsalt water\n";
    sandbox.write("en.tsv", table).write("dictionary", "qqq\tkali\nriver\tsungai\n");
    let command = format!("concepts {LEXICONS} --dictionary dictionary");
    let (rows, notices) = sandbox.run(&format!("{command} --method lsa"));
    assert_eq!(column(&rows, "source"), ["river"]);
    assert!(notices.contains("no known word (odd)") && notices.contains("no suggestion (sea)"), "{notices}");

    let rows = sandbox.rows(&format!("{command} --method lsa --explain"));
    assert_eq!(column(&rows, "note"), ["no known word", "", "no suggestion"]);
    assert_eq!(column(&rows, "source context")[..2], ["{} {} {}", "{river} {water} {}"]);
    assert_eq!(sandbox.rows(&format!("{command} --widen --concept Sea --top 1")).len(), 1);
    assert!(sandbox.rows(&format!("concepts {LEXICONS} --concept odd")).is_empty());
}

#[test]
fn mistakes_are_named() {
    let sandbox = trained("--rank 20");
    sandbox.fails("concepts model fr=en.tsv id=id.tsv", &["en.tsv", "`fr`", "en, id"]);
    sandbox.fails(&format!("concepts {LEXICONS} --weights 1/2"), &["60/30/10"]);
    sandbox.fails(&format!("concepts {LEXICONS} --concept unicorn"), &["unicorn"]);
    sandbox.fails(&format!("concepts {LEXICONS} --sheet id.tsv"), &["is also the input"]);
    sandbox.fails(&format!("concepts {LEXICONS} --sheet sheet --omw tab"), &["offset", "bank.n.1"]);
    assert!(!sandbox.path("sheet").exists());
    sandbox.fails(&format!("eval concepts {LEXICONS} --gold links --rank 50%"), &["231", "at the rank 50%"]);
    sandbox.fails(&format!("eval concepts {LEXICONS}"), &["none of the 24 ids"]);
}

#[test]
fn a_filled_in_sheet_is_kept_and_decides_the_wordnet() {
    let sandbox = trained("--rank 100");
    sandbox.write(
        "en.tsv",
        "id,words,gloss\n00000001-n,month,a part of the year\n00000002-s,light,=not heavy\n",
    );
    let command = format!("concepts {LEXICONS} --dictionary dictionary");
    sandbox.rows(&format!("{command} --sheet sheet"));
    let sheet = String::from_utf8(sandbox.read("sheet")).unwrap();
    assert!(sheet.contains("00000002-a\tlight\t'=not heavy\t"));
    let fill = |line: &str| {
        let verdict = if line.contains("bulan.1") { "\tYes\t\t" } else { "\tno\t\t" };
        line.replace("\t\t\t", verdict) + "\n"
    };
    sandbox.write("sheet", sheet.lines().map(fill).collect::<String>());
    sandbox.fails(&format!("{command} --sheet sheet"), &["filled in"]);

    sandbox.rows(&format!("{command} --reviewed sheet --omw out.tab --lmf out.xml"));
    for name in ["out.tab", "out.xml"] {
        let side = format!("id={}", sandbox.path(name).display()).parse().unwrap();
        let [sense] = &Engine::default().lexicon(&side).unwrap().senses[..] else { panic!("{name}") };
        assert_eq!((&*sense.id, &*sense.words[0]), ("00000001-n", "bulan"));
        assert!(sense.gloss.starts_with("benda langit") && sense.examples.len() == 2);
    }
}

#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn princeton_synsets_find_indonesian_ones() {
    let sandbox = Sandbox::with_real_data();
    sandbox.rows("train en=data/panl/en.txt id=data/panl/id.txt -o model");
    let files = "en=data/wordnet30/data.verb id=data/omw/wn-data-ind.tab --dictionary data/dict/en-id.tsv";
    let rows = sandbox.rows(&format!("eval concepts model {files} --method random,hybrid"));
    assert!(accuracy(&rows, "hybrid") > 1.5 * accuracy(&rows, "random"), "{rows:?}");
}

//! `crosslsa harvest`, and `pair` on one folder of mixed languages.

use std::collections::HashSet;

use crosslsa::demo;

use crate::sandbox::{Row, Sandbox};

const HARVEST: &str = "harvest crawl --langs en,id -o memory.tsv";
const FOOTERS: [&str; 2] =
    ["All the news of the town is on this site.", "Semua berita dari kota ini ada di situs ini."];
const GERMAN: &str = "Der alte Mann ging jeden Morgen mit seinem Hund an den Fluss, und wenn die Sonne schien, \
    blieben sie dort bis zum Mittag.";

/// The sentence pairs of each of the demo's articles.
fn articles() -> Vec<Vec<[&'static str; 2]>> {
    let lines =
        Vec::from_iter(demo::ARTICLES.lines().zip(demo::ENGLISH.lines().zip(demo::INDONESIAN.lines())));
    lines.chunk_by(|a, b| a.0 == b.0).map(|lines| lines.iter().map(|line| line.1.into()).collect()).collect()
}

fn name(article: usize, side: usize) -> String {
    format!("{}.html", (2 * article + side) * 37 % 101)
}

/// A site with a footer and numbered headings, on which most of every seventh translation is still in English. On
/// half of those pages a link in each paragraph is translated, so that none is an exact copy.
fn site() -> Sandbox {
    let sandbox = Sandbox::new();
    for (article, pairs) in articles().iter().enumerate() {
        for side in 0..2 {
            let text = |at: usize| pairs[at][if article % 7 == 0 && at > 3 { 0 } else { side }];
            let link =
                |at: usize| if article % 14 == 0 && at > 3 { [" (next)", " (lanjut)"][side] } else { "" };
            let body =
                String::from_iter((1..pairs.len()).map(|at| format!("<p>{}{}</p>", text(at), link(at))));
            let page = format!("<h2>{article}.1. {}</h2>{body}<div>{}</div>", text(0), FOOTERS[side]);
            sandbox.write(&format!("crawl/{}", name(article, side)), page);
        }
    }
    sandbox.write("crawl/german.txt", GERMAN);
    sandbox
}

fn units(sandbox: &Sandbox) -> Vec<Vec<String>> {
    let memory = String::from_utf8(sandbox.read("memory.tsv")).unwrap();
    let cells = |line: &str| line.split('\t').map(|cell| crosslsa::table::unguard(cell).to_owned()).collect();
    memory.lines().skip(1).map(cells).collect()
}

fn dropped<'a>(steps: &'a [Row], step: &str) -> &'a str {
    &steps.iter().find(|row| row["step"] == step).unwrap()["dropped"]
}

#[test]
fn a_mixed_site_gives_its_sentences_with_their_files() {
    let sandbox = site();
    sandbox.write("crawl/print/copy.html", sandbox.read(&format!("crawl/{}", name(1, 0))));
    let steps = sandbox.write("crawl/report.pdf", b"%PDF-1.4\n\0\0").rows(HARVEST);

    let mut right = HashSet::new();
    for (article, pairs) in articles().iter().enumerate() {
        let files = [0, 1].map(|side| format!("crawl/{}", name(article, side)));
        let translated = pairs.iter().take(if article % 7 == 0 { 4 } else { pairs.len() });
        right.extend(translated.map(|pair| [pair.map(str::to_owned), files.clone()].concat()));
    }
    let units = units(&sandbox);
    let found = units.iter().filter(|unit| right.contains(&unit[..4])).count();
    assert!(100 * found >= 98 * units.len() && 100 * found >= 95 * right.len(), "{found} {}", units.len());
    assert!(!units.iter().any(|unit| unit[0] == unit[1] || unit[0].contains(FOOTERS[0])));

    let reasons = ["read", "sort", "deduplicate"].map(|step| dropped(&steps, step));
    assert_eq!(reasons, ["1 unreadable", "1 in de", "1 duplicate in en"]);
    assert!(dropped(&steps, "strip").contains("84 boilerplate"));
    assert_eq!(steps.last().unwrap()["out"], units.len().to_string());
    assert_eq!(sandbox.rows("words memory.tsv --word water --top 1")[0]["target"], "air");
}

#[test]
fn tmx_names_the_files_and_the_score() {
    let sandbox = site();
    sandbox.run("harvest crawl --langs id,en -o memory.tmx");
    let memory = String::from_utf8(sandbox.read("memory.tmx")).unwrap();
    let file = format!(r#"<prop type="x-source-file">crawl/{}</prop>"#, name(1, 1));
    assert!([&file, "x-target-file", "x-score", r#"srclang="id""#].iter().all(|part| memory.contains(part)));
}

#[test]
fn two_files_are_enough_and_their_languages_may_be_given() {
    let sandbox = Sandbox::with_demo();
    for inputs in [
        "id.txt en.txt --langs en,id",
        "qab=id.txt qaa=en.txt --langs qaa,qab",
        "id.txt en.txt --langs en,sw",
    ] {
        sandbox.run(&format!("harvest {inputs} -o memory.tsv"));
        let units = units(&sandbox);
        assert!(units.len() > 440 && units.iter().all(|unit| unit[2..4] == ["en.txt", "id.txt"]), "{inputs}");
    }
    sandbox.fails("harvest id.txt en.txt --langs qaa,qab -o memory.tsv", &["qaa=PATH"]);
    sandbox.fails("harvest fr=en.txt --langs en,id -o memory.tsv", &["`fr`"]);
    sandbox.fails("harvest en.txt --langs en -o memory.tsv", &["two languages"]);
}

#[test]
fn a_site_without_translations_gives_an_empty_memory_and_says_why() {
    let sandbox = site();
    let (_, notices) = sandbox.run("harvest crawl --langs en,fr -o memory.tsv");
    assert!(units(&sandbox).is_empty() && notices.contains("`sort`"), "{notices}");

    sandbox.write("marks.txt", "?!").write("digits.txt", "123");
    sandbox.run("harvest en=marks.txt id=digits.txt --langs en,id -o memory.tsv");
    assert!(units(&sandbox).is_empty());

    for (count, folder) in [(2, "few"), (42, "many")] {
        for (article, pairs) in articles().iter().enumerate().take(count) {
            let text = Vec::from_iter(pairs.iter().map(|pair| pair[article % 2])).join("\n");
            sandbox.write(&format!("{folder}/{article}.txt"), text);
        }
        sandbox.run(&format!("harvest {folder} --langs en,id -o memory.tsv"));
        assert_eq!(units(&sandbox), Vec::<Vec<String>>::new(), "{folder}");
    }
}

#[test]
fn each_side_of_pair_takes_its_own_language_from_one_folder() {
    let sandbox = site();
    let rows = sandbox.rows("pair en=crawl id=crawl");
    let found: HashSet<_> = rows.iter().map(|row| [row["source"].clone(), row["target"].clone()]).collect();
    assert_eq!(found, (0..articles().len()).map(|article| [name(article, 0), name(article, 1)]).collect());
    sandbox.fails("pair en=crawl fr=crawl", &["crawl", "no document is in fr"]);
}

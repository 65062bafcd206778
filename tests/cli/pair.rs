//! `crosslsa pair` and `crosslsa eval pair`.

use std::collections::HashSet;
use std::ops::Range;

use crosslsa::bench::synthetic::ZipfText;
use crosslsa::demo;

use crate::sandbox::{Row, Sandbox};

/// The lines of `text`, joined into the documents that `ids` names.
fn documents(text: &str, ids: &str) -> Vec<String> {
    let lines: Vec<_> = ids.lines().zip(text.lines()).collect();
    let join = |lines: &[(&str, &str)]| lines.iter().map(|line| line.1).collect::<Vec<_>>().join(" ");
    lines.chunk_by(|a, b| a.0 == b.0).map(join).collect()
}

/// The demo's 42 articles, in English and in Indonesian.
fn articles() -> [Vec<String>; 2] {
    [demo::ENGLISH, demo::INDONESIAN].map(|text| documents(text, demo::ARTICLES))
}

/// Writes the `sources` of one side as `a.txt`, and the `targets` of the other, backwards, as `b.txt`.
/// `gold.tsv` lists the lines that belong together.
fn lay_out(sandbox: &Sandbox, [a, b]: &[Vec<String>; 2], sources: Range<usize>, targets: Range<usize>) {
    let shared = sources.clone().filter(|index| targets.contains(index));
    let gold: Vec<_> = shared.map(|at| format!("{}\t{}", at - sources.start + 1, targets.end - at)).collect();
    let backwards: Vec<_> = b[targets].iter().rev().cloned().collect();
    sandbox.write("a.txt", a[sources].join("\n")).write("b.txt", backwards.join("\n"));
    sandbox.write("gold.tsv", gold.join("\n"));
}

fn sandbox(sides: &[Vec<String>; 2], sources: Range<usize>, targets: Range<usize>) -> Sandbox {
    let sandbox = Sandbox::new();
    lay_out(&sandbox, sides, sources, targets);
    sandbox
}

fn f1(sandbox: &Sandbox, flags: &str) -> f64 {
    let rows = sandbox.rows(&format!("eval pair en=a.txt id=b.txt --gold gold.tsv {flags}"));
    rows.iter().find(|row| row["metric"] == "f1").unwrap()["value"].parse().unwrap()
}

fn ids(rows: &[Row]) -> Vec<[&str; 2]> {
    rows.iter().map(|row| [&*row["source"], &*row["target"]]).collect()
}

#[test]
fn translations_are_found_among_documents_that_have_none() {
    let sandbox = sandbox(&articles(), 0..32, 10..42);
    let score = f1(&sandbox, "");
    assert!(score >= 0.9, "{score}");

    let rows = sandbox.rows("pair en=a.txt id=b.txt --threads 1");
    assert_eq!(rows, sandbox.rows("pair en=a.txt id=b.txt --threads 3"));
    assert_eq!(rows.iter().map(|row| &row["target"]).collect::<HashSet<_>>().len(), rows.len());
    assert!(rows.iter().all(|row| (0.0..=1.0).contains(&row["score"].parse::<f64>().unwrap())));
}

#[test]
fn unrelated_collections_give_no_pair_and_say_why() {
    let sandbox = sandbox(&articles(), 0..21, 21..42);
    let (rows, notes) = sandbox.run("pair en=a.txt id=b.txt -o pairs.tsv");
    assert!(rows.is_empty() && notes.contains("0 pairs") && notes.contains("do not stand out"), "{notes}");
    assert_eq!(sandbox.read("pairs.tsv"), b"en\tid\n");

    let (rows, notes) =
        sandbox.write("a.txt", "cat\ndog").write("b.txt", "ayam\nsapi").run("pair en=a.txt id=b.txt");
    assert!(rows.is_empty() && notes.contains("share no number"), "{notes}");
}

#[test]
fn the_dictionary_carries_languages_that_share_little() {
    let text = ZipfText { documents: 600, sentences: 3, vocabulary: 3000, ..ZipfText::default() }.generate();
    let sides = [text.texts(0), text.texts(1)];
    let score = f1(&sandbox(&sides, 0..450, 150..600), "");
    assert!(score >= 0.97, "{score}");
    assert!(sandbox(&sides, 0..300, 300..600).rows("pair en=a.txt id=b.txt").is_empty());
}

#[test]
fn layout_and_decomposed_accents_change_no_score() {
    let rows = |accent: &str, space: &str| {
        let sides = articles()
            .map(|texts| texts.iter().map(|text| text.replace("ng", accent).replace(' ', space)).collect());
        sandbox(&sides, 0..42, 0..42).rows("pair en=a.txt id=b.txt")
    };
    let plain = rows("ñ", " ");
    assert!(!plain.is_empty() && plain == rows("n\u{303}", " \t "));
}

#[test]
fn identical_sides_pair_each_document_with_itself() {
    let rows = sandbox(&articles(), 0..42, 0..1).rows("pair en=a.txt en=a.txt");
    assert_eq!(rows.len(), 42);
    assert!(ids(&rows).iter().all(|[source, target]| source == target));
}

#[test]
fn copies_are_paired_in_order_and_wordless_documents_never() {
    let [mut english, mut indonesian] = articles();
    english.extend([english[0].clone(), english[0].clone(), "?!".into(), String::new()]);
    indonesian.extend([indonesian[0].clone(), "?!".into(), String::new()]);
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", english.join("\n")).write("b.txt", indonesian.join("\n"));
    let (rows, notes) = sandbox.run("pair en=a.txt id=b.txt");
    assert_eq!((ids(&rows)[0], ids(&rows)[rows.len() - 1]), (["1", "1"], ["43", "43"]));
    assert!(notes.contains("a.txt") && notes.contains("without a word"), "{notes}");
}

#[test]
fn a_menu_and_a_footer_on_every_page_change_no_pair() {
    let bare = articles().map(|texts| texts[..40].to_vec());
    let [english, indonesian] = articles();
    let pages = [english, indonesian].map(|texts| {
        let (menu, footer) = (texts[40].repeat(2), &texts[41]);
        Vec::from_iter(texts[..40].iter().map(|text| format!("{menu} {text} {footer}")))
    });
    let [bare, pages] =
        [bare, pages].map(|sides| sandbox(&sides, 0..30, 10..40).rows("pair en=a.txt id=b.txt"));
    assert!(bare.len() >= 18 && ids(&pages) == ids(&bare), "{:?}", ids(&pages));
}

#[test]
fn untranslated_pages_are_counted_and_lose_to_translations() {
    let [english, indonesian] = articles();
    let near_copies = english[10..30].iter().map(|text| format!("Beranda. {text}"));
    let targets = Vec::from_iter(indonesian.iter().chain(&english[..10]).cloned().chain(near_copies));
    let sandbox = Sandbox::new();
    sandbox
        .write("a.txt", [&english[..], &indonesian[..5]].concat().join("\n"))
        .write("b.txt", targets.join("\n"));
    let (rows, notes) = sandbox.run("pair en=a.txt id=b.txt");
    assert!(rows.len() >= 40 && ids(&rows).iter().all(|[source, target]| source == target), "{rows:?}");
    assert!(notes.contains("a.txt: skipped 5 of its documents that are untranslated id"), "{notes}");
    assert!(notes.contains("b.txt: skipped 30 of its documents that are untranslated en"), "{notes}");
}

#[test]
fn the_numbers_of_unrelated_lines_make_no_pairs() {
    let sides = [(demo::ENGLISH, 0), (demo::INDONESIAN, 230)].map(|(text, skipped)| {
        let lines = text.lines().skip(skipped).take(230);
        Vec::from_iter((1..).zip(lines).map(|(number, line)| format!("§ {number} {line}")))
    });
    assert_eq!(sandbox(&sides, 0..230, 0..230).rows("pair en=a.txt id=b.txt").len(), 0);
}

#[test]
fn written_pairs_keep_their_accelerators_and_placeholders() {
    let sandbox = Sandbox::new();
    for (language, texts) in ["fr", "id"].into_iter().zip(articles()) {
        let message = |(key, text): (usize, &String)| {
            format!("msgid \"_Key {key}\"\nmsgstr \"_{} %s\"\n\n", text.replace('"', ""))
        };
        let header = format!("msgid \"\"\nmsgstr \"Language: {language}\\nX-Accelerator-Marker: _\\n\"\n\n");
        sandbox.write(
            &format!("{language}.po"),
            header + &String::from_iter(texts.iter().enumerate().map(message)),
        );
    }
    let pairs = sandbox.rows("pair fr=fr.po id=id.po -o pairs.tsv").len();
    let written = String::from_utf8(sandbox.read("pairs.tsv")).unwrap();
    let kept = written.lines().filter(|row| row.starts_with('_') && row.contains(" %s\t_")).count();
    assert!(pairs >= 40 && kept == pairs, "{written}");
}

#[test]
fn a_few_documents_are_found_among_many() {
    let text = ZipfText { documents: 300, ..ZipfText::default() }.generate();
    let sides = [text.texts(0), text.texts(1)];
    assert_eq!(f1(&sandbox(&sides, 0..8, 0..300), ""), 1.0);
    assert_eq!(f1(&sandbox(&sides, 0..300, 0..8), ""), 1.0);
}

#[test]
fn unpaired_files_become_a_corpus_that_train_reads() {
    let ([english, indonesian], sandbox) = (articles(), Sandbox::new());
    for (number, (english, indonesian)) in english.iter().zip(&indonesian).enumerate() {
        sandbox.write(&format!("en/{number}.txt"), format!("=\"{}", english.replace(". ", ".\r\n\t")));
        sandbox.write(&format!("id/old/{}.txt", 100 - number), indonesian);
    }
    let rows = sandbox.rows("pair en=en id=id -o pairs.tsv");
    assert_eq!(ids(&rows)[0], ["0.txt", "old/100.txt"]);
    let model = sandbox.rows("train pairs.tsv --rank 20 -o model");
    let documents = model.iter().find(|row| row["property"] == "documents").unwrap();
    assert_eq!(documents["value"], rows.len().to_string());
}

#[test]
fn a_model_pairs_sentences_that_say_too_little_alone() {
    let sides = [demo::ENGLISH, demo::INDONESIAN].map(|text| text.lines().map(str::to_owned).collect());
    let sandbox = Sandbox::with_demo();
    lay_out(&sandbox, &sides, 0..75, 25..100);
    sandbox.run("train en=en.txt id=id.txt --rank 200 -o model");
    let (alone, guided) = (f1(&sandbox, ""), f1(&sandbox, "--model model"));
    assert!(guided >= 0.9 && guided > alone + 0.1, "{alone} {guided}");
    sandbox.fails("pair en=a.txt fr=b.txt --model model", &["model", "`fr`", "en, id"]);
}

#[test]
fn bad_requests_name_their_cause() {
    let sandbox = sandbox(&articles(), 0..5, 0..5);
    sandbox.write("empty.txt", "\n").write("marks.txt", "?!\n...\n").write("one.txt", "a cat\na cat\n");
    sandbox.fails("pair en=a.txt id=empty.txt", &["empty.txt"]);
    sandbox.fails("pair en=marks.txt id=b.txt", &["marks.txt", "no term"]);
    sandbox.fails("pair en=a.txt id=one.txt", &["one.txt", "one distinct document", "identify"]);
    sandbox.fails("pair en=a.txt id=b.txt -o b.txt", &["is also the input"]);
    sandbox.fails("pair en=a.txt id=b.txt -o pairs.csv", &["pairs.csv", ".tsv"]);
    sandbox.fails("pair en=a.txt en=b.txt -o pairs.tsv", &["both columns"]);
    sandbox
        .write("gold.tsv", "x\ty\n")
        .fails("eval pair en=a.txt id=b.txt --gold gold.tsv", &["gold.tsv", "no usable"]);
}

/// With `--nocapture`, prints the accuracy table of `docs/pair.md`.
#[test]
#[cfg(unix)]
#[ignore = "needs CROSSLSA_DATA"]
fn real_collections_are_paired_across_scripts() {
    let sandbox = Sandbox::with_real_data();
    let read = |folder: &str, name: &str| {
        String::from_utf8(sandbox.read(&format!("data/{folder}/{name}.txt"))).unwrap()
    };
    let news = "id fr it de es tr ru ja zh ar hi th".split(' ').map(|language| ("ntrex", language));
    for (folder, language) in news.chain([("libreoffice-help/en-id", "id"), ("libreoffice-help/en-fr", "fr")])
    {
        let ids = read(folder, "docids");
        let sides = ["en", language].map(|language| documents(&read(folder, language), &ids));
        let size = sides[0].len();
        // The files are in order of source and topic. A stride that shares no factor with the size mixes them.
        let sides = sides.map(|texts| (0..size).map(|index| texts[index * 37 % size].clone()).collect());

        let scores = [size, size * 3 / 4, size * 11 / 20].map(|kept| {
            lay_out(&sandbox, &sides, 0..kept, size - kept..size);
            f1(&sandbox, "")
        });
        lay_out(&sandbox, &sides, 0..size / 2, size / 2..size);
        let invented = sandbox.rows("pair en=a.txt id=b.txt").len();
        // The README promises 0.98 for the news.
        let least = if folder == "ntrex" { 0.98 } else { 0.97 };
        println!("{folder} {language}: F1 {scores:.3?}, {invented} invented");
        assert!(scores[0].min(scores[1]) >= least && scores[2] >= 0.8 && invented <= size / 50);
    }
}

/// With `--nocapture`, prints the table of single sentences in `docs/pair.md`.
#[test]
#[cfg(unix)]
#[ignore = "needs CROSSLSA_DATA"]
fn real_sentences_are_paired_even_in_small_collections() {
    let sandbox = Sandbox::with_real_data();
    for (language, least) in [("id", 0.85), ("fr", 0.85), ("ru", 0.7), ("ar", 0.3), ("zh", 0.3)] {
        let sides = ["en", language].map(|language| {
            let text = String::from_utf8(sandbox.read(&format!("data/ntrex/{language}.txt"))).unwrap();
            let lines: Vec<_> = text.lines().collect();
            (0..lines.len()).map(|index| lines[index * 37 % lines.len()].to_owned()).collect()
        });
        let scores = [(100, 0), (100, 33), (1497, 500)].map(|(size, unpaired)| {
            lay_out(&sandbox, &sides, 0..size, unpaired..size + unpaired);
            f1(&sandbox, "")
        });
        lay_out(&sandbox, &sides, 0..100, 100..200);
        let invented = sandbox.rows("pair en=a.txt id=b.txt").len();
        println!("sentences {language}: F1 {scores:.3?}, {invented} invented");
        assert!(scores.iter().all(|&score| score >= least) && invented == 0);
    }
}

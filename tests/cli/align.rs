//! `crosslsa align` and `crosslsa eval align`.

use std::collections::HashSet;
use std::path::Path;

use crosslsa::align::Aligner;
use crosslsa::bench::synthetic::ZipfText;
use crosslsa::demo;
use crosslsa::identify::Analyzer;
use rand::RngExt;

use crate::sandbox::{Row, Sandbox};

/// A text and its translation, a sentence a line.
fn translation(sentences: usize, seed: u64) -> [Vec<String>; 2] {
    ZipfText { documents: sentences / 10, seed, ..ZipfText::default() }.generate().sides
}

fn lay_out(source: &[String], target: &[String]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", source.join("\n")).write("b.txt", target.join("\n"));
    sandbox
}

const LINES: &str = "align qaa=a.txt qab=b.txt --segments lines";

fn numbers(cell: &str) -> Vec<usize> {
    cell.split_terminator(',').map(|number| number.parse().unwrap()).collect()
}

fn score(row: &Row) -> f64 {
    row["score"].parse().unwrap()
}

/// The confident beads with two sides. It checks that each of so many `sentences` is in exactly one row.
fn pairs(rows: &[Row], sentences: [usize; 2]) -> HashSet<[Vec<usize>; 2]> {
    for (column, count) in ["source", "target"].into_iter().zip(sentences) {
        let mut all = Vec::from_iter(rows.iter().flat_map(|row| numbers(&row[column])));
        all.sort_unstable();
        assert_eq!(all, Vec::from_iter(1..=count));
    }
    let beads = rows
        .iter()
        .filter(|row| score(row) >= 0.5)
        .map(|row| [numbers(&row["source"]), numbers(&row["target"])]);
    beads.filter(|bead| bead.iter().all(|side| !side.is_empty())).collect()
}

fn assert_mostly_equal(found: &HashSet<[Vec<usize>; 2]>, right: &HashSet<[Vec<usize>; 2]>) {
    let shared = found.intersection(right).count();
    assert!(
        100 * shared >= 97 * found.len().max(right.len()),
        "{shared} of {} and {}",
        found.len(),
        right.len()
    );
}

fn metric(rows: &[Row], name: &str) -> f64 {
    rows.iter().find(|row| row["metric"] == name).unwrap()["value"].parse().unwrap()
}

#[test]
fn joined_split_and_omitted_sentences_are_found() {
    let [source, target] = translation(600, 1);
    let mut rng = crosslsa::kernels::seeded(1);
    let mut sides = [Vec::new(), Vec::new()];
    let mut right = HashSet::new();
    for at in (0..600).step_by(3) {
        // Three sentences, and how each side groups them into lines.
        let shapes: &[[&[usize]; 2]] = match rng.random_range(0..6) {
            0 => &[[&[3], &[1, 1, 1]]],
            1 => &[[&[1, 2], &[2, 1]]],
            2 => &[[&[1, 1], &[2]], [&[1], &[1]]],
            3 => &[[&[1], &[1]], [&[1], &[]], [&[1], &[1]]],
            _ => &[[&[1], &[1]], [&[1], &[1]], [&[1], &[1]]],
        };
        let mut first = at;
        for shape in shapes {
            let bead = [0, 1].map(|side| {
                let mut next = first;
                let line = |size: &usize| {
                    sides[side].push([&source, &target][side][next..next + size].join(" "));
                    next += size;
                    sides[side].len()
                };
                Vec::from_iter(shape[side].iter().map(line))
            });
            first += shape[0].iter().sum::<usize>();
            right.extend(Some(bead).filter(|bead| !bead[1].is_empty()));
        }
    }
    let sandbox = lay_out(&sides[0], &sides[1]);
    let rows = sandbox.rows(&format!("{LINES} --threads 1"));
    assert_mostly_equal(&pairs(&rows, sides.each_ref().map(Vec::len)), &right);
    assert_eq!(rows, sandbox.rows(&format!("{LINES} --threads 3")));
}

#[test]
fn front_matter_and_missing_and_moved_chapters_are_survived() {
    let [source, target] = translation(1500, 2);
    let [_, preface] = translation(80, 3);
    let order = Vec::from_iter((0..300).chain(1200..1400).chain(300..600).chain(900..1200));
    let moved = [preface, order.iter().map(|&at| target[at].clone()).collect()].concat();
    let found = pairs(&lay_out(&source, &moved).rows(LINES), [1500, moved.len()]);
    assert_mostly_equal(
        &found,
        &order.iter().zip(81..).map(|(at, line)| [vec![at + 1], vec![line]]).collect(),
    );
}

#[test]
fn unrelated_text_stays_unaligned_even_with_numbered_lines() {
    let numbered = |lines: &[String]| Vec::from_iter((1..).zip(lines).map(|(n, line)| format!("{n} {line}")));
    let sandbox = lay_out(&numbered(&translation(400, 4)[0]), &numbered(&translation(400, 5)[1]));
    let found = pairs(&sandbox.rows(LINES), [400, 400]);
    assert!(found.len() <= 4, "{}", found.len());
}

#[test]
fn running_text_is_split_and_written_as_a_corpus_that_reads_back() {
    let sandbox = Sandbox::new();
    sandbox
        .write("en.txt", demo::ENGLISH.replace('\n', " "))
        .write("id.txt", demo::INDONESIAN.replace('\n', "\r\n"));
    let first = [demo::ENGLISH, demo::INDONESIAN].map(|text| text.lines().next().unwrap());
    for name in ["units.tmx", "units.tsv", "units.jsonl.gz"] {
        let rows = sandbox.rows(&format!("align en=en.txt id=id.txt -o {name}"));
        assert_eq!([&*rows[0]["source_text"], &rows[0]["target_text"]], first);
        assert!(rows.iter().all(|row| row["source"] == row["target"]));
        assert_eq!(sandbox.rows(&format!("words {name} --word rain --top 1"))[0]["target"], "hujan");
    }
    let table = String::from_utf8(sandbox.read("units.tsv")).unwrap();
    assert!(table.starts_with(&format!("en\tid\tdocument\tscore\n{}\t{}\t1\t", first[0], first[1])));
}

#[test]
fn the_output_of_pair_and_two_directories_are_pairs_of_documents() {
    let sandbox = Sandbox::new();
    sandbox.rows("demo -o .");
    let documents = sandbox.rows("pair en=articles-en.txt id=articles-id.txt -o pairs.tmx").len();
    let rows = sandbox.rows("align pairs.tmx");
    assert_eq!(rows.iter().map(|row| &row["document"]).collect::<HashSet<_>>().len(), documents);
    assert!(rows.iter().all(|row| row["source"] == row["target"]));

    sandbox.write("en/a/b.html", "<h1>Tea</h1><p>It costs 12 coins. We drink it daily.</p>");
    sandbox.write("fr/a/b.html", "<h1>Le thé</h1><p>Il coûte 12 pièces. Nous en buvons chaque jour.</p>");
    let rows = sandbox.rows("align en=en fr=fr");
    assert_eq!(
        [&*rows[1]["document"], &rows[1]["target"], &rows[1]["source_text"]],
        ["a/b.html", "2", "It costs 12 coins."]
    );
}

#[test]
fn a_dictionary_or_a_model_makes_a_short_text_surer() {
    let sandbox = Sandbox::with_demo();
    let excerpt = |text: &str| Vec::from_iter(text.lines().skip(20).take(4)).join("\n");
    sandbox.write("a.txt", excerpt(demo::ENGLISH)).write("b.txt", excerpt(demo::INDONESIAN));
    sandbox.write("words.tsv", include_str!("../../crates/crosslsa/demo/dictionary.tsv"));
    sandbox.rows("train en=en.txt id=id.txt --rank 5 -o m.model");
    let [alone, dictionary, model] = ["", "--dictionary words.tsv", "--model m.model"].map(|flags| {
        let rows = sandbox.rows(&format!("align en=a.txt id=b.txt {flags}"));
        assert!(rows.iter().all(|row| row["source"] == row["target"]));
        rows.iter().map(|row| 1.0 - score(row)).sum::<f64>()
    });
    assert!(dictionary < 0.8 * alone && model < 0.5 * alone, "doubts of {alone}, {dictionary} and {model}");
    sandbox.fails("align en=a.txt fr=b.txt --model m.model", &["the model", "fr"]);
}

#[test]
fn odd_texts_give_a_sensible_result_or_a_clear_error() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("empty.txt", "\n").fails("align en=en.txt id=empty.txt", &["empty.txt", "no id text"]);
    sandbox.write("marks.txt", "... !").fails("align en=en.txt id=marks.txt", &["marks.txt", "no words"]);
    sandbox.fails("align en=en.txt", &["two languages"]);
    sandbox.fails("align en=en.txt id=id.txt --min-score 50", &["from 0 to 1"]);
    sandbox.fails("align en=en.txt id=id.txt -o en.txt", &["en.txt"]);

    let rows = sandbox.rows("align en-a=en.txt en-b=en.txt");
    assert!(rows.iter().all(|row| row["source"] == row["target"] && score(row) > 0.9));
    sandbox.write("bare.txt", demo::INDONESIAN.to_lowercase().replace(['.', '?', '!', '\n'], " "));
    let rows = sandbox.rows("align en=en.txt id=bare.txt");
    assert!(10 * rows.iter().filter(|row| row["target"].is_empty()).count() < rows.len());
    sandbox.write("long.txt", "word ".repeat(100_000));
    assert_eq!(sandbox.rows("align en=long.txt id=long.txt --segments lines").len(), 1);
}

#[test]
fn words_and_train_on_whole_books_say_to_align_them() {
    let [source, target] = translation(400, 6);
    let sandbox = lay_out(&[source.join(" ")], &[target.join(" ")]);
    assert!(sandbox.run("words qaa=a.txt qab=b.txt --top 1").1.contains("run `align` first"));
    lay_out(&source, &target[1..]).fails("train qaa=a.txt qab=b.txt -o m.model", &["`align`"]);
    assert!(!lay_out(&source, &target).run("words qaa=a.txt qab=b.txt --top 1").1.contains("`align`"));
}

#[test]
fn given_pairs_score_above_zero_only_if_they_are_translations() {
    let [source, target] = translation(1000, 8);
    let is_right = |at: usize| at % 4 != 1;
    let pair = |at: usize| [&*source[at], &*target[if is_right(at) { at } else { (at + 500) % 1000 }]];
    let words = crosslsa::registry().build(&crosslsa::Spec::named("word")).unwrap();
    let aligner = Aligner::new(["qaa", "qab"].map(|tag| Analyzer::new(&words, tag)));
    let ratings = aligner.rate(&Vec::from_iter((0..1000).map(pair))).unwrap().rows;
    let wrong = (0..1000).filter(|&at| (ratings[at].evidence > 0.0) != is_right(at)).count();
    assert!(wrong <= 30, "{wrong}");
    assert!(aligner.rate(&[]).unwrap().rows.is_empty());
    assert!(aligner.rate(&[["", "…"]]).unwrap().rows[0].evidence.is_finite());
}

#[test]
fn eval_scores_strictly_and_laxly() {
    let [source, target] = translation(40, 7);
    let sandbox = lay_out(&source, &target);
    let rest = String::from_iter((3..=40).map(|line| format!("{line}\t{line}\n")));
    sandbox.write("gold.tsv", format!("source\ttarget\n1,2\t2,1\n{rest}"));
    let rows = sandbox.rows(&format!("eval {LINES} --gold gold.tsv"));
    assert_eq!(
        ["strict_precision", "strict_recall", "lax_f1"].map(|name| metric(&rows, name)),
        [0.95, 38.0 / 39.0, 1.0]
    );
    sandbox.write("gold.tsv", "source\ttarget\n1\t1\n0\t2\n");
    sandbox.fails(&format!("eval {LINES} --gold gold.tsv"), &["gold.tsv, line 3", "from 1"]);
}

/// Writes the gold documents of `folder` whose names start with `prefix` as two directories and `gold.tsv`.
fn lay_out_gold(folder: &Path, prefix: &str, languages: [&str; 2]) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut gold = "document\tsource\ttarget\n".to_owned();
    for name in gold_names(folder, prefix) {
        let read = |ending: &str| std::fs::read_to_string(folder.join(format!("{name}.{ending}"))).unwrap();
        for language in languages {
            sandbox.write(&format!("{language}/{name}"), read(&format!("{language}.txt")));
        }
        for line in read("gold").lines() {
            let from_one =
                |cell| Vec::from_iter(numbers(cell).iter().map(|at| (at + 1).to_string())).join(",");
            gold += &format!("{name}\t{}\n", Vec::from_iter(line.split('\t').map(from_one)).join("\t"));
        }
    }
    sandbox.write("gold.tsv", gold);
    sandbox
}

fn gold_names(folder: &Path, prefix: &str) -> Vec<String> {
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| name.starts_with(prefix))
        .filter_map(|name| Some(name.strip_suffix(".gold")?.to_owned()))
        .collect()
}

#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn real_beads_are_found_and_their_scores_are_calibrated() {
    let data = Path::new(&std::env::var_os("CROSSLSA_DATA").expect("CROSSLSA_DATA is not set")).join("beads");
    for (folder, prefix, [source, target], least) in [
        ("textberg", "test", ["de", "fr"], 0.91),
        ("mac", "test", ["zh", "en"], 0.91),
        ("books", "de-en", ["de", "en"], 0.89),
        ("books", "en-fr", ["en", "fr"], 0.89),
        ("books", "en-ru", ["en", "ru"], 0.92),
    ] {
        let folder = data.join(folder);
        let command = format!("align {source}={source} {target}={target} --segments lines");
        let evaluate = |sandbox: &Sandbox| sandbox.rows(&format!("eval {command} --gold gold.tsv"));
        let sandbox = lay_out_gold(&folder, prefix, [source, target]);
        let together = evaluate(&sandbox);
        let alone = gold_names(&folder, prefix)
            .into_iter()
            .map(|name| evaluate(&lay_out_gold(&folder, &name, [source, target])));
        let alone = alone.map(|rows| metric(&rows, "strict_f1") * metric(&rows, "used")).sum::<f64>()
            / metric(&together, "used");
        let [strict, lax] = ["strict_f1", "lax_f1"].map(|name| metric(&together, name));
        println!("{source}-{target}: strict {strict:.3}, lax {lax:.3}, each document alone {alone:.3}");
        assert!(strict >= least);

        let gold = String::from_utf8(sandbox.read("gold.tsv")).unwrap();
        let gold = HashSet::<&str>::from_iter(gold.lines());
        let rows = sandbox.rows(&command);
        let is_right = |row: &&&Row| {
            gold.contains(&*format!("{}\t{}\t{}", row["document"], row["source"], row["target"]))
        };
        for scores in [0.0..0.5, 0.5..0.8, 0.8..0.95, 0.95..1.01] {
            let rows = Vec::from_iter(rows.iter().filter(|row| scores.contains(&score(row))));
            let mean = rows.iter().map(|row| score(row)).sum::<f64>() / rows.len() as f64;
            let right = rows.iter().filter(is_right).count() as f64 / rows.len() as f64;
            println!("    {scores:?}: {} beads, mean score {mean:.2}, right {right:.2}", rows.len());
        }
    }
}

#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn real_news_is_aligned_as_running_text_in_every_script() {
    let sandbox = Sandbox::with_real_data();
    let read = |name: &str| String::from_utf8(sandbox.read(&format!("data/ntrex/{name}.txt"))).unwrap();
    let [ids, english] = ["docids", "en"].map(read);
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    for language in ["ar", "hi", "id", "ja", "ru", "th", "tr", "zh"] {
        let other = read(language);
        let lines = Vec::from_iter(ids.lines().zip(english.lines().zip(other.lines())));
        // For each document and side, the line that each byte came from, not counting white space.
        let mut origins = Vec::new();
        for (number, lines) in lines.chunk_by(|a, b| a.0 == b.0).enumerate() {
            let sides = [
                Vec::from_iter(lines.iter().map(|line| line.1.0)),
                lines.iter().map(|line| line.1.1).collect(),
            ];
            sandbox
                .write(&format!("en/{number}"), sides[0].join(" "))
                .write(&format!("other/{number}"), sides[1].join(" "));
            origins.push(sides.map(|lines| {
                Vec::from_iter(lines.iter().enumerate().flat_map(|(at, line)| vec![at; bare(line).len()]))
            }));
        }
        let mut done = vec![[0; 2]; origins.len()];
        let mut written = 0;
        let mut right = HashSet::new();
        let mut hits = 0;
        for row in sandbox.rows(&format!("align en=en {language}=other")) {
            let document: usize = row["document"].parse().unwrap();
            let [source, target] = [(0, "source_text"), (1, "target_text")].map(|(side, column)| {
                let start = done[document][side];
                done[document][side] += bare(crosslsa::table::unguard(&row[column])).len();
                let mut lines = origins[document][side][start..done[document][side]].to_vec();
                lines.dedup();
                lines
            });
            if score(&row) >= 0.5 && !source.is_empty() && !target.is_empty() {
                written += 1;
                if source == target {
                    hits += 1;
                    right.extend(source.into_iter().map(|line| (document, line)));
                }
            }
        }
        let [precision, coverage] =
            [f64::from(hits) / f64::from(written), right.len() as f64 / lines.len() as f64];
        println!("en-{language}: {written} beads, right {precision:.3}, coverage {coverage:.3}");
        assert!(precision.min(coverage) > if language == "th" { 0.7 } else { 0.9 });
    }
}

//! `crosslsa clean` and `crosslsa eval clean`.

use crosslsa::bench::synthetic::ZipfText;
use crosslsa::{Engine, clean, demo};

use crate::sandbox::{Row, Sandbox};

const CLEAN: &str = "clean en=en.txt id=id.txt";

fn demo_lines() -> [Vec<String>; 2] {
    [demo::ENGLISH, demo::INDONESIAN].map(|text| text.lines().map(str::to_owned).collect())
}

fn lay_out([source, target]: &[Vec<String>; 2]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("en.txt", source.join("\n")).write("id.txt", target.join("\n"));
    sandbox
}

fn kept<'a>(rows: impl IntoIterator<Item = &'a Row>) -> f64 {
    let verdicts = Vec::from_iter(rows.into_iter().map(|row| row["keep"] == "true"));
    verdicts.iter().filter(|&&keep| keep).count() as f64 / verdicts.len() as f64
}

#[test]
fn a_clean_corpus_loses_almost_nothing_and_a_shifted_one_nearly_all() {
    let mut sides = demo_lines();
    assert!(kept(&lay_out(&sides).rows(CLEAN)) > 0.98);
    sides[1].rotate_left(100);
    assert!(kept(&lay_out(&sides).rows(CLEAN)) < 0.05);
}

#[test]
fn the_library_refuses_one_file_for_the_kept_and_the_rejected_rows() {
    let sandbox = Sandbox::new();
    let path = sandbox.path("rows.tsv");
    let options = clean::Options { model: None, output: Some(&path), rejected: Some(&path) };
    let error = Engine::default().clean(demo::sentences(), &options).unwrap_err().to_string();
    assert!(error.contains("names the same file") && !path.exists(), "{error}");
}

#[test]
fn a_stretch_that_is_out_of_step_goes_and_the_rest_stays() {
    let mut sides = ZipfText { documents: 100, ..ZipfText::default() }.generate().sides;
    sides[1][300..600].rotate_left(1);
    let rows = lay_out(&sides).rows("clean qaa=en.txt qab=id.txt");
    assert!(kept(&rows[300..600]) < 0.05 && kept(rows[..300].iter().chain(&rows[600..])) > 0.95);
}

#[test]
fn each_fault_gets_its_reason() {
    let mut sides = demo_lines();
    let [english, indonesian] = demo_lines();
    let rain = "The doctor said that the children in the village must drink clean water every day.";
    let hujan = "Dokter mengatakan bahwa anak-anak di desa harus minum air bersih setiap hari.";
    let french = "Le médecin a dit que les enfants du village doivent boire de l'eau propre tous les jours.";
    let cases = [
        ("", rain, hujan),
        ("duplicate", &format!(" {}", english[7]), &indonesian[7]),
        ("empty", rain, ""),
        ("empty", "12.", "12."),
        ("untranslated", &english[9], &english[9]),
        ("wrong language", rain, french),
        ("truncated", rain, "Dokter mengatakan bahwa anak-anak"),
        ("misaligned", &english[1], "Tim tamu mencetak dua gol pada babak kedua."),
        ("numbers differ", "The school has 240 children.", "Sekolah itu punya 420 anak."),
        ("", "The school has 1,240 children.", "Sekolah itu punya 1.240 anak."),
        ("placeholders differ", "The school in {city} has %d children.", "Sekolah di {kota} punya %d anak."),
        ("", "The school in %s has %d children.", "Sekolah di %1$s punya %2$d anak."),
    ];
    for (_, source, target) in cases {
        sides[0].push(source.to_owned());
        sides[1].push(target.to_owned());
    }
    let rows = lay_out(&sides).rows(CLEAN);
    let reasons = Vec::from_iter(rows[english.len()..].iter().map(|row| row["reason"].as_str()));
    assert_eq!(reasons, cases.map(|case| case.0));
    assert!(rows.iter().all(|row| (row["keep"] == "true") == row["reason"].is_empty()));
    assert_eq!(rows[english.len() + 1]["score"], rows[7]["score"]);
}

#[test]
fn every_row_is_written_to_one_of_two_files_and_the_input_to_neither() {
    let mut sides = demo_lines();
    sides[1][4] = sides[0][4].clone();
    let sandbox = lay_out(&sides);
    let rows = sandbox.rows(&format!("{CLEAN} -o kept.tmx.gz --rejected rejected.tsv"));
    let rejected = String::from_utf8(sandbox.read("rejected.tsv")).unwrap();
    assert!(rejected.starts_with("en\tid\tsegment\tscore\treason\n"));
    assert!(rejected.contains(&format!("{0}\t{0}\t5\t0.0\tuntranslated\n", sides[0][4])));
    assert_eq!(sandbox.rows("clean kept.tmx.gz").len() + rejected.lines().count() - 1, rows.len());
    sandbox.fails("clean rejected.tsv -o rejected.tsv", &["rejected.tsv"]);
    sandbox.fails(&format!("{CLEAN} -o a.tsv --rejected a.tsv"), &["a.tsv"]);
}

#[test]
fn a_fault_in_the_input_leaves_the_old_outputs() {
    let mut sides = demo_lines();
    sides[1].pop();
    let sandbox = lay_out(&sides);
    sandbox.write("kept.tsv", "old").fails(&format!("{CLEAN} -o kept.tsv --rejected new.tsv"), &["lines"]);
    assert!(sandbox.read("kept.tsv") == b"old" && !sandbox.path("new.tsv").exists());
    sandbox.write("three.tsv", "en\tde\tfr\ncat\tKatze\tchat\n").fails("clean three.tsv", &["--langs"]);
}

#[test]
fn two_varieties_of_one_language_may_be_the_same() {
    assert!(kept(&Sandbox::with_demo().rows("clean en-GB=en.txt en-US=en.txt")) > 0.98);
}

#[test]
fn more_rows_than_a_page_print_as_one_result() {
    let sandbox = lay_out(&["a cat", "kucing"].map(|text| vec![text.to_owned(); 20_001]));
    assert_eq!(sandbox.rows(CLEAN)[20_000]["segment"], "20001");
    let printed = sandbox.command(&format!("{CLEAN} --format json")).output().unwrap().stdout;
    let records: Vec<serde_json::Value> = serde_json::from_slice(&printed).unwrap();
    assert_eq!((records.len(), &records[0]["keep"]), (20_001, &true.into()));
}

#[test]
fn verdicts_are_scored_against_labels() {
    let mut sides = demo_lines();
    sides[1][1] = sides[0][1].clone();
    let sandbox = lay_out(&sides);
    sandbox.write("labels.csv", "segment,keep\n1,yes\n2,no\n3,no\n9999,yes\n");
    let rows = sandbox.rows("eval clean en=en.txt id=id.txt --gold labels.csv");
    let value = |name: &str| rows.iter().find(|row| row["metric"] == name).unwrap()["value"].as_str();
    assert_eq!(
        ["recall", "specificity", "used", "skipped: unknown segment"].map(value),
        ["1.0", "0.5", "3", "1"]
    );
    sandbox.write("bad.csv", "segment,keep\n1,perhaps\n");
    sandbox.fails("eval clean en=en.txt id=id.txt --gold bad.csv", &["bad.csv, line 2", "perhaps"]);
}

mod real {
    use super::*;

    fn lines(sandbox: &Sandbox, name: &str) -> Vec<String> {
        String::from_utf8(sandbox.read(name)).unwrap().lines().map(str::to_owned).collect()
    }

    /// Prints the first table of `docs/clean.md`.
    #[test]
    #[ignore = "needs CROSSLSA_DATA"]
    fn damaged_news() {
        let sandbox = Sandbox::with_real_data();
        let english = lines(&sandbox, "data/ntrex/en.txt");
        for (tag, other) in [("fr", "es"), ("it", "fr"), ("tr", "id"), ("hi", "ar"), ("th", "ja")] {
            let [own, foreign] = [tag, other].map(|tag| lines(&sandbox, &format!("data/ntrex/{tag}.txt")));
            // Of every 16 rows, four are damaged, each in its own way.
            let kind = |row: usize| if row % 4 == 1 { 1 + row % 16 / 4 } else { 0 };
            let damaged = (0..own.len()).map(|row| match kind(row) {
                0 => own[row].clone(),
                1 => own[row + 1].clone(),
                2 => english[row].clone(),
                3 => foreign[row].clone(),
                _ => own[row].chars().take(own[row].chars().count() / 2).collect(),
            });
            let rows =
                lay_out(&[english.clone(), damaged.collect()]).rows(&format!("clean en=en.txt {tag}=id.txt"));
            let shares = [0, 1, 2, 3, 4]
                .map(|of| kept((0..rows.len()).filter(|&row| kind(row) == of).map(|row| &rows[row])));
            let intact =
                kept(&lay_out(&[english.clone(), own]).rows(&format!("clean en=en.txt {tag}=id.txt")));
            println!("{tag}: kept {shares:.3?}; undamaged {intact:.3}");
            assert!(shares[0] > 0.93 && intact > 0.97 && shares[1..].iter().all(|&share| share < 0.3));
        }
    }

    /// Prints the second.
    #[test]
    #[ignore = "needs CROSSLSA_DATA"]
    fn divergent_pairs() {
        let sandbox = Sandbox::with_real_data();
        sandbox.run("train en=data/news/en-fr/en.txt fr=data/news/en-fr/fr.txt --rank 10 -o news.model");
        let labels = lines(&sandbox, "data/divergence/labels.txt");
        for (name, keep) in [("unrelated", false), ("no_meaning_difference", true)] {
            let rows =
                labels.iter().zip(1..).map(|(label, row)| format!("{row},{}\n", (label == name) == keep));
            sandbox.write("gold.csv", format!("segment,keep\n{}", String::from_iter(rows)));
            for model in ["", "--model news.model"] {
                let corpus = "en=data/divergence/en.txt fr=data/divergence/fr.txt";
                let rows = sandbox.rows(&format!("eval clean {corpus} --gold gold.csv {model}"));
                let auc: f64 =
                    rows.iter().find(|row| row["metric"] == "auc").unwrap()["value"].parse().unwrap();
                println!("{name} {model}: AUC {auc:.3}");
                assert!(auc > 0.75);
            }
        }
    }
}

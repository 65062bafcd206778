//! `glossary`, and phrases in `words`.

use crosslsa::Engine;

use crate::sandbox::{Row, Sandbox};

const SIDES: &str = "en=en id=id";

const THINGS: [(&str, &str); 10] = [
    ("software", "perangkat lunak"),
    ("device", "perangkat"),
    ("file system", "sistem berkas"),
    ("file", "berkas"),
    ("system", "sistem"),
    ("I/O buffer", "penyangga I/O"),
    ("server", "server"),
    ("table of contents", "daftar isi"),
    ("self-test", "uji mandiri"),
    ("key", "kunci"),
];
const STATES: [(&str, &str); 6] = [
    ("valid", "valid"),
    ("invalid", "tidak valid"),
    ("safe", "aman"),
    ("unsafe", "tidak aman"),
    ("ready", "siap"),
    ("not ready", "tidak siap"),
];
const ACTIONS: [(&str, &str); 4] =
    [("Open", "Buka"), ("Remove", "Hapus"), ("Check", "Periksa"), ("Install", "Pasang")];

/// The messages of an imagined program in `en` and `id`.
fn catalogue() -> Sandbox {
    let mut pairs = vec![("Open the keys".to_owned(), "Buka kunci".to_owned())];
    pairs.push(("Remove 12 keys".to_owned(), "Hapus 12 kunci".to_owned()));
    pairs.push(("Check all keys".to_owned(), "Periksa semua kunci".to_owned()));
    for (thing, benda) in THINGS {
        for (state, keadaan) in STATES {
            pairs
                .push((format!("Warning: the {thing} is {state}"), format!("Peringatan: {benda} {keadaan}")));
        }
        for (action, tindakan) in ACTIONS {
            pairs.push((format!("{action} the {thing}"), format!("{tindakan} {benda}")));
            pairs
                .push((format!("{action} {thing} 12 <&\"%s\">"), format!("{tindakan} {benda} 12 <&\"%s\">")));
        }
    }
    let (english, indonesian): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let sandbox = Sandbox::new();
    sandbox.write("en", english.join("\n")).write("id", indonesian.join("\n"));
    sandbox
}

fn pairs(rows: &[Row]) -> Vec<(&str, &str)> {
    rows.iter().map(|row| (&*row["source"], &*row["target"])).collect()
}

/// The first row of `words` for `query`, or else the message.
fn ask(sandbox: &Sandbox, arguments: &str, query: &str) -> Result<Vec<String>, String> {
    let mut command = sandbox.command(&format!("words {arguments} --top 1 --format tsv"));
    let output = command.args(["--word", query]).output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let row = stdout.lines().nth(1).map(|row| row.split('\t').map(str::to_owned).collect());
    row.ok_or_else(|| String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_word_is_translated_by_all_of_a_phrase_and_by_no_more() {
    let sandbox = catalogue();
    let expected = [
        ("software", "perangkat lunak"),
        ("invalid", "tidak valid"),
        ("unsafe", "tidak aman"),
        ("self-test", "uji mandiri"),
        ("device", "perangkat"),
        ("safe", "aman"),
        ("ready", "siap"),
    ];
    let words = String::from_iter(expected.map(|(word, _)| format!(" --word {word}")));
    assert_eq!(pairs(&sandbox.rows(&format!("words {SIDES} --top 1 {words}"))), expected);
    let single = sandbox.rows(&format!("words {SIDES} --single-words"));
    assert!(pairs(&single).iter().all(|(_, target)| !target.contains(' ')));
}

#[test]
fn a_phrase_is_one_query_to_a_corpus_and_to_its_model() {
    let sandbox = catalogue();
    sandbox.rows(&format!("train {SIDES} --rank 5 -o model"));
    for (flags, query, expected) in [
        ("", " File  System", ["file system", "sistem berkas"]),
        ("", "I/O buffer", ["i/o buffer", "penyangga I/O"]),
        ("", "self test", ["self test", "uji mandiri"]),
        ("--from id", "perangkat lunak", ["perangkat lunak", "software"]),
        ("--from id", "daftar isi", ["daftar isi", "table of contents"]),
    ] {
        let row = ask(&sandbox, &format!("{SIDES} {flags}"), query).unwrap();
        assert_eq!([&row[0], &row[1], &row[4], &row[5]], [expected[0], expected[1], "14", "14"]);
        assert_eq!(ask(&sandbox, &format!("model {flags}"), query), Ok(row));
    }
    assert_eq!(sandbox.rows("words model"), sandbox.rows(&format!("words {SIDES}")));

    let row = ask(&sandbox, &format!("{SIDES} --examples 1"), "file system").unwrap();
    assert_eq!(row[7..], ["Open the file system", "Buka sistem berkas"]);
    let complaint = |source: &str, query: &str| ask(&sandbox, source, query).unwrap_err();
    assert!(complaint(SIDES, "system file").contains("`system file` is not in the en text"));
    assert!(complaint(SIDES, "file sistem").contains("near spellings: system"));
    assert!(complaint("model", "open the key").contains("did not store"));
}

#[test]
fn a_word_that_the_tokenizer_split_is_joined_without_spaces() {
    let people = [("Kavanaugh", "卡瓦诺"), ("Macron", "马克龙"), ("teachers", "老师"), ("doctors", "医生")];
    let deeds =
        [("spoke", "发言"), ("agreed", "同意"), ("left", "离开"), ("smiled", "微笑"), ("resigned", "辞职")];
    let (mut english, mut chinese) = (String::new(), String::new());
    for (person, name) in people {
        for (deed, verb) in deeds {
            english += &format!("Today {person} {deed}.\n");
            chinese += &format!("今天{name}{verb}。\n");
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("en", english).write("zh", chinese);
    assert_eq!(ask(&sandbox, "en=en zh=zh", "Kavanaugh").unwrap()[1], "卡瓦诺");
    assert_ne!(ask(&sandbox, "en=en zh=zh --single-words", "Kavanaugh").unwrap()[1], "卡瓦诺");
    assert_eq!(ask(&sandbox, "zh=zh en=en", "卡瓦诺").unwrap()[1], "kavanaugh");
}

#[test]
fn a_glossary_has_terms_and_no_fragment_number_copy_or_inflection() {
    let sandbox = catalogue();
    let rows = sandbox.rows(&format!("glossary {SIDES}"));
    let found = pairs(&rows);
    for pair in THINGS.into_iter().chain([("invalid", "tidak valid")]).filter(|pair| pair.0 != "server") {
        assert!(found.contains(&pair), "{pair:?} is not in {found:?}");
    }
    for unwanted in ["server", "valid", "the", "is", "12", "s", "table", "contents", "buffer", "keys"] {
        assert!(found.iter().all(|pair| pair.0 != unwanted), "{unwanted} is in {found:?}");
    }
    let place = |term: &str| found.iter().position(|pair| pair.0 == term).unwrap_or(usize::MAX);
    assert!(place("key") < place("unsafe"), "a noun comes before an adjective");
    assert!(place("file system") < place("Warning"), "the commonest word is not the first term");

    let [english, indonesian] = ["en", "id"].map(|name| String::from_utf8(sandbox.read(name)).unwrap());
    let lines = Vec::from_iter(english.lines().zip(indonesian.lines()));
    for row in &rows {
        let (source, target) = lines[row["segment"].parse::<usize>().unwrap() - 1];
        assert_eq!((source, target), (&*row["source_text"], &*row["target_text"]));
        assert!(source.contains(&row["source"]) && target.contains(&row["target"]), "{row:?}");
        assert!((0.7..1.0).contains(&row["score"].parse::<f32>().unwrap()));
    }
    assert_eq!(sandbox.rows(&format!("glossary {SIDES} --top 3 --threads 1")), rows[..3]);
    let frequent = sandbox.rows(&format!("glossary {SIDES} --min-count 15"));
    assert!(!frequent.is_empty() && frequent.iter().all(|row| row["count"].parse::<u32>().unwrap() >= 15));

    // Repeats and rows that were left in English change nothing.
    sandbox
        .write("en", [&*english; 3].join("\n"))
        .write("id", [&*indonesian, &indonesian, &english].join("\n"));
    let (again, notices) = sandbox.run(&format!("glossary {SIDES}"));
    assert!(again == rows && notices.contains("143 of 429 segments are skipped"), "{notices}");
}

#[test]
fn a_glossary_is_written_in_each_format_and_reads_back_as_a_dictionary() {
    let sandbox = catalogue();
    let rows = sandbox.rows(&format!("glossary {SIDES}"));
    for name in ["terms.tsv", "terms.csv", "terms.tbx"] {
        assert_eq!(
            sandbox.rows(&format!("glossary {SIDES} -o {name}"))[0]["entries"],
            rows.len().to_string()
        );
    }
    for name in ["terms.tsv", "terms.csv"] {
        let read =
            crosslsa::files::dictionary::read(&sandbox.path(name), &Engine::default().monitor).unwrap();
        assert_eq!(Vec::from_iter(read.iter().map(|link| (&*link.source, &*link.target))), pairs(&rows));
    }
    let tbx = String::from_utf8(sandbox.read("terms.tbx")).unwrap();
    assert_eq!(tbx.matches("<termEntry ").count(), rows.len());
    sandbox.fails(&format!("glossary {SIDES} -o terms.xlsx"), &[".tbx, .csv or .tsv"]);
    sandbox.fails(&format!("glossary {SIDES} -o id"), &["id"]);
}

#[test]
fn a_corpus_without_terms_is_named_as_such() {
    let sandbox = catalogue();
    let (rows, notices) = sandbox.run(&format!("glossary {SIDES} --min-count 999"));
    assert!(rows.is_empty() && notices.contains("no term occurs 999 times"));
    sandbox.write("copy", sandbox.read("en")).fails("glossary en=en id=copy", &["nothing is translated"]);
    sandbox.fails("glossary en=en", &["two languages"]);
    sandbox.fails(&format!("glossary {SIDES} --min-score 2"), &["from 0 to 1"]);
}

#[test]
fn a_side_in_another_language_than_its_tag_gets_a_notice() {
    let sandbox = Sandbox::with_demo();
    for command in ["words", "glossary", "train --rank 2 -o model"] {
        let notices = |sides: &str| sandbox.run(&format!("{command} {sides}")).1;
        assert!(
            notices("id=en.txt en=id.txt").contains("en.txt: it is taken as id, but its words look like en")
        );
        assert!(!notices("en=en.txt id=id.txt").contains("taken as"));
    }
}

//! File formats through the program. `crates/corpus/tests` covers each format's own rules.

use crosslsa::files::Lines;
use crosslsa::{demo, search};
use serde_json::json;

use crate::sandbox::Sandbox;

const MATRIX: &str = "matrix --tokenizer word --min-df 1 -o a.mtx";

fn each_pair(line: impl Fn(&str, &str) -> String) -> String {
    demo::ENGLISH.lines().zip(demo::INDONESIAN.lines()).map(|(en, id)| line(en, id) + "\n").collect()
}

#[test]
fn every_format_gives_the_same_matrix() {
    let sandbox = Sandbox::with_demo();
    sandbox.rows(&format!("{MATRIX} en=en.txt id=id.txt --doc-ids docids.txt"));
    let expected = sandbox.read("a.mtx");
    let csv = |text: &str| text.replace('"', "\"\"");
    let xml = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    let segment = |en: &str, id: &str| {
        format!("<unit><segment><source>{}</source><target>{}</target></segment></unit>", xml(en), xml(id))
    };
    sandbox
        .write("c.tsv", "en\tid\n".to_owned() + &each_pair(|en, id| format!("{en}\t{id}")))
        .write(
            "c.csv",
            "en;id\n".to_owned() + &each_pair(|en, id| format!("\"{}\";\"{}\"", csv(en), csv(id))),
        )
        .write("c.jsonl", each_pair(|en, id| json!({"en": en, "id": id}).to_string()))
        .write("c.txt", each_pair(|en, id| format!("{en} ||| {id}")))
        .write("c.po", each_pair(|en, id| format!("msgid {}\nmsgstr {}", json!(en), json!(id))))
        .write(
            "c.xlf",
            format!("<xliff srcLang='en' trgLang='id'><file>{}</file></xliff>", each_pair(segment)),
        );
    crosslsa::files::write_corpus(&sandbox.path("c.tmx"), demo::sentences()).unwrap();
    for file in ["c.tsv", "c.csv", "c.jsonl", "c.txt", "c.po", "c.xlf", "c.tmx"] {
        sandbox.rows(&format!("{MATRIX} {file} --langs en,id --doc-ids docids.txt"));
        assert!(sandbox.read("a.mtx") == expected, "{file}");
    }
}

#[test]
fn standard_input_serves_as_a_side_a_corpus_or_a_matrix() {
    let sandbox = Sandbox::with_demo();
    sandbox.rows(&format!("{MATRIX} en=en.txt id=id.txt"));
    let expected = sandbox.read("a.mtx");
    let table = "en\tid\n".to_owned() + &each_pair(|en, id| format!("{en}\t{id}"));
    for (corpus, input) in [("en=en.txt id=-", demo::INDONESIAN), ("- --reader tsv", &table)] {
        sandbox
            .write("a.mtx", "")
            .command(&format!("{MATRIX} {corpus}"))
            .write_stdin(input)
            .assert()
            .success();
        assert!(sandbox.read("a.mtx") == expected, "{corpus}");
    }
    sandbox.command("svd - --rank 2 -o factors").write_stdin(expected).assert().success();
    sandbox.fails(&format!("{MATRIX} en=- id=-"), &["only once"]);
    sandbox.fails(&format!("{MATRIX} -"), &["standard input", "--reader"]);
}

#[test]
fn word2vec_keys_carry_their_language_unless_one_is_chosen() {
    let sandbox = Sandbox::new();
    sandbox.write("en.txt", "film tea\ntea\n").write("id.txt", "film teh\nteh\n");
    sandbox.rows("train en=en.txt id=id.txt --tokenizer word --weighting none --min-df 1 --rank 2 -o model");
    let keys = |flags: &str| {
        sandbox.rows(&format!("export model --as word2vec -o out.vec {flags}"));
        let text = String::from_utf8(sandbox.read("out.vec")).unwrap();
        text.lines().skip(1).map(|line| line.split(' ').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(keys(""), ["en:tea", "en:film", "id:teh", "id:film"]);
    assert_eq!(keys("--lang ID"), ["teh", "film"]);
    sandbox.fails("export model --as word2vec --lang fr -o out.vec", &["choose from en, id"]);
}

#[test]
fn stop_words_are_found_under_any_code_of_a_language() {
    let sandbox = Sandbox::new();
    for (tag, text) in
        [("eng", "the fjord"), ("ind", "yang fjord"), ("nb-NO", "ikke fjord"), ("ger", "und fjord")]
    {
        sandbox
            .write("text", text)
            .rows(&format!("{MATRIX} {tag}=text --weighting none --stopwords auto --terms terms"));
        let terms = String::from_utf8(sandbox.read("terms")).unwrap();
        assert!(terms.contains("fjord") && !terms.contains(text.split(' ').next().unwrap()), "{terms}");
    }
}

#[test]
fn tabs_divide_judgements_whose_ids_hold_spaces() {
    let sandbox = Sandbox::new();
    let read = |text: &str| {
        let qrels =
            search::trec::read_qrels(Lines::open(&sandbox.write("qrels", text).path("qrels")).unwrap());
        let link = &qrels.map_err(|error| error.to_string())?.links[0];
        Ok::<_, String>(format!("{}|{}", link.source, link.target))
    };
    for text in ["q 1\told notes.txt\t1\n", "q 1\t0\told notes.txt\t1\n"] {
        assert_eq!(read(text).unwrap(), "q 1|old notes.txt");
    }
    assert_eq!(read("q\t2019 report\t1\n").unwrap(), "q|2019 report");
    assert_eq!(read("q 0\tnotes\t1\n").unwrap(), "q|notes");
    assert!(read("q old notes.txt 1\n").unwrap_err().contains("line 1"));
    assert!(read("q notes 1\nq 2019 report 1\n").unwrap_err().contains("line 2"));
}

#[test]
fn paired_texts_are_written_with_their_inline_elements() {
    let sandbox = Sandbox::new();
    for (language, text) in [("en", demo::ENGLISH), ("id", demo::INDONESIAN)] {
        let lines: Vec<&str> = text.lines().collect();
        let unit = |text: &str| {
            format!("<tu><tuv xml:lang='{language}'><seg><ph x='1'>{{logo}}</ph>{text}</seg></tuv></tu>")
        };
        let units: String =
            lines.chunks(10).map(|lines| unit(&lines.join(" ").replace('&', "&amp;"))).collect();
        sandbox.write(&format!("{language}.tmx"), format!("<tmx><body>{units}</body></tmx>"));
    }
    let pairs = sandbox.rows("pair en=en.tmx id=id.tmx -o pairs.tmx").len();
    let written = String::from_utf8(sandbox.read("pairs.tmx")).unwrap();
    assert!(pairs > 10);
    assert_eq!(written.matches(r#"<seg><ph x="1">{logo}</ph>"#).count(), 2 * pairs);
}

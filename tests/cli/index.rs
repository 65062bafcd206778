//! `index`, and `search` on what it saves.

use std::borrow::Cow;
use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

use crosslsa::search::Options;
use crosslsa::space::container::{Container, Kind};
use crosslsa::{Corpus, Engine, Rank, Settings, demo, train};

use crate::sandbox::{Row, Sandbox};

const FIRST: &str = "Petani menanam padi\nHujan deras membuat sungai banjir\n";
const SECOND: &str = "Bank memberi pinjaman\nDokter memberi obat\n";

/// With `model`, and `index` of the file `first`.
fn indexed() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.write("first", FIRST).write("second", SECOND);
    sandbox.rows("train en=en.txt id=id.txt --rank 30 -o model");
    sandbox.rows("index model id=first -o index");
    sandbox
}

fn best(sandbox: &Sandbox, query: &str) -> Row {
    sandbox.rows(&format!("search index --query {query}")).remove(0)
}

#[test]
fn a_saved_index_answers_as_its_model_and_documents_do_and_needs_neither() {
    let sandbox = indexed();
    let rows = sandbox.rows("index model id=id.txt -o index.gz");
    assert_eq!((&*rows[0]["language"], &*rows[0]["documents"]), ("id", "462"));
    sandbox.rows("index model id=id.txt -o index");
    let flags = ["--top 3 --passages", "--top 3 --method lsa", "--top 3 --hubness 0.5"];
    let direct = flags.map(|flags| sandbox.rows(&format!("search model en=en.txt id=id.txt {flags}")));
    let one = sandbox.rows("search model id=id.txt --query doctor");
    ["model", "id.txt"].iter().for_each(|name| std::fs::remove_file(sandbox.path(name)).unwrap());
    assert_eq!(flags.map(|flags| sandbox.rows(&format!("search index en=en.txt {flags}"))), direct);
    assert_eq!(sandbox.rows("search index.gz --query doctor"), one);
}

#[test]
fn added_lines_go_on_from_the_last_as_if_all_had_come_at_once() {
    let sandbox = indexed();
    assert!(sandbox.run("index index id=second").1.contains("second: its numbers are taken, so 2 is added"));
    assert_eq!(best(&sandbox, "doctor")["target"], "4");
    let (rows, notices) = sandbox.run("index index id=first id=second");
    assert!(rows[0]["documents"] == "4" && notices.contains("second: skipped 2"), "{notices}");
    sandbox.write("both", [FIRST, SECOND].concat()).rows("index model id=both -o whole");
    assert!(sandbox.read("index") == sandbox.read("whole"));
}

#[test]
fn a_changed_file_replaces_the_old_one_only_on_request() {
    let sandbox = indexed();
    sandbox.write("docs/a.txt", "Dokter memberi obat").rows("index index id=docs");
    let before = sandbox.read("index");
    sandbox
        .write("docs/a.txt", "Bank memberi pinjaman")
        .fails("index index id=docs", &["`a.txt`", "--replace"]);
    assert!(sandbox.read("index") == before);
    assert_eq!(sandbox.rows("index index id=docs --replace")[0]["documents"], "3");
    assert_eq!(best(&sandbox, "loan")["target"], "a.txt");
    assert!(sandbox.rows("search index --query obat --from id").is_empty());
}

#[test]
fn one_query_finds_documents_in_several_languages() {
    let sandbox = indexed();
    sandbox.write("english", "The river is cold\nThe bank is closed\n").rows("index index en=english");
    for query in ["river", "sungai --from id"] {
        let rows = sandbox.rows(&format!("search index --query {query} --top 2 --run run"));
        let mut found = Vec::from_iter(rows.iter().map(|row| (&*row["language"], &*row["text"])));
        found.sort_unstable();
        assert_eq!(found, [("en", "The **river** is cold"), ("id", "Hujan deras membuat **sungai** banjir")]);
        assert!(String::from_utf8(sandbox.read("run")).unwrap().contains(" id:2 "));
    }
}

#[test]
fn languages_with_no_dictionary_between_them_meet_through_the_first() {
    let sandbox = Sandbox::with_demo();
    let turn = |by: u8| {
        let letter =
            |c: char| if c.is_ascii_lowercase() { char::from(b'a' + (c as u8 - b'a' + by) % 26) } else { c };
        String::from_iter(
            demo::ENGLISH
                .to_lowercase()
                .lines()
                .take(150)
                .flat_map(|line| line.chars().chain(['\n']))
                .map(letter),
        )
    };
    for (name, by) in ["a", "b", "c", "d", "e"].into_iter().zip([0, 3, 7, 11, 15]) {
        sandbox.write(name, turn(by));
    }
    sandbox.rows("train en=a qaa=b qab=c qac=d qad=e --rank 2 -o model");
    let rows = sandbox.rows("search model qaa=b qad=e --top 1");
    assert!(rows.iter().filter(|row| row["source"] == row["target"]).count() > 140);
}

#[test]
fn a_foreign_cut_damaged_or_newer_index_is_named_as_such() {
    let sandbox = indexed();
    let whole = sandbox.read("index");
    let fails = |bytes: &[u8], message| {
        sandbox.write("bad", bytes).fails("search bad --query rice", &["bad: ", message])
    };
    fails(b"", "not a crosslsa index");
    fails(FIRST.as_bytes(), "not a crosslsa index");
    fails(&sandbox.read("model"), "not a crosslsa index but a crosslsa model");
    for length in [50, 100, whole.len() / 2, whole.len() - 1] {
        fails(&whole[..length], "the index is cut short or damaged");
    }
    let place = |part: &[u8]| whole.windows(part.len()).position(|window| window == part).unwrap();
    let changed = |place: usize, byte| [&whole[..place], &[byte], &whole[place + 1..]].concat();
    fails(&changed(place(b"Petani menanam"), b'X'), "the index is cut short or damaged");
    fails(&changed(place(br#"format\":1"#) + 9, b'7'), "the index has format 7, newer than this build's 1");
    sandbox.fails("search index id=first --query rice", &["not a crosslsa model but a crosslsa index"]);
}

#[test]
fn postings_of_no_document_are_damage_whatever_the_checksums_say() {
    const BLOCK: usize = 1 << 14;
    let sandbox = indexed();
    let file = Container::open(&sandbox.path("index"), Kind::Index, 1).unwrap();
    let mut bytes = sandbox.read("index");
    bytes.truncate(bytes.len() - 4 * bytes.len().div_ceil(BLOCK + 4));
    bytes[file.locate("index.1.postings").unwrap().1].fill(1);
    let checksums =
        Vec::from_iter(bytes.chunks(BLOCK).flat_map(|block| crc32fast::hash(block).to_le_bytes()));
    sandbox
        .write("bad", [bytes, checksums].concat())
        .fails("search bad --query rice", &["do not fit each other"]);
}

#[test]
fn a_search_reads_only_what_it_needs() {
    let sandbox = indexed();
    sandbox
        .write("long", format!("{FIRST}{}\n", "zzzz ".repeat(20_000)))
        .rows("index model id=long -o index");
    let mut bytes = sandbox.read("index");
    let start = bytes.windows(10).position(|window| window == b"zzzz zzzz ").unwrap();
    bytes[start + 50_000] = b'?';
    assert_eq!(sandbox.rows("info index")[0]["documents"], "3");
    sandbox.write("index", bytes).fails("info index", &["damaged"]);
    assert_eq!(best(&sandbox, "rice")["target"], "1");
    sandbox.fails("search index --query zzzz", &["damaged"]);
    sandbox.fails("index index id=second", &["damaged"]);
}

#[test]
fn mistakes_are_named_and_change_nothing() {
    let sandbox = indexed();
    let before = sandbox.read("index");
    sandbox.fails("index model id=first", &["-o"]);
    sandbox.fails("index model id=first -o model", &["is also the input"]);
    sandbox.fails("index model id=first -o index.json", &[".index"]);
    sandbox.fails("index index id=second fr=second", &["`fr`", "en, id"]);
    sandbox.fails("search index", &["--query"]);
    assert!(sandbox.read("index") == before);
}

#[test]
fn a_run_that_is_killed_leaves_the_old_index_and_runs_at_once_all_count() {
    let sandbox = indexed();
    let before = sandbox.read("index");
    let start = |side: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crosslsa"));
        command.current_dir(sandbox.path(".")).args(["index", "index", side, "--quiet"]);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap()
    };
    let mut killed = start("id=-");
    // More than a pipe holds, so the run is under way when this returns.
    killed.stdin.as_ref().unwrap().write_all(SECOND.repeat(10_000).as_bytes()).unwrap();
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(sandbox.read("index") == before);

    sandbox.write("third", "Nelayan menangkap ikan\n");
    for mut run in ["id=second", "id=third", "en=en.txt"].map(start) {
        assert!(run.wait().unwrap().success());
    }
    let rows = sandbox.rows("index index id=first");
    assert_eq!([&rows[0]["documents"], &rows[1]["documents"]], ["462", "5"]);
}

#[test]
fn threads_share_one_open_index() {
    let (engine, sandbox) = (Engine::default(), Sandbox::new());
    let space =
        engine.train(demo::sentences(), &Settings { rank: Rank::Count(30), ..train::defaults() }).unwrap();
    let documents = Corpus::from_texts([("id", demo::INDONESIAN.lines())]).unwrap();
    let built = engine.index(Cow::Borrowed(&space), vec![documents.into()]).unwrap();
    built.save(&sandbox.path("index")).unwrap();
    let opened = engine.open_index(sandbox.path("index")).unwrap();
    let search = |index, skipped| {
        let queries = Corpus::from_texts([("en", demo::ENGLISH.lines().skip(skipped).take(50))]).unwrap();
        engine.search_index(index, queries, &Options { passages: true, ..Options::default() }).unwrap().hits
    };
    thread::scope(|scope| {
        let (search, opened) = (&search, &opened);
        let threads = [0, 10, 20, 30].map(|skipped| (skipped, scope.spawn(move || search(opened, skipped))));
        for (skipped, thread) in threads {
            assert_eq!(thread.join().unwrap(), search(&built, skipped));
        }
    });
}

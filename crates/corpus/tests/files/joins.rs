//! Multilingual files as sides, which are joined by key.

use crate::folder::{Folder, assert_has};
use crate::markup::tmx;

/// A file in each format, of messages that are written as `context/source=target`. `?` marks a stand-in.
fn write(folder: &Folder, language: &str, messages: &[&str]) {
    let each = |line: &dyn Fn(&str, &str, &str, bool) -> String| {
        String::from_iter(messages.iter().map(|message| {
            let [context, source, target] = message.split(['/', '=']).collect::<Vec<_>>()[..] else {
                panic!()
            };
            line(context, source, target.trim_start_matches('?'), target.starts_with('?'))
        }))
    };
    let po = each(&|context, source, target, fuzzy| {
        let flag = if fuzzy { "#, fuzzy\n" } else { "" };
        format!("{flag}msgctxt \"{context}\"\nmsgid \"{source}\"\nmsgstr \"{target}\"\n")
    });
    let xliff = each(&|id, source, target, new| {
        let state = if new { "new" } else { "final" };
        format!(
            "<trans-unit id='{id}'><source>{source}</source><target state='{state}'>{target}</target></trans-unit>"
        )
    });
    let rows = each(&|key, _, target, blank| format!("{key},{}\n", if blank { "" } else { target }));
    folder.write(&format!("{language}.po"), format!("msgid \"\"\nmsgstr \"Language: {language}\\n\"\n{po}"));
    folder.write(
        &format!("{language}.xlf"),
        format!("<xliff><file source-language='en' target-language='{language}'>{xliff}</file></xliff>"),
    );
    folder.write(&format!("{language}.csv"), format!("key,{language}\n{rows}"));
}

fn pairs(folder: &Folder, arguments: &str) -> Vec<String> {
    folder.segments(arguments).unwrap().iter().map(|segment| segment.texts.join("|")).collect()
}

#[test]
fn catalogues_are_joined_by_their_messages() {
    let folder = Folder::new();
    write(
        &folder,
        "it",
        &["a/sun=sole", "b/rain=?neve", "noun/light=luce", "adj/light=leggero", "c/sea=mare", "d/sky=cielo"],
    );
    write(
        &folder,
        "id",
        &[
            "a/sun=matahari",
            "e/moon=bulan",
            "adj/light=ringan",
            "d/sky=?awan",
            "b/rain=hujan",
            "noun/light=cahaya",
        ],
    );
    for format in ["po", "xlf", "csv"] {
        let found = pairs(&folder, &format!("it=it.{format} id=id.{format}"));
        assert_eq!(found, ["sole|matahari", "luce|cahaya", "leggero|ringan"], "{format}");
        assert_has(&folder.notices(), &format!("id.{format}: skipped 1 segment that it.{format} lacks (2)"));
    }
    let three = pairs(&folder, "en=it.po id=id.xlf it=it.xlf");
    assert_eq!(three, ["sun|matahari|sole", "light|cahaya|luce", "light|ringan|leggero"]);
    assert_eq!(pairs(&folder, "en=it.po id=id.po")[1], "rain|hujan");
}

#[test]
fn ids_that_each_file_counts_anew_are_passed_over() {
    let folder = Folder::new();
    write(&folder, "it", &["1/sun=sole", "2/rain=pioggia", "3/sea=mare"]);
    write(&folder, "id", &["1/sun=matahari", "2/sea=laut", "3/rain=hujan"]);
    assert_eq!(pairs(&folder, "it=it.xlf id=id.xlf"), ["sole|matahari", "pioggia|hujan", "mare|laut"]);
    write(&folder, "id", &["1/moon=bulan", "2/sky=langit", "3/cloud=awan"]);
    assert_has(&folder.error("it=it.xlf id=id.xlf"), "it.xlf and id.xlf have no message in common");
}

#[test]
fn files_of_one_language_each_are_joined_by_id() {
    let folder = Folder::new();
    for (language, units) in
        [("en", [("a", "sun"), ("b", "sea")]), ("id", [("b", "laut"), ("a", "matahari")])]
    {
        let units = units
            .map(|(id, text)| format!("<trans-unit id='{id}'><source>{text}</source></trans-unit>"))
            .concat();
        let file = format!("<file source-language='{language}' target-language='{language}'>{units}</file>");
        folder.write(&format!("{language}.xlf"), format!("<xliff>{file}</xliff>"));
    }
    assert_eq!(pairs(&folder, "en=en.xlf id=id.xlf"), ["sun|matahari", "sea|laut"]);
}

#[test]
fn memories_and_tables_are_joined_by_their_source() {
    let folder = Folder::new();
    folder.write("it.tmx", tmx(&["en=sun|it=sole", "en=sea|it=mare"]));
    folder.write("id.tsv", "id\ten\nair laut\tsea\nmatahari\tsun\n");
    assert_eq!(pairs(&folder, "it=it.tmx id=id.tsv"), ["sole|matahari", "mare|air laut"]);
    assert_eq!(pairs(&folder, "it=it.tmx en=it.tmx"), ["sole|sun", "mare|sea"]);
}

#[test]
fn a_blank_holds_its_place_in_a_lone_column() {
    let folder = Folder::new();
    folder.write("en.csv", "en\none\n\n\nfour\nfive\n");
    folder.write("id.csv", "id\nsatu\ndua\ntiga\n\nlima\n");
    assert_eq!(pairs(&folder, "en=en.csv id=id.csv"), ["one|satu", "five|lima"]);
}

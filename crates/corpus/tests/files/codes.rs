//! Accelerators and inline elements: out of the text, and back into what is written.

use std::fs;

use crosslsa_corpus::write_corpus;

use crate::folder::{Folder, assert_has, registry, texts};
use crate::markup::tmx;

/// A catalogue of `messages`, each written as `source|target`.
fn catalogue(fields: &str, messages: &[&str]) -> String {
    let message = |message: &&str| format!("msgid \"{}\"\n", message.replace('|', "\"\nmsgstr \""));
    format!(
        "msgid \"\"\nmsgstr \"Language: id\\n{fields}\"\n{}",
        String::from_iter(messages.iter().map(message))
    )
}

const LABELS: [(&str, &str); 9] = [
    ("_Close|Tu_tup", "Close|Tutup"),
    ("&Help|B&antuan", "Help|Bantuan"),
    ("~Window|Jen~dela", "Window|Jendela"),
    ("Save a_s|Simpan seba_gai", "Save as|Simpan sebagai"),
    ("Fo_rmat|Fo_rmat", "Format|Format"),
    ("Copy|Sa_lin", "Copy|Salin"),
    ("_Print...|印刷 (_P)...", "Print...|印刷..."),
    ("_Set max_size|Atu_r max_size", "Set max_size|Atur max_size"),
    ("&Cut && paste|Potong && te&mpel", "Cut && paste|Potong && tempel"),
];

#[test]
fn an_accelerator_parts_no_word() {
    assert_eq!(texts("m.po", catalogue("", &LABELS.map(|label| label.0))), LABELS.map(|label| label.1));
    let folder = Folder::new();
    folder.write("m.po", catalogue("", &["_Close|Tu_tup", "max_size|max_size"]));
    assert_eq!(folder.read("id=m.po"), ["1:Tutup", "2:max_size"]);
}

#[test]
fn names_and_ampersands_are_left_alone() {
    let others = [
        "the max_size option|opsi max_size",
        "at %_H|pukul %_H",
        "no user_name|tanpa nama",
        "AT&T and you & me|AT&T dan kau & aku",
        "a&nbsp;b &amp; c|a&nbsp;b &amp; d",
        "%(old_name)s {new_name}|%(nama_lama)s {nama_baru}",
        "my_notes.txt FILE_NAME|catatan_saya.txt NAMA_BERKAS",
        "~5 km to http://a.test/~me?b&c=1|~5 km ke http://a.test/~aku?b&d=1",
    ];
    let read = texts("m.po", catalogue("", &[&["_A|_B", "&A|&B", "~A|~B"], &others[..]].concat()));
    assert_eq!(read[3..], others);
    assert_eq!(texts("m.po", catalogue("X-Accelerator-Marker: &\\n", &["_A &b|_C d&e"])), ["_A b|_C de"]);
    assert_eq!(texts("c.csv", "en,id\nIce_cream,Es_krim\n"), ["Ice_cream|Es_krim"]);
}

#[test]
fn written_units_keep_their_accelerators_and_read_back_without() {
    let folder = Folder::new();
    folder.write("m.po", catalogue("", &LABELS.map(|label| label.0)));
    for name in ["out.tsv", "out.tmx"] {
        write_corpus(&folder.path(name), folder.files("m.po").open(&registry(), &folder.monitor()).unwrap())
            .unwrap();
        let written = fs::read_to_string(folder.path(name)).unwrap().replace("&amp;", "&");
        LABELS.iter().flat_map(|label| label.0.split('|')).for_each(|text| assert_has(&written, text));
        assert_eq!(folder.read(name), folder.read("m.po"));
    }
}

#[test]
fn written_units_keep_their_inline_elements() {
    let folder = Folder::new();
    folder.write("m.tmx", tmx(&[
        "en=<bpt i='7' x='1'>&lt;b></bpt>_Hot<ept i='7'>&lt;/b></ept> tea<ph x='2'>&lt;br></ph>now\
         |id=Teh<ph x='2'>&lt;br></ph><bpt i='3' x='1'>&lt;b></bpt>pa_nas<ept i='3'>&lt;/b></ept><it pos='end' x='9'>}</it>",
    ]));
    let segments = folder.segments("m.tmx --langs id,en").unwrap();
    assert_eq!(segments[0].texts, ["Teh panas", "Hot tea now"]);
    assert_eq!(
        [0, 1].map(|side| segments[0].written(side)),
        ["Teh<br><b>pa_nas</b>}", "<b>_Hot</b> tea<br>now"]
    );

    write_corpus(
        &folder.path("out.tmx"),
        folder.files("m.tmx").open(&registry(), &folder.monitor()).unwrap(),
    )
    .unwrap();
    let written = fs::read_to_string(folder.path("out.tmx")).unwrap();
    assert_has(
        &written,
        r#"<seg><bpt i="1" x="1">&lt;b&gt;</bpt>_Hot<ept i="1">&lt;/b&gt;</ept> tea<ph x="2">"#,
    );
    assert_eq!(folder.segments("out.tmx --langs id,en").unwrap(), segments);
}

#[test]
fn the_units_of_a_file_in_a_directory_are_paragraphs() {
    let folder = Folder::new();
    folder.write("site/m.po", catalogue("", &["_Close|Tu_tup", "Tea|", "_Help|_Bantuan"]));
    let segments = folder.segments("id=site").unwrap();
    assert_eq!(
        (&*segments[0].texts[0], &*segments[0].written(0)),
        ("Tutup\n\nBantuan", "Tu_tup\n\n_Bantuan")
    );
}

//! Several corpora in one run, and compiled catalogues.

use crate::folder::{Folder, assert_has, assert_refused, latin, registry, texts};

fn catalogue(language: &str, target: &str) -> String {
    format!("msgid \"\"\nmsgstr \"Language: {language}\\n\"\n\nmsgid \"tea\"\nmsgstr \"{target}\"\n")
}

/// An MO file of `messages`, whose numbers are written by `bytes`.
pub fn compiled(messages: &[[&[u8]; 2]], bytes: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let count = messages.len();
    let (mut numbers, mut strings) = (vec![0x9504_12de, 0, count, 28, 28 + 8 * count, 0, 0], Vec::new());
    for string in [0, 1].into_iter().flat_map(|side| messages.iter().map(move |message| message[side])) {
        numbers.extend([string.len(), 28 + 16 * count + strings.len()]);
        strings.extend([string, b"\0"].concat());
    }
    numbers.into_iter().flat_map(|number| bytes(number as u32)).chain(strings).collect()
}

fn read(folder: &Folder, arguments: &str) -> Vec<String> {
    folder.read(arguments).iter().map(|segment| folder.local(segment)).collect()
}

#[test]
fn a_compiled_catalogue_reads_as_its_source_does() {
    let header = b"Content-Type: text/plain; charset=ISO-8859-1\nLanguage: de\nPlural-Forms: nplurals=2; plural=n != 1;\n";
    let messages: [[&[u8]; 2]; 3] =
        [[b"", header], [b"menu\x04_Open", &latin("_Öffnen")], [b"cup\0cups", b"Tasse\0Tassen"]];
    for bytes in [u32::to_le_bytes, u32::to_be_bytes] {
        let file = compiled(&messages, bytes);
        assert_eq!(texts("a.mo", &file), ["Open|Öffnen", "cup|Tasse", "cups|Tassen"]);
        assert_refused("a.mo", &file[..file.len() - 4], "a.mo: it points past its own end");
    }
    let unnamed = compiled(&[[b"tea", b"teh"]], u32::to_le_bytes);
    assert_eq!(texts("id/LC_MESSAGES/a.mo", &unnamed), ["tea|teh"]);
    assert_refused("id/LC_MESSAGES/a.mo --langs en,de", &unnamed, "there is no de text; the file has en, id");
}

#[test]
fn a_message_that_depends_on_the_system_is_put_together() {
    let header = [0x9504_12de, 1, 0, 0, 0, 0, 0, 1, 48, 1, 56, 60];
    // The one part, the two strings, and the pieces of each.
    let tables = [7, 104, 64, 84, 111, 1, 0, 6, u32::MAX, 118, 1, 0, 9, u32::MAX];
    let mut file: Vec<u8> = header.into_iter().chain(tables).flat_map(u32::to_le_bytes).collect();
    file.extend(b"PRIu64\0% cups\0% cangkir\0");
    assert_eq!(texts("a.mo --langs en,id", file), ["%<PRIu64> cups|%<PRIu64> cangkir"]);
}

#[test]
fn corpora_follow_each_other_in_the_languages_of_the_first() {
    let folder = Folder::new();
    folder.write("a.po", catalogue("id", "teh"));
    folder.write("b.csv", "id,fr,en,doc\nair,eau,water,x");
    for (name, text) in
        [("c.en", "cup"), ("c.id", "cangkir"), ("d.en", "ice"), ("d.id", "es"), ("e.id", "a\nb")]
    {
        folder.write(name, text);
    }
    let all = "a.po b.csv c.en d.en id=c.id d.id";
    assert_eq!(
        read(&folder, all),
        ["a.po:1:tea|teh", "b.csv:1:water|air", "c.en:1:cup|cangkir", "d.en:1:ice|es"]
    );
    assert_eq!(folder.local(&folder.segments(all).unwrap()[1].document_id()), "b.csv:x");
    assert_has(&folder.error("a.po c.en e.id"), "c.en has 1 lines and e.id has 2");
    assert_has(&folder.error("c.en c.id d.en"), "the language en is given twice");
    assert_has(&folder.error("en=c.en a.po"), "a.po: give its language");
    assert_has(&folder.error("a.po b.csv --doc-ids c.en"), "here are several");
}

#[test]
fn an_unreadable_file_is_skipped_unless_every_line_counts() {
    let folder = Folder::new();
    folder.write("a.tmx", "<tmx><tu>");
    folder.write("b.po", catalogue("id", "teh"));
    folder.write("c.csv", "en,fr\ntea,thé");
    assert_eq!(read(&folder, "a.tmx b.po c.csv"), ["b.po:1:tea|teh"]);
    assert_has(&folder.notices(), "it may be cut short (a.tmx at line 1)");
    assert_has(&folder.notices(), "there is no id text; the file has en, fr (c.csv)");
    assert_has(&folder.error("b.po missing.po"), "missing.po: ");
    let lines = folder.files("b.po a.tmx").open_lines(["a", "b"], &registry(), &folder.monitor()).unwrap();
    assert!(lines.last().unwrap().is_err());
}

#[test]
fn the_catalogues_of_a_programs_every_language_are_not_mixed() {
    let folder = Folder::new();
    for (name, language, target) in [
        ("de", "de", "Tee"),
        ("fr", "fr", "thé"),
        ("old", "", "tè"),
        ("tw", "zh_TW", "紅茶"),
        ("cn", "zh_CN", "红茶"),
    ] {
        folder.write(&format!("{name}.po"), catalogue(language, target));
    }
    let all = "de.po fr.po old.po tw.po cn.po";
    assert_has(&folder.error(all), "de.po is in de and fr.po in fr; choose two languages");
    assert_has(&folder.error(&format!("{all} --langs de,fr")), "give them as sides: de=de.po fr=fr.po");
    assert_eq!(read(&folder, &format!("{all} --langs fr,en")), ["fr.po:1:thé|tea"]);
    assert_has(&folder.notices(), "skipped 3 files as in another language (de.po, tw.po, cn.po)");
    assert_has(&folder.notices(), "skipped 1 file as naming no language (old.po)");
    assert_eq!(read(&folder, &format!("{all} --langs en,zh")), ["cn.po:1:tea|红茶"]);
    folder.write("en.po", catalogue("en", "cuppa"));
    assert_eq!(read(&folder, "en.po de.po --langs en,de"), ["de.po:1:tea|Tee"]);
}

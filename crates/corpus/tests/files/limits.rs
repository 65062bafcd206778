//! Input past the limits of `docs/limits.md`. Endless input shows that the refusal comes in time.

use std::io::{self, BufReader, Cursor, Read};

use crosslsa_core::{Error, Monitor, Reader, Source, Spec};

use crate::documents::docx;
use crate::folder::{Folder, assert_has, assert_refused, gzip, registry};
use crate::markup::tmx;
use crate::several::compiled;
use crate::web_archives::response;
use crate::workbooks::xlsx;

/// Its bytes, over and over.
struct Endless(Cursor<Vec<u8>>);

impl Read for Endless {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.0.position() == self.0.get_ref().len() as u64 {
            self.0.set_position(0);
        }
        self.0.read(out)
    }
}

#[test]
fn an_endless_record_is_refused_by_every_reader() {
    let words = "word ".repeat(200);
    for (name, start, repeated, fault) in [
        ("lines", "", &*words, "line is longer"),
        ("html", "", &words, "document is longer"),
        ("markdown", "", &words, "document is longer"),
        ("srt", "", &words, "document is longer"),
        ("csv", "en,id\n\"", &format!("{words}\n"), "row is longer"),
        ("po", "msgid \"\"\n", &format!("\"{words}\"\n"), "message is longer"),
        ("tmx", "<tmx><!--", &words, "element is longer"),
        ("tmx", "<tmx><tu><tuv lang='en'>", &format!("<hi>{words}</hi>"), "element is longer"),
        ("tmx", "<tmx><tu><tuv lang='en'>", "<hi>", "nest deeper"),
        ("xliff", "<xliff>", "<group>", "nest deeper"),
    ] {
        let bytes = Cursor::new(start).chain(Endless(Cursor::new(repeated.repeat(100).into())));
        let source = Source { path: "endless".into(), bytes: Box::new(BufReader::new(bytes)) };
        let reader = registry().build::<dyn Reader>(&Spec::named(name)).unwrap();
        let read = reader.read(source, &["en".into()], &Monitor::default());
        let outcome = read.and_then(|mut corpus| corpus.try_for_each(|segment| segment.map(drop)));
        let Err(Error::Limit(message)) = outcome else { panic!("{name}: {outcome:?}") };
        assert_has(&message, fault);
    }
}

#[test]
fn a_compression_bomb_is_refused() {
    let frame = zstd::encode_all(format!("{}\n", "a".repeat(1 << 20)).as_bytes(), 1).unwrap();
    assert_refused("en=a.zst", frame.repeat(100_000), "a.zst: it expands past the limit of 500 times");
}

#[test]
fn what_a_small_file_names_over_and_over_is_refused() {
    const EXPANDS: &str = "it expands past the limit of 500 times";
    // The index of the archive declares 4 GB for each member.
    let mut word = docx("");
    for at in memchr::memmem::find_iter(&word.clone(), b"PK\x01\x02") {
        word[at + 24..at + 28].copy_from_slice(&4_000_000_000u32.to_le_bytes());
    }
    assert_refused("en=a.docx", word, EXPANDS);

    let strings = format!("<si><t>en</t></si><si><t>id</t></si><si><t>{}</t></si>", "a".repeat(1 << 20));
    let row = |first, second| format!("<row><c t='s'><v>{first}</v></c><c t='s'><v>{second}</v></c></row>");
    assert_refused("a.xlsx", xlsx(&[("", &(row(0, 1) + &row(2, 2).repeat(100)))], &strings), EXPANDS);

    let page = response("a", "200 OK", gzip(vec![0; 1 << 20]));
    assert_refused("en=a.warc.gz", gzip(page.repeat(200)), EXPANDS);

    // Every message is the first 100,000 bytes of the first.
    let long = b"a".repeat(100_000);
    let mut messages = vec![[&b"a"[..]; 2]; 1000];
    messages[0][0] = &long;
    let mut catalogue = compiled(&messages, u32::to_le_bytes);
    (1..2000).for_each(|index| catalogue.copy_within(28..36, 28 + 8 * index));
    assert_refused("a.mo --langs en,id", catalogue, EXPANDS);
}

#[test]
fn deep_documents_wide_sheets_and_long_headers_are_refused() {
    assert_refused("en=a.docx", docx(&"<w:p>".repeat(300)), "nest deeper");
    assert_refused(
        "a.xlsx",
        xlsx(&[("", "<row><c r='ZZZZ1'><v>1</v></c></row>")], ""),
        "a row may have 16384",
    );
    assert_refused("a.xlsx", xlsx(&[("", ""); 257], ""), "limit of 256 sheets");
    assert_refused("en=a.warc", "WARC/1.0\na: b\n".repeat(30_000), "a header is longer than the limit");
}

#[test]
fn too_many_columns_or_tags_are_refused() {
    assert_refused("c.csv", format!("en,id\n{}", "a,".repeat(20_000)), "a row may have 16384 cells");
    let units: Vec<String> = (0..1001).map(|number| format!("x-{number}=a")).collect();
    assert_refused("m.tmx", tmx(&[&units.join("|")]), "limit of 1000 languages");
}

#[test]
fn a_declared_entity_is_neither_expanded_nor_loaded() {
    let folder = Folder::new();
    let outside = folder.write("outside.txt", "private");
    for declaration in [format!("SYSTEM '{}'", outside.display()), "'&f;&f;&f;'".into()] {
        folder.write("m.tmx", format!("<!DOCTYPE tmx [<!ENTITY e {declaration}>]>{}", tmx(&["en=&e;|id=a"])));
        assert_has(&folder.error("m.tmx"), "line 2: only XML's own entities are expanded; replace &e;");
    }
    folder.write("m.tmx", format!("<!DOCTYPE tmx SYSTEM 'tmx14.dtd'>{}", tmx(&["en=a|id=b"])));
    assert_eq!(folder.read("m.tmx"), ["1:a|b"]);
}

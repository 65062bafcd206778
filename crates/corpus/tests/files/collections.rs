//! Folders in which a file that cannot be read costs only itself.

use crosslsa_corpus::{Collection, Side};

use crate::documents::docx;
use crate::folder::{Folder, assert_has, gzip, registry};
use crate::web_archives::{HTML, response};

fn pile() -> Folder {
    let folder = Folder::new();
    folder.write("pile/10", docx("<w:p>[Ten]</w:p>"));
    folder.write("pile/2.txt", "Two\r\n\r\nparts");
    folder.write("pile/bad.txt", b"ok\ncaf\xe9");
    folder.write("pile/blank.html", "<script>x</script>");
    folder.write(
        "pile/crawl.warc.gz",
        gzip([response("a", HTML, "<p>A"), response("b", HTML, "<p>B")].concat()),
    );
    folder.write("pile/paper.pdf", "%PDF-1.4");
    folder.write("pile/style.css?ver", "p {}");
    folder.write("pile/terms.csv", "en,id\ntea,teh\ncup,cangkir");
    folder
}

#[test]
fn a_collection_is_any_mix_of_folders_and_files() {
    let folder = pile();
    let paths = [folder.path("pile"), folder.write("extra.md", "# Extra"), folder.path("pile/2.txt")];
    let Collection { documents, skipped } = Collection::read(&paths, &registry(), &folder.monitor()).unwrap();
    let read: Vec<_> =
        documents.iter().map(|one| format!("{}:{}", folder.local(&one.id), one.texts[0])).collect();
    let expected = [
        "pile/2.txt:Two\n\nparts",
        "pile/10:Ten\n\nNote.",
        "http://x/a:A",
        "http://x/b:B",
        "pile/terms.csv#en:tea\n\ncup",
        "pile/terms.csv#id:teh\n\ncangkir",
        "extra.md:Extra",
    ];
    assert_eq!(read, expected);
    let skipped: Vec<_> =
        skipped.iter().map(|one| (folder.local(&one.name), one.line, &one.reason[..5])).collect();
    let expected = [
        ("style.css?ver", None, "hidde"),
        ("bad.txt", Some(2), "unrea"),
        ("blank.html", None, "blank"),
        ("paper.pdf", None, "unrea"),
    ];
    assert_eq!(skipped, expected.map(|(name, line, reason)| (format!("pile/{name}"), line, reason)));

    let error = |name| {
        folder.local(&Collection::read(&[folder.path(name)], &registry(), &folder.monitor()).unwrap_err())
    };
    assert_has(&error("pile/paper.pdf"), "pile/paper.pdf: PDF is not read");
    assert_has(&error("missing"), "missing: ");
}

#[test]
fn a_side_by_itself_skips_counts_and_names_what_it_cannot_read() {
    let folder = pile();
    let side = Side { language: "id".into(), path: folder.path("pile") };
    let ids: Vec<_> = side.open(&registry(), &folder.monitor()).unwrap().map(|one| one.unwrap().id).collect();
    assert_eq!(ids, ["2.txt", "10", "http://x/a", "http://x/b", "terms.csv"]);
    assert_has(
        &folder.notices(),
        "pile: skipped 1 file as unreadable: invalid UTF-8; save the file as UTF-8 (bad.txt at line 2)",
    );
}

#[test]
fn in_aligned_folders_an_unreadable_file_takes_its_namesake_along() {
    let folder = Folder::new();
    for name in ["1", "2", "3"] {
        folder.write(&format!("en/{name}"), format!("en {name}"));
        folder.write(&format!("id/{name}"), format!("id {name}"));
    }
    folder.write("en/2", "%PDF-1.4");
    assert_eq!(folder.read("en=en id=id"), ["1:en 1|id 1", "3:en 3|id 3"]);
    assert_has(&folder.notices(), "skipped 1 document as unreadable: PDF is not read");
    assert_has(&folder.notices(), "(en/2)");
    folder.write("only/2", "id 2");
    assert_has(&folder.error("en=en id=only"), "en/2: PDF is not read");
}

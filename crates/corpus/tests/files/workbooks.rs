//! XLSX, wherever a table is read.

use crosslsa_corpus::lexicon::Lexicon;
use crosslsa_corpus::lexicon::judgements::Judgements;
use crosslsa_corpus::{Side, dictionary, open_rows};

use crate::documents::relationships;
use crate::folder::{Folder, assert_has, assert_refused, parse, texts, zip};

/// A workbook of `sheets`, each the attributes of its entry and its rows, and of shared `strings`.
pub fn xlsx(sheets: &[(&str, &str)], strings: &str) -> Vec<u8> {
    let names: Vec<String> = (0..sheets.len()).map(|index| format!("worksheets/{index}.xml")).collect();
    let mut links: Vec<_> = names.iter().map(|name| ("worksheet", &**name)).collect();
    links.push(("sharedStrings", "strings.xml"));
    let entries =
        sheets.iter().enumerate().map(|(index, (entry, _))| format!("<sheet {entry} r:id='r{index}'/>"));
    let mut members = vec![
        ("_rels/.rels".to_owned(), relationships(&[("officeDocument", "xl/workbook.xml")])),
        (
            "xl/workbook.xml".into(),
            format!("<workbook><sheets>{}</sheets></workbook>", entries.collect::<String>()),
        ),
        ("xl/_rels/workbook.xml.rels".into(), relationships(&links)),
        ("xl/strings.xml".into(), format!("<sst>{strings}</sst>")),
    ];
    for (name, (_, rows)) in names.iter().zip(sheets) {
        members.push((format!("xl/{name}"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
    }
    zip(&members.iter().map(|(name, content)| (&**name, content.as_bytes())).collect::<Vec<_>>())
}

/// Rows that `;` divides, of cells that `|` divides.
fn rows(table: &str) -> String {
    let cell = |text| format!("<c t='inlineStr'><is><t>{text}</t></is></c>");
    table
        .split(';')
        .map(|row| format!("<row>{}</row>", row.split('|').map(cell).collect::<String>()))
        .collect()
}

#[test]
fn a_cell_is_the_value_that_it_shows() {
    let strings = "<si><r><t>big </t></r><r><rPr><b/></rPr><t>dog</t></r><rPh><t>x</t></rPh></si>\
                   <si><t>\"a,_x000D_\nb\tc _x005F_x0041_</t></si>";
    let sheet = rows("en||id")
        + "<row r='5'><c r='A5' t='s'><v>0</v></c><c r='C5' t='s'><v>1</v></c><c r='F5'><v>9</v></c></row>\
           <row><c><v>0.10000000000000001</v></c><c/><c t='str'><f>A1</f><v>sum</v></c></row>\
           <row><c t='b'><v>1</v></c><c r='C7' t='e'><v>#N/A</v></c></row>";
    let read = texts("a.xlsx", xlsx(&[("name='S'", &sheet)], strings));
    assert_eq!(read, ["big dog|\"a,\nb\tc _x0041_", "0.1|sum"]);
    assert_refused("a.xlsx", xlsx(&[("name='S'", &sheet)], ""), "a.xlsx, line 5: a cell refers to a text");
}

#[test]
fn the_first_visible_sheet_with_the_header_is_read() {
    let [about, old, terms] = ["Read me", "en|id;x|y", "Terms;;|EN|id;|tea|teh"].map(rows);
    let sheets = [("name='About'", &*about), ("name='Old' state='hidden'", &old), ("name='Terms'", &terms)];
    let (read, notices) = parse("a.xlsx", xlsx(&sheets, "")).unwrap();
    assert_eq!(read, ["tea|teh"]);
    assert_has(&notices, "a.xlsx: skipped 1 sheet beside `Terms` (About)");
}

#[test]
fn dictionaries_lexicons_and_review_sheets_may_be_workbooks() {
    let folder = Folder::new();
    let write = |table| folder.write("t.xlsx", xlsx(&[("name='S'", &rows(table))], ""));
    let links = dictionary::read(&write("|ice cream|es krim;|tea|teh"), &folder.monitor()).unwrap();
    let pairs: Vec<_> = links.iter().map(|link| [&*link.source, &*link.target]).collect();
    assert_eq!(pairs, [["ice cream", "es krim"], ["tea", "teh"]]);

    let side = Side { language: "en".into(), path: write("id|words|gloss;s1|tea|a drink, hot") };
    assert_eq!(Lexicon::open(&side, &folder.monitor()).unwrap().senses[0].gloss, "a drink, hot");

    let lines = open_rows(&write("q1|0|d 1;the")).unwrap();
    assert_eq!(lines.map(|line| line.unwrap().1).collect::<Vec<_>>(), ["q1\t0\td 1", "the"]);

    let judged = Judgements::open(&[write("source|target|verdict;a|b|yes;a|c")], &folder.monitor()).unwrap();
    assert_eq!(judged.votes().collect::<Vec<_>>(), [("a", "b", [0, 1])]);
}

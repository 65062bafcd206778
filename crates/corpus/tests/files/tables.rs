//! Dictionaries, and tables read by column name.

use crosslsa_core::{Table, row};
use crosslsa_corpus::{Records, dictionary};

use crate::folder::{Folder, assert_has, utf16};

fn links(content: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let folder = Folder::new();
    let links = dictionary::read(&folder.write("d", content), &folder.monitor());
    let links = links.map_err(|error| folder.local(&error))?;
    Ok(links.iter().map(|link| format!("{}|{}", link.source, link.target)).collect())
}

fn records(content: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let folder = Folder::new();
    let read =
        Records::open(&folder.write("t", content), ["id", "gloss"]).and_then(|(records, [id, gloss])| {
            records
                .map(|record| record.map(|record| format!("{}|{}", record.get(id), record.get(gloss))))
                .collect()
        });
    read.map_err(|error| folder.local(&error))
}

#[test]
fn a_dictionary_reads_the_same_however_it_was_saved() {
    for saved in [
        "cat\tkucing\ndog\tanjing\n",
        "cat kucing\ndog  anjing \n",
        "cat;kucing\r\n;\r\n\"dog\";\"anjing\"\r\n",
        "Animals\n\ncat\tkucing\tnoun\ndog\tanjing\tnoun\n",
        "Word\tTranslation\ncat\tkucing\ndog\tanjing",
        "source target\ncat kucing\ndog anjing",
        "My list, new\nTarget,Source\nkucing,cat\nanjing,dog\n",
    ] {
        assert_eq!(links(saved).unwrap(), ["cat|kucing", "dog|anjing"], "{saved}");
        assert_eq!(links(utf16(saved)), links(saved));
    }
}

#[test]
fn a_phrase_needs_a_tab() {
    assert_eq!(links("ice cream\tes krim\n").unwrap(), ["ice cream|es krim"]);
    assert_has(
        &links("cat kucing\nice cream es\ndog anjing\n").unwrap_err(),
        "d, line 2: this row has 3 cells",
    );
    assert_has(&links("ice cream es krim\nhot tea teh panas\n").unwrap_err(), "two columns");
    assert_has(&links("cat\ndog\n").unwrap_err(), "two columns");
}

#[test]
fn a_dictionary_without_a_pair_is_refused() {
    assert_eq!(links(" \n\n").unwrap_err(), "d: the file is empty");
    for saved in ["source\ttarget\n", "source\ttarget\n\tkucing\n"] {
        assert_eq!(links(saved).unwrap_err(), "d: no row has both a source and a target");
    }
}

#[test]
fn commas_inside_cells_are_not_the_delimiter() {
    assert_eq!(links("a;b, c\nd;e, f\ng;h\n").unwrap(), ["a|b, c", "d|e, f", "g|h"]);
    assert_eq!(links("a,b; c\nd,e; f\ng,h\n").unwrap(), ["a|b; c", "d|e; f", "g|h"]);
}

#[test]
fn our_own_tables_read_back() {
    let mut saved = Vec::new();
    Table::new(&["source", "target", "score"], [row!["=sum", "\"a\"", 0.5]]).write_tsv(&mut saved).unwrap();
    assert_eq!(links(saved).unwrap(), ["=sum|\"a\""]);
}

#[test]
fn quotes_follow_the_program_that_saved_them() {
    for delimiter in ["\t", ",", ";"] {
        let saved = "Title\n\nGloss| ID \n\"a \"\"b\"\"\nc\"|1\n\"d|e\"|\"2\n3\"\nf|\"4\n\n5\"\n"
            .replace('|', delimiter);
        assert_eq!(records(saved).unwrap(), ["1|a \"b\"\nc", &format!("2\n3|d{delimiter}e"), "4\n\n5|f"]);
    }
    let unquoted = "id\tgloss\n1\t\"open\n\n2\tclose\"\n\"3\t\"a\" and \"b\"\n";
    assert_eq!(records(unquoted).unwrap(), ["1|\"open", "2|close\"", "\"3|\"a\" and \"b\""]);
}

#[test]
fn a_broken_table_names_its_fault() {
    assert_has(&records("id,gloss\n1,\"open\n2,b\n3,\"c\"\n").unwrap_err(), "line 2: a quote opens");
    assert_has(&records("id,gloss\n1,a\n2,\"open\n").unwrap_err(), "line 3: a quote opens");
    assert_has(&records("id,gloss\n1,a,b\n").unwrap_err(), "line 2: this row has 3 cells where 2");
    assert_has(
        &records("id,text\n1,a\n").unwrap_err(),
        "columns id, gloss is found; the file starts `id,text`",
    );
    assert_has(&records("id,gloss,ID\n").unwrap_err(), "two columns are called id");
}

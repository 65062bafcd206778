//! The four forms of a lexicon.

use std::io::Cursor;

use crosslsa::concepts::{Lexicon, Relation, Sense};
use crosslsa::{Engine, Monitor, Result, Source};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::trained;
use crate::sandbox::Sandbox;

const DATA: &str = "  1 A licence | in two spaces
00000031 05 n 02 Tom_cat 0 puss a 001 @ 00000090 n 0000 | a pet; often furry: \"it purrs; it naps\"
00001234 00 s 02 warm(a) 0 snug(ip) 1 000 | as in \"warm up\"; \"a warm bed\"- A. Poet; \"so snug
";

const TAB: &str = "# Kecil\tind\t\tMIT
00001234-s\tind:lemma\thangat
00001234-a\tlemma\tsuam_kuku
00001234-a\tind:lemma:root\thgt
00000031-n\tind:lemma\tGAP!
00001234-a\tind:def\t0\t\"agak panas\"
00001234-a\tind:def\t1\t
00001234-a\tind:exe\t0\tair hangat
";

const XML: &str = r#"<LexicalResource>
<Lexicon language="en"><Synset id="other"/></Lexicon>
<Lexicon language="id-ID">
  <LexicalEntry><Lemma writtenForm="hangat"/><Sense synset="x-00001234-s"><Example>air
    hangat</Example></Sense></LexicalEntry>
  <LexicalEntry><Lemma writtenForm="suam kuku"/><Form writtenForm="suam"/><Sense synset="x-00001234-s"/></LexicalEntry>
  <Synset id="x-00001234-s" ili=""><Definition>agak panas</Definition><Definition language="en">warm</Definition></Synset>
</Lexicon></LexicalResource>"#;

const TABLE: &str =
    "Senses\nGloss;ID;Words;Examples\r\nagak panas;00001234-a; hangat | suam kuku ;air hangat\r\n";

fn read(bytes: impl Into<Vec<u8>>) -> Result<Vec<Sense>> {
    let source = Source { path: "lexicon".into(), bytes: Box::new(Cursor::new(bytes.into())) };
    Ok(Lexicon::read(source, "id", &Monitor::default())?.senses)
}

fn sense(id: &str, words: &[&str], gloss: &str, examples: &[&str]) -> Sense {
    let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
    Sense { words: owned(words), gloss: gloss.into(), examples: owned(examples), ..Sense::new(id) }
}

#[test]
fn a_database_record_gives_words_a_definition_and_examples() {
    let expected = [
        Sense {
            relations: vec!["hypernym 00000090-n".parse().unwrap()],
            ..sense("00000031-n", &["Tom cat", "puss"], "a pet; often furry", &["it purrs; it naps"])
        },
        sense("00001234-a", &["warm", "snug"], "as in \"warm up\"", &["a warm bed", "so snug"]),
    ];
    assert_eq!(read(DATA).unwrap(), expected);
    let words: String = (0..16).map(|word| format!("w{word} 0 ")).collect();
    assert_eq!(read(format!("00000001 03 n 10 {words}000 | many")).unwrap()[0].words.len(), 16);
}

#[test]
fn relations_and_attested_senses_are_the_same_in_a_database_and_in_lmf() {
    let sandbox = Sandbox::with_demo();
    let data = "00000001 05 n 02 Puss 0 cat 0 002 @ 00000002 n 0000 + 00000002 n 0101 | a pet\n\
                00000002 05 n 01 cat 0 000 | a feline\n";
    let index = "cat n 2 1 @ 2 0 00000001 00000002\npuss n 1 2 @ + 1 1 00000001\n";
    let xml = "<LexicalResource><Lexicon language='id'>
        <LexicalEntry><Lemma writtenForm='Puss'/><Sense id='p' synset='00000001-n'>
          <SenseRelation relType='derivation' target='c'/><Count>3</Count></Sense></LexicalEntry>
        <LexicalEntry><Lemma writtenForm='cat'/><Sense synset='00000001-n'><Count>0</Count></Sense>
          <Sense id='c' synset='00000002-n'/></LexicalEntry>
        <Synset id='00000001-n'><Definition>a pet</Definition>
          <SynsetRelation relType='hypernym' target='omw-00000002-n'/></Synset>
        <Synset id='00000002-n'><Definition>a feline</Definition></Synset></Lexicon></LexicalResource>";
    sandbox.write("dict/data.noun", data).write("dict/index.noun", index);
    let side = format!("id={}", sandbox.path("dict").display()).parse().unwrap();
    let senses = Engine::default().lexicon(&side).unwrap().senses;
    let relation = |kind: &'static str, is_lexical| Relation {
        kind: kind.into(),
        target: "00000002-n".into(),
        is_lexical,
    };
    assert_eq!(senses[0].relations, [relation("hypernym", false), relation("derivation", true)]);
    assert_eq!(senses[0].attested, ["Puss"]);
    assert_eq!(read(xml).unwrap(), senses);

    sandbox.write("dict/index.noun", "cat n 9 0 00000001\n");
    assert!(Engine::default().lexicon(&side).unwrap_err().to_string().contains("index.noun, line 1"));
}

#[test]
fn the_other_forms_give_the_same_sense_in_utf8_and_utf16() {
    let expected = [sense("00001234-a", &["hangat", "suam kuku"], "agak panas", &["air hangat"])];
    for text in [TAB, XML, TABLE] {
        let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(text).unwrap(), expected);
        assert_eq!(read(wide).unwrap(), expected);
    }
}

#[test]
fn faults_name_their_line() {
    let fails = |text: String, part: &str| {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(part), "{message}");
    };
    fails(format!("{TABLE}lain;00001234-s;x;\n"), "line 4: the id `00001234-a` is also that of line 3");
    fails(format!("{TAB}00001234-a lemma x\n"), "line 9");
    fails(format!("{DATA}00002000 00 n 03 one 0 | cut\n"), "line 4");
    fails(DATA.repeat(2), "`00000031-n` is used twice");
    fails(XML.replace("id-ID", "fr"), "no id lexicon, only en, fr");
    fails(XML[..300].to_owned(), "lexicon, line");
    fails("id\twords\trelations\na\tb\tparent c\n".to_owned(), "line 2: `parent c` is no relation");
    fails("id\twords\n".to_owned(), "no sense");
}

#[test]
fn ids_from_another_build_of_wordnet_are_refused() {
    let sandbox = trained("--rank 20");
    let record = |offset: u32| format!("{offset:08} 05 n 01 river 0 000 | water\n");
    let row = |offset: u32| format!("{offset:08}-n\tlemma\tsungai\n");
    sandbox.write("id.tab", [100, 200, 300].map(row).concat());
    sandbox.write("same/dict/data.noun", [100, 200, 300].map(record).concat());
    sandbox.write("rebuilt/data.noun", [100, 201, 302].map(record).concat());
    assert!(!sandbox.rows("eval concepts model en=same id=id.tab").is_empty());
    sandbox.fails(
        "eval concepts model en=rebuilt id=id.tab",
        &["id.tab", "2 of the 3", "another version or build"],
    );
}

/// A lexicon of WN-LMF with a synset for each offset, ILI, word and gloss.
fn lmf(id: &str, language: &str, synsets: &[(u32, &str, &str, &str)]) -> String {
    let (mut entries, mut definitions) = (String::new(), String::new());
    for (offset, ili, word, gloss) in synsets {
        let id = format!("{id}-{offset:08}-n");
        entries +=
            &format!("<LexicalEntry><Lemma writtenForm='{word}'/><Sense synset='{id}'/></LexicalEntry>");
        definitions += &format!("<Synset id='{id}' ili='{ili}'><Definition>{gloss}</Definition></Synset>");
    }
    format!("<Lexicon id='{id}' language='{language}'>{entries}{definitions}</Lexicon>")
}

fn resource(lexicons: &[String]) -> String {
    format!("<LexicalResource>{}</LexicalResource>", lexicons.concat())
}

#[test]
fn two_lexicons_of_one_language_share_their_synsets() {
    let first = lmf("a", "id", &[(1, "i1", "kali", "aliran")]);
    let second = lmf("b", "ind", &[(2, "i2", "laut", "air asin"), (1, "i1", "sungai", "aliran")]);
    let senses = read(resource(&[first.clone(), second])).unwrap();
    let found = Vec::from_iter(senses.iter().map(|sense| (sense.words.join(" "), &*sense.gloss)));
    assert_eq!(found, [("kali sungai".into(), "aliran"), ("laut".into(), "air asin")]);
    for (other, fault) in
        [(first.clone(), "used twice"), (lmf("b", "id", &[(1, "i9", "x", "y")]), "another concept")]
    {
        assert!(read(resource(&[first.clone(), other])).unwrap_err().to_string().contains(fault));
    }
}

#[test]
fn an_omw_file_of_two_languages_gives_the_one_asked_for() {
    let row = |language: &str, word: &str| format!("00000001-n\t{language}:lemma\t{word}\n");
    let both = [row("zsm", "kereta"), row("ind", "mobil"), row("zsm", "motokar")].concat();
    assert_eq!(read(both.clone()).unwrap()[0].words, ["mobil"]);
    assert!(read(both.replace("ind", "jav")).unwrap_err().to_string().contains("none in id"));
}

#[test]
fn the_offsets_of_another_wordnet_are_not_taken_for_those_of_version_3_0() {
    let sandbox = trained("--rank 20");
    let english =
        |id| resource(&[lmf(id, "en", &[(1, "i1", "river", "flowing water"), (2, "i2", "rice", "food")])]);
    let indonesian =
        lmf("omw-id", "id", &[(2, "i1", "sungai", "air mengalir"), (1, "i2", "nasi", "makanan")]);
    sandbox.write("id.xml", resource(&[indonesian])).write("dictionary", "river\tsungai\nrice\tnasi\n");
    sandbox.write("new.xml", english("oewn")).write("old.xml", english("omw-en"));
    sandbox.write("data.noun", "  1 WordNet 3.1 Copyright\n00000001 05 n 01 river 0 000 | water\n");
    let command = |source| format!("concepts model en={source} id=id.xml --dictionary dictionary");
    sandbox.fails(&format!("{} --omw out.tab", command("new.xml")), &["WordNet 3.0", "`oewn`"]);
    sandbox.fails(&format!("{} --omw out.tab", command("data.noun")), &["`WordNet 3.1`"]);
    sandbox.rows(&format!("{} --omw out.tab", command("old.xml")));

    let open = |side: &str| {
        Engine::default()
            .lexicon(&side.replace('=', &format!("={}/", sandbox.path("").display())).parse().unwrap())
    };
    let [source, target] = ["en=new.xml", "id=id.xml"].map(|side| open(side).unwrap());
    assert_eq!(source.shared_concepts(&target), [("00000001-n", "00000002-n"), ("00000002-n", "00000001-n")]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_lexicon_gives_senses_or_an_error_that_names_it(
        text in prop::sample::select(&[DATA, TAB, XML, TABLE][..]),
        edits in prop::collection::vec(any::<(usize, u8)>(), 1..4),
    ) {
        let mut bytes = Vec::from(text);
        edits.into_iter().for_each(|(at, byte)| bytes[at % text.len()] = byte);
        match read(bytes) {
            Ok(senses) => prop_assert!(senses.iter().all(|sense| !sense.id.is_empty())),
            Err(error) => prop_assert!(error.to_string().starts_with("lexicon")),
        }
    }
}

#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn published_wordnets_have_their_published_sizes() {
    let sandbox = Sandbox::with_real_data();
    let open = |language: &str, name: &str| {
        let side = format!("{language}={}", sandbox.path("data").join(name).display());
        Engine::default().lexicon(&side.parse().unwrap()).unwrap().senses
    };
    assert_eq!(open("en", "wordnet30").len(), 117_659);
    let italian = open("it", "omw/wn-data-ita.tab");
    assert_eq!(italian.iter().filter(|sense| !sense.gloss.is_empty()).count(), 12_688);
    assert_eq!(open("ja", "formats/wn-lmf/mini-lmf-1.1.xml")[0].words, ["情報"]);
}

//! Corpora of one pair a row: TSV, CSV, JSON Lines and `|||`.

use crate::folder::{Folder, assert_has, assert_refused, parse, registry, texts, utf16};

const PAIRS: [&str; 2] = ["a cat|kucing", "null|NA"];

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for saved in [
        "en,id\na cat,kucing\nnull,NA\n",
        "\u{feff}en,id\r\n\"a cat\",\"kucing\"\r\nnull,NA",
        "sep=;\nEN;id-ID;\na cat ; kucing;\n;;\nnull;NA;\n",
        "en-GB\tid\n\na cat\tkucing\nnull\tNA\t\n",
        "Pets, part 2\n\n en , id \na cat,kucing\nnull,NA\n",
        "id,en,url,id,score\n7,a cat,x,kucing,0.5\n8,null,y,NA,1\n",
        ",en,en_notes,id\n0,a cat,x,kucing\n1,null,y,NA\n",
        "en,id\na cat,kucing\nen,id\nnull,NA\n",
    ] {
        for arguments in ["c.csv", "c.tsv", "c.CSV --langs en,id"] {
            assert_eq!(texts(arguments, saved), PAIRS, "{arguments}: {saved}");
            assert_eq!(texts(arguments, utf16(saved)), PAIRS);
        }
    }
}

#[test]
fn names_for_a_missing_value_are_words() {
    assert_eq!(texts("c.csv", "en,id\nnan,NaN\nNA,null\n"), ["nan|NaN", "NA|null"]);
}

#[test]
fn a_column_of_row_ids_is_not_indonesian() {
    let table = "id,en,fr\nr1,cat,chat\nr2,dog,chien\n";
    let (pairs, notices) = parse("c.csv", table).unwrap();
    assert_eq!(pairs, ["cat|chat", "dog|chien"]);
    assert_has(&notices, "left out id");
    assert_refused("c.csv --langs en,id", table, "there is no id text");
}

#[test]
fn unnamed_columns_take_the_languages_given() {
    let bare = "a cat\tkucing\nnull\tNA\n";
    assert_eq!(texts("c.tsv --langs en,id", bare), PAIRS);
    assert_eq!(texts("c.tsv --langs id,en", format!("target\tsource\n{bare}")), ["kucing|a cat", "NA|null"]);
    assert_refused("c.tsv", bare, "name every column with the option `langs`");
    assert_refused("c.tsv --langs en,id,fr", bare, "no header names en and id and fr");
    assert_refused("c.tsv --langs en,id", format!("en\tfr\n{bare}"), "no id text; the file has en, fr");
    assert_refused("c.tsv --langs en,id", format!("id\ten_1\ten_2\nx\t{bare}"), "both `en_1` and `en_2`");
}

#[test]
fn a_header_that_lacks_a_language_is_no_row() {
    for header in ["id\tdocument", "text\tID", "Title\n\nid\tEnglish"] {
        assert_refused("c.tsv --langs en,id", format!("{header}\nkucing\tcat\n"), "there is no en text");
    }
    assert_eq!(texts("c.tsv --langs en,it", "he\tlui\nit\tesso\n"), ["he|lui", "it|esso"]);
}

#[test]
fn words_that_look_like_tags_make_no_header() {
    let words = "house\trumah\nto\tke\nwater\tair\n";
    assert_eq!(texts("c.tsv --langs en,id", words), ["house|rumah", "to|ke", "water|air"]);
    assert_refused("c.tsv", words, "no header names the languages");
}

#[test]
fn a_short_or_long_row_shifts_nothing() {
    let (pairs, notices) = parse("c.tsv", "en\tid\nalone\n\tsendiri\na cat\tkucing\n").unwrap();
    assert_eq!(pairs, ["a cat|kucing"]);
    assert_has(&notices, "skipped 2 segments");
    assert_refused("c.csv", "en,id\nyes,ya\nyes, sir,ya\n", "c.csv, line 3: this row has 3 cells");
}

#[test]
fn a_document_column_groups_rows() {
    let folder = Folder::new();
    folder.write("c.tsv", "doc_id\ten\tid\n7\ta\tb\n7\tc\td\n8\te\tf\n");
    let corpus = folder.files("c.tsv").open(&registry(), &folder.monitor()).unwrap();
    assert_eq!(corpus.languages(), ["en", "id"]);
    assert_eq!(corpus.map(|segment| segment.unwrap().document.unwrap()).collect::<Vec<_>>(), ["7", "7", "8"]);
}

#[test]
fn json_is_read_by_key() {
    for saved in [
        "{\"en\": \"a c\\u0061t\", \"id\": \"kucing\"}\n\n{\"id\": \"NA\", \"en\": \"null\"}\n{\"en\": null, \"id\": \"x\"}",
        "{\"EN\": \"a cat\", \"id-ID\": \"kucing\", \"n\": [1]}\r\n{\"EN\": \"null\", \"id-ID\": \"NA\"}\r\n",
        "{\"id\": \"0\", \"translation\": {\"en\": \"a cat\", \"id\": \"kucing\"}}\n\
         {\"translation\": {\"en\": \"null\", \"id\": \"NA\"}, \"id\": \"1\"}\n",
    ] {
        assert_eq!(texts("c.jsonl", saved), PAIRS, "{saved}");
        assert_eq!(texts("c.jsonl --langs en,id", saved), PAIRS, "{saved}");
    }
    assert_refused("c.jsonl", "{\"en\": \"a\", \"id\": \"b\"}\n{\"en\": ", "c.jsonl, line 2: EOF");
    assert_refused("c.json", "[{\"en\": \"a\"}]", "each line must be one JSON object");
}

#[test]
fn bars_divide_a_pair_with_or_without_spaces() {
    assert_eq!(texts("c.txt --langs en,id", "a cat||| kucing\n\n ||| x\nnull ||| NA \n"), PAIRS);
    assert_refused("c.txt --langs en,id", "a ||| b\n\nc | d\n", "c.txt, line 3: expected 2 texts");
    assert_refused("c.txt --langs en,id", "a ||| b ||| c\n", "line 1: expected 2 texts");
    assert_refused("c.txt", "a ||| b\n", "the option `langs`");
}

#[test]
fn a_named_reader_overrides_the_extension() {
    assert_eq!(texts("c.dat --reader csv", "en,id\na,b\n"), ["a|b"]);
    assert_eq!(texts("en=c.csv --reader lines", "en,id\n"), ["en,id"]);
    assert_eq!(texts("id=c.csv", "en,id\na,b\n"), ["b"]);
}

#[test]
fn a_column_of_string_keys_is_not_indonesian() {
    for keys in [
        ["a.rain", "a.sun"],
        ["its_rain", "its_sun"],
        ["itsRain", "itsSun"],
        ["RAIN", "SUN"],
        ["rain", "sun"],
    ] {
        let table = format!("id,en,fr\n{},it rains,il pleut\n{},the sun,le soleil\n", keys[0], keys[1]);
        assert_eq!(texts("c.csv", table), ["it rains|il pleut", "the sun|le soleil"]);
    }
    assert_eq!(texts("c.csv", "id,en,fr\nsun,Sun,Soleil\n"), ["Sun|Soleil"]);
    assert_eq!(texts("c.csv", "en,id\nSUN,MATAHARI\n"), ["SUN|MATAHARI"]);
    let (pairs, notices) = parse("c.csv", "id,en,fr\nhujan,rain,pluie\n").unwrap();
    assert_eq!(pairs, ["hujan|rain|pluie"]);
    assert_has(&notices, "`id` is read as a language");
}

#[test]
fn a_header_may_hold_any_language_tag() {
    for (header, languages) in
        [("en\tde-CH-1996", "en,de"), ("en-oxendict\tsl-rozaj", "en,sl-rozaj"), ("eng\tind", "en,id")]
    {
        let table = format!("{header}\na cat\tkucing\nnull\tNA\n");
        assert_eq!(texts("c.tsv", &table), PAIRS);
        assert_eq!(texts(&format!("c.tsv --langs {languages}"), &table), PAIRS);
    }
    assert_eq!(texts("c.csv", "en,en-notes,fr,is_valid\ncat,a pet,chat,yes\n"), ["cat|chat"]);
}

#[test]
fn the_first_whole_object_orders_the_languages() {
    let lines =
        "{\"id\": \"x\"}\n{\"en\": \"a cat\", \"id\": \"kucing\"}\n{\"id\": \"NA\", \"en\": \"null\"}\n";
    assert_eq!(texts("c.jsonl", lines), PAIRS);
}

#[test]
fn a_quotation_over_several_rows_swallows_none() {
    for closing in ["end\" she said", "end\""] {
        let rows = format!("\"Start|awal\nmiddle|tengah\n{closing}|akhir\n");
        let pairs = texts("c.tsv", format!("en|id|note\n{rows}").replace('|', "\t"));
        assert_eq!(pairs, rows.lines().collect::<Vec<_>>());
        assert_refused("c.csv", format!("en|id\n{rows}").replace('|', ","), "c.csv, line 2: a quote");
    }
    assert_refused("c.tsv", "en\tid\nstart\t\"awal\nalone\nend\takhir\"\n", "c.tsv, line 2: a quote");
    assert_eq!(texts("c.csv", "en,id\n\"yes, sir\nno\",ya\n"), ["yes, sir\nno|ya"]);
}

#[test]
fn a_space_may_stand_before_a_quoted_cell() {
    let table = "en, \"id\", note\n \"yes, \"\"sir\"\"\", \"ya, pak\"\n";
    assert_eq!(texts("c.csv", table), ["yes, \"sir\"|ya, pak"]);
}

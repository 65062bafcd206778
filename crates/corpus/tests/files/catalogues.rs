//! gettext PO.

use crate::folder::{assert_has, assert_refused, latin, parse, texts};

const HEADER: &str = "#, fuzzy\nmsgid \"\"\nmsgstr \"\"\n\"Language: id_ID\\n\"\n\n";

#[test]
fn strings_are_joined_and_unfinished_messages_counted() {
    let body = r#"
# it's an "unpaired quote
msgid ""
"long "
"\"text\"\n\101\x42"
msgstr "teks " "panjang"
#, c-format, fuzzy
#| msgid "old"
msgid "guess"
msgstr "tebakan"

#, fuzzy
#~ msgid "gone"
#~ msgstr "hilang"

msgctxt "animal"
msgid "cat"
msgid_plural "cats"
msgstr[0] "kucing"
msgstr[1] "kucing-"
"kucing"
msgid "untranslated"
msgstr ""
"#;
    let (pairs, notices) = parse("m.po", format!("{HEADER}{body}")).unwrap();
    assert_eq!(pairs, ["long \"text\"\nAB|teks panjang", "cat|kucing", "cats|kucing-kucing"]);
    assert_has(&notices, "skipped 1 message marked fuzzy (line 14)");
    assert_has(&notices, "skipped 1 message marked obsolete");
    assert_has(&notices, "skipped 1 segment with no text");
}

#[test]
fn a_flag_belongs_to_the_message_after_it() {
    let body = "msgid \"a\"\nmsgstr \"b\"\nmsgid \"no msgstr\"\n#, fuzzy\nmsgid \"c\"\nmsgstr \"d\"\n";
    assert_eq!(texts("m.po", format!("{HEADER}{body}")), ["a|b"]);
}

#[test]
fn languages_come_from_the_header_or_the_user() {
    let message = "msgid \"a\"\nmsgstr \"b\"\n";
    let named = format!("{HEADER}{message}");
    assert_eq!(texts("m.po --langs id,en", &named), ["b|a"]);
    assert_eq!(texts("m.po --langs id,fr", &named), ["b|a"]);
    assert_eq!(texts("m.po --langs en,id", message), ["a|b"]);
    assert_refused("m.po --langs en,fr", &named, "no fr text; the file has en, id_ID");
    assert_refused("m.po", message, "name them with the option `langs`");
}

#[test]
fn the_declared_charset_is_used() {
    let header = "msgid \"\"\nmsgstr \"Language: fr\\nContent-Type: text/plain; charset=ISO-8859-1\\n\"\n";
    assert_eq!(
        texts("m.po", [header.as_bytes(), b"msgid \"tea\"\nmsgstr \"th\xe9\"\n"].concat()),
        ["tea|thé"]
    );
}

#[test]
fn a_broken_catalogue_names_its_line() {
    assert_refused("m.po", "msgid \"a\"\nmsgstr \"b\n", "m.po, line 2: expected a string");
    assert_refused("m.po", "msgid \"a\"\nmsgstr \"b\"\nmsgstr \"c\"\n", "line 3: expected a comment");
}

fn catalogue(fields: &str, body: &str) -> String {
    format!("# charset=KOI8-R\nmsgid \"\"\nmsgstr \"Language: fr\\n\"\n\"{fields}\\n\"\n\n{body}")
}

#[test]
fn the_charset_is_that_of_the_header_however_it_is_spelled() {
    let message = "msgid \"tea\"\nmsgstr \"thé\"\n";
    for field in
        ["Content-Type: text/plain;charset=latin1", "content-type:text/plain; \"\n\"CHARSET = CP1252"]
    {
        assert_eq!(texts("m.po", latin(&catalogue(field, message))), ["tea|thé"]);
    }
    let quoted = format!("{message}msgid \"Content-Type: text/plain; charset=latin1\"\nmsgstr \"\"\n");
    assert_eq!(texts("m.po", catalogue("X-Note: none", &quoted)), ["tea|thé"]);
}

#[test]
fn an_escape_is_a_byte_of_the_charset() {
    let read = |charset: &str, target: &str| {
        let body = format!("msgid \"tea\"\nmsgstr \"{target}\"\n");
        parse("m.po", catalogue(&format!("Content-Type: text/plain; charset={charset}"), &body))
            .map(|(pairs, _)| pairs)
    };
    for (charset, target) in
        [("UTF-8", "th\\303\\251"), ("UTF-8", "th\\xc3\"\n\"\\xA9"), ("ISO-8859-1", "th\\351")]
    {
        assert_eq!(read(charset, target).unwrap(), ["tea|thé"]);
    }
    assert_eq!(read("KOI8-R", "\\336\\301\\312").unwrap(), ["tea|чай"]);
    for target in ["th\\351s", "th\\351"] {
        assert_has(&read("UTF-8", target).unwrap_err(), "line 7: the escaped bytes are not UTF-8");
    }
}

#[test]
fn the_plural_rule_tells_which_form_is_which() {
    let read = |rule: &str, forms: &[&str]| {
        let forms = String::from_iter(
            forms.iter().enumerate().map(|(index, form)| format!("msgstr[{index}] \"{form}\"\n")),
        );
        let body = format!("msgid \"day\"\nmsgid_plural \"days\"\n{forms}");
        parse("m.po", catalogue(&format!("Plural-Forms: {rule}"), &body)).unwrap()
    };
    for (rule, forms) in [
        ("nplurals=2; plural=(n > 1);", &["one", "many"][..]),
        ("nplurals=INTEGER; plural=EXPRESSION;", &["one", "many"]),
        ("nplurals=2; plural=!(n-1)", &["many", "one"]),
        ("nplurals=4; plural=n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : 3;", &["none", "one", "two", "many"]),
        (
            "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 || n<0 ? 1 : 2);",
            &["one", "few", "many"],
        ),
    ] {
        assert_eq!(read(rule, forms).0, ["day|one", "days|many"], "{rule}");
    }
    assert_eq!(read("nplurals=1; plural=0;", &["any"]).0, ["day|any"]);
    for rule in
        ["nplurals=2; plural=n/0;", "nplurals=2; plural=(n", &format!("plural={}", "(".repeat(100_000))]
    {
        let (pairs, notices) = read(rule, &["one", "many"]);
        assert_eq!(pairs, ["day|one", "days|many"]);
        assert_has(&notices, "`Plural-Forms` is no rule");
    }
}

#[test]
fn a_posix_locale_names_its_script() {
    let serbian = "msgid \"\"\nmsgstr \"Language: sr_RS.UTF-8@latin\\n\"\nmsgid \"tea\"\nmsgstr \"čaj\"\n";
    assert_eq!(texts("m.po --langs en,sr-Latn", serbian), ["tea|čaj"]);
    assert_refused("m.po --langs en,sr-Cyrl", serbian, "no sr-Cyrl text");
}

//! TMX.

use crate::folder::{Folder, assert_has, assert_refused, latin, parse, registry, texts, utf16};

/// A translation memory of `units`, each written as `en=cat|id=kucing`.
pub fn tmx(units: &[&str]) -> String {
    let variant = |text: &str| {
        let (language, text) = text.split_once('=').unwrap();
        format!("<tuv xml:lang='{language}'><note>no</note><seg>{text}</seg></tuv>")
    };
    let unit = |unit: &&str| format!("<tu>{}</tu>\n", unit.split('|').map(variant).collect::<String>());
    format!(
        "<tmx version='1.4'><header srclang='en'/><body>\n{}</body></tmx>",
        units.iter().map(unit).collect::<String>()
    )
}

#[test]
fn tmx_is_decoded_as_its_mark_or_declaration_says() {
    let body = tmx(&["en=caf\u{e9}|id=kafe"]);
    let declared = |encoding: &str| format!("<?xml version='1.0' encoding=\"{encoding}\"?>{body}");
    let big_endian: Vec<u8> =
        utf16(&declared("UTF-16")).chunks(2).flat_map(|unit| [unit[1], unit[0]]).collect();
    let latin = latin(&declared("ISO-8859-1"));
    for saved in
        [body.clone().into(), utf16(&declared("UTF-16")), big_endian, latin, declared("UTF-16").into()]
    {
        assert_eq!(texts("m.tmx", saved), ["café|kafe"]);
    }
}

#[test]
fn the_original_encoding_of_a_memory_is_not_that_of_its_file() {
    let memory = tmx(&["en=café|id=kafe"]).replace("<header", "<header o-encoding='ISO-8859-1'");
    assert_eq!(texts("m.tmx", memory), ["café|kafe"]);
}

#[test]
fn tmx_languages_go_by_tag_in_any_spelling() {
    let memory = tmx(&[
        "id=satu|en-GB=one",
        "EN=two|fr=deux|ID=dua",
        "en_US=three|id=tiga",
        "en=four",
        "en=five|id=lima",
    ]);
    for arguments in ["m.tmx", "m.tmx --langs en,id"] {
        let (pairs, notices) = parse(arguments, &memory).unwrap();
        assert_eq!(pairs, ["one|satu", "two|dua", "three|tiga", "five|lima"]);
        assert_has(&notices, "skipped 1 segment with no text in some language (4)");
        assert_eq!(notices.contains("left out fr"), arguments == "m.tmx");
    }
    assert_eq!(texts("m.tmx --langs fr,en", &memory), ["deux|two"]);
    assert_refused(
        "m.tmx --langs de,id",
        &memory,
        "no de text; the file has id, en-GB, EN, fr, ID, en_US, en",
    );
}

#[test]
fn regions_stay_where_they_tell_texts_apart() {
    let folder = Folder::new();
    folder.write("m.tmx", tmx(&["en-US=bus|pt-PT=autocarro|pt-BR=ônibus"]));
    let corpus = folder.files("m.tmx").open(&registry(), &folder.monitor()).unwrap();
    assert_eq!(corpus.languages(), ["en", "pt-PT", "pt-BR"]);
    assert_eq!(folder.read("m.tmx --langs pt_br,en"), ["1:ônibus|bus"]);
}

#[test]
fn a_language_may_first_come_late() {
    let mut units = vec!["en=a|fr=b"; 1500];
    units.push("en=c|id=d");
    assert_eq!(texts("m.tmx --langs en,id", tmx(&units)), ["c|d"]);
}

#[test]
fn inline_markup_keeps_text_and_drops_code() {
    for (segment, text) in [
        ("a <g id='1'>big</g> dog<bx id='2'/>", "a big dog"),
        ("<bpt i='1'>&lt;b></bpt>B<ept i='1'>&lt;/b></ept>old <hi>and <hi>high</hi></hi>", "Bold and high"),
        ("one<ph>&lt;br/></ph>two <it>x</it><ut>y</ut>three<ph/>.", "one two three."),
        ("see<ph>{<sub>a note</sub>}</ph> this", "see this a note"),
        ("&#x41;&#66; &amp; <![CDATA[<c>]]><!-- d -->", "AB & <c>"),
    ] {
        assert_eq!(texts("m.tmx", tmx(&[&format!("en={segment}|id=x")])), [format!("{text}|x")]);
    }
}

#[test]
fn old_and_careless_tmx_is_read() {
    let old =
        "<tmx><body><tu><tuv lang='EN'>cat</tuv><tuv lang='ID'> <seg>kucing</seg> </tuv></tu></body></tmx>";
    assert_eq!(texts("m.tmx", old), ["cat|kucing"]);
    let (pairs, notices) = parse("m.tmx", tmx(&["en=a\u{b}b|id=c&#11;d"])).unwrap();
    assert_eq!(pairs, ["a b|c d"]);
    assert_has(&notices, "2 control characters that XML forbids, reading each as a space (line 2");
}

#[test]
fn broken_tmx_names_its_fault() {
    let whole = tmx(&["en=a|id=b", "en=c|id=d"]);
    assert_refused(
        "m.tmx",
        whole.replace("</body></tmx>", ""),
        "m.tmx, line 4: the file ends inside an element",
    );
    assert_refused(
        "m.tmx",
        whole.replace("c</seg>", "c"),
        "m.tmx, line 3: ill-formed XML: expected `</seg>`",
    );
    assert_refused("m.tmx", whole.replace("xml:lang", "language"), "line 2: this <tuv> has no xml:lang");
    assert_refused("m.tmx", [&whole.as_bytes()[..90], b"\xff"].concat(), "line 2: invalid UTF-8");
    assert_refused("m.tmx", "<html/>", "expected the root element <tmx>");
    assert_refused("m.tmx", tmx(&[]), "no aligned text");
}

#[test]
fn a_declaration_may_be_spaced_in_any_way() {
    for declaration in
        ["version='1.0'\r\n\tencoding='latin1'", "version = \"1.0\"  encoding =\n\"ISO-8859-1\" "]
    {
        let memory = format!("<?xml {declaration}?>{}", tmx(&["en=tea|fr=thé"]));
        assert_eq!(texts("m.tmx", latin(&memory)), ["tea|thé"]);
    }
    let memory = format!("<?xml version='1.0'?><!-- was encoding='latin1' -->{}", tmx(&["en=tea|fr=thé"]));
    assert_eq!(texts("m.tmx", memory), ["tea|thé"]);
}

#[test]
fn two_scripts_of_a_language_are_kept_apart() {
    for (language, [first, second], asked) in [
        ("sr", ["sr-Latn", "sr-Cyrl"], "sr-Cyrl"),
        ("zh", ["zh-Hans", "zh-Hant"], "zh-TW"),
        ("zh", ["zh-CN", "zh-TW"], "zh-Hant"),
    ] {
        let memory = tmx(&[&format!("en=one|{first}=a"), &format!("en=two|{second}=b")]);
        assert_refused("m.tmx", &memory, &format!("every language (en, {first}, {second})"));
        assert_refused(
            &format!("m.tmx --langs en,{language}"),
            &memory,
            &format!("name one of {first}, {second}"),
        );
        assert_eq!(texts(&format!("m.tmx --langs en,{asked}"), &memory), ["two|b"]);
    }
    assert_eq!(texts("m.tmx --langs en,zh", tmx(&["en=one|zh-TW=a", "en=two|zh=b"])), ["two|b"]);

    let mut units = vec!["en=a|sr-Latn=b"; 1200];
    units.push("en=c|sr-Cyrl=d");
    let (pairs, notices) = parse("m.tmx --langs en,sr", tmx(&units)).unwrap();
    assert_eq!(pairs.len(), 1200);
    assert_has(&notices, "left out sr-Cyrl");
}

#[test]
fn old_and_long_codes_name_the_same_language() {
    let memory = tmx(&["eng=one|in=satu", "en-GB=two|id=dua", "en=three|ind=tiga"]);
    for arguments in ["m.tmx", "m.tmx --langs en,id"] {
        assert_eq!(texts(arguments, &memory), ["one|satu", "two|dua", "three|tiga"]);
    }
}

#[test]
fn the_source_language_comes_first_though_the_first_unit_lacks_it() {
    let memory = tmx(&["id=nol", "id=satu|en=one"]);
    assert_eq!(texts("m.tmx", &memory), ["one|satu"]);
    let by_unit = memory.replace("srclang='en'", "srclang='*all*'").replace("<tu>", "<tu srclang='en'>");
    assert_eq!(texts("m.tmx", by_unit), ["one|satu"]);
}

#[test]
fn units_are_the_documents_when_a_memory_names_too_few() {
    let documents = |units: usize, files: usize| {
        let unit = |number| {
            let prop = format!("<prop type='x-document'>{}.odt</prop>", number * files / units);
            format!("<tu>{prop}<tuv xml:lang='en'>a</tuv><tuv xml:lang='id'>b</tuv></tu>")
        };
        let folder = Folder::new();
        folder
            .write("m.tmx", format!("<tmx><body>{}</body></tmx>", (0..units).map(unit).collect::<String>()));
        let mut ids =
            Vec::from_iter(folder.segments("m.tmx").unwrap().iter().map(|one| one.document_id().to_owned()));
        ids.dedup();
        assert_eq!(folder.notices().contains("each segment is taken as one"), ids.len() > files);
        ids.len()
    };
    assert_eq!([documents(3, 1), documents(3000, 4)], [3, 3000]);
    assert_eq!([documents(200, 20), documents(12_000, 100)], [20, 100]);
}

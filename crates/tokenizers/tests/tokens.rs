//! The tokens of texts that other tokenizers get wrong.

use crosslsa_core::{Language, Registry, Tokenizer, Tokens};
use crosslsa_tokenizers::stop_words;
use proptest::prelude::*;

fn cut(spec: &str, language: &Language, text: &str, mut tokens: Tokens) -> Tokens {
    let mut registry = Registry::default();
    crosslsa_tokenizers::register(&mut registry).unwrap();
    let tokenizer = registry.build::<dyn Tokenizer>(&spec.parse().unwrap()).unwrap();
    tokenizer.tokenize(language, &[text], &mut tokens).unwrap();
    tokens
}

/// The tokens of `text`, joined by spaces.
fn tokens_in(spec: &str, language: &Language, text: &str) -> String {
    cut(spec, language, text, Tokens::default()).of(0).collect::<Vec<_>>().join(" ")
}

fn tokens(spec: &str, tag: &str, text: &str) -> String {
    tokens_in(spec, &Language::new(tag), text)
}

fn words(tag: &str, text: &str) -> String {
    tokens("word", tag, text)
}

#[test]
fn vowel_signs_and_viramas_stay_in_the_word() {
    assert_eq!(words("hi", "किताब पढ़ो।"), "किताब पढ़ो");
    assert_eq!(tokens("word:accents=false", "te", "తెలుగు భాష"), "తెలుగు భాష");
}

#[test]
fn single_characters_and_digits_are_words() {
    assert_eq!(words("zh", "我 爱 猫"), "我 爱 猫");
    assert_eq!(words("en", "a 7, B52 (10-year) ?!"), "a 7 b52 10 year");
}

#[test]
fn scripts_without_spaces_are_cut_into_words_under_any_tag() {
    for tag in ["zh", "left"] {
        assert!(words(tag, "我喜欢喝茶").starts_with("我 喜欢 喝"));
        assert_eq!(words(tag, "2019年iPhone手机"), "2019 年 iphone 手机");
    }
    assert_eq!(words("ja", "猫がコーヒーを飲む"), "猫 が コーヒー を 飲む");
    assert_eq!(words("th", "ฉันดื่มน้ำ"), "ฉัน ดื่ม น้ำ");
}

#[test]
fn a_run_of_any_length_loses_no_character() {
    let text = "我喜欢喝茶".repeat(2000);
    assert_eq!(words("zh", &text).replace(' ', ""), text);
}

#[test]
fn dotted_and_dotless_i_follow_the_language() {
    for tag in ["tr", "en"] {
        assert_eq!(words(tag, "İzmir izmir I\u{307}zmir i\u{307}zmir"), "izmir izmir izmir izmir");
    }
    assert_eq!(words("tr-TR", "IRMAK"), "ırmak");
    assert_eq!(words("en", "IRMAK"), "irmak");
}

#[test]
fn case_is_lowered_folded_or_kept() {
    assert_eq!(words("de", "Straße ΟΔΟΣ"), "straße οδος");
    assert_eq!(tokens("word:case=fold", "de", "Straße STRASSE οδος"), "strasse strasse οδοσ");
    assert_eq!(tokens("word:case=keep", "de", "Straße I"), "Straße I");
}

#[test]
fn apostrophes_set_off_clitics_and_nothing_else() {
    assert_eq!(words("tr", "İzmir'de"), "izmir");
    assert_eq!(words("xx", "İzmir'de"), "izmir'de");
    assert_eq!(words("en", "Japan's 'big' banks' don’t o'clock"), "japan big banks don't o'clock");
    assert_eq!(words("fr", "L’eau qu'il boit aujourd'hui"), "l eau qu il boit aujourd'hui");
    assert_eq!(words("it", "dell'acqua"), "dell acqua");
    assert_eq!(words("uk", "мʼяч м'яч"), "м'яч м'яч");
}

#[test]
fn one_hyphen_joins_and_two_split() {
    assert_eq!(words("id", "buku-buku buku\u{2011}buku"), "buku-buku buku-buku");
    assert_eq!(words("id", "buku--majalah -buku- buku—majalah"), "buku majalah buku buku majalah");
    assert_eq!(words("ca", "col·legi"), "col·legi");
}

#[test]
fn composed_and_decomposed_letters_are_one_term() {
    assert_eq!(words("es", "año an\u{303}o"), "año año");
    assert_eq!(tokens("word:accents=false", "es", "año an\u{303}o"), "ano ano");
}

#[test]
fn dropping_accents_keeps_distinct_letters_apart() {
    assert_eq!(tokens("word:accents=false", "ja", "ガス カス ｶﾞｽ"), "ガス カス ガス");
    assert_eq!(tokens("word:accents=false", "ru", "мой мои ёж"), "мой мои еж");
    assert_eq!(tokens("word:accents=false", "ar", "كَتَبَ كتـب"), "كتب كتب");
}

#[test]
fn every_kind_of_space_splits() {
    assert_eq!(words("en", "a\u{a0}b\u{2009}c\u{3000}d\te\r\nf_g"), "a b c d e f g");
}

#[test]
fn typography_does_not_split_the_vocabulary() {
    assert_eq!(
        words("en", "\u{feff}fi\u{ad}lm fi\u{2060}lm ﬁlm ＦＩＬＭ film™ \u{200e}film"),
        ["film"; 6].join(" ")
    );
}

#[test]
fn stop_words_are_spelled_as_the_text_is() {
    let stop_words = ["THE ", "L’", "de\u{301}ja\u{300}", "", "new york"].map(String::from).to_vec();
    let language = Language { tag: "fr".into(), stop_words };
    assert_eq!(tokens_in("word", &language, "The l'eau déjà new"), "eau new");
    assert_eq!(tokens_in("char:n=4", &language, "the eau"), "_eau eau_");
}

#[test]
fn stop_lists_are_found_by_tag() {
    assert!(stop_words("EN-gb").unwrap().contains(&"the".to_owned()));
    assert!(stop_words("id").unwrap().contains(&"yang".to_owned()));
    assert_eq!(stop_words("xx"), None);
}

#[test]
fn stemming_follows_the_language() {
    assert_eq!(tokens("word:stem=true", "en-US", "Connections running running"), "connect run run");
    assert_eq!(tokens("word:stem=true", "id", "membaca bukunya"), "baca buku");
    assert_eq!(tokens("word:stem=true", "xx", "running"), "running");
}

#[test]
fn grams_are_padded_within_or_across_words() {
    assert_eq!(tokens("char", "en", "a on Tea thé"), "_a_ _on_ _tea tea_ _thé thé_");
    assert_eq!(tokens("char:n=3", "en", "Té, on"), "_té té_ _on on_");
    assert_eq!(tokens("char:n=3,across=true", "en", "Té, on"), "_té té_ é_o _on on_");
    assert_eq!(tokens("char:n=2,across=true", "zh", "喜欢茶"), "_喜 喜欢 欢茶 茶_");
}

#[test]
fn a_text_shorter_than_n_is_one_gram() {
    for spec in ["char:n=3", "char:n=5-6", "char:n=5,across=true"] {
        assert_eq!(tokens(spec, "en", "a"), "_a_");
        assert_eq!(tokens(spec, "en", "?!"), "");
    }
}

#[test]
fn padding_alone_is_no_gram() {
    assert_eq!(tokens("char:n=1-2", "en", "ab"), "a b _a ab b_");
    assert_eq!(tokens("char:n=1,across=true", "en", "a b"), "a b");
}

#[test]
fn placeholders_and_markup_make_no_words() {
    let codes = "%s %d %5.2f %1$s %-10lu %zu %@ %% %(total)d %<total>d %{total} %count% %PRODUCTNAME %1 %L2 %Y-%m \
        {} {0} {name} {user.name!r:>8} {0,number,#.##} {{name}} {{ a | b }} { $count } {% if x %} ${name} $(ARG1) \
        $NAME$ $name <b> </b> <br/> <0> <a href=\"x\" id='y'> <xliff:g id=\"n\"> &nbsp; &#160; &brand.name; \\n";
    for spec in ["word", "char"] {
        assert_eq!(tokens(spec, "en", codes), "");
    }
    assert_eq!(words("en", "%sOpen <b>the</b> {i>file<i}.\\nNow"), "open the file now");
    assert_eq!(words("en", "{b^>up<b^} {biu_>down<biu_} {b&gt;bold&lt;b}"), "up down bold");
    assert_eq!(words("en", "Move $2 to $1. $3$1"), "move to");
    let choice =
        "{n, plural, offset:1 =0 {Nothing} one {# file of {who}} other {{sex, select, other {Files}}}} left";
    assert_eq!(words("en", choice), "nothing file of files left");
    assert_eq!(tokens("word:codes=true", "en", "%sOpen {name}"), "sopen name");
}

#[test]
fn prose_that_looks_like_a_code_keeps_its_words() {
    assert_eq!(words("en", "50% of 20%ige, US$5, R&D; a < b and c > d"), "50 of 20 ige us 5 r d a b and c d");
    assert_eq!(words("en", "{see the note} snake_case C:\\new"), "see the note snake case c new");
    assert_eq!(words("en", "$5, $1.50, $10 or $1 million, then $2"), "5 1 50 10 or 1 million then 2");
    assert_eq!(words("tr", "%5 ve %50'si, %1$s"), "5 ve 50");
}

#[test]
fn second_spellings_are_one_term_and_a_zero_width_space_ends_a_word() {
    assert_eq!(words("en", "two\u{200b}words"), "two words");
    for (tag, typed, usual) in [
        ("fa", "كتاب يك ٤٥", "کتاب یک 45"),
        ("ar", "کتاب ۴۵", "كتاب 45"),
        ("ro", "Ţară şi", "țară și"),
        ("he", "צה״ל ג׳ירפה", "צה\"ל ג'ירפה"),
        ("ml", "അവന\u{d4d}\u{200d}", "അവ\u{d7b}"),
        ("th", "น\u{e49}\u{e4d}\u{e32}", "น้ำ"),
    ] {
        assert_eq!([words(tag, typed), words(tag, usual)], [usual; 2], "{tag}");
        assert_ne!(tokens("word:variants=true", tag, typed), usual, "{tag}");
    }
    assert_eq!(words("tr", "şu"), "şu");
}

/// What each token of `text` was made from.
fn written<'a>(spec: &str, text: &'a str) -> Vec<&'a str> {
    let tokens = cut(spec, &Language::new("en"), text, Tokens::with_spans());
    tokens.spans().unwrap().iter().map(|span| &text[span.clone()]).collect()
}

#[test]
fn tokens_know_the_bytes_that_they_were_made_from() {
    let expected =
        ["İzmir", "Ｃafe\u{301}", "don’t", "co\u{ad}op", "ﬁne", "Ⱥ", "猫", "が", "\u{1100}\u{1161}", "end"];
    let text = "İzmir… “Ｃafe\u{301}” <b>don’t</b> co\u{ad}op™ ﬁne，Ⱥ 猫が \u{1100}\u{1161} %s end";
    assert_eq!(written("word", text), expected);
    assert_eq!(written("word:stem=true", "Ⱥ running"), ["Ⱥ", "running"]);
    assert_eq!(written("char", "Ⱥ Rain"), ["Ⱥ", "Rain", "Rain", "Rain"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_space_separates_any_two_texts(a in "\\PC{0,20}", b in "\\PC{0,20}") {
        for spec in ["word:codes=true", "char:n=2-3,codes=true"] {
            let apart = format!("{} {}", tokens(spec, "en", &a), tokens(spec, "en", &b));
            prop_assert_eq!(tokens(spec, "en", &format!("{a} {b}")), apart.trim());
        }
    }

    #[test]
    fn a_span_holds_its_token(text in "([a-cA-CΣςİé ]{0,40}|[ ’\u{301}\u{ad}\u{200b}…ﬁＡ]{0,4}|[%{}<>&;$\\\\ns,]{0,5}){0,12}") {
        let all = words("en", &text);
        for (token, span) in all.split(' ').zip(written("word", &text)) {
            prop_assert_eq!(words("en", span).replace('ς', "σ"), token.replace('ς', "σ"));
        }
    }

    #[test]
    fn a_word_is_its_own_token(text in "[a-dlsA-Dé0-2İя' -]{0,30}", tag in "en|it|tr") {
        let once = words(&tag, &text);
        prop_assert_eq!(words(&tag, &once), once);
    }
}

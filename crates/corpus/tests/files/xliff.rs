//! XLIFF, as the standard and the CAT tools write it.

use crate::folder::{assert_has, assert_refused, parse, texts};

#[test]
fn xliff_1_is_read_from_every_file() {
    let xliff = "<x:xliff xmlns:x='urn:x' version='1.2'>
        <x:file source-language='en-US' target-language='id'><x:body><x:group><x:trans-unit id='1'>
          <x:source>a <g>cat</g></x:source><x:seg-source>no</x:seg-source><x:target><mrk>kucing</mrk></x:target>
          <x:alt-trans><x:target>no</x:target></x:alt-trans></x:trans-unit></x:group>
          <trans-unit id='2'><source>copy</source><target state='needs-translation'>copy</target></trans-unit>
          <trans-unit id='3'><source>alone</source></trans-unit></x:body></x:file>
        <file source-language='id' target-language='en'><body>
          <trans-unit id='1'><source>anjing</source><target>dog</target></trans-unit></body></file></x:xliff>";
    let (pairs, notices) = parse("f.xlf", xliff).unwrap();
    assert_eq!(pairs, ["a cat|kucing", "dog|anjing"]);
    assert_has(&notices, "skipped 1 unit marked as not translated (line 5)");
    assert_has(&notices, "skipped 1 segment with no text");
}

#[test]
fn xliff_2_gives_each_segment_of_a_unit() {
    let xliff = "<xliff version='2.0' srcLang='en' trgLang='id'><file id='f'><unit id='1'>
        <mtc:matches><mtc:match><source>no</source><target>no</target></mtc:match></mtc:matches>
        <originalData><data id='d'>no</data></originalData>
        <segment><source><pc id='1'>One</pc><cp hex='0021'/></source><target><sc/>Satu<ec/></target></segment>
        <ignorable><source> </source></ignorable>
        <segment><source>Two</source><target>Dua</target></segment></unit></file></xliff>";
    assert_eq!(texts("f.xliff", xliff), ["One!|Satu", "Two|Dua"]);
    let unnamed = xliff.replace("trgLang='id'", "");
    assert_refused("f.xliff", &unnamed, "name them with the option `langs`");
    assert_eq!(texts("f.xliff --langs id,en", &unnamed), ["Satu|One!", "Dua|Two"]);
}

fn version_1(body: &str) -> String {
    format!(
        "<xliff version='1.2'><file source-language='en' target-language='id'><body>{body}</body></file></xliff>"
    )
}

fn unit(attributes: &str, source: &str, target_attributes: &str, target: &str) -> String {
    format!(
        "<trans-unit {attributes}><source>{source}</source><target {target_attributes}>{target}</target></trans-unit>"
    )
}

#[test]
fn a_group_that_is_not_for_translation_holds_no_pairs() {
    let (brand, asked) = (unit("", "Zeta", "", "Zeta"), unit("translate='yes'", "one", "", "satu"));
    let body = format!(
        "<group translate='no'><group>{brand}{asked}</group>{brand}</group>{}",
        unit("", "two", "", "dua")
    );
    let (pairs, notices) = parse("f.xlf", version_1(&body)).unwrap();
    assert_eq!(pairs, ["one|satu", "two|dua"]);
    assert_has(&notices, "skipped 2 units marked as not translated");

    let copy = "<source>Zeta</source><target>Zeta</target></segment>";
    let second = format!(
        "<xliff version='2.1' srcLang='en' trgLang='id'>
        <file translate='no'><unit><segment>{copy}</unit></file>
        <file><unit translate='no'><segment>{copy}<segment>{copy}</unit>
          <unit><segment state='initial'>{copy}<segment state='reviewed'><source>one</source><target>satu</target></segment></unit>
        </file></xliff>"
    );
    assert_eq!(texts("f.xlf", second), ["one|satu"]);
}

#[test]
fn a_stand_in_is_no_translation_and_a_draft_is_one() {
    for (of_unit, of_target, kept) in [
        ("", "", 2),
        ("", "state='final' state-qualifier='fuzzy-match'", 2),
        ("mq:status='ManuallyConfirmed' mq:percent='70'", "", 2),
        ("", "state='needs-review-translation'", 1),
        ("mq:status='PartiallyEdited' mq:percent='70'", "", 1),
        ("mq:status='PreTranslated' mq:percent='101'", "", 1),
        ("m:confirmed='0'", "", 1),
        ("", "state='new'", 0),
        ("", "state='needs-review-translation' state-qualifier='fuzzy-match'", 0),
        ("", "state-qualifier='rejected-inaccurate'", 0),
        ("mq:status='NotStarted'", "", 0),
        ("mq:status='PreTranslated' mq:percent='70'", "", 0),
        ("restype='x-gettext-domain-header'", "", 0),
    ] {
        let body = [
            unit("", "a", "", "b"),
            unit(of_unit, "one", of_target, "satu"),
            unit(of_unit, "OK", of_target, "OK"),
        ];
        assert_eq!(
            texts("f.xlf", version_1(&body.concat())),
            ["a|b", "one|satu", "OK|OK"][..=kept],
            "{of_unit}{of_target}"
        );
    }
}

#[test]
fn tracked_changes_are_accepted() {
    for [deleted, added] in [
        ["mtype='x-sdl-deleted'", "mtype='x-sdl-added'"],
        ["mtype='x-sdl-feedback-deleted'", "mtype='x-sdl-feedback-added'"],
        ["mtype='x-mq-tc' mq:tctype='del'", "mtype='x-mq-tc' mq:tctype='ins'"],
    ] {
        let target = format!("<mrk {deleted}>gu<g id='1'>buk</g></mrk><mrk {added}>rumah</mrk> itu");
        assert_eq!(
            texts("f.sdlxliff", version_1(&unit("", "the house", "", &target))),
            ["the house|rumah itu"]
        );
    }
}

#[test]
fn marked_segments_are_pairs_with_a_status_each() {
    let marked = |texts: &[(u8, &str)]| {
        String::from_iter(texts.iter().map(|(id, text)| format!("<mrk mtype='seg' mid='{id}'>{text}</mrk>")))
    };
    let source = marked(&[(1, "One."), (2, "Two."), (3, "Three."), (4, "Four."), (5, "Five."), (6, "Six.")]);
    let target =
        marked(&[(2, "Dua."), (1, "Satu."), (3, "Three."), (4, "Empat belas."), (5, ""), (6, "Enam.")]);
    let cut = |target: &str| {
        version_1(&format!(
            "<trans-unit><source>All.</source><seg-source><g id='1'>{source}</g></seg-source><target>{target}</target>
            <sdl:seg-defs><sdl:seg id='1' conf='Translated' origin='tm' percent='80'><sdl:value>x</sdl:value></sdl:seg>
            <sdl:seg id='2' conf='Draft'/><sdl:seg id='3' origin='source'/>
            <sdl:seg id='4' conf='Draft' origin='tm' percent='80'/><sdl:seg id='6' conf='RejectedTranslation'/>
            </sdl:seg-defs></trans-unit>"
        ))
    };
    assert_eq!(texts("f.sdlxliff", cut(&target)), ["One.|Satu.", "Two.|Dua."]);
    let whole = format!(
        "<trans-unit><source>All.</source><seg-source>{source}</seg-source><target>Semua.</target></trans-unit>"
    );
    assert_eq!(texts("f.xlf", version_1(&whole)), ["All.|Semua."]);
}

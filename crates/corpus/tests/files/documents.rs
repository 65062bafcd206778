//! DOCX, ODT, EPUB, Markdown and subtitles.

use crate::folder::{Folder, assert_refused, texts, utf16, zip};

/// The relationships of a part, each as its kind and its target.
pub fn relationships(links: &[(&str, &str)]) -> String {
    let link = |(index, (kind, target))| {
        format!("<Relationship Id='r{index}' Type='http://x/{kind}' Target='{target}'/>")
    };
    format!(
        "<Relationships>{}</Relationships>",
        links.iter().copied().enumerate().map(link).collect::<String>()
    )
}

/// `Hidden` and `Heir` hide their text, and the others do not.
const STYLES: &str = "<w:styles>
    <w:style w:styleId='Heir'><w:basedOn w:val='Hidden'/></w:style>
    <w:style w:styleId='Hidden'><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:styleId='Shown'><w:basedOn w:val='Hidden'/><w:rPr><w:vanish w:val='0'/></w:rPr></w:style>
    <w:style w:styleId='Circle'><w:basedOn w:val='Circle'/></w:style></w:styles>";

/// A Word file, in which `[text]` stands for a run.
pub fn docx(body: &str) -> Vec<u8> {
    let body = body.replace('[', "<w:r><w:t>").replace(']', "</w:t></w:r>");
    zip(&[
        ("_rels/.rels", relationships(&[("officeDocument", "/word/document2.xml")]).as_bytes()),
        ("word/document2.xml", format!("<w:document><w:body>\n{body}</w:body></w:document>").as_bytes()),
        (
            "word/_rels/document2.xml.rels",
            relationships(&[("footnotes", "notes.xml"), ("styles", "styles.xml")]).as_bytes(),
        ),
        ("word/styles.xml", STYLES.as_bytes()),
        (
            "word/notes.xml",
            b"<w:footnotes><w:footnote><w:p><w:r><w:t>Note.</w:t></w:r></w:p></w:footnote></w:footnotes>",
        ),
    ])
}

#[test]
fn a_word_document_is_what_it_shows() {
    for (body, shown) in [
        ("<w:p>[Te]\n  [a ][time]</w:p><w:p/><w:p>[Now]</w:p>", "Tea time\n\nNow"),
        (
            "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>[a]<w:r><w:tab/></w:r>[b]<w:r><w:br/></w:r>[c]</w:p>",
            "a b\nc",
        ),
        ("<w:p>[e]<w:r><w:noBreakHyphen/></w:r>[ma]<w:r><w:softHyphen/></w:r>[il]</w:p>", "e-mail"),
        ("<w:p><w:pPr><w:framePr w:dropCap='drop'/></w:pPr>[T]</w:p><w:p>[ea]</w:p>", "Tea"),
        (
            "<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>[Only its mark is hidden]</w:p>",
            "Only its mark is hidden",
        ),
        ("<w:p><w:del>[old]</w:del><w:moveFrom>[gone]</w:moveFrom><w:ins>[new]</w:ins></w:p>", "new"),
        (
            "<w:p><w:r><w:instrText>HYPERLINK x</w:instrText></w:r><w:hyperlink>[here]</w:hyperlink></w:p>",
            "here",
        ),
        ("<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>no</w:t></w:r>[yes]</w:p>", "yes"),
        ("<w:p><w:r><w:rPr><w:vanish w:val='0'/></w:rPr><w:t>yes</w:t></w:r></w:p>", "yes"),
        ("<w:tbl><w:tr><w:tc><w:p>[a]</w:p></w:tc><w:tc><w:p>[b]</w:p></w:tc></w:tr></w:tbl>", "a\n\nb"),
        (
            "<w:p>[one ]<mc:Choice><w:p>[box]</w:p></mc:Choice><mc:Fallback><w:p>[box]</w:p></mc:Fallback>[line]</w:p>",
            "one line\n\nbox",
        ),
        (
            "<w:sdt><w:sdtPr><w:docPartObj><w:docPartGallery w:val='Table of Contents'/></w:docPartObj></w:sdtPr>\
             <w:sdtContent><w:p>[Tea 1]</w:p></w:sdtContent></w:sdt><w:p>[Tea]</w:p>",
            "Tea",
        ),
    ] {
        assert_eq!(texts("en=a.docx", docx(body)), [format!("{shown}\n\nNote.")]);
    }
}

#[test]
fn a_named_style_of_word_hides_text() {
    let paragraph = |style, runs| format!("<w:p><w:pPr><w:pStyle w:val='{style}'/></w:pPr>{runs}</w:p>");
    let run = |properties, text| format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>");
    let body = [
        paragraph("Heir", "[no]".to_owned()),
        paragraph("Shown", run("<w:rStyle w:val='Hidden'/>", "no") + "[a]"),
        paragraph("Hidden", run("<w:vanish w:val='0'/>", "b") + "[no]"),
        paragraph("Circle", format!("<w:pict>{}</w:pict>[c]", paragraph("Hidden", "[no]".to_owned()))),
        paragraph("Hidden", "[no]".to_owned()),
    ];
    assert_eq!(texts("en=a.docx", docx(&body.concat())), ["a\n\nb\n\nc\n\nNote."]);
}

#[test]
fn a_named_style_of_an_open_document_hides_text() {
    let styles = "<office:document-styles><style:style style:name='Hidden'>
        <style:text-properties text:display='none'/></style:style><text:p>Footer</text:p></office:document-styles>";
    let content = "<office:document-content><style:style style:name='P1' style:parent-style-name='Hidden'/>
        <style:style style:name='P2' style:parent-style-name='Hidden'><style:text-properties text:display='true'/></style:style>
        <text:p text:style-name='Hidden'>no</text:p><text:p text:style-name='P1'>no</text:p>
        <text:p text:style-name='P2'>yes</text:p></office:document-content>";
    let members = [("styles.xml", styles.as_bytes()), ("content.xml", content.as_bytes())];
    assert_eq!(texts("en=a.odt", zip(&members)), ["yes"]);
}

#[test]
fn an_open_document_is_what_it_shows() {
    let content = "<office:document-content>
        <style:style style:name='T1'><style:text-properties text:display='none'/></style:style><office:body><office:text>
        <text:tracked-changes><text:p>old</text:p></text:tracked-changes>
        <text:h>Te<text:span>a</text:span><text:span text:style-name='T1'>m</text:span></text:h>
        <text:p>Hot<text:s text:c='2000000000'/>and<text:note><text:note-citation>1</text:note-citation>
        <text:note-body><text:p>Note.</text:p></text:note-body></text:note> sweet<text:line-break/>tea<office:annotation>
        <dc:creator>A</dc:creator><text:p>Why?</text:p></office:annotation><draw:frame><svg:title>Cup</svg:title></draw:frame></text:p>
        </office:text></office:body></office:document-content>";
    let member = ("content.xml", content.as_bytes());
    assert_eq!(texts("en=a.odt", zip(&[member])), ["Tea\n\nHot and sweet\ntea\n\nNote."]);
    let manifest = (
        "META-INF/manifest.xml",
        &b"<m:manifest><m:file-entry><m:encryption-data/></m:file-entry></m:manifest>"[..],
    );
    assert_refused("en=a.odt", zip(&[member, manifest]), "a.odt: it has a password");
}

#[test]
fn a_book_is_its_spine_in_order() {
    let item =
        |id, href, more| format!("<item id='{id}' href='{href}' media-type='application/xhtml+xml' {more}/>");
    let items = [
        item("a", "../Text/a%20b.xhtml", ""),
        item("z", "z.xhtml", ""),
        item("n", "n.xhtml", "properties='nav'"),
    ];
    let spine = ["n", "z", "a", "z"].map(|id| format!("<itemref idref='{id}'/>"));
    let package = format!(
        "<package><manifest>{}</manifest><spine>{}</spine></package>",
        items.concat(),
        spine.concat()
    );
    let book = |encrypted: &str| {
        zip(&[
            (
                "META-INF/container.xml",
                b"<container><rootfiles><rootfile full-path='O/p.opf'/></rootfiles></container>",
            ),
            (
                "META-INF/encryption.xml",
                format!("<encryption><CipherReference URI='{encrypted}'/></encryption>").as_bytes(),
            ),
            ("O/p.opf", package.as_bytes()),
            (
                "Text/a b.xhtml",
                b"<html><head><title/></head><body><p>Two</p><aside><p>Note</p></aside></body></html>",
            ),
            ("O/z.xhtml", b"<title>Book</title><header><h1>One</h1></header><p>Caf&eacute;</p>"),
        ])
    };
    assert_eq!(texts("en=a.epub", book("O/font.otf")), ["One\n\nCafé\n\nTwo\n\nNote"]);
    assert_refused("en=a.epub", book("O/z.xhtml"), "a.epub: its text is encrypted");
}

#[test]
fn markdown_loses_its_markup() {
    for (markdown, text) in [
        ("---\nlayout: post\ntitle: \"Tea\"\n---\n# Hot {#id}\nS*wee*t\n`tea`.", "Tea\n\nHot\n\nSweet tea."),
        ("---\nA rule\n\n---\nb", "A rule\n\nb"),
        ("[a](http://x.org/y 'z') [b][c] ![d](e.png) ~~f~~\n\n[c]: /g", "a b"),
        ("- [x] a\n  - b\n\n```sh\nls\n```\n> c  \nd<br>e &amp; f", "a\n\nb\n\nc\nd\ne & f"),
        ("| a | b |\n|---|---|\n| c | d[^1] |\n\n[^1]: e", "a\n\nb\n\nc\n\nd\n\ne"),
        ("<div><p>a</p>\n<script>b</script></div>\n\n<!-- c -->\n\n我喜欢\n喝茶", "a\n\n我喜欢喝茶"),
    ] {
        assert_eq!(texts("en=a.md", markdown), [text]);
        assert_eq!(texts("en=a.md", utf16(&markdown.replace('\n', "\r\n"))), [text]);
    }
}

#[test]
fn a_url_is_no_text_and_is_written_back() {
    let folder = Folder::new();
    folder.write("a.md", "See <https://x.org/a_(b)>, or (www.x.org).\n\nhttp://alone.org\n\n见http://x.cn。");
    let document = &folder.segments("en=a.md").unwrap()[0];
    assert_eq!(document.texts, ["See , or ().\n\n见。"]);
    assert_eq!(document.written(0), "See https://x.org/a_(b), or (www.x.org).\n\n见http://x.cn。");
}

#[test]
fn subtitles_are_what_is_said() {
    let srt = "1\n00:00:01,000 --> 00:00:02,000 X1:4\n{\\an8}<i>When it\nrains,</i>\n\n\
               2\n00:00:02,000 --> 00:00:03,000\nwe stay in.\n\n\
               3\n00:00:04,000 --> 00:00:05,000\n- Since when?\n- R&D < 5\n\n\
               4\n00:00:06,000 --> 00:00:07,000\n1984\n";
    let said = "When it rains,\nwe stay in.\n\nSince when?\n\nR&D < 5\n1984";
    for saved in [srt, &srt.replace("\n\n", "\n"), &srt.replace('\n', "\r\r\n"), &srt.replace('\n', "\r")] {
        assert_eq!(texts("en=a.srt", saved), [said]);
    }
    let vtt = "WEBVTT - a film\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.000 line:0\n\
               <v Ana>Tea &amp; <00:01.500><c.loud>cake</c>.\n\nNOTE check\nthis\n\n\
               00:03.000 --> 00:04.000\n<ruby>茶<rt>cha</rt></ruby>";
    assert_eq!(texts("en=a.vtt", vtt), ["Tea & cake.\n\n茶"]);
    assert_refused("en=a.srt", "just words", "a.srt: no line gives a cue's times");
}

#[test]
fn captions_that_roll_up_say_each_line_once() {
    let cues = ["one", "one", "one\ntwo", "two", "two\nthree"]
        .map(|cue| format!("\n\n00:01.000 --> 00:02.000\n \n{cue}"));
    assert_eq!(texts("en=a.vtt", format!("WEBVTT{}", cues.concat())), ["one\n\ntwo\n\nthree"]);
}

#[test]
fn a_format_that_is_not_read_is_named_with_a_way_out() {
    for name in ["en=a.pdf", "en=a.docx", "en=a.html", "a.csv", "a.tmx", "a.po", "a.pdf", "a.mo", "en=a.warc"]
    {
        assert_refused(
            name,
            b"%PDF-1.7\n%\xe2\xe3\n",
            "PDF is not read; convert it to text, as with `pdftotext",
        );
    }
    assert_refused("en=a.doc", "{\\rtf1 Tea}", "a.doc: RTF is not read");
    assert_refused("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1", "XLS, PPT and Office files with a password");
    assert_refused("en=a.pptx", zip(&[("ppt/presentation.xml", b"")]), "such as PPTX or ODS");
    assert_refused("en=a.docx", &docx("")[..200], "a.docx: this is no zip archive, or it is cut short");
}

#[test]
fn the_content_tells_the_format_where_the_name_does_not() {
    let page = "<!-- cached -->\n<!DOCTYPE html><p>Tea<script>x</script>";
    for name in ["en=page", "en=index.php?p", "en=get?a.csv", "en=v1.2"] {
        assert_eq!(texts(name, page), ["Tea"]);
    }
    assert_eq!(texts("en=a.php", "Notice: x<p>Tea</p>"), ["Notice: x\n\nTea"]);
    assert_eq!(texts("en=a.txt", "<html> starts a page\nb"), ["<html> starts a page", "b"]);
    assert_eq!(texts("en=a.zip", docx("")), ["Note."]);
    assert_eq!(texts("en=film", "1\n0:00:01,0 --> 0:00:02,0\nTea"), ["Tea"]);
}

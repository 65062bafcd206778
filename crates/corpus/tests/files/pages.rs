//! HTML.

use crate::folder::{Folder, assert_has, latin, texts};

#[test]
fn html_gives_what_a_reader_sees() {
    for (page, text) in [
        ("<h2>Tea</h2><p>hot<br>sweet</p><script>x()</script>", "Tea\n\nhot\nsweet"),
        ("<style>p {}</style><P>un<b>believ</b>able\n  &amp; caf&eacute;<!-- no -->", "unbelievable & café"),
        ("<script>if (a <b) w('</p>')</script><td>a<td>b<template><p>no</p></template>", "a\n\nb"),
        ("<head><title/><script src='a'/></head><p>a &lt; b</p><title><i></title>", "a < b\n\n<i>"),
        ("<ruby>東<rp>(<rt>とう<rp>)</ruby>京 <img alt='no'>x", "東京 x"),
    ] {
        assert_eq!(texts("en=p.html", page), [text]);
    }
    assert_eq!(texts("ru=p.htm", b"<meta charset=windows-1251><p>\xe4\xe0"), ["да"]);
}

#[test]
fn a_saved_site_is_a_directory_of_pages() {
    let folder = Folder::new();
    folder.write("site/index.html", "<p>Tea</p>");
    folder.write("site/logo.png", b"\x89PNG\0");
    folder.write("site/style.css", "p {}");
    assert_eq!(folder.read("en=site"), ["index.html:Tea"]);
    assert_has(&folder.notices(), "skipped 2 files");
}

#[track_caller]
fn assert_pages(pages: &[(&str, &str)]) {
    for (page, text) in pages {
        assert_eq!(texts("en=p.html", page)[0].replace("\n\n", "|"), *text, "{page}");
    }
}

#[test]
fn only_a_meta_element_or_the_xml_declaration_names_the_encoding() {
    let padding = format!("<style>{}</style>", " ".repeat(5000));
    for head in [
        "<META HTTP-EQUIV=content-type CONTENT='text/html; CHARSET=ISO-8859-1'>",
        "<meta name=x content='charset=koi8-r'><meta charset = ' latin1 '>",
        "<?xml version='1.0' encoding='ISO-8859-1'?>",
        &format!("{padding}<meta charset=latin1>"),
    ] {
        assert_eq!(texts("fr=p.html", latin(&format!("{head}<p>thé"))), ["thé"], "{head}");
    }
    for head in [
        "<link charset=latin1>",
        "<!-- <meta charset=latin1> -->",
        "<script>'<meta charset=latin1>'</script>",
    ] {
        assert_eq!(texts("fr=p.html", format!("{head}<p>thé")), ["thé"], "{head}");
    }
    let both = "<?xml version='1.0' encoding='UTF-8'?><meta charset='latin1'/><p>thé</p>";
    assert_eq!(texts("fr=p.xhtml", both), ["thé"]);
}

#[test]
fn hidden_text_is_not_read() {
    assert_pages(&[
        ("<p hidden>no<p>a<div hidden><div>no</div>no</div>b", "a|b"),
        ("<ul><li style='color:red; DISPLAY : none !important'>no<li>a</ul>", "a"),
        ("<table><tr hidden><td><p>no<td>no<tr><td>a</table>", "a"),
        ("<template><template>no</template><p>no</template>a<noframes><p>no</noframes>", "a"),
        ("<ruby>山<rt><b>や</b>ま</rt>田<rt>だ</ruby>さん", "山田さん"),
        ("<p><del>cold</del><ins>hot</ins> <svg><title>no</title></svg>tea", "hot tea"),
        (
            "<datalist><option>no</datalist><video><p>no</video><dialog>no</dialog><dialog open>a</dialog>",
            "a",
        ),
        ("<body style='display:none'><p hidden=until-found>a<input hidden>b", "ab"),
    ]);
}

#[test]
fn paragraphs_end_in_a_blank_line() {
    assert_pages(&[(
        "<p>a\nb<br>c<br> <br>d<div><div></div></div><pre>e\n  f\n\n\ng</pre>",
        "a b\nc|d|e\nf|g",
    )]);
}

#[test]
fn the_furniture_of_a_site_is_not_the_text_of_a_page() {
    let links = "<li><a href=/>Home</a><li><a href=/shop>Shop</a>";
    let long = "Words of the footer. ".repeat(100);
    assert_pages(&[
        (
            "<title>Tea</title><header>Shop</header><nav>Home</nav><p>Hot.<aside>Ads</aside><footer>Ours</footer>",
            "Tea|Hot.",
        ),
        ("<div role=banner>Shop</div><div role=navigation>Home</div>Hot.<p role=contentinfo>Ours", "Hot."),
        (
            "<div>Cookies</div><main><nav>Up</nav><p>Hot.</p><footer>Ours</footer></main><div>More</div>",
            "Hot.",
        ),
        (
            &format!(
                "<ul>{links}</ul><p>Hot.<div id=sidebar>See: {links}</div><div class='x site-footer'>Ours</div>"
            ),
            "Hot.",
        ),
        (&format!("<p>Hot.<footer><p>{long}</footer>"), "Hot."),
        ("<header><h1><a href=/>Shop</a></h1></header><p>Hot.<select><option>English</select>", "Hot."),
    ]);
}

#[test]
fn content_is_kept_where_a_page_misuses_the_markup() {
    let long = "Tea is hot. ".repeat(20);
    let long = long.trim();
    assert_pages(&[
        (
            "<article><header><h1>Tea</h1></header><p>Hot.<aside>Note</aside><footer>By us</footer></article>",
            "Tea|Hot.|Note|By us",
        ),
        ("<header><h1>Tea</h1><nav>Home</nav></header><p>Hot.", "Tea|Hot."),
        ("<div class=menu><p>Tea<p>Coffee</div><p>Hot.", "Tea|Coffee|Hot."),
        ("<nav><a href=/>Home</a><main>Hot.</main>", "Hot."),
        ("<nav>See <a href=1>our teas</a></nav>", "See our teas"),
        ("<aside>Hot.</aside><footer>Ours</footer>", "Hot."),
        ("<ul><li><a href=1>Tea</a><li><a href=2>Coffee</a></ul>", "Tea|Coffee"),
        (&format!("Shop<header><p>{long}"), &format!("Shop|{long}")),
        (&format!("<main>Wait</main><p>{long}"), &format!("Wait|{long}")),
    ]);
}

#[test]
fn elements_that_are_never_closed_lose_no_text() {
    let page = format!("{}<script>no</script>{}", "<font>a<div>".repeat(3000), "</i>b".repeat(3000));
    assert_eq!(texts("en=p.html", page)[0].replace('\n', ""), "a".repeat(3000) + &"b".repeat(3000));
}

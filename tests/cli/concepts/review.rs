//! A reviewer's work is never overwritten, and only what it accepts is published.

use crosslsa::Engine;

use super::{LEXICONS, column, trained};

#[test]
fn only_an_untouched_sheet_is_replaced() {
    let sandbox = trained("--rank 20");
    let command = format!("concepts {LEXICONS} --dictionary dictionary");
    sandbox.write("sheet", "");
    for flags in ["--top 1 --sheet sheet", "--top 2 --sheet sheet", "--sheet sheet.gz", "--lmf wordnet"] {
        for _ in 0..2 {
            sandbox.rows(&format!("{command} {flags}"));
        }
    }
    let sheet = String::from_utf8(sandbox.read("sheet")).unwrap();
    let judged = sheet.replacen("\t\t\t\t", "\tyes\t\t\t", 1);
    let without_last_row = &sheet[..=sheet.trim_end().rfind('\n').unwrap()];
    for reviewed in [
        [judged.as_bytes(), b"caf\xe9\n"].concat(),
        judged.replace("verdict", "putusan").into(),
        format!("# Ana's copy\n{judged}").into(),
        sheet.replacen("\t\t\t\t", "\t\t\task Budi\t", 1).into(),
        sheet.replacen("bank", "Bank", 1).into(),
        without_last_row.into(),
        b"PK\x03\x04 a workbook".into(),
    ] {
        assert!(reviewed != sheet.as_bytes());
        for flag in ["--sheet", "--lmf", "--omw"] {
            sandbox.write("sheet", &reviewed).fails(&format!("{command} {flag} sheet"), &["filled in"]);
            assert!(sandbox.read("sheet") == reviewed);
        }
    }
    sandbox.fails(&format!("{command} --sheet new --lmf ./new"), &["the same file"]);
    sandbox.fails(&format!("{command} --sheet new.xlsx"), &[".tsv"]);
}

#[test]
fn a_partial_review_publishes_only_what_it_accepts() {
    let sandbox = trained("--rank 20");
    sandbox.write("votes", "source,target,verdict\nbank.n.1,bank.1,yes\nbank.n.2,bank.1,no\n");
    let command = format!("concepts {LEXICONS} --dictionary dictionary --reviewed votes --lmf out.xml");
    let published = || {
        let side = format!("id={}", sandbox.path("out.xml").display()).parse().unwrap();
        Engine::default().lexicon(&side).unwrap().senses.len()
    };
    let (rows, notices) = sandbox.run(&command);
    assert_eq!((column(&rows, "source"), column(&rows, "target")), (vec!["bank.n.1"], vec!["bank.1"]));
    assert!(published() == 1 && notices.contains("14 of 16 concepts"), "{notices}");

    let rows = sandbox.rows(&format!("{command} --keep-unreviewed"));
    assert!(published() == 15 && !column(&rows, "source").contains(&"bank.n.2"));
}

#[test]
fn the_sheet_starts_with_the_surest_links_and_survives_a_spreadsheet() {
    let sandbox = trained("--rank 100");
    let concepts =
        "007\tmonth\tfour weeks of a year\nlost\tsea\tsalt water\n3-4\triver\twater that flows to the sea\n";
    let senses = "1.10\tbulan\tsatelit à la bumi\nmar.1\tsungai\tair yang mengalir ke laut\n";
    for (name, rows) in [("en.tsv", concepts), ("id.tsv", senses)] {
        sandbox.write(name, format!("id\twords\tgloss\n{rows}"));
    }
    let command = format!("concepts {LEXICONS} --dictionary dictionary");
    for _ in 0..2 {
        sandbox.rows(&format!("{command} --sheet sheet"));
    }
    let sheet = String::from_utf8(sandbox.read("sheet")).unwrap();
    let mut rows =
        Vec::from_iter(sheet.lines().map(|line| Vec::from_iter(line.split('\t').map(String::from))));
    let ids = Vec::from_iter(rows.iter().map(|row| [&*row[0], &*row[5]]));
    assert_eq!(ids, [["\u{feff}source", "target"], ["'3-4", "'mar.1"], ["'007", "'1.10"]]);

    // As a German Excel saves it, with the rows sorted anew.
    rows.swap(1, 2);
    for row in &mut rows[1..] {
        (row[7], row[8]) = (row[7].replace('.', ","), "TRUE".into());
    }
    sandbox.write("saved.csv", String::from_iter(rows.iter().map(|row| row.join(";") + "\r\n")));
    let rows = sandbox.rows(&format!("{command} --reviewed saved.csv"));
    assert_eq!(
        (column(&rows, "source"), column(&rows, "target")),
        (vec!["007", "3-4"], vec!["1.10", "mar.1"])
    );
}

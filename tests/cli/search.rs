//! `search` and `eval search`.

use crosslsa::bench::synthetic::{LANGUAGES, ZipfText};
use crosslsa::search::{Options, trec};
use crosslsa::{Corpus, Engine, Link, Rank, Run, Settings, train};

use crate::sandbox::{Row, Sandbox};

const QUERIES: &str = "Heavy rain floods the river\nThe bank gives a loan\n\nFarmers plant rice\n";
const DOCUMENTS: &str = "Petani menanam padi\nHujan deras membuat sungai banjir\nBank memberi pinjaman\n?!\n";

fn trained() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.rows("train en=en.txt id=id.txt --rank 100 -o model");
    sandbox.write("q", QUERIES).write("d", DOCUMENTS);
    sandbox
}

fn pairs(rows: &[Row]) -> Vec<String> {
    rows.iter().map(|row| format!("{}>{}", row["source"], row["target"])).collect()
}

fn metric(rows: &[Row], name: &str) -> f64 {
    rows.iter().find(|row| row["metric"] == name).unwrap()["value"].parse().unwrap()
}

#[test]
fn queries_find_their_documents_in_either_direction_and_keep_their_line_numbers() {
    let sandbox = trained();
    for method in ["hybrid", "lsa"] {
        let rows = sandbox.rows(&format!("search model en=q id=d --top 1 --method {method}"));
        assert_eq!(pairs(&rows), ["1>2", "2>3", "4>1"]);
    }
    let (rows, notices) = sandbox.run("search model id=d en=q --top 1");
    assert_eq!(pairs(&rows), ["1>4", "2>1", "3>2"]);
    assert!(notices.contains("1 of 4 queries are like no document"), "{notices}");
}

#[test]
fn two_texts_without_words_never_match() {
    let rows = trained().rows("search model id=d id=d");
    assert!(rows.iter().all(|row| row["source"] != "4" && row["target"] != "4"));
    let firsts = Vec::from_iter(rows.into_iter().filter(|row| row["rank"] == "1"));
    assert_eq!(pairs(&firsts), ["1>1", "2>2", "3>3"]);
}

#[test]
fn one_query_is_answered_as_in_a_batch() {
    let sandbox = trained();
    let alone = &sandbox.rows("search model id=d --query rice")[0];
    let batch = &sandbox.write("many", format!("rice\n{QUERIES}")).rows("search model en=many id=d")[0];
    assert_eq!((&*alone["text"], &alone["score"]), ("Petani menanam **padi**", &batch["score"]));
}

#[test]
fn queries_compete_only_on_request() {
    let sandbox = trained();
    let first = |flags: &str| sandbox.rows(&format!("search model id=d --query rice {flags}")).remove(0);
    assert_eq!(first(""), first("--query farmers"));
    assert_ne!(first(""), first("--query farmers --hubness 0.5"));
}

#[test]
fn an_answer_depends_neither_on_other_queries_nor_on_the_length_of_the_list() {
    let engine = Engine::default();
    let text = |seed| ZipfText { documents: 60, vocabulary: 2000, seed, ..ZipfText::default() }.generate();
    let space =
        engine.train(text(0).sentences(), &Settings { rank: Rank::Count(16), ..train::defaults() }).unwrap();
    // No query has its translation here, so many documents are close to the best.
    let (queries, documents) = (&text(1).sides[0][..100], &text(2).sides[1]);
    let search = |queries: &[String], top| {
        let queries = Corpus::from_texts([(LANGUAGES[0], queries)]).unwrap();
        let documents = Corpus::from_texts([(LANGUAGES[1], documents)]).unwrap();
        engine.search(&space, queries, documents, &Options { top, ..Options::default() }).unwrap().hits
    };
    let deep = search(&[queries; 3].concat(), 200);
    assert!(deep.iter().all(|hits| hits.is_sorted_by(|a, b| a.score >= b.score)));
    assert!(deep.iter().filter(|hits| hits.len() == 200).count() > 250);
    for (count, top) in [(100, 1), (100, 10), (7, 50), (1, 3)] {
        let expected = Vec::from_iter(deep[..count].iter().map(|hits| &hits[..top.min(hits.len())]));
        assert_eq!(search(&queries[..count], top), expected, "{count} queries, top {top}");
    }
}

#[test]
fn a_name_that_the_model_never_saw_decides() {
    let sandbox = trained();
    sandbox.write("names", "Hujan di Zywxkov\nHujan di Qwfjgrad\nHujan di Jxvbqton\n");
    assert_eq!(sandbox.rows("search model id=names --query Qwfjgrad")[0]["target"], "2");
}

#[test]
fn a_name_is_found_in_another_script_and_without_its_accents() {
    let sandbox = trained();
    sandbox.write("names", "Hujan di Moskwa\nHujan di Владивосток\nHujan di Besançon\n");
    assert_eq!(
        sandbox.rows("search model id=names --query Vladivostok")[0]["text"],
        "Hujan di **Владивосток**"
    );
    assert_eq!(sandbox.rows("search model id=names --query besancon --from id")[0]["target"], "3");
}

#[test]
fn the_page_about_a_keyword_comes_before_one_that_mentions_it_and_shows_where() {
    let sandbox = trained();
    let filler = Vec::from_iter(crosslsa::demo::INDONESIAN.lines().filter(|line| !line.contains("ungai")));
    let about = "Sungai itu lebar. Ikan hidup di sungai.\nAir sungai mengalir ke laut. ".repeat(2);
    sandbox.write("docs/about.txt", format!("{}\n\n{about}", filler[..30].join(" ")));
    sandbox.write("docs/mention.txt", format!("{} Rumahnya dekat sungai.", filler[30..40].join(" ")));
    sandbox.write("docs/other.txt", filler[40..60].join(" "));
    for query in ["river", "sungai --from id"] {
        let rows = sandbox.rows(&format!("search model id=docs --query {query}"));
        assert_eq!(pairs(&rows[..2]), ["1>about.txt", "1>mention.txt"]);
        assert!(rows[0]["text"].contains("di **sungai**. Air **sungai** mengalir"), "{rows:?}");
        assert_eq!(rows[1]["text"], "… Rumahnya dekat **sungai**.");
    }
}

#[test]
fn a_query_that_matches_nothing_says_so() {
    let (rows, notices) = trained().run("search model id=id.txt --query xyzzy,plugh");
    assert!(rows.is_empty() && notices.contains("no document matches the query"), "{rows:?} {notices}");
}

#[test]
fn a_model_of_one_language_searches_that_language() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("q", QUERIES).rows("train en=en.txt --tokenizer word --rank 50 -o model");
    assert_eq!(sandbox.rows("search model en=q --query loan")[0]["target"], "2");
}

#[test]
fn text_in_the_other_language_is_noticed() {
    let sandbox = trained();
    assert!(
        sandbox.run("search model en=d id=d").1.contains("d: it is taken as en, but its words look like id")
    );
    assert!(!sandbox.run("search model en=q id=d").1.contains("look like"));
    sandbox.write("russian", "Сильный дождь затопил реку\nБанк выдаёт кредит\n");
    for method in ["hybrid", "lsa"] {
        let (_, notices) = sandbox.run(&format!("search model en=russian id=d --method {method}"));
        assert!(notices.contains("russian: it is taken as en, but its words look like"), "{notices}");
    }
}

#[test]
fn documents_whose_sample_has_no_word_are_searched() {
    let sandbox = trained();
    // Of 400 documents, every second one is read to tell their language.
    sandbox.write("ruled", format!("{}Bank memberi pinjaman\n", "***\n".repeat(399)));
    assert_eq!(sandbox.rows("search model id=ruled --query loan")[0]["target"], "400");
}

#[test]
fn mistakes_are_named() {
    let sandbox = trained();
    sandbox.write("blank", "\n\n").write("qrels", "1 0 2 1\n2 0 three\n").write("three", "a\nb\nc\n");
    sandbox.fails("search model fr=q id=d", &["`fr`", "en, id"]);
    sandbox.fails("search model en=q id=blank", &["blank", "no id text"]);
    sandbox.fails("search model id=d", &["--query"]);
    sandbox.fails("search model id=d --query ?!", &["no word or number to search for"]);
    sandbox.write("marks", "?!\n").fails("search model en=q id=marks", &["marks: ", "to search in"]);
    sandbox.write("foreign", "9 0 9 1\n");
    sandbox.fails("eval search model en=q id=d --qrels foreign", &["foreign: ", "no usable entry"]);
    sandbox.write("docs/a.txt", "padi").fails("eval search model en=q id=docs", &["no document has the id"]);
    sandbox.fails("search model en=q id=d --top 0", &["top"]);
    sandbox.fails("search model en=q id=d --run d", &["is also the input"]);
    sandbox.fails("eval search model en=q id=d --qrels qrels", &["qrels, line 2"]);
    sandbox.fails("eval search model en=q id=three", &["4 lines", "3 of documents", "qrels"]);
}

#[test]
fn qrels_are_graded_and_ids_with_spaces_survive_the_run() {
    let sandbox = trained();
    for (name, text) in ["rice field", "flood", "bank"].into_iter().zip(DOCUMENTS.lines()) {
        sandbox.write(&format!("docs/{name}.txt"), text);
    }
    sandbox.write(
        "qrels",
        "4 0 rice%20field.txt 2\r\n1 0 flood.txt 1\n1 0 gone.txt 3\n9 0 bank.txt 1\n2 0 bank.txt 0\n",
    );
    let rows = sandbox.rows("eval search model en=q id=docs --qrels qrels --run run");
    assert_eq!(
        (metric(&rows, "precision"), metric(&rows, "used"), metric(&rows, "recall")),
        (1.0, 2.0, 0.75)
    );
    let partial = 1.0 / (3.0 + 1.0 / 3f64.log2());
    assert!((metric(&rows, "ndcg") - (1.0 + partial) / 2.0).abs() < 1e-9);
    let run = String::from_utf8(sandbox.read("run")).unwrap();
    assert!(run.contains("4 Q0 rice%20field.txt 1 ") && run.lines().all(|line| line.split(' ').count() == 6));
}

#[test]
fn a_run_lists_a_document_once_and_its_scores_strictly_fall() {
    let link = |target: &str| Link { source: "q".into(), target: target.into(), score: 0.5 };
    let (run, mut out) = (Run { links: ["a", "b", "a", "c"].map(link).into(), ..Run::default() }, Vec::new());
    trec::write_run(&mut out, &run, "tag").unwrap();
    let out = String::from_utf8(out).unwrap();
    let scores: Vec<f32> = out.lines().map(|line| line.split(' ').nth(4).unwrap().parse().unwrap()).collect();
    assert!(scores.len() == 3 && scores[0] == 0.5 && scores.is_sorted_by(|a, b| a > b), "{out}");
}

#[test]
fn many_blocks_give_the_same_ranking_on_any_number_of_threads() {
    let engine = Engine::default();
    let text = |seed| ZipfText { documents: 120, vocabulary: 2000, seed, ..ZipfText::default() }.generate();
    let space =
        engine.train(text(0).sentences(), &Settings { rank: Rank::Count(32), ..train::defaults() }).unwrap();
    let test = text(1);
    let [one, three] = [1, 3].map(|threads| {
        let [queries, documents] =
            [0, 1].map(|at| Corpus::from_texts([(LANGUAGES[at], &test.sides[at])]).unwrap());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let ranking =
            pool.install(|| engine.search(&space, queries, documents, &Options::default())).unwrap();
        Vec::from_iter(ranking.hits.iter().map(|hits| hits[0].index))
    });
    assert_eq!(one, three);
    assert!((0..).zip(&one).filter(|(query, hit)| query == *hit).count() > one.len() * 95 / 100);
}

#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn news_sentences_find_their_translations() {
    let sandbox = Sandbox::with_real_data();
    sandbox.rows("train en=data/panl/en.txt id=data/panl/id.txt -o model");
    assert!(
        metric(&sandbox.rows("eval search model en=data/ntrex/en.txt id=data/ntrex/id.txt"), "precision")
            > 0.975
    );
}

//! `topics`, and the terms of a space.

use crosslsa::{Corpus, Engine, Rank, Settings, Space, train};

use crate::sandbox::Sandbox;

/// Two documents with no term in common, so that each is a dimension: its counts, scaled to length 1.
const ENGLISH: [&str; 2] = ["rain rain rain rain cloud cloud air", "cat cat dog"];
const INDONESIAN: [&str; 2] = ["hujan hujan", "kucing kucing kucing air"];

fn space(english: &[&str], indonesian: &[&str]) -> Space {
    let corpus = Corpus::from_texts([("en", english.to_vec()), ("id", indonesian.to_vec())]).unwrap();
    let settings = Settings { weighting: "none".parse().unwrap(), rank: Rank::Count(2), ..train::classic() };
    Engine::default().train(corpus, &settings).unwrap()
}

#[test]
fn the_topics_of_unrelated_documents_are_their_counts() {
    let sandbox = Sandbox::new();
    space(&ENGLISH, &INDONESIAN).save(&sandbox.path("model")).unwrap();
    let rows = sandbox.rows("topics model --top 1");
    let expected = [("1 en rain", 4.0 / 5.0), ("1 id hujan", 2.0 / 5.0)];
    let expected =
        expected.into_iter().chain([("2 en cat", 2.0 / 15f64.sqrt()), ("2 id kucing", 3.0 / 15f64.sqrt())]);
    assert_eq!(rows.len(), 4);
    for (row, (label, weight)) in rows.iter().zip(expected) {
        assert_eq!(format!("{} {} {}", row["dimension"], row["language"], row["term"]), label);
        assert!((row["weight"].parse::<f64>().unwrap() - weight).abs() < 1e-5, "{row:?}");
    }
    let rows = sandbox.rows("topics model --dimensions 1 --lang en --top 3");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &*row["term"])), ["rain", "cloud", "air"]);
    sandbox.fails("topics model --lang fr", &["`fr`", "en, id"]);
}

#[test]
fn a_term_is_heavy_with_either_sign() {
    // The second dimension is the difference of the documents.
    let space = space(&["the the the tea tea", "the the the rice rice"], &["itu teh", "itu nasi"]);
    let topic = space.terms(Some("en")).unwrap().topic(1, 2).unwrap();
    assert!(topic.iter().all(|(term, weight)| term != "the" && (weight.abs() - 0.4f32.sqrt()).abs() < 1e-5));
    assert!(topic[0].1 * topic[1].1 < 0.0 && space.terms(None).unwrap().topic(2, 1).is_err());
}

#[test]
fn neighbours_have_the_cosines_of_their_rows_of_counts() {
    let space = space(&["tea tea cup", "rice cup"], &["teh", "nasi piring piring"]);
    let (all, indonesian) = (space.terms(None).unwrap(), space.terms(Some("id")).unwrap());
    assert_eq!(all.keys(), ["en:cup", "en:rice", "en:tea", "id:nasi", "id:piring", "id:teh"]);
    assert_eq!(indonesian.vectors().row(2), space.term_vector("id:teh").unwrap());

    let near = all.nearest(&["Tea"], &[], 2).unwrap();
    assert_eq!([&near[0].0, &near[1].0], ["id:teh", "en:cup"]);
    assert!((near[0].1 - 1.0).abs() < 1e-5 && (near[1].1 - 0.5f32.sqrt()).abs() < 1e-5);
    // (1, 1) / √2 - (0, 1) is 22.5 degrees from (1, 0).
    let near = indonesian.nearest(&["en:cup"], &["rice"], 9).unwrap();
    assert!(near.len() == 3 && near[0].0 == "teh" && (near[0].1 - 22.5f32.to_radians().cos()).abs() < 1e-5);
}

#[test]
fn an_unknown_or_ambiguous_term_is_named() {
    let space = space(&ENGLISH, &INDONESIAN);
    let refusal = |key| space.term_vector(key).unwrap_err().to_string();
    assert!(
        refusal("air").contains("en:air or id:air") && refusal("id:rain").contains("`id:rain` is no term")
    );
    assert!(space.term_vector("en:air").unwrap() != space.term_vector("id:air").unwrap());
}

#[test]
fn tokens_that_were_cut_already_stay_as_they_are() {
    let sandbox = Sandbox::new();
    sandbox.write("en.txt", "The C++ C++ C++ new_york\tnew_york ,\n");
    sandbox.rows("train en=en.txt --tokenizer whitespace --weighting none --stopwords auto -o model");
    let rows = sandbox.rows("topics model");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &*row["term"])), ["C++", "new_york", ","]);
}
